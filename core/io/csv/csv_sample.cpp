#include "core/io/csv/csv_sample.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/columns/quantities.h"
#include "core/io/columns/written_dates.h"
#include "core/io/columns/written_numbers.h"

#include <algorithm>

namespace thymus {
namespace {

char namedSeparator(const std::string& name)
{
    static const std::map<std::string, char> words{{"tab", '\t'},  {"\\t", '\t'},      {"space", ' '},
                                                   {"comma", ','}, {"semicolon", ';'}, {"pipe", '|'}};
    if (const auto found = words.find(name); found != words.end())
        return found->second;
    if (name.size() != 1 || isLineEnd(name[0]) || name[0] == '"' || name[0] == '\'' || (name[0] & 0x80) != 0)
        throw UsageError(phrase("A separator is one character, or tab, or space, not \"%1\".", name));
    return name[0];
}

/// The share of records with the usual number of cells, and a bonus if the first of them reads like a header.
double agreement(const Sample& sample)
{
    const std::size_t usual = usualCellCount(sample);
    const auto wide = [](const SampleRecord& record) { return record.cells.size() >= 2; };
    const auto first = std::ranges::find_if(
        sample, [&](const SampleRecord& record) { return wide(record) && record.cells.size() + 1 >= usual; });
    if (first == sample.end())
        return 0;
    const bool headed = std::ranges::none_of(first->cells, looksMeasured);
    // Titles may outnumber the rows of a short table.
    const bool mostlyTitles = usual < 2;
    if (mostlyTitles && (!headed || !std::all_of(first, sample.end(), wide) || sample.end() - first < 2))
        return 0;
    const std::size_t wanted = mostlyTitles ? first->cells.size() : usual;
    const auto fitting = std::ranges::count_if(
        sample, [&](const SampleRecord& record) { return !record.broken && record.cells.size() == wanted; });
    return static_cast<double>(fitting) / static_cast<double>(sample.size()) + (headed ? 0.25 : 0);
}

/// WEKA writes 'single quotes', but apostrophes are far commoner: every one that starts a cell must be closed.
bool usesSingleQuotes(std::string_view head, char separator)
{
    if (head.find('\'') == std::string_view::npos)
        return false;
    const auto anyCellStartsWith = [](const Sample& sample, char quote) {
        return std::ranges::any_of(sample, [&](const SampleRecord& record) {
            return std::ranges::any_of(record.cells, [&](const std::string& cell) { return cell.starts_with(quote); });
        });
    };
    const Sample plain = sampleRecords(head, {separator, 0}, 1);
    if (!anyCellStartsWith(plain, '\'') || anyCellStartsWith(plain, '"'))
        return false;
    const Sample quoted = sampleRecords(head, {separator, '\''}, 1);
    const auto oneLine = [](const SampleRecord& record) {
        return !record.broken && record.nextLine == record.line + 1;
    };
    return std::ranges::all_of(quoted, oneLine) && !anyCellStartsWith(quoted, '\'') &&
           agreement(quoted) >= agreement(plain);
}

struct RatedDialect {
    Dialect dialect;
    double agreement = 0;
};

RatedDialect withBestQuote(std::string_view head, char separator, const ReadOptions& options)
{
    const auto rated = [&](char quote) {
        return RatedDialect{{separator, quote}, agreement(sampleRecords(head, {separator, quote}, 1))};
    };
    if (!options.quote.empty())
        return rated(options.quote == "double" ? '"' : options.quote == "single" ? '\'' : '\0');
    if (usesSingleQuotes(head, separator))
        return rated('\'');
    const RatedDialect quoted = rated('"');
    // Tab-separated files often have no quoting, and a cell may start with a quotation mark all the same.
    if (separator == '\t' && head.find('"') != std::string_view::npos) {
        const RatedDialect plain = rated(0);
        if (plain.agreement > quoted.agreement)
            return plain;
    }
    return quoted;
}

/// A name above numbers such as 1,5.
bool isOneColumnOfDecimalCommas(std::string_view head)
{
    const Sample lines = sampleRecords(head, {';', '"'}, 1);
    return lines.size() > 1 && lines[0].cells[0].find(',') == std::string::npos &&
           std::all_of(lines.begin() + 1, lines.end(), [](const SampleRecord& record) {
               return record.cells.size() == 1 && parseWrittenNumber(record.cells[0], ',');
           });
}

bool isSeparatedByBlanks(std::string_view head, Dialect dialect)
{
    const Sample sample = sampleRecords(head, dialect, 1);
    return sample.size() > 1 && sample[0].cells.size() > 1 && agreement(sample) >= 0.9 &&
           (std::ranges::any_of(sample.back().cells, looksMeasured) || usualCellCount(sample) > 2);
}

} // namespace

std::size_t SampleRecord::filled() const
{
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string()));
}

std::size_t SampleRecord::extent() const
{
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty())
        --count;
    return count;
}

Sample sampleRecords(std::string_view text, Dialect dialect, std::size_t firstLine, std::size_t mostRecords)
{
    constexpr std::size_t enoughCells = 20'000;
    constexpr std::size_t fewestRecords = 8;
    Sample sample;
    RecordScanner scanner(text, dialect, firstLine);
    const std::size_t mostCells = dialect.separator == ' ' ? text.size() : std::ranges::count(text, dialect.separator);
    std::vector<std::string_view> cells(std::min(mostCells, maxTableColumns) + 1);
    bool afterBlank = false;
    for (std::size_t seen = 0; !scanner.atEnd() && sample.size() < mostRecords;) {
        const std::size_t begin = scanner.offset();
        const RecordScanner::Record found = scanner.next(cells);
        SampleRecord record{{}, found.line, begin, scanner.offset(), scanner.line(), afterBlank, found.broken};
        for (const std::string_view cell : std::span(cells).first(std::min(found.cellCount, cells.size())))
            record.cells.emplace_back(trimmed(cell));
        afterBlank = record.filled() == 0;
        if (afterBlank)
            continue;
        seen += record.cells.size();
        sample.push_back(std::move(record));
        if (seen > enoughCells && sample.size() >= fewestRecords)
            break;
    }
    return sample;
}

std::size_t usualCellCount(const Sample& sample)
{
    std::map<std::size_t, std::size_t> records;
    for (const SampleRecord& record : sample)
        ++records[record.cells.size()];
    const auto usual =
        std::ranges::max_element(sample, {}, [&](const SampleRecord& record) { return records[record.cells.size()]; });
    return usual == sample.end() ? 0 : usual->cells.size();
}

bool looksMeasured(std::string_view cell)
{
    // A name may hold a unit or a limit, but hardly a clock time.
    const bool clock = cell.find(':') != std::string_view::npos && parseQuantity(cell, '.');
    return clock || parseWrittenNumber(cell, '.') || parseWrittenNumber(cell, ',') ||
           parseWrittenDate(cell, DateOrder::DayFirst) || parseWrittenDate(cell, DateOrder::MonthFirst);
}

Dialect guessDialect(std::string_view head, const ReadOptions& options)
{
    if (!options.separator.empty())
        return withBestQuote(head, namedSeparator(options.separator), options).dialect;
    RatedDialect best;
    // The comma comes last and loses a tie, since it is also a decimal mark.
    for (const char separator : {'\t', ';', '|', ','}) {
        if (head.find(separator) == std::string_view::npos)
            continue;
        const RatedDialect rated = withBestQuote(head, separator, options);
        if (rated.agreement > best.agreement)
            best = rated;
    }
    if (best.dialect.separator == ',' && best.agreement < 1 && isOneColumnOfDecimalCommas(head))
        return withBestQuote(head, ';', options).dialect;
    if (best.agreement < 1) {
        const RatedDialect blanks = withBestQuote(head, ' ', options);
        const bool better = best.agreement == 0 || (best.dialect.separator == '\t' && blanks.agreement >= 1);
        if (better && isSeparatedByBlanks(head, blanks.dialect))
            return blanks.dialect;
    }
    if (best.agreement > 0)
        return best.dialect;
    // One column. Its cells may hold commas.
    const bool commas = head.find(',') != std::string_view::npos && head.find(',') > head.find_first_of("\r\n");
    return withBestQuote(head, commas ? '\t' : ',', options).dialect;
}

void recordDialect(Dialect dialect, ReadOptions& settings)
{
    settings.separator = dialect.separator == '\t'  ? "tab"
                         : dialect.separator == ' ' ? "space"
                                                    : std::string(1, dialect.separator);
    settings.quote = dialect.quote == '"' ? "double" : dialect.quote == '\'' ? "single" : "none";
}

} // namespace thymus
