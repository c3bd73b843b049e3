#include "core/export/sql_text.h"
#include "core/export/step_plan.h"

#include <algorithm>

namespace thymus::sql {
namespace {

/// JSON_TABLE is the one lateral join that MySQL and MariaDB share.
class MysqlDialect : public SqlDialect {
public:
    std::string identifier(const std::string& name) const override { return quotedBy('`', name); }

    std::string literal(const std::string& text) const override
    {
        if (needsSqlEscapes(text))
            return "_utf8mb4 X'" + hexOf(text) + '\'';
        const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
        return (isAscii ? "" : "_utf8mb4") + quotedBy('\'', text);
    }

    /// Without an exponent it would be a decimal of limited precision.
    std::string number(double value) const override
    {
        const std::string text = formatNumber(value);
        return areWhole({value}) || text.find('e') != std::string::npos ? text : text + "e0";
    }

    std::string pattern(Operation operation) const override
    {
        static const std::map<Operation, std::string> patterns{
            {Operation::Quotient, "1e0 * {0} / {1}"},
            {Operation::Floor, "floor({0})"},
            {Operation::Least, "least({0})"},
            {Operation::Greatest, "greatest({0})"},
            {Operation::IsNines, "CAST({0} AS CHAR) REGEXP '^[-9.]+$'"}};
        return patterns.at(operation);
    }

    std::size_t height() const override { return 40; }

    std::string lookup(const std::vector<double>& numbers, const std::string& place) const override
    {
        return filledIn("(elt({0} + 1, {1}) + 0e0)", {place, list(numbers)});
    }

    std::string cutsBelow(const std::vector<double>& cuts, const std::string& value) const override
    {
        return filledIn("{0} - interval(-{1}, {2})", {std::to_string(cuts.size()), value, list(negatedCuts(cuts))});
    }

    /// Written out, since in MySQL a subquery within JSON_TABLE cannot see the earlier layers.
    std::string sumOverKernels(const std::vector<double>& numbers, const std::string& term) const override
    {
        constexpr std::size_t termsInBracket = 50;
        std::string sum = "((";
        for (std::size_t place = 0; place < numbers.size() / 2; ++place) {
            sum += place == 0 ? "" : place % termsInBracket == 0 ? ")\n      + (" : "\n      + ";
            sum += filledIn(term, {std::to_string(place), number(numbers[2 * place]), number(numbers[2 * place + 1])});
        }
        return sum + "))";
    }

    std::string textOf(const std::string& cell) const override
    {
        return filledIn("regexp_replace(CONVERT(coalesce(concat({0}), '') USING utf8mb4) COLLATE utf8mb4_bin, {1}, '')",
                        {cell, literal(filledIn("^[{0}]+|[{0}]+$", {paddingCharacters}))});
    }

    /// Even a binary collation ignores spaces at the end.
    std::string exactly(const std::string& text) const override { return "CAST(" + text + " AS BINARY)"; }
    std::string withoutStop(const std::string& text) const override { return "trim(TRAILING '.' FROM " + text + ')'; }
    std::string hasDigit(const std::string& text) const override { return text + " REGEXP '[0-9]'"; }

    /// By way of text, so that the FLOAT 0.3 stays 0.3.
    std::pair<std::string, std::string> typedNumber(const std::string& cell) const override
    {
        return {filledIn("charset({0}) = 'binary'", {cell}), filledIn("concat({0}) + 0e0", {cell})};
    }

    std::string numberOfText(const std::string& text, const ExportedColumn& column) const override
    {
        const std::string found = filledIn("regexp_substr({0}, {1})", {text, literal(column.numberPattern())});
        return filledIn("CASE WHEN {0} REGEXP {1} THEN {2} + 0e0 END",
                        {text, literal(column.cellPattern()), withPlainMarks(found, column)});
    }

    std::string dateOfText(const std::string& text, const ExportedColumn& column) const override
    {
        const std::string yearLast =
            filledIn(" WHEN {0} REGEXP '{1}{2}$' THEN str_to_date({0}, '{3}%.%Y %H:%i:%s.%f')",
                     {text, yearLastPattern, clockPattern, column.isMonthFirst() ? "%m%.%d" : "%d%.%m"});
        return filledIn(
            "timestampdiff(MICROSECOND, '1970-01-01', CASE WHEN {0} REGEXP '{1}{2}Z?$' THEN CAST(trim(TRAILING "
            "'Z' FROM {0}) AS DATETIME(6)){3} END) / 1e6",
            {text, yearFirstPattern, clockPattern, column.takesYearLast() ? yearLast : ""});
    }

    std::string joins(const Layers& layers, const std::vector<std::string>& /*results*/) const override
    {
        constexpr std::size_t mostJoinedTables = 60;
        constexpr std::size_t mostColumns = 1000;
        if (layers.size() > mostJoinedTables)
            refuseSteps("MySQL");
        std::vector<std::string> tables;
        for (const std::vector<Step>& layer : layers) {
            if (layer.size() > mostColumns)
                refuseSteps("MySQL");
            std::vector<std::string> columns;
            columns.reserve(layer.size());
            for (const Step& step : layer) {
                columns.push_back(filledIn("{0} {1} PATH '$[{2}]'", {step.name, step.whole ? "INTEGER" : "DOUBLE",
                                                                     std::to_string(columns.size())}));
            }
            tables.push_back(
                filledIn("CROSS JOIN JSON_TABLE(json_array({0}\n  ), '$' COLUMNS (\n    {1})) AS layer{2}",
                         {selectList(layer, false), joined(columns, ",\n    "), std::to_string(tables.size() + 1)}));
        }
        return joined(tables, "\n");
    }

    std::string requirements() const override { return phrase("For MySQL 8 or MariaDB 10.6, or later."); }

private:
    std::string list(const std::vector<double>& numbers) const
    {
        return numberList(numbers, [this](double value) { return number(value); });
    }
};

} // namespace

const SqlDialect& mysqlDialect()
{
    static const MysqlDialect dialect;
    return dialect;
}

} // namespace thymus::sql
