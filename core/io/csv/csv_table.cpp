#include "core/io/csv/csv_table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/columns/label_set.h"
#include "core/io/csv/csv_layout.h"
#include "core/io/csv/csv_syntax.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

/// Takes lines off the start of `body`.
void dropLines(const TextBytes& text, TextPart& body, std::size_t count)
{
    Buffer<char> scratch;
    while (count > 0 && body.size > 0) {
        const std::string_view head = headOf(text, body.offset, scratch);
        std::size_t at = 0;
        // A head may end between the two bytes of a line end, so its last line waits for the next round.
        for (; count > 0 && at < head.size(); --count, ++body.firstLine) {
            const std::size_t next = afterLineEnd(head, std::min(head.find_first_of("\r\n", at), head.size()));
            if (next == head.size() && at > 0)
                break;
            at = next;
        }
        body.offset += at;
        body.size -= at;
    }
}

std::string recordText(const SampleRecord& record)
{
    return quotedBriefly(joined({record.cells.begin(), record.cells.begin() + std::ptrdiff_t(record.extent())}));
}

/// R's header has no cell above the row names.
bool lacksRowNameCell(const SampleRecord& header, std::span<const SampleRecord> rows)
{
    std::set<std::string_view> names;
    bool lastIsUsed = false;
    for (const SampleRecord& row : rows) {
        if (row.cells.size() != header.cells.size() + 1 && !row.broken)
            return false;
        lastIsUsed = lastIsUsed || !row.cells.back().empty();
        names.insert(row.cells[0]);
    }
    return lastIsUsed && rows.size() >= 2 && names.size() == rows.size();
}

/// The columns in use, without empty ones on either side.
void measureColumns(const Sample& sample, const TableStart& start, std::size_t sheetWidth, CsvSyntax::Shape& shape)
{
    const std::span<const SampleRecord> rows = std::span(sample).subspan(start.firstRow);
    std::vector<std::string> header = start.hasHeader ? sample[start.first].cells : std::vector<std::string>();
    if (start.hasHeader && lacksRowNameCell(sample[start.first], rows))
        header.emplace(header.begin());
    const std::size_t written = start.hasHeader ? header.size() : usualCellCount({rows.begin(), rows.end()});
    std::size_t end = SampleRecord{header}.extent();
    std::size_t begin = std::ranges::find_if_not(header, &std::string::empty) - header.begin();
    if (!start.hasHeader)
        begin = written;
    for (const SampleRecord& row : rows) {
        end = std::max(end, std::min(row.extent(), written));
        begin =
            std::min<std::size_t>(begin, std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
    }
    end = std::max(end, sheetWidth);
    requireColumnLimit(end);
    shape.margin = std::min(begin, end - 1);
    shape.columns = end - shape.margin;
    if (start.hasHeader) {
        header.resize(end);
        shape.header.assign(header.begin() + static_cast<std::ptrdiff_t>(shape.margin), header.end());
    }
}

void nameColumns(const CsvSyntax::Shape& shape, OpenedTable& table)
{
    for (std::size_t column = 0; column < shape.columns; ++column) {
        std::string name = shape.header.empty() ? "" : cleanedLabel(shape.header[column]);
        std::ranges::replace_if(name, isLineEnd, ' ');
        if (name.empty())
            name = column == 0 && !shape.header.empty() ? std::string(rowNamesColumn) : unnamedColumn(column);
        table.attributes.push_back({std::move(name)});
    }
}

void reportStart(const Sample& sample, const TableStart& start, const ReadOptions& options, OpenedTable& table)
{
    const SampleRecord& first = sample[start.first];
    table.format.settings.header = start.hasHeader ? "yes" : "no";
    table.format.settings.skipLines = static_cast<int>(first.line - 1);
    if (start.first > 0) {
        table.findings.push_back({Finding::Level::Note,
                                  phrase("The table starts on line %1. What stands above it was left out: %2.",
                                         first.line, recordText(sample[0])),
                                  {phrase("Start at the top"), "skip", "0"}});
    }
    if (!start.hasHeader && options.header.empty()) {
        table.findings.push_back(
            {Finding::Level::Note,
             phrase("Line %1 looks like data, not names, so the columns are numbered.", first.line),
             {phrase("Use it as names"), "header", "yes"}});
    }
    for (std::size_t index = start.first + 1; index < start.firstRow; ++index) {
        table.findings.push_back({Finding::Level::Note,
                                  phrase("Line %1 looks like units or a second header and was left out: %2.",
                                         sample[index].line, recordText(sample[index])),
                                  {phrase("Keep it as a row"), "header", "yes"}});
    }
}

/// Takes totals and notes off the end of `body`.
void dropFooter(const TextBytes& text, TextPart& body, const CsvSyntax::Shape& shape,
                std::span<const SampleRecord> rows, OpenedTable& table)
{
    Buffer<char> scratch;
    const std::size_t size = std::min(body.size, std::max<std::size_t>(4096, shape.columns * 64));
    std::string_view end = text.read(body.offset + body.size - size, size, scratch);
    if (size < body.size)
        end.remove_prefix(afterLineEnd(end, std::min(end.find_first_of("\r\n"), end.size())));
    Sample tail = sampleRecords(end, shape.dialect, 1, end.size());
    if (shape.shortRowsAreWhole) {
        for (SampleRecord& record : tail)
            record.cells.resize(shape.margin + shape.columns);
    }
    // The tail may have started inside a cell, and then its records are not the file's.
    const auto spansLines = [](const SampleRecord& record) { return record.nextLine > record.line + 1; };
    const bool reachesEnd =
        !tail.empty() && end.find_first_not_of(" ,;\t|\r\n\"", tail.back().end) == std::string::npos;
    if (!reachesEnd || (size < body.size && std::ranges::any_of(tail, spansLines)))
        return;
    const std::size_t count = guessFooter(tail, rows, shape.columns);
    if (count == 0)
        return;
    const SampleRecord& first = tail[tail.size() - count];
    body.size -= end.size() - first.begin;
    table.format.settings.footer = "skip";
    table.findings.push_back(
        {Finding::Level::Note,
         phrase("What looks like totals or notes below the table was left out, starting with %1.", recordText(first)),
         {phrase("Keep as rows"), "footer", "keep"}});
}

} // namespace

OpenedTable openCsv(const TextBytes& text, const CsvHints& hints, const ReadOptions& options, const RunContext& context)
{
    TextPart body{hints.offset, text.size() - hints.offset};
    Buffer<char> scratch;
    ReadOptions given = options;
    const std::string_view opening = text.read(body.offset, 6, scratch);
    // Excel's way to name the separator.
    if (opening.size() == 6 && opening.starts_with("sep=") && isLineEnd(opening[5]) && hints.sheetWidth == 0) {
        given.separator = options.separator.empty() ? std::string(1, opening[4]) : options.separator;
        dropLines(text, body, std::max(options.skipLines, 1));
    } else {
        dropLines(text, body, std::max(options.skipLines, 0));
    }

    const std::string_view head = headOf(text, body.offset, scratch);
    CsvSyntax::Shape shape;
    shape.dialect = hints.sheetWidth > 0 ? Dialect() : guessDialect(head, given);
    shape.shortRowsAreWhole = hints.sheetWidth > 0;
    shape.badRows = options.badRows;
    Sample sample = sampleRecords(head, shape.dialect, body.firstLine);
    if (sample.empty())
        throw Error(phrase("There is no table in the file, only blank lines."));
    for (SampleRecord& record : sample) {
        requireColumnLimit(record.cells.size());
        record.cells.resize(std::max(record.cells.size(), hints.sheetWidth));
    }
    const TableStart start = guessTableStart(sample, options, hints.expectedNames);
    measureColumns(sample, start, hints.sheetWidth, shape);

    OpenedTable table;
    nameColumns(shape, table);
    if (hints.sheetWidth == 0)
        recordDialect(shape.dialect, table.format.settings);
    reportStart(sample, start, options, table);

    // A header with an open quotation mark stays in the body, where it is reported.
    const bool afterHeader = start.hasHeader && !sample[start.firstRow - 1].broken;
    const std::size_t skipped = afterHeader ? sample[start.firstRow - 1].end : sample[start.first].begin;
    body = {body.offset + skipped, body.size - skipped,
            afterHeader ? sample[start.firstRow - 1].nextLine : sample[start.first].line};
    if (options.footer != "keep")
        dropFooter(text, body, shape, std::span(sample).subspan(start.firstRow), table);
    table.rows = std::make_shared<TextRows>(text, body, std::make_unique<CsvSyntax>(std::move(shape)), context);
    return table;
}

} // namespace thymus
