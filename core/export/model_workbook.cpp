#include "core/export/model_workbook.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/export/model_description.h"
#include "core/export/sheet_formulas.h"

#include <QString>

#include <algorithm>

namespace thymus {
namespace {

/// Formulas name the sheets, so their names are not translated.
constexpr const char* pastedCells = "Rows!$A:$XFD";

/// Stands for the row's number in the formulas of the scores.
constexpr char rowMark = '\x01';

std::string stepTitle(const FormulaNode& node, std::size_t place)
{
    return node.name.empty() ? phrase("step %1", place + 1) : node.name;
}

XlsxCell heading(std::string text)
{
    return XlsxStyled{std::move(text), XlsxStyled::Look::Heading};
}

XlsxCell formulaCell(std::string text, XlsxStyled::Look look = XlsxStyled::Look::Plain)
{
    constexpr qsizetype mostCharacters = 8192;
    if (std::ssize(text) > mostCharacters && QString::fromStdString(text).size() > mostCharacters)
        throw Error(phrase("The model needs a longer formula than Excel allows. Export it to SQL or Python."));
    return XlsxStyled{std::move(text), look, true};
}

XlsxCell resultCell(std::string text, std::size_t place)
{
    return formulaCell(std::move(text), place == 0 ? XlsxStyled::Look::Result : XlsxStyled::Look::Probability);
}

XlsxCell fieldCell(const ExportedColumn& column, SheetFormulas& formulas)
{
    if (column.attribute.isNominal())
        return XlsxStyled{{}, XlsxStyled::Look::TextField, false, formulas.labelRange(column)};
    // Otherwise 37% would become 0.37.
    return XlsxStyled{{}, column.reading.unit == "%" ? XlsxStyled::Look::TextField : XlsxStyled::Look::Field};
}

/// The results at the top, then a line for each column, then the steps.
XlsxSheet caseSheet(const ModelDescription& model, SheetFormulas& formulas)
{
    const std::vector<std::string> names = model.resultNames();
    const std::size_t firstField = names.size() + 4;
    const std::size_t firstStep = firstField + model.usedColumns.size() + 2;
    formulas.place({.step = [=](std::size_t place) { return "$B$" + std::to_string(firstStep + place); },
                    .cell = [=](std::size_t used) { return "$B$" + std::to_string(firstField + used); }});

    XlsxSheet sheet{.name = "Case", .rows = {{phrase("Result"), "", ""}}, .widths = {34, 26, 90}};
    const std::vector<std::string> results = formulas.results();
    for (std::size_t place = 0; place < names.size(); ++place)
        sheet.rows.push_back(
            {names[place], resultCell(results[place], place), place < model.about.size() ? model.about[place] : ""});
    sheet.rows.push_back(
        {phrase("To score many rows, paste them with their header into the sheet Rows, and read the sheet Scores.")});
    sheet.rows.push_back({heading(phrase("Column")), heading(phrase("Value")),
                          heading(phrase("Type a value, or leave it blank if it is missing"))});
    for (const std::size_t index : model.usedColumns) {
        const ExportedColumn& column = model.columns[index];
        sheet.rows.push_back({column.attribute.name, fieldCell(column, formulas), column.contentsText()});
    }
    sheet.rows.emplace_back();
    sheet.rows.push_back({heading(phrase("Calculation"))});
    for (std::size_t place = 0; place < formulas.stepCount(); ++place)
        sheet.rows.push_back({stepTitle(formulas.stepNode(place), place), formulaCell(formulas.stepFormula(place))});
    return sheet;
}

/// Row 1 has the titles, and row 2 each column's place among the pasted rows. Row n + 1 scores row n of those, so
/// inserting or deleting pasted rows breaks no reference.
struct ScoresLayout {
    /// The columns after the identifier and the results: whether the row is scored, its cells, and the steps.
    std::size_t flag;
    std::size_t firstCell;
    std::size_t firstStep;

    static std::string inRow(std::size_t column) { return '$' + sheetColumnName(column) + rowMark; }
    /// With a column to spare, so that it is a range also for a model without columns.
    std::string cellRange(const char* row) const
    {
        return filledIn("${0}${2}:${1}${2}", {sheetColumnName(firstCell), sheetColumnName(firstStep), row});
    }
};

/// Row 2. A column that is not found must not pass for missing cells, so then no row is scored.
XlsxRow checkingRow(const ScoresLayout& layout)
{
    const std::string status = filledIn(
        R"(IF(NOT({0}2),{1}&INDEX({2},MATCH("none",{3},0)),IF(COUNTA(INDEX({4},COUNTA({0}:{0}),0))>0,{5},"")))",
        {sheetColumnName(layout.flag),
         sheetText(phrase("The sheet Rows needs exactly one column with this name:") + ' '), layout.cellRange("1"),
         layout.cellRange("2"), pastedCells,
         sheetText(phrase("The sheet Rows is longer than this sheet. Copy the last row here further down."))});
    XlsxRow cells(layout.firstStep, "");
    cells[0] = formulaCell(status, XlsxStyled::Look::Warning);
    cells[layout.flag] = formulaCell(
        filledIn("COUNT({0})={1}", {layout.cellRange("2"), std::to_string(layout.firstStep - layout.firstCell)}));
    const std::string header = filledIn("INDEX({0},1,0)", {pastedCells});
    for (std::size_t column = layout.firstCell; column < layout.firstStep; ++column)
        cells[column] = formulaCell(SheetFormulas::placeOfName(sheetColumnName(column) + '1', header));
    return cells;
}

XlsxRow withRowNumber(XlsxRow cells, std::size_t number)
{
    const QByteArray digits = QByteArray::number(qulonglong{number});
    for (XlsxCell& cell : cells) {
        std::string& text = std::get<XlsxStyled>(cell).text;
        text = QByteArray::fromStdString(text).replace(rowMark, digits).toStdString();
    }
    return cells;
}

XlsxSheet scoresSheet(const ModelDescription& model, SheetFormulas& formulas, std::size_t rows)
{
    const std::vector<std::string> names = model.resultNames();
    const ScoresLayout layout{names.size() + 1, names.size() + 2, names.size() + 2 + model.usedColumns.size()};
    constexpr std::size_t mostColumns = 16'384;
    if (layout.firstStep + formulas.stepCount() > mostColumns)
        throw Error(phrase("The model has more steps than a sheet has columns. Export it to SQL or Python."));
    formulas.place({.step = [layout](std::size_t place) { return ScoresLayout::inRow(layout.firstStep + place); },
                    .cell = [layout](std::size_t used) { return ScoresLayout::inRow(layout.firstCell + used); }});
    const auto ifScored = [&](const std::string& formula) {
        return filledIn(R"(IF({0},{1},""))", {ScoresLayout::inRow(layout.flag), formula});
    };
    const auto pastedCell = [](const std::string& column) {
        return filledIn("INDEX({0},ROW()-1,{1})", {pastedCells, column});
    };

    XlsxRow titles{formulaCell(filledIn(R"(INDEX({0},1,1)&"")", {pastedCells}), XlsxStyled::Look::Heading)};
    XlsxRow cells{formulaCell(filledIn(R"(IF(ISBLANK({0}),"",{0}))", {pastedCell("1")}))};
    titles.insert(titles.end(), names.begin(), names.end());
    for (const std::string& result : formulas.results())
        cells.push_back(resultCell(ifScored(result), cells.size() - 1));
    titles.emplace_back(phrase("is scored"));
    cells.push_back(formulaCell(filledIn("AND({0}$2,COUNTA({1})>0)", {sheetColumnName(layout.flag), pastedCell("0")})));
    for (const std::size_t index : model.usedColumns) {
        const std::string cell = pastedCell(sheetColumnName(titles.size()) + "$2");
        titles.emplace_back(model.columns[index].attribute.name);
        cells.push_back(formulaCell(ifScored(SheetFormulas::copyOfCell(cell, model.columns[index]))));
    }
    for (std::size_t place = 0; place < formulas.stepCount(); ++place) {
        titles.emplace_back(stepTitle(formulas.stepNode(place), place));
        cells.push_back(formulaCell(ifScored(formulas.stepFormula(place))));
    }

    constexpr std::size_t usualRows = 1000;
    constexpr std::size_t usualCells = 300'000;
    constexpr std::size_t mostCells = 5'000'000;
    if (rows * cells.size() > mostCells)
        throw Error(phrase("A workbook of this model can have formulas for at most %1 rows. For more rows, export it "
                           "to SQL or Python.",
                           mostCells / cells.size()));
    return {.name = "Scores",
            .rows = {std::move(titles), checkingRow(layout)},
            .moreRows = rows > 0 ? rows : std::min(usualRows, usualCells / cells.size()),
            .rowAt = [cells](std::size_t row) { return withRowNumber(cells, row + 3); },
            .widths = std::vector<double>(layout.flag, 16)};
}

} // namespace

std::vector<XlsxSheet> modelWorkbook(const ModelDescription& model, std::size_t rows)
{
    model.requirePlainColumns();
    SheetFormulas formulas(model);
    XlsxRow header{phrase("id")};
    for (const std::size_t index : model.usedColumns) {
        header.emplace_back(model.columns[index].attribute.name);
        if (looseName(model.columns[index].attribute.name) == looseName(phrase("id")))
            header.front() = "";
    }
    return {caseSheet(model, formulas), {"Rows", {header}}, scoresSheet(model, formulas, rows), formulas.tables()};
}

} // namespace thymus
