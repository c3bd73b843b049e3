#include "core/io/csv/csv_table.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/columns/label_set.h"
#include "core/io/csv/csv_layout.h"
#include "core/io/csv/csv_syntax.h"
#include "core/io/records/cell_text.h"
#include "core/io/text/typed_cells.h"

#include <algorithm>
#include <mutex>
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
    std::string text = joined({record.cells.begin(), record.cells.begin() + std::ptrdiff_t(record.extent())});
    std::erase(text, typedCellMark);
    return quotedBriefly(text);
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

/// Finds which columns have anything in them, without making rows.
class ExtentSyntax : public CsvSyntax {
public:
    using CsvSyntax::CsvSyntax;

    void split(std::string_view text, std::size_t firstLine, RowCollector& rows) const override
    {
        RecordScanner scanner(text, shape().dialect, firstLine);
        std::vector<std::string_view> cells(columnCount());
        const std::span<std::string_view> found = rows.nextRow();
        while (!scanner.atEnd()) {
            const std::size_t count = std::min(scanner.next(cells).cellCount, cells.size());
            for (std::size_t column = 0; column < count; ++column) {
                if (found[column].empty())
                    found[column] = trimmed(cells[column]);
            }
        }
        rows.commit(firstLine);
        rows.flush();
    }
};

void markColumnsInUse(const TextBytes& text, const TextPart& body, Dialect dialect, std::vector<bool>& used,
                      const RunContext& context)
{
    const CsvSyntax::Shape shape{.dialect = dialect, .columns = used.size(), .shortRowsAreWhole = true};
    const TextRows rows(text, body, std::make_unique<ExtentSyntax>(shape), context);
    std::mutex mutex;
    parallelFor(rows.partCount(), [&](std::size_t part) {
        context.throwIfStopped();
        rows.read(part, [&](const CellBatch& batch) {
            const std::scoped_lock lock(mutex);
            for (std::size_t column = 0; column < used.size(); ++column)
                used[column] = used[column] || !batch.cells[column].empty();
        });
    });
}

/// Sets the columns in use, without empty ones on either side, and returns their names as written. `markRest` looks
/// at the rows below the sample.
std::vector<std::string> measureColumns(const Sample& sample, const TableStart& start, std::size_t sheetWidth,
                                        const std::function<void(std::vector<bool>&)>& markRest,
                                        CsvSyntax::Shape& shape)
{
    const std::span<const SampleRecord> rows = std::span(sample).subspan(start.firstRow);
    std::vector<std::string> names = start.names;
    shape.header = start.hasHeader ? sample[start.first].cells : names;
    if (start.hasHeader && lacksRowNameCell(sample[start.first], rows)) {
        names.emplace(names.begin());
        shape.header.emplace(shape.header.begin());
    }
    std::vector<bool> used(start.hasHeader ? names.size() : usualCellCount({rows.begin(), rows.end()}));
    const auto mark = [&](const std::vector<std::string>& cells) {
        for (std::size_t column = 0; column < std::min(cells.size(), used.size()); ++column)
            used[column] = used[column] || !cells[column].empty();
    };
    mark(names);
    for (const SampleRecord& row : rows)
        mark(row.cells);
    const auto extent = [&] {
        return static_cast<std::size_t>(used.rend() - std::find(used.rbegin(), used.rend(), true));
    };
    const std::size_t sampled = extent();
    if (!used.front() || (!used.back() && sheetWidth == 0))
        markRest(used);
    const std::size_t end = std::max({extent(), sheetWidth, std::size_t{1}});
    requireColumnLimit(end);
    shape.margin = std::min<std::size_t>(std::find(used.begin(), used.end(), true) - used.begin(), end - 1);
    shape.columns = end - shape.margin;
    shape.optionalColumns = std::min(end - sampled, shape.columns - 1);
    for (std::vector<std::string>* cells : {&names, &shape.header}) {
        if (start.hasHeader) {
            cells->resize(end);
            cells->erase(cells->begin(), cells->begin() + static_cast<std::ptrdiff_t>(shape.margin));
        }
    }
    return names;
}

void nameColumns(const std::vector<std::string>& written, std::size_t count, OpenedTable& table)
{
    for (std::size_t column = 0; column < count; ++column) {
        std::string name = written.empty() ? "" : cleanedLabel(shownCell(written[column]));
        std::ranges::replace_if(name, isLineEnd, ' ');
        if (name.empty())
            name = column == 0 && !written.empty() ? std::string(rowNamesColumn) : unnamedColumn(column);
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
                                  phrase("The table starts on line %1. The text above it was left out: %2.", first.line,
                                         recordText(sample[0])),
                                  {phrase("Start at the top"), "skip", "0"}});
    }
    if (!start.hasHeader && options.header.empty()) {
        table.findings.push_back(
            {Finding::Level::Note,
             phrase("Line %1 looks like data, not names, so the columns are numbered.", first.line),
             {phrase("Use it as names"), "header", "yes"}});
    }
    if (start.headerRows > 1) {
        table.findings.push_back({Finding::Level::Note,
                                  phrase("The column names were taken from lines %1 and %2 together.", first.line,
                                         sample[start.first + 1].line),
                                  {phrase("Use only the first"), "header", "yes"}});
    }
    for (std::size_t index = start.first + start.headerRows; index < start.firstRow; ++index) {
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
        !tail.empty() && end.find_first_not_of(" ,;\t|\r\n\"\x1F", tail.back().end) == std::string::npos;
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
    shape.dialect = hints.sheetWidth > 0 ? Dialect{cellSeparator, 0} : guessDialect(head, given);
    shape.hasTypedCells = shape.shortRowsAreWhole = hints.sheetWidth > 0;
    shape.badRows = options.badRows;
    Sample sample = sampleRecords(head, shape.dialect, body.firstLine);
    if (sample.empty())
        throw Error(phrase("There is no table in the file, only blank lines."));
    for (SampleRecord& record : sample) {
        requireColumnLimit(record.cells.size());
        record.cells.resize(std::max(record.cells.size(), hints.sheetWidth));
    }
    const TableStart start = guessTableStart(sample, options, hints.expectedNames);
    OpenedTable table;
    if (hints.sheetWidth == 0)
        recordDialect(shape.dialect, table.format.settings);
    reportStart(sample, start, options, table);

    // A header with an open quotation mark stays in the body, where it is reported.
    const bool afterHeader = start.hasHeader && !sample[start.firstRow - 1].broken;
    const std::size_t skipped = afterHeader ? sample[start.firstRow - 1].end : sample[start.first].begin;
    body = {body.offset + skipped, body.size - skipped,
            afterHeader ? sample[start.firstRow - 1].nextLine : sample[start.first].line};
    const auto markRest = [&](std::vector<bool>& used) { markColumnsInUse(text, body, shape.dialect, used, context); };
    const std::vector<std::string> names = measureColumns(sample, start, hints.sheetWidth, markRest, shape);
    nameColumns(names, shape.columns, table);
    if (options.footer != "keep")
        dropFooter(text, body, shape, std::span(sample).subspan(start.firstRow), table);
    table.rows = std::make_shared<TextRows>(text, body, std::make_unique<CsvSyntax>(std::move(shape)), context);
    return table;
}

bool isDelimitedText(const TableSource& source)
{
    const std::string start = source.start(4096);
    const auto controls = std::ranges::count_if(start, [](unsigned char byte) { return byte > 0 && byte < '\t'; });
    return static_cast<std::size_t>(controls) * 100 <= start.size() + 400;
}

OpenedTable openDelimitedText(const TableSource& source)
{
    return openCsv(source.bytes, {source.offset, source.expectedNames}, source.options, source.context);
}

} // namespace thymus
