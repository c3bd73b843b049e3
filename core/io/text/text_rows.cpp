#include "core/io/text/text_rows.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/text/bare_cells_kernel.h"
#include "core/io/text/byte_scan.h"
#include "core/io/text/typed_cells.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t maxRowBytes = maxRowMegabytes << 20;

Error rowTooLong()
{
    return Error(phrase("A row is longer than the limit of %1 MB. Check that the file is a table.", maxRowMegabytes));
}

std::size_t nextLineStart(const TextBytes& text, std::size_t offset, std::size_t end)
{
    Buffer<char> scratch;
    for (std::size_t window = 1024; window <= 2 * maxRowBytes; window *= 4) {
        const std::string_view piece = text.read(offset, std::min(window, end - offset), scratch);
        const auto at = static_cast<std::size_t>(std::ranges::find_if(piece, isLineEnd) - piece.begin());
        if (at > maxRowBytes)
            break;
        if (at + 1 < piece.size() || offset + piece.size() == end)
            return offset + afterLineEnd(piece, at);
    }
    throw rowTooLong();
}

struct PartSurvey {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t lineEnds = 0;
    bool endsInCell = false;
};

/// Each part is skimmed as if it started outside a cell.
std::vector<PartSurvey> surveyParts(const TextBytes& text, const TextPart& body, const RowSyntax& syntax,
                                    const RunContext& context)
{
    constexpr std::size_t megabyte = 1 << 20;
    const std::size_t step = std::max(std::clamp(body.size / 64, megabyte / 2, megabyte), syntax.columnCount() * 256);
    const std::size_t end = body.offset + body.size;
    std::vector<PartSurvey> parts;
    for (std::size_t begin = body.offset; begin < end; begin = parts.back().end) {
        context.throwIfStopped();
        parts.push_back({begin, begin + step < end ? nextLineStart(text, begin + step, end) : end});
    }
    parallelBlocks(parts.size(), 4 + parts.size() / 32, [&](std::size_t first, std::size_t last) {
        Buffer<char> scratch;
        for (PartSurvey& part : std::span(parts).subspan(first, last - first)) {
            context.throwIfStopped();
            const std::string_view piece = text.read(part.begin, part.end - part.begin, scratch);
            if (!isUtf8(piece))
                throw NotUtf8();
            part.lineEnds = countLineEnds(piece);
            part.endsInCell = syntax.skim(piece, false).endsInCell;
        }
    });
    return parts;
}

/// Where a part starts inside a cell after all, the rest of that row goes to the part before.
std::vector<PartSurvey> alignedToRows(const std::vector<PartSurvey>& surveys, const TextBytes& text,
                                      const RowSyntax& syntax, const RunContext& context)
{
    std::vector<PartSurvey> parts;
    Buffer<char> scratch;
    for (PartSurvey part : surveys) {
        if (!parts.empty() && parts.back().endsInCell) {
            context.throwIfStopped();
            PartSurvey& before = parts.back();
            // Splitting this part will report the open cell, with its line.
            if (before.end - before.begin > maxRowBytes)
                break;
            const std::string_view piece = text.read(part.begin, part.end - part.begin, scratch);
            const RowSyntax::Skim skim = syntax.skim(piece, true);
            const std::string_view rest = piece.substr(0, skim.firstRowEnd);
            const std::size_t lineEnds = countLineEnds(rest);
            before.end += rest.size();
            before.lineEnds += lineEnds;
            part = {before.end, part.end, part.lineEnds - lineEnds, skim.endsInCell};
            before.endsInCell = part.begin == part.end && skim.endsInCell;
        }
        if (part.begin < part.end)
            parts.push_back(part);
    }
    return parts;
}

} // namespace

RowCollector::RowCollector(std::size_t columns, std::size_t firstRow, std::size_t rowLimit,
                           const RowSource::Visitor& visitor)
    : m_columns(columns),
      m_firstRow(firstRow),
      m_rowLimit(rowLimit),
      m_visitor(visitor),
      m_cells(columns * std::max<std::size_t>(16, 1024 / columns / 8 * 8))
{
}

void RowCollector::commit(std::size_t line, double weight)
{
    if (isFull())
        return;
    ++m_taken;
    m_lines.push_back(line);
    m_weights.push_back(weight);
    if (m_lines.size() * m_columns == m_cells.size())
        flush();
}

void RowCollector::flush()
{
    const std::size_t rows = m_lines.size();
    if (rows > 0)
        m_visitor({m_firstRow, rows, m_columns, std::span(m_cells).first(rows * m_columns), m_lines, m_weights});
    m_firstRow += rows;
    m_lines.clear();
    m_weights.clear();
}

TextRows::TextRows(TextBytes text, const TextPart& body, std::unique_ptr<const RowSyntax> syntax,
                   const RunContext& context)
    : m_text(std::move(text)), m_syntax(std::move(syntax))
{
    std::size_t line = body.firstLine;
    for (const PartSurvey& survey :
         alignedToRows(surveyParts(m_text, body, *m_syntax, context), m_text, *m_syntax, context)) {
        const std::size_t size = survey.end - survey.begin;
        const std::size_t lines = survey.lineEnds + (survey.end == body.offset + body.size ? 1 : 0);
        m_parts.push_back(
            {survey.begin, size, line, rowCount(), std::min(lines, size / m_syntax->fewestBytesInRow() + 1)});
        line += survey.lineEnds;
    }
    if (rowCount() > maxTableRows)
        throw Error(phrase("The table has more rows than the limit of %1.", maxTableRows));
    if (rowCount() * m_syntax->columnCount() > std::max(maxImpliedCells, 2 * body.size)) {
        throw Error(phrase("%1 rows of %2 columns are more than the limit of %3 cells for a sparse table.", rowCount(),
                           m_syntax->columnCount(), maxImpliedCells));
    }
}

LineNotes TextRows::read(std::size_t part, const Visitor& visitor, std::size_t mostRows) const
{
    const TextPart& place = m_parts[part];
    // A splitter goes on to the end of its text, for the faults and notes there, unless only a sample is wanted.
    std::size_t taken = 0;
    const Visitor bounded = [&](const CellBatch& batch) {
        taken += batch.rowCount;
        if (taken > place.rowCount)
            throw Error(phrase("The file has changed since it was opened. Open it again."));
        visitor(batch);
    };
    Buffer<char> scratch;
    RowCollector rows(m_syntax->columnCount(), place.firstRow, mostRows, bounded);
    m_syntax->split(m_text.read(place.offset, place.size, scratch), place.firstLine, rows);
    return rows.notes();
}

void TextRows::visit(std::size_t part, const Visitor& visitor) const
{
    std::vector<std::string_view> shown;
    const Visitor withoutMarks = [&](CellBatch batch) {
        shown.resize(batch.cells.size());
        std::ranges::transform(batch.cells, shown.begin(), shownCell);
        batch.cells = shown;
        visitor(batch);
    };
    read(part, m_syntax->hasTypedCells() ? withoutMarks : visitor);
}

bool TextRows::visitBareLines(std::size_t part, const LineVisitor& visitor) const
{
    if (!m_syntax->isCommaSeparated())
        return false;
    const TextPart& place = m_parts[part];
    Buffer<char> scratch;
    const std::string_view text = m_text.read(place.offset, place.size, scratch);
    // No row has fewer commas than it needs, so these counts show that every line is a row and has no more.
    if (commasBetweenBareCells(text) != place.rowCount * (m_syntax->columnCount() - 1) ||
        countLineEnds(text) != place.rowCount || !isLineEnd(text.back()))
        return false;
    const ByteMarks ends(text, "\r\n");
    for (std::size_t row = place.firstRow, start = 0; start < text.size(); ++row) {
        const std::size_t end = ends.from(start).next();
        visitor(row, text.substr(start, end - start));
        start = afterLineEnd(text, end);
    }
    return true;
}

void TextRows::settle(std::span<const std::size_t> rowCounts)
{
    std::size_t row = 0;
    for (std::size_t index = 0; index < m_parts.size(); ++index) {
        m_parts[index].firstRow = row;
        row += m_parts[index].rowCount = rowCounts[index];
    }
}

std::size_t TextRows::lineOfRow(std::size_t row) const
{
    const auto part = std::ranges::upper_bound(m_parts, row, {}, &TextPart::firstRow) - 1;
    std::size_t line = 0;
    read(part - m_parts.begin(), [&](const CellBatch& batch) { line = batch.lines.back(); }, row - part->firstRow + 1);
    return line;
}

std::shared_ptr<TextRows> TextRows::slice(std::size_t firstPart, std::size_t count) const
{
    const auto parts = std::span(m_parts).subspan(firstPart, std::min(count, m_parts.size() - firstPart));
    const std::size_t offset = parts.front().offset;
    TextRows rows(m_text.copy(offset, parts.back().offset + parts.back().size - offset), m_syntax);
    for (TextPart part : parts) {
        part.offset -= offset;
        part.firstRow = rows.rowCount();
        rows.m_parts.push_back(part);
    }
    return std::make_shared<TextRows>(std::move(rows));
}

std::string_view headOf(const TextBytes& text, std::size_t offset, Buffer<char>& scratch)
{
    for (std::size_t size = std::size_t{128} << 10;; size *= 2) {
        const std::string_view head = text.read(offset, size, scratch);
        if (head.size() < size)
            return head;
        const std::size_t lines = countLineEnds(head);
        if (lines >= 12 || (lines > 0 && size >= maxRowBytes))
            return head.substr(0, head.find_last_of("\r\n") + 1);
        if (size >= maxRowBytes)
            throw rowTooLong();
    }
}

void requireColumnLimit(std::size_t columns)
{
    if (columns > maxTableColumns)
        throw Error(phrase("The table has more columns than the limit of %1.", maxTableColumns));
}

} // namespace thymus
