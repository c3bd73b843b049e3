#include "core/io/csv/csv_layout.h"

#include "core/base/name_words.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/data/column_reading.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/opened_table.h"
#include "core/io/text/typed_cells.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace thymus {
namespace {

using Records = std::span<const SampleRecord>;

constexpr std::string_view dosEndOfFile = "\x1A";

/// How a record compares with those below it, column by column.
struct HeaderEvidence {
    /// Above columns of numbers or dates.
    std::size_t words = 0;
    std::size_t numbers = 0;
    /// Of those numbers, the ones far from the numbers below them.
    std::size_t outlying = 0;
    /// Above columns of words: its cell is one of them, or is not although the others repeat.
    std::size_t recurring = 0;
    std::size_t novel = 0;
    /// Of the recurring cells, the single letters.
    std::size_t letters = 0;
    /// Records that are the same throughout. They may be repeated headers, so they count for nothing else.
    std::size_t copies = 0;
};

HeaderEvidence weighAsHeader(const SampleRecord& record, Records below)
{
    HeaderEvidence evidence;
    std::vector<const SampleRecord*> others;
    for (const SampleRecord& row : below.first(std::min<std::size_t>(below.size(), 100))) {
        if (row.cells == record.cells)
            ++evidence.copies;
        else
            others.push_back(&row);
    }
    // R leaves out the name above the row names.
    const std::size_t shift = !below.empty() && below.back().extent() == record.cells.size() + 1 ? 1 : 0;
    for (std::size_t column = 0; column < record.cells.size(); ++column) {
        const std::string& cell = record.cells[column];
        if (isMissingNumber(cell))
            continue;
        std::map<std::string_view, std::size_t> words;
        std::size_t present = 0;
        std::size_t measured = 0;
        NumberRange range;
        for (const SampleRecord* row : others) {
            if (column + shift >= row->cells.size() || isMissingNumber(row->cells[column + shift]))
                continue;
            ++present;
            range.add(parseWrittenNumber(row->cells[column + shift], '.').value_or(missingNumber));
            if (looksMeasured(row->cells[column + shift]))
                ++measured;
            else
                ++words[row->cells[column + shift]];
        }
        evidence.letters += cell.size() == 1 && words.contains(cell) ? 1 : 0;
        if (words.contains(cell))
            ++evidence.recurring;
        else if (measured * 3 >= present * 2 && present > 0)
            ++(looksMeasured(cell) ? evidence.numbers : evidence.words);
        else if (words.size() * 3 <= present && present > 0)
            ++evidence.novel;
        const double number = parseWrittenNumber(cell, '.').value_or(missingNumber);
        const double span = range.high - range.low;
        if (measured > 0 && !(number >= range.low - span && number <= range.high + span) && looksMeasured(cell) &&
            (!range.isEmpty() || !std::isnan(number)))
            ++evidence.outlying;
    }
    return evidence;
}

/// Names such as 0, 1, 2 or 2010, 2015, 2020.
bool countsUpwards(const SampleRecord& record)
{
    std::vector<double> numbers;
    for (const std::string& cell : record.cells) {
        if (const std::optional<double> number = parseNumber(cell))
            numbers.push_back(*number);
    }
    const auto breaksStep = [&](double one, double next) {
        return next <= one || next - one != numbers[1] - numbers[0];
    };
    return numbers.size() >= 3 && std::ranges::adjacent_find(numbers, breaksStep) == numbers.end();
}

bool isHeader(Records records)
{
    const HeaderEvidence evidence = weighAsHeader(records[0], records.subspan(1));
    const bool counted = countsUpwards(records[0]) && records.size() > 3 && !countsUpwards(records[1]) &&
                         (records[0].filled() > 3 || evidence.novel + evidence.words > 0);
    // Numbers that are names, such as years, are unlike those below them.
    const bool unlike = counted || evidence.outlying * 2 > evidence.numbers;
    // Columns may be named A, B and C like their values. Another of the names is then no value of its column.
    if (evidence.numbers == 0 && evidence.letters == evidence.recurring && evidence.letters > 0 &&
        evidence.words + evidence.novel > 0 && records.size() > 20 &&
        std::set(records[0].cells.begin(), records[0].cells.end()).size() == records[0].cells.size())
        return true;
    if (evidence.words > 0)
        return evidence.words >= evidence.recurring && (unlike || evidence.words * 2 >= evidence.numbers);
    if (evidence.numbers > 0)
        return evidence.recurring == 0 && (counted || (unlike && evidence.novel > 0 && records.size() >= 8));
    if (records.size() == 1)
        return std::ranges::none_of(records[0].cells, looksMeasured);
    return evidence.recurring <= evidence.novel && evidence.copies * 5 <= std::min<std::size_t>(records.size(), 100);
}

/// A second row of words above columns of numbers, or a row of dashes.
bool isSecondHeader(Records records)
{
    const auto isRule = [](const std::string& cell) { return cell.find_first_not_of("-:=") == std::string::npos; };
    if (records.size() > 1 && records[0].cells.size() > 2 && std::ranges::all_of(records[0].cells, isRule))
        return true;
    if (records.size() < 4)
        return false;
    const HeaderEvidence evidence = weighAsHeader(records[0], records.subspan(1));
    return evidence.words > 0 && evidence.numbers == 0 && evidence.recurring == 0;
}

const std::string& cellAt(const std::vector<std::string>& cells, std::size_t column)
{
    static const std::string blank;
    return column < cells.size() ? cells[column] : blank;
}

/// For each of `count` columns, the cell above it if that names a group of columns: it is repeated, as a merged
/// cell is, or followed by blanks. Otherwise blank.
std::vector<std::string> groupNames(const SampleRecord& upper, std::size_t count)
{
    std::vector<std::string> groups(count);
    for (std::size_t column = 1; column < count; ++column) {
        const std::string before = groups[column - 1].empty() ? cellAt(upper.cells, column - 1) : groups[column - 1];
        if (const std::string& cell = cellAt(upper.cells, column); cell.empty() || cell == before)
            groups[column - 1] = groups[column] = before;
    }
    return groups;
}

/// The lower record names the columns of each group, and has nothing new below the other names.
bool completesHeader(const SampleRecord& upper, const SampleRecord& lower)
{
    const std::vector<std::string> groups = groupNames(upper, std::max(upper.extent(), lower.extent()));
    std::size_t alone = 0;
    for (std::size_t column = 0; column < groups.size(); ++column) {
        const std::string& cell = cellAt(lower.cells, column);
        const bool adds = !cell.empty() && cell != cellAt(upper.cells, column);
        if (adds == groups[column].empty())
            return false;
        alone += adds ? 0 : 1;
    }
    return alone > 0 && alone < groups.size() && !lower.afterBlank;
}

/// A column in a group takes its lower name, with the group's in front if that name alone is a number or is repeated.
std::vector<std::string> joinedNames(const SampleRecord& upper, const SampleRecord& lower, bool lowerLeads)
{
    std::vector<std::string> names = lowerLeads ? lower.cells : upper.cells;
    names.resize(std::max(names.size(), lower.extent()));
    const std::vector<std::string> groups = groupNames(upper, names.size());
    std::map<std::string_view, std::size_t> uses;
    for (const std::string& cell : lower.cells)
        ++uses[cell];
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string& own = cellAt(lower.cells, column);
        if (own.empty() || own == groups[column])
            names[column] = cellAt(upper.cells, column);
        else if (!groups[column].empty())
            names[column] =
                uses[own] > 1 || looksMeasured(own) ? groups[column] + ' ' + std::string(shownCell(own)) : own;
    }
    return names;
}

/// Joins the header with the record above or below it, where one of them names groups of columns.
void joinHeaderRows(const Sample& sample, const std::vector<std::string>& expectedNames, TableStart& start)
{
    const bool lowerLeads = start.firstRow == start.first + 1;
    if (lowerLeads && start.first == 0)
        return;
    const std::size_t top = start.first - (lowerLeads ? 1 : 0);
    const SampleRecord& upper = sample[top];
    const SampleRecord& lower = sample[top + 1];
    const bool isTitle = upper.filled() < 2 || upper.cells.size() != lower.cells.size() ||
                         (upper.extent() == 2 && !completesHeader(upper, lower));
    if (lower.afterBlank || (lowerLeads && isTitle))
        return;
    std::vector<std::string> names = joinedNames(upper, lower, lowerLeads);
    const std::set<std::string> expected(expectedNames.begin(), expectedNames.end());
    const auto expectedAmong = [&](const std::vector<std::string>& cells) {
        std::size_t count = 0;
        for (std::size_t column = 0; column < cells.size(); ++column)
            count += expected.contains(cells[column].empty() ? unnamedColumn(column) : cells[column]) ? 1 : 0;
        return count;
    };
    if (names == start.names || expectedAmong(names) < expectedAmong(start.names))
        return;
    start.names = std::move(names);
    start.first = top;
    start.headerRows = 2;
}

std::size_t distinctCells(const SampleRecord& record)
{
    std::set<std::string_view> cells(record.cells.begin(), record.cells.end());
    cells.erase("");
    return cells.size();
}

/// Export details can be nearly as wide as a narrow table.
bool hasWiderHeader(Records records)
{
    const Records near = records.first(std::min<std::size_t>(records.size(), 20));
    const auto wider =
        std::ranges::find_if(near, [&](const SampleRecord& record) { return record.extent() > records[0].extent(); });
    return wider != near.end() && isSecondHeader(records.subspan(wider - near.begin())) &&
           wider->filled() > records[0].filled();
}

/// The first record that is about as wide and as full as the rows are.
std::size_t firstFullRecord(const Sample& sample)
{
    std::vector<std::size_t> filled;
    for (const SampleRecord& record : Records(sample).subspan(sample.size() / 2))
        filled.push_back(record.filled());
    std::ranges::sort(filled);
    const std::size_t usualFilled = filled[filled.size() / 2];
    const std::size_t usualCells = usualCellCount(sample);
    for (std::size_t index = 0; index + 1 < sample.size(); ++index) {
        const SampleRecord& record = sample[index];
        const bool comment = record.cells[0].starts_with("# ") &&
                             (record.cells.size() != usualCells || isSecondHeader(Records(sample).subspan(index + 1)));
        const bool rowNames = record.cells[0].empty() && record.extent() == usualCells && usualCells == 2;
        if (!comment && (record.filled() * 2 > usualFilled || rowNames) &&
            !hasWiderHeader(Records(sample).subspan(index)))
            return index;
    }
    return sample.size() - 1;
}

std::optional<std::size_t> recordWithNames(const Sample& sample, const std::vector<std::string>& names)
{
    std::set<std::string> wanted;
    for (const std::string& name : names)
        wanted.insert(joinedWordsKey(name));
    for (std::size_t index = 0; !wanted.empty() && index < std::min<std::size_t>(sample.size(), 20); ++index) {
        std::set<std::string> found;
        for (const std::string& cell : sample[index].cells) {
            if (std::string name = joinedWordsKey(cell); wanted.contains(name))
                found.insert(std::move(name));
        }
        if (found.size() * 2 > wanted.size())
            return index;
    }
    return std::nullopt;
}

bool isTotalsRow(const SampleRecord& record, Records rows)
{
    static const std::set<std::string> words{"total",   "totals", "grand total", "sum",   "subtotal",
                                             "average", "jumlah", "gesamt",      "summe", "totale",
                                             "итого",   "合计",   "总计",        "合計"};
    const auto label = std::ranges::find_if(record.cells, [](const std::string& cell) { return !cell.empty(); });
    std::string word = looseName(*label);
    if (word.ends_with(':'))
        word.pop_back();
    const auto column = static_cast<std::size_t>(label - record.cells.begin());
    const auto hasLabelToo = [&](const SampleRecord& row) {
        return row.cells != record.cells && column < row.cells.size() && row.cells[column] == *label;
    };
    return words.contains(word) && std::ranges::none_of(rows, hasLabelToo) &&
           std::all_of(label + 1, record.cells.end(), [&](const std::string& cell) {
               return cell == *label || isMissingNumber(cell) || looksMeasured(cell);
           });
}

} // namespace

TableStart guessTableStart(const Sample& sample, const ReadOptions& options,
                           const std::vector<std::string>& expectedNames)
{
    const Records records(sample);
    const bool fixed = options.skipLines >= 0;
    const std::optional<std::size_t> named = fixed ? std::nullopt : recordWithNames(sample, expectedNames);
    std::size_t first = fixed ? 0 : named ? *named : firstFullRecord(sample);
    const auto isNumbered = [](const std::string& name) {
        return name.starts_with("column") && parseNumber(name.substr(6));
    };
    // A model that was trained without a header expects none.
    const bool unnamed = !expectedNames.empty() && std::ranges::all_of(expectedNames, isNumbered) &&
                         weighAsHeader(sample[first], records.subspan(first + 1)).words == 0;
    const bool headed =
        options.header.empty() ? named || (!unnamed && isHeader(records.subspan(first))) : options.header == "yes";
    if (!headed) {
        // Without a header to mark the start, a row with few cells filled is still a row.
        while (first > 0 && sample[first - 1].cells.size() == sample[first].cells.size() &&
               (sample[first - 1].filled() > 1 || looksMeasured(sample[first - 1].cells[0])))
            --first;
        return {first, false, first};
    }
    std::size_t firstRow = first + 1;
    for (; options.header.empty() && firstRow < sample.size(); ++firstRow) {
        const SampleRecord& next = sample[firstRow];
        const bool movable = !fixed && !named && next.cells != sample[first].cells;
        const bool detached = movable && next.afterBlank && distinctCells(next) >= distinctCells(sample[first]) &&
                              std::ranges::none_of(next.cells, looksMeasured) && sample.size() - firstRow >= 8 &&
                              weighAsHeader(next, records.subspan(firstRow + 1)).recurring == 0;
        const bool completes =
            firstRow + 1 < sample.size() && firstRow == first + 1 && completesHeader(sample[first], next);
        if (!detached && !completes && !isSecondHeader(records.subspan(firstRow)))
            break;
        if (detached || (movable && !completes && distinctCells(next) > distinctCells(sample[first])))
            first = firstRow;
    }
    TableStart start{first, true, firstRow, sample[first].cells};
    if (options.header.empty())
        joinHeaderRows(sample, expectedNames, start);
    return start;
}

std::size_t guessFooter(const Sample& tail, Records rows, std::size_t columns)
{
    std::size_t footer = 0;
    for (std::size_t count = 1; count < tail.size() && count <= 20 && columns > 1; ++count) {
        const SampleRecord& record = tail[tail.size() - count];
        const bool lone = record.extent() == 1 && !record.broken && !looksMeasured(record.cells[0]) &&
                          !record.cells[0].ends_with('"');
        const bool totals = isTotalsRow(record, rows) && isTotalsRow(record, tail);
        if (!totals && !lone)
            break;
        // A lone cell may be the start of a row, unless a gap or its wording sets it apart.
        const bool worded = record.cells[0].starts_with("```") || record.cells[0] == dosEndOfFile ||
                            record.cells[0].starts_with('#') || record.cells[0].find(": ") != std::string::npos;
        if (totals || record.afterBlank || (worded && record.cells.size() == 1))
            footer = count;
    }
    return footer;
}

} // namespace thymus
