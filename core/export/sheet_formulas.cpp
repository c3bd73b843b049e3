#include "core/export/sheet_formulas.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/math/kernel_estimate.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

/// Excel nests 64 functions, in 8,192 characters. An operation may take two levels, and some 60 characters.
constexpr StepLimits sheetLimits{.height = 24, .size = 100, .showsNamed = true};

/// Spreadsheets take numbers that agree in 15 digits for equal. So a cut just below a short decimal, such as
/// 0.29999999999999993, moves clear of it.
double cutForSheet(double cut)
{
    constexpr double margin = 1e-13;
    const double nearby = parseNumber(formatSignificant(cut, 12)).value_or(cut);
    return nearby > cut ? std::min(cut, nearby - margin * std::abs(nearby)) : cut;
}

/// A percent sign, a colon or a slash would make Excel read a share, a time or a date.
std::string numberOfSheetText(std::string text, const ExportedColumn& column)
{
    for (const char* limit : {"<=", ">=", "<", ">"})
        text = filledIn("SUBSTITUTE({0},\"{1}\",\"\")", {text, limit});
    if (const std::string& unit = column.reading.unit; !unit.empty()) {
        text = filledIn("IF(EXACT(RIGHT({0},LEN({1})),{1}),LEFT({0},LEN({0})-LEN({1})),IF(EXACT(LEFT({0},LEN({1})),{1})"
                        ",MID({0},LEN({1})+1,99),{0}))",
                        {text, sheetText(unit)});
    }
    for (const QChar sign : QString(ExportedColumn::currencySigns))
        text = filledIn("SUBSTITUTE({0},\"{1}\",\"\")", {text, QString(sign).toStdString()});
    for (const char* sign : {"%", ":", "/"})
        text = filledIn("SUBSTITUTE({0},\"{1}\",\"x\")", {text, sign});
    return filledIn("_xlfn.NUMBERVALUE({0},\"{1}\",\"|\")", {text, {column.decimalMark()}});
}

} // namespace

std::string sheetColumnName(std::size_t column)
{
    constexpr std::size_t letters = 26;
    return (column < letters ? "" : sheetColumnName(column / letters - 1)) + static_cast<char>('A' + column % letters);
}

std::string sheetText(const std::string& text)
{
    return '"' + QString::fromStdString(commentText(text)).replace('"', "\"\"").toStdString() + '"';
}

SheetFormulas::SheetFormulas(const ModelDescription& model)
    : ExpressionWriter(model.graph, model.checkedResults(), sheetLimits), m_model(model)
{
}

std::vector<std::string> SheetFormulas::results()
{
    std::vector<std::string> texts;
    for (const Formula result : m_model.results())
        texts.push_back(expression(result.id()));
    texts.front() =
        filledIn("INDEX({0},{1}+1)", {range({m_model.classes.begin(), m_model.classes.end()}), texts.front()});
    for (std::size_t place = 0; place < texts.size() && !m_model.unreadableCells.constant(); ++place) {
        texts[place] =
            filledIn("IF({0}>0,{1},{2})", {expression(m_model.unreadableCells.id()),
                                           sheetText(place == 0 ? phrase("(unreadable cell)") : ""), texts[place]});
    }
    return texts;
}

std::string SheetFormulas::labelRange(const ExportedColumn& column)
{
    return column.attribute.labels.empty() ? ""
                                           : range({column.attribute.labels.begin(), column.attribute.labels.end()});
}

std::string SheetFormulas::copyOfCell(const std::string& cell, const ExportedColumn& column)
{
    // A cell that shows 37% holds 0.37.
    return filledIn(
        column.reading.unit == "%"
            ? "IF(ISBLANK({0}),\"\",IF(AND(ISNUMBER({0}),LEFT(CELL(\"format\",{0}))=\"P\"),ROUND(100*{0},12),{0}))"
            : "IF(ISBLANK({0}),\"\",{0})",
        {cell});
}

std::string SheetFormulas::placeOfName(const std::string& name, const std::string& row)
{
    // MATCH would take * and ? for wildcards.
    const auto theOne = [&](const std::string& test, const std::string& otherwise) {
        return filledIn("IF(SUMPRODUCT(--{0})=1,SUMPRODUCT({0}*COLUMN({1})),{2})", {test, row, otherwise});
    };
    return theOne(filledIn("EXACT({0},{1})", {row, name}),
                  theOne(filledIn("EXACT(LOWER(TRIM({0})),LOWER(TRIM({1})))", {row, name}), "\"none\""));
}

XlsxSheet SheetFormulas::tables() const
{
    constexpr std::size_t mostRows = 1'000'000;
    if (m_listed.size() > mostRows)
        throw Error(phrase("The model's tables are too large for a workbook. Export it to SQL or Python."));
    return {.name = "Tables",
            .rows = {{phrase("The model's labels and numbers. Do not change them.")}},
            .moreRows = m_listed.size(),
            .rowAt = [listed = m_listed](std::size_t row) { return XlsxRow{listed[row]}; }};
}

std::string SheetFormulas::range(const XlsxRow& cells)
{
    const auto [entry, isNew] = m_ranges.try_emplace(cells);
    if (isNew) {
        entry->second = filledIn("Tables!$A${0}:$A${1}", {std::to_string(m_listed.size() + 2),
                                                          std::to_string(m_listed.size() + 1 + cells.size())});
        m_listed.insert(m_listed.end(), cells.begin(), cells.end());
    }
    return entry->second;
}

std::string SheetFormulas::numberRange(const std::vector<double>& numbers)
{
    return range({numbers.begin(), numbers.end()});
}

/// EXACT, unlike MATCH, minds case and knows no wildcards. 1/(1/n) is an error if nothing was found.
template <class Key>
std::string SheetFormulas::placeAmong(const std::string& key, const ExportedColumn::Places<Key>& places,
                                      const std::string& otherwise)
{
    XlsxRow keys;
    XlsxRow numbers;
    for (const auto& [known, place] : places) {
        keys.emplace_back(known);
        numbers.emplace_back(static_cast<double>(place + 1));
    }
    if (places.empty())
        return otherwise;
    const std::string test = filledIn(std::is_same_v<Key, double> ? "({0}={1})" : "EXACT({0},{1})", {range(keys), key});
    return filledIn("IFERROR(ROUND(1/(1/SUMPRODUCT({0}*{1})),0)-1,{2})", {test, range(numbers), otherwise});
}

std::string SheetFormulas::cellOf(std::size_t column) const
{
    return m_addresses.cell(std::ranges::find(m_model.usedColumns, column) - m_model.usedColumns.begin());
}

/// Also true of an error.
std::string SheetFormulas::isMissingWord(std::size_t column)
{
    const std::vector<std::string>& words = m_model.columns[column].missingWords;
    return filledIn(words.empty() ? "IFERROR(TRIM({0})=\"\",TRUE)"
                                  : "IFERROR(OR(TRIM({0})=\"\",SUMPRODUCT(--EXACT({1},TRIM({0})))>0),TRUE)",
                    {cellOf(column), words.empty() ? "" : range({words.begin(), words.end()})});
}

std::string SheetFormulas::input(std::size_t index)
{
    const ExportedColumn& column = m_model.columns[index];
    const std::string cell = cellOf(index);
    const std::string text = "TRIM(" + cell + ')';
    if (column.attribute.type == ColumnType::Date) {
        // The spreadsheet has turned into numbers the dates that it understands.
        const std::string iso = filledIn("IF(MID({0},5,1)=\"-\",VALUE(SUBSTITUTE({0},\"T\",\" \")),NA())", {text});
        return filledIn("IF({0},\"\",IFERROR(ROUND((IF(ISNUMBER({1}),{1},{2})-DATE(1970,1,1))*86400,3),\"\"))",
                        {isMissingWord(index), cell, iso});
    }
    if (!column.attribute.isNominal())
        return filledIn("IF(ISNUMBER({0}),{0},IF({1},\"\",IFERROR({2},\"\")))",
                        {cell, isMissingWord(index), numberOfSheetText(text, column)});

    std::string loose = cell;
    for (const std::string& gap : ExportedColumn::looseGaps())
        loose = filledIn("SUBSTITUTE({0},\"{1}\",\"\")", {loose, gap});
    loose = filledIn("LOWER(LEFT({0},LEN({0})-(RIGHT({1})=\".\")))", {loose, text});
    const std::string number =
        filledIn("IF(ISNUMBER({0}),{0},{1})", {cell, numberOfSheetText(text, ExportedColumn({}, {}))});
    std::string place = placeAmong(number, column.numberLabels(), std::to_string(column.unseenPlace()));
    place = placeAmong(text, column.exactLabels(), placeAmong(loose, column.looseLabels(), place));
    place = filledIn("IF({0},{1},{2})", {isMissingWord(index), std::to_string(column.missingPlace()), place});
    return placeAmong(cell, column.exactLabels(), place);
}

std::string SheetFormulas::kernelSum(const FormulaNode& node)
{
    const std::vector<std::string> given = argumentsOf(node, true);
    const std::vector<double>& pairs = graph.list(node.index);
    const auto nearby = [&](std::size_t first) {
        std::vector<double> numbers;
        for (std::size_t place = first; place < pairs.size(); place += 2)
            numbers.push_back(pairs[place]);
        return filledIn("INDEX({0},MAX({1}-{2},0)+1):INDEX({0},MIN({1}+{2},{3}))",
                        {numberRange(numbers), given[2], std::to_string(KernelEstimate::mostPerSide),
                         std::to_string(numbers.size())});
    };
    // MIN would take the least of the whole array.
    const std::string square = filledIn("(({0}-{1})/{2})^2", {given[0], nearby(0), formatNumber(node.number)});
    const std::string exponent =
        filledIn("(0-(({0}<{1})*{0}+({0}>={1})*{1})/2-{2})", {square, formatNumber(widestSquare), given[1]});
    return filledIn("SUMPRODUCT({0}*({1}>{2})*EXP({1}))",
                    {nearby(1), exponent, formatNumber(KernelEstimate::negligible)});
}

std::string SheetFormulas::operationText(const FormulaNode& node)
{
    using enum Operation;
    static const std::map<Operation, std::string> patterns{
        {Missing, "\"\""},
        {Square, "SUMSQ({0})"},
        {Root, "SQRT({0})"},
        {Exp, "EXP({0})"},
        {Log, "LN({0})"},
        {Floor, "INT({0})"},
        {If, "IF({0},{1},{2})"},
        {Differs, "{0}<>{1}"},
        {Equal, "{0}={1}"},
        {AtLeast, "AND(ISNUMBER({0}),{0}>={1})"},
        {IsMissing, "NOT(ISNUMBER({0}))"},
        {IsKnown, "ISNUMBER({0})"},
        {IsNines, R"(SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(SUBSTITUTE({0},"9",""),"-",""),".",""),",","")="")"}};
    static const std::map<Operation, std::string> functions{
        {Any, "OR"}, {All, "AND"}, {Least, "MIN"}, {Greatest, "MAX"}};
    if (const auto function = functions.find(node.operation); function != functions.end())
        return filledIn("{0}({1})", {function->second, joined(argumentsOf(node), ",")});
    switch (node.operation) {
    case Input:
        return input(node.index);
    case HasDigit:
        return filledIn("SUMPRODUCT(--ISNUMBER(FIND({0,1,2,3,4,5,6,7,8,9},{0})))*NOT({1})>0",
                        {cellOf(node.index), isMissingWord(node.index)});
    case Quotient:
        return joined(argumentsOf(node, true), "/");
    case AtMost:
        return filledIn(
            "AND(ISNUMBER({0}),{0}<={1})",
            {expression(node.arguments[0]), formatNumber(cutForSheet(graph.nodes()[node.arguments[1]].number))});
    case Bin: {
        // MATCH counts the numbers at or below a value, so both are negated.
        const std::vector<double>& cuts = graph.list(node.index);
        std::vector<double> negated(cuts.size());
        std::transform(cuts.rbegin(), cuts.rend(), negated.begin(), [](double cut) { return 0 - cutForSheet(cut); });
        return filledIn("IF(ISNUMBER({0}),{1}-IFERROR(MATCH(-{0},{2},1),0),{1}+1)",
                        {operand(node.arguments[0]), std::to_string(cuts.size()), numberRange(negated)});
    }
    case Lookup:
        return filledIn("INDEX({0},{1}+1)", {numberRange(graph.list(node.index)), expression(node.arguments[0])});
    case KernelSum:
        return kernelSum(node);
    default:
        return filledIn(patterns.at(node.operation), argumentsOf(node));
    }
}

} // namespace thymus
