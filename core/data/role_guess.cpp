#include "core/data/role_guess.h"

#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/data/sentence_guess.h"
#include "core/data/summary.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace thymus {
namespace {

using WordSet = std::set<std::string, std::less<>>;

/// `Kind` is the identifier of something such as a shop, and `Individual` that of a person or a case.
enum class IdName { No, Perhaps, Yes, Kind, Individual };

IdName identifierName(std::string_view name)
{
    static const WordSet plain{"id", "uuid", "guid", "identifier", "nim", "nik", "编号", "序号", "学号"};
    static const WordSet rowNames{"unnamed", "rownames"};
    static const WordSet counters{"no",  "nr",     "num", "number", "nomor", "index", "idx", "key",
                                  "row", "serial", "#",   "code",   "name",  "sno",   "obs"};
    static const WordSet things{"account", "applicant",   "card",       "case",     "client",      "cust",   "customer",
                                "emp",     "employee",    "hospital",   "instance", "invoice",     "loan",   "member",
                                "order",   "participant", "pasien",     "patient",  "pelanggan",   "person", "phone",
                                "policy",  "record",      "respondent", "row",      "sample",      "serial", "session",
                                "siswa",   "student",     "subject",    "ticket",   "transaction", "user"};
    std::vector<std::string> words = nameWords(name);
    const bool gluedId = words.back().ends_with("id") && words.back().size() > 2;
    if (const std::string stem = words.back().substr(0, words.back().size() - 2); gluedId && things.contains(stem)) {
        words.back() = stem;
        words.emplace_back("id");
    }
    const std::string& first = words.front();
    const std::string& last = words.back();
    const bool afterThing = words.size() > 1 && things.contains(words[words.size() - 2]);
    if (plain.contains(last))
        return words.size() == 1 || afterThing ? IdName::Individual : IdName::Kind;
    if (plain.contains(first))
        return things.contains(last) ? IdName::Individual : IdName::Kind;
    if (counters.contains(last) && afterThing)
        return IdName::Kind;
    if (rowNames.contains(first) || (words.size() > 1 && counters.contains(last) && things.contains(first)))
        return IdName::Yes;
    return counters.contains(last) || gluedId || things.contains(last) ? IdName::Perhaps : IdName::No;
}

/// Up to this many shops or kinds of admission are categories to learn from.
constexpr std::size_t fewKinds = 50;

/// One customer may have many rows, and is still no category.
bool isRepeatedIdentifier(IdName named, std::size_t distinct)
{
    return (named == IdName::Individual && distinct >= 3) || (named == IdName::Kind && distinct > fewKinds);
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
    const IdName named = identifierName(table.column(index).name());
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
    if (named >= IdName::Yes) {
        const bool distinct = sample.size() * 2 > present && sample.size() >= 3;
        return distinct || isRepeatedIdentifier(named, sample.size()) ? Useless::Identifier : Useless::No;
    }
    // Row numbers after sorting or filtering: all different, and packed closely.
    const bool packed = present >= 20 && sample.size() == present &&
                        sample.back() - sample.front() < 1.5 * static_cast<double>(numbers.size());
    return packed ? Useless::RowNumbers : Useless::No;
}

Useless uselessLabels(const Column& column)
{
    const Attribute& attribute = column.attribute();
    if (attribute.type == ColumnType::Text) {
        if (holdsSentences(attribute))
            return Useless::No;
        const std::span<const std::string> first =
            std::span(attribute.labels).first(std::min<std::size_t>(attribute.labels.size(), 50));
        const auto worded =
            std::ranges::count_if(first, [](const std::string& label) { return roughWordCount(label) >= 2; });
        return static_cast<std::size_t>(worded) * 2 > first.size() ? Useless::Names : Useless::Identifier;
    }
    if (!attribute.declared && isRepeatedIdentifier(identifierName(attribute.name), attribute.labels.size()))
        return Useless::Identifier;
    if (attribute.labels.size() * 2 <= column.size())
        return Useless::No;
    const ColumnSummary summary = summarise(column);
    const auto used =
        static_cast<std::size_t>(std::ranges::count_if(summary.counts, [](std::size_t count) { return count > 0; }));
    const bool named = namesIdentifier(attribute.name) && used >= 3;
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

/// Such a name can mean nothing but the class, unlike "diagnosis" or "species".
bool plainlyNamesClass(std::string_view name)
{
    static const WordSet names{"class",   "classes", "label",  "labels", "target",
                               "outcome", "kelas",   "klasse", "类别",   "标签"};
    const std::vector<std::string> words = nameWords(name);
    return words.size() == 1 && names.contains(words[0]);
}

constexpr std::size_t manyClasses = 100;

bool canBeNamedClass(const Column& column)
{
    const std::size_t count = classCountOf(column, manyClasses);
    return count > 0 && count <= 10 * manyClasses;
}

std::optional<ClassGuess> likeliestClass(const Dataset& table, const std::vector<std::size_t>& candidates,
                                         bool lastWins)
{
    using enum ClassGuess::Kind;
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
        return (rank >= 3 && canBeNamedClass(table.column(index))) || (rank > 0 && suits(index)) ? rank : 0;
    };

    const std::size_t last = candidates.back();
    if (rankOf(last) > 1 || (lastWins && suits(last)))
        return ClassGuess{last, Marked};
    std::size_t best = last;
    int bestRank = suits(last) ? 2 : 0;
    for (auto index = candidates.rbegin() + 1; index != candidates.rend(); ++index) {
        if (const int rank = rankOf(*index); rank > bestRank)
            std::tie(best, bestRank) = std::pair(*index, rank);
    }
    if (bestRank > 0)
        return ClassGuess{best, bestRank > 2 && !suits(last) ? Marked : Guessed};
    // Words in the first column, before nothing but numbers, are a common layout too.
    const auto isLabels = [&](std::size_t index) { return !table.column(index).isNumeric(); };
    if (isLabels(candidates.front()) && std::ranges::count_if(candidates, isLabels) == 1 && suits(candidates.front()))
        return ClassGuess{candidates.front(), Guessed};
    if (const auto found = std::find_if(candidates.rbegin(), candidates.rend(), suits); found != candidates.rend())
        return ClassGuess{*found, Guessed};
    // With a single class, the refusal to train can at least say so.
    return classCountOf(table.column(last), 1) == 1 ? std::optional(ClassGuess{last, Guessed}) : std::nullopt;
}

} // namespace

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

bool namesIdentifier(std::string_view name)
{
    return identifierName(name) >= IdName::Yes;
}

bool namesCode(std::string_view name)
{
    static const WordSet atEnd{"barcode", "cep",        "code",     "fips",   "icd",          "icd9",
                               "icd10",   "isbn",       "kodepos",  "naics",  "pincode",      "plz",
                               "sku",     "postalcode", "postcode", "postal", "postleitzahl", "zip",
                               "zip5",    "zipcode",    "代码",     "编码",   "邮编",         "邮政编码"};
    static const WordSet atStart{"kode", "codigo", "código"};
    // As in "lines of code" and "income by zip".
    static const WordSet links{"of", "by", "per", "in"};
    const std::vector<std::string> words = nameWords(name);
    const bool linked =
        words.size() > 2 && std::ranges::any_of(words, [](const auto& word) { return links.contains(word); });
    return (atEnd.contains(words.back()) || atStart.contains(words.front())) && !linked;
}

bool holdsFewCodes(std::string_view name, std::span<const double> numbers, const NumberRange& range)
{
    const bool named = identifierName(name) >= IdName::Kind;
    const bool equallyLong = range.low >= 10'000 && range.high < 1e15 &&
                             std::floor(std::log10(range.low)) == std::floor(std::log10(range.high));
    if (!named && !equallyLong)
        return false;
    const auto values = distinctUpTo(numbers, std::min(fewKinds, numbers.size() / (named ? 2 : 5)));
    if (!values || values->size() < (named ? 3 : 5) || !holdsWholeNumbers(*values))
        return false;
    // Prices and salaries end in 0, 5 or 9. Days and months such as 20240131 or 202401 lie close together.
    const auto round = std::ranges::count_if(
        *values, [](double value) { return std::fmod(value, 5) == 0 || std::fmod(value, 10) == 9; });
    return named || (round * 3 < std::ssize(*values) * 2 && range.high > 1.05 * range.low);
}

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

std::optional<ClassGuess> guessClass(const Dataset& table, const std::vector<std::size_t>& candidates,
                                     const std::vector<std::size_t>& setAside, bool lastWins)
{
    const std::optional<ClassGuess> guess = likeliestClass(table, candidates, lastWins);
    const bool marked = guess && guess->kind == ClassGuess::Kind::Marked;
    if (marked && (lastWins || plainlyNamesClass(table.column(guess->column).name())))
        return guess;
    for (const std::vector<std::size_t>* columns : {&candidates, &setAside}) {
        for (const std::size_t index : *columns) {
            if (plainlyNamesClass(table.column(index).name()) &&
                (columns == &setAside || !canBeNamedClass(table.column(index))))
                return ClassGuess{index, ClassGuess::Kind::Unfit};
        }
    }
    return guess;
}

} // namespace thymus
