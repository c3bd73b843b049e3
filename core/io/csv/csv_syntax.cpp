#include "core/io/csv/csv_syntax.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/csv/csv_remedies.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

bool hasContent(std::string_view cell)
{
    return !cell.empty() && (static_cast<unsigned char>(cell[0]) > ' ' || !trimmed(cell).empty());
}

/// Reads a record into `cells`, without its margin, and blanks the cells that it lacks.
RecordScanner::Record scanRow(RecordScanner& scanner, std::span<std::string_view> cells,
                              std::vector<std::string_view>& withMargin)
{
    RecordScanner::Record record = scanner.next(withMargin.empty() ? cells : withMargin);
    if (record.broken) {
        throw Error(phrase("Line %1 opens a quotation mark that is not closed properly. Close it, or %2 if they are "
                           "plain text in this file.",
                           record.line, CsvRemedy::plainQuotes().text()));
    }
    if (!withMargin.empty()) {
        const std::size_t margin = std::min(withMargin.size() - cells.size(), record.cellCount);
        record.overflows = record.overflows || std::ranges::any_of(std::span(withMargin).first(margin), hasContent);
        record.cellCount -= margin;
        std::ranges::copy(std::span(withMargin).last(cells.size()), cells.begin());
    }
    if (record.cellCount < cells.size())
        std::ranges::fill(cells.subspan(record.cellCount), std::string_view());
    return record;
}

/// A record with only its first cell filled: a title if a header follows, and a row otherwise.
struct LoneCell {
    RecordScanner::Record record;
    std::string_view cell;
};

} // namespace

std::size_t CsvSyntax::fewestBytesInRow() const
{
    return m_shape.shortRowsAreWhole || m_shape.badRows == "pad" ? 1 : m_shape.columns - m_shape.optionalColumns;
}

bool CsvSyntax::isCommaSeparated() const
{
    return m_shape.dialect.separator == ',' && !m_shape.shortRowsAreWhole && m_shape.badRows != "pad" &&
           m_shape.optionalColumns == 0;
}

RowSyntax::Skim CsvSyntax::skim(std::string_view text, bool startsInCell) const
{
    return skimQuotes(text, m_shape.dialect, startsInCell);
}

bool CsvSyntax::repeatsHeader(std::span<const std::string_view> cells) const
{
    // From the right, because a file that was appended to another may start with a byte-order mark.
    for (std::size_t column = m_shape.header.size(); column-- > 0;) {
        std::string_view cell = cells[column];
        if (cell.size() < m_shape.header[column].size())
            return false;
        if (column == 0 && cell.starts_with("\xEF\xBB\xBF"))
            cell.remove_prefix(3);
        if (trimmed(cell) != m_shape.header[column])
            return false;
    }
    return !m_shape.header.empty();
}

void CsvSyntax::accept(const RecordScanner::Record& record, RowCollector& rows) const
{
    const bool tooShort = record.cellCount + m_shape.optionalColumns < m_shape.columns && !m_shape.shortRowsAreWhole;
    if (tooShort && !record.overflows && m_shape.badRows == "pad") {
        rows.note(LineNote::Padded, record.line);
    } else if (tooShort || record.overflows) {
        if (m_shape.badRows == "skip") {
            rows.note(LineNote::Skipped, record.line);
            return;
        }
        const std::string remedy =
            record.overflows
                ? phrase("Put cells that hold the separator in quotation marks, or %1.", CsvRemedy::skipRows().text())
                : phrase("Correct it, or %1, or %2.", CsvRemedy::skipRows().text(), CsvRemedy::padRows().text());
        if (record.cellCount == 1 && tooShort)
            throw Error(
                phrase("Line %1 has one cell, but the table has %2 columns. %3", record.line, m_shape.columns, remedy));
        throw Error(phrase("Line %1 has %2 cells, but the table has %3 columns. %4", record.line,
                           record.cellCount + (record.overflows ? m_shape.margin : 0), m_shape.columns, remedy));
    }
    if (record.spansLines)
        rows.note(LineNote::SeveralLines, record.line);
    rows.commit(record.line);
}

void CsvSyntax::split(std::string_view text, std::size_t firstLine, RowCollector& rows) const
{
    RecordScanner scanner(text, m_shape.dialect, firstLine);
    std::vector<std::string_view> withMargin(m_shape.margin > 0 ? m_shape.margin + m_shape.columns : 0);
    std::vector<LoneCell> held;
    const auto releaseHeld = [&] {
        for (const LoneCell& lone : std::exchange(held, {})) {
            std::ranges::fill(rows.nextRow(), std::string_view());
            rows.nextRow()[0] = lone.cell;
            accept(lone.record, rows);
        }
    };
    while (!scanner.atEnd() && !rows.isFull()) {
        const std::size_t start = scanner.offset();
        const std::span<std::string_view> cells = rows.nextRow();
        const RecordScanner::Record record = scanRow(scanner, cells, withMargin);
        const bool restBlank = !record.overflows && std::ranges::none_of(cells.subspan(1), hasContent);
        // In a table of one column, "" is how pandas writes a missing cell.
        if (restBlank && !hasContent(cells[0]) && (cells.size() > 1 || text[start] != m_shape.dialect.quote))
            continue;
        if (repeatsHeader(cells)) {
            for (const LoneCell& lone : std::exchange(held, {}))
                rows.note(LineNote::Title, lone.record.line);
            rows.note(LineNote::RepeatedHeader, record.line);
        } else if (restBlank && cells.size() > 1) {
            held.push_back({record, cells[0]});
        } else {
            if (!held.empty()) {
                const std::vector<std::string_view> saved(cells.begin(), cells.end());
                releaseHeld();
                std::ranges::copy(saved, rows.nextRow().begin());
            }
            accept(record, rows);
        }
    }
    releaseHeld();
    rows.flush();
}

} // namespace thymus
