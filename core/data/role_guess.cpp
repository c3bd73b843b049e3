#include "core/data/role_guess.h"

#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/data/summary.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace thymus {
namespace {

using WordSet = std::set<std::string, std::less<>>;

/// In lower case: "PassengerId" and "passenger_ID" both give "passenger", "id".
std::vector<std::string> nameWords(std::string_view name)
{
    const auto isLower = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char byte = name[at];
        const bool upper = byte >= 'A' && byte <= 'Z';
        const bool inWord = upper || isLower(byte) || (byte >= '0' && byte <= '9') || byte == '#' || (byte & 0x80) != 0;
        if (!words.back().empty() && (!inWord || (upper && isLower(name[at - 1]))))
            words.emplace_back();
        if (inWord)
            words.back() += upper ? static_cast<char>(byte - 'A' + 'a') : byte;
    }
    if (words.size() > 1 && words.back().empty())
        words.pop_back();
    return words;
}

enum class IdName { No, Perhaps, Yes };

IdName namesIdentifier(std::string_view name)
{
    static const WordSet plain{"id", "uuid", "guid", "unnamed", "rownames", "nim", "nik", "编号", "序号", "学号"};
    static const WordSet counters{"no",  "nr",     "num", "number", "nomor", "index", "idx", "key",
                                  "row", "serial", "#",   "code",   "name",  "sno",   "obs"};
    static const WordSet things{"account",  "card",     "case",    "client", "customer", "employee",
                                "hospital", "instance", "invoice", "member", "order",    "patient",
                                "phone",    "policy",   "record",  "row",    "sample",   "serial",
                                "student",  "subject",  "ticket",  "user"};
    const std::vector<std::string> words = nameWords(name);
    const std::string& last = words.back();
    const bool gluedId = last.ends_with("id") && last.size() > 2;
    if (plain.contains(last) || plain.contains(words.front()) ||
        (gluedId && things.contains(last.substr(0, last.size() - 2))) ||
        (words.size() > 1 && counters.contains(last) && things.contains(words.front())))
        return IdName::Yes;
    return counters.contains(last) || gluedId || things.contains(last) ? IdName::Perhaps : IdName::No;
}

bool countsRows(std::span<const double> numbers)
{
    const auto breaksStep = [](double one, double next) { return next != one + 1; };
    return numbers[0] == std::floor(numbers[0]) && std::ranges::adjacent_find(numbers, breaksStep) == numbers.end();
}

bool holdsWholeNumbers(std::span<const double> numbers)
{
    return std::ranges::all_of(numbers,
                               [](double number) { return std::isnan(number) || number == std::floor(number); });
}

Useless uselessNumbers(const Dataset& table, std::size_t index)
{
    const std::span<const double> numbers = table.column(index).numbers();
    const IdName named = namesIdentifier(table.column(index).name());
    // A column that merely counts is kept if it is all there is, or if it could be a short series of doses or years.
    const bool leads =
        index == 0 && table.columnCount() > 2 && numbers.size() >= 20 && (numbers[0] == 0 || numbers[0] == 1);
    if (numbers.size() < 3 || (named == IdName::No && !leads))
        return Useless::No;
    if (countsRows(numbers))
        return Useless::RowNumbers;
    if (named == IdName::No || !holdsWholeNumbers(numbers))
        return Useless::No;

    std::vector<double> sample;
    for (const RowIndex row : spreadRows(numbers.size(), 20'000)) {
        if (!std::isnan(numbers[row]))
            sample.push_back(numbers[row]);
    }
    std::ranges::sort(sample);
    const std::size_t present = sample.size();
    sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
    if (named == IdName::Yes)
        return sample.size() * 2 > present && sample.size() >= 3 ? Useless::Identifier : Useless::No;
    // Row numbers after sorting or filtering: all different, and packed closely.
    const bool packed = present >= 20 && sample.size() == present &&
                        sample.back() - sample.front() < 1.5 * static_cast<double>(numbers.size());
    return packed ? Useless::RowNumbers : Useless::No;
}

Useless uselessLabels(const Column& column)
{
    const Attribute& attribute = column.attribute();
    if (attribute.type == ColumnType::Text) {
        const std::span<const std::string> first =
            std::span(attribute.labels).first(std::min<std::size_t>(attribute.labels.size(), 50));
        const auto worded =
            std::ranges::count_if(first, [](const std::string& label) { return std::ranges::count(label, ' ') >= 2; });
        return static_cast<std::size_t>(worded) * 2 > first.size() ? Useless::FreeText : Useless::Identifier;
    }
    if (attribute.labels.size() * 2 <= column.size())
        return Useless::No;
    const ColumnSummary summary = summarise(column);
    const auto used =
        static_cast<std::size_t>(std::ranges::count_if(summary.counts, [](std::size_t count) { return count > 0; }));
    const bool named = namesIdentifier(attribute.name) == IdName::Yes && used >= 3;
    const bool plain = used * 10 >= summary.present * 9 && (named || (attribute.declared && used >= 50));
    return plain ? Useless::Identifier : Useless::No;
}

/// Higher for a name that more surely marks the class; zero for others.
int classNameRank(std::string_view name, bool atEdge)
{
    static const WordSet targets{"target", "label",   "labels",    "outcome", "survived", "diagnosis",
                                 "churn",  "churned", "attrition", "exited",  "标签"};
    static const WordSet classes{"class",  "classes", "classification", "species", "kelas", "klasifikasi",
                                 "klasse", "clase",   "classe",         "类别",    "分类"};
    static const WordSet results{"result", "status", "decision", "category", "response", "default", "fraud", "spam"};
    const std::vector<std::string> words = nameWords(name);
    if (words.size() == 1 && (targets.contains(words[0]) || (atEdge && words[0] == "y")))
        return 4;
    if (words.size() == 1 && classes.contains(words[0]))
        return 3;
    if (targets.contains(words.back()) || classes.contains(words.back()))
        return 2;
    return results.contains(words.back()) ? 1 : 0;
}

/// How many classes the column would give; zero if it cannot be a class.
std::size_t classCountOf(const Column& column, std::size_t limit)
{
    if (column.attribute().type == ColumnType::Nominal)
        return column.attribute().labels.size();
    if (column.attribute().type != ColumnType::Numeric)
        return 0;
    const std::optional<std::vector<double>> values = distinctUpTo(column.numbers(), limit);
    return values && holdsWholeNumbers(*values) ? values->size() : 0;
}

} // namespace

Useless guessUseless(const Dataset& table, std::size_t index)
{
    const Column& column = table.column(index);
    const auto isNumber = [](double number) { return !std::isnan(number); };
    if (column.isNumeric() ? std::ranges::none_of(column.numbers(), isNumber) : column.attribute().labels.empty())
        return Useless::Empty;
    if (column.attribute().type == ColumnType::Date)
        return Useless::No;
    return column.isNumeric() ? uselessNumbers(table, index) : uselessLabels(column);
}

std::optional<ClassGuess> guessClass(const Dataset& table, const std::vector<std::size_t>& candidates, bool lastWins)
{
    constexpr std::size_t manyClasses = 100;
    if (candidates.empty())
        return std::nullopt;
    const auto suits = [&](std::size_t index) {
        const Column& column = table.column(index);
        const bool last = index == candidates.back();
        const std::size_t count = classCountOf(column, 30);
        const bool repeats =
            count * 2 <= column.size() || (last && (!column.isNumeric() || (count == 2 && column.size() > 2)));
        return count >= 2 && repeats && count <= (last ? 10 * manyClasses : manyClasses);
    };
    const auto rankOf = [&](std::size_t index) {
        const int rank =
            classNameRank(table.column(index).name(), index == candidates.front() || index == candidates.back());
        const std::size_t count = rank >= 3 ? classCountOf(table.column(index), manyClasses) : 0;
        return (count > 0 && count <= 10 * manyClasses) || (rank > 0 && suits(index)) ? rank : 0;
    };

    const std::size_t last = candidates.back();
    if (rankOf(last) > 1 || (lastWins && suits(last)))
        return ClassGuess{last, true};
    std::size_t best = last;
    int bestRank = suits(last) ? 2 : 0;
    for (auto index = candidates.rbegin() + 1; index != candidates.rend(); ++index) {
        if (const int rank = rankOf(*index); rank > bestRank)
            std::tie(best, bestRank) = std::pair(*index, rank);
    }
    if (bestRank > 0)
        return ClassGuess{best, bestRank > 1};
    // Words in the first column, before nothing but numbers, are a common layout too.
    const auto isLabels = [&](std::size_t index) { return !table.column(index).isNumeric(); };
    if (isLabels(candidates.front()) && std::ranges::count_if(candidates, isLabels) == 1 && suits(candidates.front()))
        return ClassGuess{candidates.front(), false};
    if (const auto found = std::find_if(candidates.rbegin(), candidates.rend(), suits); found != candidates.rend())
        return ClassGuess{*found, false};
    // With a single class, the refusal to train can at least say so.
    return classCountOf(table.column(last), 1) == 1 ? std::optional(ClassGuess{last, true}) : std::nullopt;
}

} // namespace thymus
