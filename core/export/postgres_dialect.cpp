#include "core/export/sql_text.h"
#include "core/export/step_plan.h"

namespace thymus::sql {
namespace {

class PostgresDialect : public SqlDialect {
public:
    std::string literal(const std::string& text) const override
    {
        if (!needsSqlEscapes(text))
            return quotedBy('\'', text);
        std::string escaped = "E";
        for (const char byte : quotedBy('\'', text))
            escaped += needsSqlEscapes({byte}) ? "\\x" + hexOf({&byte, 1}) : std::string{byte};
        return escaped;
    }

    /// Otherwise it would be of the slow type `numeric`.
    std::string number(double value) const override
    {
        return formatNumber(value) + (areWhole({value}) ? "" : "::float8");
    }

    std::string pattern(Operation operation) const override
    {
        static const std::map<Operation, std::string> patterns{
            {Operation::Quotient, "CAST({0} AS float8) / {1}"},
            {Operation::Floor, "CAST(floor({0}) AS integer)"},
            {Operation::Least, "least({0})"},
            {Operation::Greatest, "greatest({0})"},
            {Operation::IsNines, "btrim(CAST({0} AS text), '-9.') = ''"}};
        return patterns.at(operation);
    }

    std::size_t height() const override { return 120; }

    std::string lookup(const std::vector<double>& numbers, const std::string& place) const override
    {
        return filledIn("('[0:{0}]={{1}}'::{2}[])[{3}]", {std::to_string(numbers.size() - 1), numberList(numbers),
                                                          areWhole(numbers) ? "integer" : "float8", place});
    }

    std::string cutsBelow(const std::vector<double>& cuts, const std::string& value) const override
    {
        return filledIn("{0} - width_bucket(-{1}, '{{2}}'::float8[])",
                        {std::to_string(cuts.size()), value, numberList(negatedCuts(cuts))});
    }

    std::string sumOverKernels(const std::vector<double>& numbers, const std::string& term) const override
    {
        return filledIn(
            "(SELECT sum({0})\n      FROM generate_series(0, {1}) AS place, CAST('{{2}}' AS float8[]) AS pairs)",
            {filledIn(term, {"place", "pairs[2 * place + 1]", "pairs[2 * place + 2]"}),
             std::to_string(numbers.size() / 2 - 1), numberList(numbers)});
    }

    std::string textOf(const std::string& cell) const override
    {
        return filledIn("btrim(coalesce(CAST({0} AS text), '') COLLATE \"C\", {1})",
                        {cell, literal(paddingCharacters)});
    }

    std::string withoutStop(const std::string& text) const override { return "rtrim(" + text + ", '.')"; }
    std::string hasDigit(const std::string& text) const override { return text + " ~ '[0-9]'"; }

    /// By way of text, so that the `real` 0.3 stays 0.3.
    std::pair<std::string, std::string> typedNumber(const std::string& cell) const override
    {
        return {filledIn("pg_typeof({0}) = ANY ('{int2, int4, int8, numeric, float4, float8}'::regtype[])", {cell}),
                filledIn("nullif(nullif(nullif(CAST(CAST({0} AS text) AS float8), 'NaN'), 'Infinity'), '-Infinity')",
                         {cell})};
    }

    std::string numberOfText(const std::string& text, const ExportedColumn& column) const override
    {
        const std::string found = filledIn("substring({0} FROM {1})", {text, literal(column.numberPattern())});
        return filledIn("CASE WHEN {0} ~ {1} THEN CAST({2} AS float8) END",
                        {text, literal(column.cellPattern()), withPlainMarks(found, column)});
    }

    std::string dateOfText(const std::string& text, const ExportedColumn& column) const override
    {
        const std::string yearFirst =
            filledIn("regexp_replace({0}, {1}, {2})",
                     {text, literal(yearLastPattern), literal(column.isMonthFirst() ? R"(\3-\1-\2)" : R"(\3-\2-\1)")});
        // Without a zone, a date must not be read in that of the session.
        return filledIn(
            "CAST(CASE WHEN {0} ~ '{1}$' THEN extract(epoch FROM CAST({0} AS timestamp)) WHEN {0} ~ "
            "'{1} ?(?:Z|UTC|[-+][0-9:]+)$' THEN extract(epoch FROM CAST({0} AS timestamptz)) END AS float8)",
            {column.takesYearLast() ? yearFirst : text, std::string(yearFirstPattern) + clockPattern});
    }

    std::string joins(const Layers& layers, const std::vector<std::string>& /*results*/) const override
    {
        constexpr std::size_t mostColumns = 1600;
        // PostgreSQL would cache a layer by every mention of an earlier step, and fail above 1,664 of them. It cannot
        // cache a layer that mentions a point.
        std::vector<std::string> tables{"CROSS JOIN (SELECT NULL::point AS no_cache OFFSET 0) AS layer0"};
        for (const std::vector<Step>& layer : layers) {
            if (layer.size() > mostColumns)
                refuseSteps("PostgreSQL");
            // OFFSET keeps PostgreSQL from copying a step's formula into each place that uses it.
            tables.push_back(filledIn("CROSS JOIN LATERAL (SELECT layer0.no_cache,{0}\n  OFFSET 0) AS layer{1}",
                                      {selectList(layer), std::to_string(tables.size())}));
        }
        return joined(tables, "\n");
    }

    std::string requirements() const override
    {
        return phrase("For PostgreSQL 12 or later. On a large table, run SET jit = off first.");
    }
};

} // namespace

const SqlDialect& postgresDialect()
{
    static const PostgresDialect dialect;
    return dialect;
}

} // namespace thymus::sql
