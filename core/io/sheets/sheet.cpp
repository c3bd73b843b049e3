#include "core/io/sheets/sheet.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/csv/csv_table.h"

#include <algorithm>

namespace thymus {
namespace {

/// A cover sheet or a page of notes gives way to a later sheet that looks more like a table.
std::pair<std::size_t, SheetText> likeliestSheet(const Workbook& workbook)
{
    constexpr std::size_t mostSheetsTried = 20;
    const auto rank = [](const SheetText& sheet) {
        return sheet.width < 2 ? std::min<std::size_t>(sheet.filledRows, 1)
                               : std::min<std::size_t>(sheet.filledRows, 10);
    };
    std::pair<std::size_t, SheetText> best;
    for (std::size_t sheet = 0; sheet < std::min(workbook.names.size(), mostSheetsTried) && rank(best.second) < 10;
         ++sheet) {
        if (workbook.hidden[sheet])
            continue;
        SheetText text = workbook.read(sheet);
        if (rank(text) > 2 * rank(best.second))
            best = {sheet, std::move(text)};
    }
    return best;
}

std::vector<std::string_view> cellsOfLine(std::string_view line, std::size_t width)
{
    std::vector<std::string_view> cells(width);
    for (std::size_t column = 0; !line.empty(); ++column) {
        cells[column] = line.substr(0, line.find(cellSeparator));
        line.remove_prefix(std::min(line.size(), cells[column].size() + 1));
    }
    return cells;
}

/// A merged cell's value holds in each of its places. A title or a note, which is alone in its rows, stays one cell.
std::string withMergedCellsFilled(SheetText& sheet, const RunContext& context)
{
    struct Spread {
        SheetText::MergedCells area;
        std::string_view value;
    };
    std::erase_if(sheet.merged, [&](const auto& area) { return area.left >= sheet.width || area.right < area.left; });
    std::ranges::stable_sort(sheet.merged, {}, &SheetText::MergedCells::top);
    SheetText filled;
    std::vector<Spread> spreads;
    auto next = sheet.merged.begin();
    std::string_view rest = sheet.text;
    for (std::size_t row = 0, work = 0; row < sheet.rowCount; ++row) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        std::erase_if(spreads, [&](const Spread& spread) { return spread.area.bottom < row; });
        if (spreads.empty() && (next == sheet.merged.end() || next->top > row)) {
            filled.addRow(row, line, sheet.width);
            continue;
        }
        context.throwIfStopped();
        std::vector<std::string_view> cells = cellsOfLine(line, sheet.width);
        const auto present = std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); });
        for (; next != sheet.merged.end() && next->top == row; ++next)
            spreads.push_back({*next, cells[next->left]});
        for (const auto& [area, value] : spreads) {
            const std::size_t count = std::min(area.right + 1, sheet.width) - area.left;
            if (present > (area.top == row ? 1 : 0))
                std::fill_n(cells.data() + area.left, count, value);
            work += count;
        }
        requireTextLimit(work += sheet.width);
        SheetRow whole;
        for (std::size_t column = 0; column < cells.size(); ++column)
            whole.put(column, cells[column]);
        filled.addRow(row, whole.text, whole.width);
    }
    return std::move(filled.text);
}

} // namespace

void refuseDamagedWorkbook()
{
    throw Error(phrase("The workbook is damaged. Save it again as XLSX or CSV."));
}

void SheetRow::put(std::size_t column, std::string_view cell)
{
    if (cell.empty())
        return;
    if (column < width || column >= sheetColumns)
        refuseDamagedWorkbook();
    if (const std::size_t separators = column + 1 - std::max<std::size_t>(width, 1); separators == 1)
        text += cellSeparator;
    else
        text.append(separators, cellSeparator);
    text += cell;
    width = column + 1;
    requireTextLimit(text.size());
}

void SheetRow::clear()
{
    text.clear();
    width = 0;
}

void SheetText::addRow(std::size_t row, std::string_view line, std::size_t lineWidth)
{
    if (row < rowCount || row >= sheetRows)
        refuseDamagedWorkbook();
    if (line.empty())
        return;
    text.append(row - rowCount, '\n').append(line) += '\n';
    rowCount = row + 1;
    width = std::max(width, lineWidth);
    ++filledRows;
    requireTextLimit(text.size());
}

OpenedTable openSheet(const Workbook& workbook, const TableSource& source)
{
    if (workbook.names.empty())
        refuseDamagedWorkbook();
    const ReadOptions& options = source.options;
    std::size_t chosen = 0;
    SheetText sheet;
    if (options.sheet.empty()) {
        std::tie(chosen, sheet) = likeliestSheet(workbook);
    } else {
        chosen = namedPart(workbook.names, options.sheet);
        sheet = workbook.read(chosen);
    }
    if (sheet.width == 0)
        throw Error(phrase("The sheet \"%1\" is empty.", workbook.names[chosen]));
    if (!isUtf8(sheet.text))
        refuseDamagedWorkbook();

    const std::vector<std::string>& expected = source.expectedNames;
    const auto open = [&](std::string text) {
        return openCsv(TextBytes(std::move(text)), {.expectedNames = expected, .sheetWidth = sheet.width}, options,
                       source.context);
    };
    OpenedTable table =
        open(sheet.merged.empty() ? std::move(sheet.text) : withMergedCellsFilled(sheet, source.context));
    // A saved model may know the columns below a merged name by their numbers.
    const std::vector<std::string> names = table.columnNames();
    const auto isLackingNumber = [&](const std::string& name) {
        return name.starts_with("column") && std::ranges::count(names, name) == 0;
    };
    if (!sheet.merged.empty() && std::ranges::any_of(expected, isLackingNumber))
        table = open(std::move(sheet.text));
    noteChosenTable(table, workbook.names, chosen, options);
    if (sheet.uncomputed > 0) {
        table.findings.push_back(
            {Finding::Level::Warning, phrase("Formulas that were saved without a result are missing (%1 of them). Open "
                                             "the workbook in a spreadsheet program and save it again.",
                                             sheet.uncomputed)});
    }
    return table;
}

} // namespace thymus
