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

// Formulas name these sheets, so the names are not translated.
constexpr const char* caseSheetName = "Case";
constexpr const char* rowsSheetName = "Rows";
constexpr const char* scoresSheetName = "Scores";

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

    XlsxSheet sheet{.name = caseSheetName, .rows = {{phrase("Result"), "", ""}}, .widths = {34, 26, 90}};
    const std::vector<std::string> results = formulas.results();
    for (std::size_t place = 0; place < names.size(); ++place)
        sheet.rows.push_back(
            {names[place], resultCell(results[place], place), place < model.about.size() ? model.about[place] : ""});
    sheet.rows.push_back(
        {"", "",
         phrase("To score many rows, paste them with their header into the sheet Rows, and read the sheet Scores.")});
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

/// Row 1 has the titles and row 2 each column's place among the pasted rows. Row n + 1 scores row n of those, so
/// inserting or deleting pasted rows breaks no reference.
XlsxSheet scoresSheet(const ModelDescription& model, SheetFormulas& formulas, std::size_t rows)
{
    const std::vector<std::string> names = model.resultNames();
    const std::size_t flag = names.size() + 1;
    const std::size_t firstCell = flag + 1;
    const std::size_t firstStep = firstCell + model.usedColumns.size();
    const auto inRow = [](std::size_t column) { return '$' + sheetColumnName(column) + rowMark; };
    const std::string pasted = filledIn("{0}!$A:$XFD", {rowsSheetName});
    formulas.place({.step = [&](std::size_t place) { return inRow(firstStep + place); },
                    .cell = [&](std::size_t used) { return inRow(firstCell + used); }});

    XlsxRow titles{formulaCell(filledIn("INDEX({0},1,1)&\"\"", {pasted}), XlsxStyled::Look::Heading)};
    titles.insert(titles.end(), names.begin(), names.end());
    titles.emplace_back(phrase("has a row"));
    XlsxRow places(firstCell, "");
    const std::string whenUsed = "IF(" + inRow(flag) + ",{0},\"\")";
    XlsxRow cells{formulaCell(filledIn("IF(ISBLANK({0}),\"\",{0})", {"INDEX(" + pasted + ",ROW()-1,1)"}))};
    for (const std::string& result : formulas.results())
        cells.push_back(resultCell(filledIn(whenUsed, {result}), cells.size() - 1));
    cells.push_back(formulaCell(filledIn("COUNTA(INDEX({0},ROW()-1,0))>0", {pasted})));
    for (const std::size_t index : model.usedColumns) {
        const std::string column = sheetColumnName(titles.size());
        titles.emplace_back(model.columns[index].attribute.name);
        places.push_back(formulaCell(SheetFormulas::placeOfName(column + "1", "INDEX(" + pasted + ",1,0)")));
        const std::string cell = filledIn("INDEX({0},ROW()-1,{1}$2)", {pasted, column});
        cells.push_back(formulaCell(filledIn(whenUsed, {formulas.copyOfCell(cell, model.columns[index])})));
    }
    for (std::size_t place = 0; place < formulas.stepCount(); ++place) {
        titles.emplace_back(stepTitle(formulas.stepNode(place), place));
        cells.push_back(formulaCell(filledIn(whenUsed, {formulas.stepFormula(place)})));
    }

    // A column that is not found must not pass for missing cells.
    const std::string found =
        filledIn("{0}$2:{1}$2", {'$' + sheetColumnName(firstCell), '$' + sheetColumnName(firstStep)});
    const std::string isComplete = filledIn("COUNT({0})={1}", {found, std::to_string(model.usedColumns.size())});
    std::get<XlsxStyled>(cells[flag]).text = filledIn(
        "AND({0},{1})", {inRow(flag).substr(0, inRow(flag).size() - 1) + "$2", std::get<XlsxStyled>(cells[flag]).text});
    places[flag] = formulaCell(isComplete);
    const std::string status = filledIn(
        "IF(NOT({0}2),{1}&INDEX({2},MATCH(\"none\",{3},0)),IF(COUNTA(INDEX({4},COUNTA({0}:{0}),0))>0,{5},\"\"))",
        {sheetColumnName(flag), sheetText(phrase("The sheet Rows needs exactly one column with this name:") + ' '),
         QString::fromStdString(found).replace("$2", "$1").toStdString(), found, pasted,
         sheetText(phrase("The sheet Rows is longer than this sheet. Copy the last row here further down."))});
    places[0] = formulaCell(status, XlsxStyled::Look::Warning);
    constexpr std::size_t mostColumns = 16'384;
    if (titles.size() > mostColumns)
        throw Error(phrase("The model has more steps than a sheet has columns. Export it to SQL or Python."));

    constexpr std::size_t usualRows = 1000;
    constexpr std::size_t usualCells = 300'000;
    std::vector<double> widths(flag, 16);
    return {.name = scoresSheetName,
            .rows = {std::move(titles), std::move(places)},
            .moreRows = rows > 0 ? rows : std::min(usualRows, usualCells / cells.size()),
            .rowAt =
                [cells](std::size_t row) {
                    XlsxRow own = cells;
                    for (XlsxCell& cell : own) {
                        std::string& text = std::get<XlsxStyled>(cell).text;
                        text = QByteArray::fromStdString(text)
                                   .replace(rowMark, QByteArray::number(qulonglong{row + 3}))
                                   .toStdString();
                    }
                    return own;
                },
            .widths = std::move(widths)};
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
    return {
        caseSheet(model, formulas), {rowsSheetName, {header}}, scoresSheet(model, formulas, rows), formulas.tables()};
}

} // namespace thymus
