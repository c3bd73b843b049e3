#include "core/export/sql_dialect.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/export/step_plan.h"

#include <QString>

#include <algorithm>

namespace thymus {
namespace {

std::string quotedBy(char quote, const std::string& text)
{
    return quote + QString::fromStdString(text).replace(quote, QString(2, quote)).toStdString() + quote;
}

/// Settings of the server decide what a backslash means, and clients change the ends of lines.
bool needsSqlEscapes(const std::string& text)
{
    return std::ranges::any_of(text, [](unsigned char byte) { return byte == '\\' || byte < ' '; });
}

std::string hexOf(std::string_view text)
{
    return QByteArray(text.data(), std::ssize(text)).toHex().toStdString();
}

/// With a new line after every few.
std::string numberList(std::span<const double> numbers, const std::function<std::string(double)>& write = formatNumber)
{
    constexpr std::size_t numbersInLine = 8;
    std::string text;
    for (std::size_t place = 0; place < numbers.size(); ++place)
        text.append(place == 0 ? "" : place % numbersInLine == 0 ? ",\n      " : ", ").append(write(numbers[place]));
    return text;
}

/// The databases count the cuts at or below a value, so both are negated.
std::vector<double> negatedCuts(const std::vector<double>& cuts)
{
    std::vector<double> negated(cuts.size());
    std::transform(cuts.rbegin(), cuts.rend(), negated.begin(), [](double cut) { return 0 - cut; });
    return negated;
}

std::string selectList(std::span<const SqlDialect::Step> steps, bool withNames = true)
{
    std::string text;
    for (const SqlDialect::Step& step : steps) {
        text += &step == steps.data() ? "\n" : ",\n";
        if (!step.comment.empty())
            text += filledIn("    -- {0}\n", {commentText(step.comment)});
        text += filledIn(withNames ? "    {0} AS {1}" : "    {0}", {step.sql, step.name});
    }
    return text;
}

[[noreturn]] void refuseSteps(const char* database)
{
    throw Error(phrase("The model has more steps than one %1 query can hold. Export it to Python, or train a smaller "
                       "model, for example on fewer columns.",
                       database));
}

/// The number in a cell that `cellPattern` fits, with a decimal point.
std::string withPlainMarks(const std::string& number, const ExportedColumn& column)
{
    return filledIn("replace(replace({0}, '{1}', ''), ',', '.')", {number, {column.thousandsMark()}});
}

constexpr const char* paddingCharacters = " \t\r\n\u00A0";
constexpr const char* clockPattern = "(?:[ T][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?)?";
constexpr const char* yearFirstPattern = "^[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}";
constexpr const char* yearLastPattern = "^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})";

/// SQLite has no lateral join, so a subquery computes each row's results and hands them over as JSON.
class SqliteDialect : public SqlDialect {
public:
    std::string literal(const std::string& text) const override
    {
        std::string escaped;
        for (const char byte : quotedBy('\'', text)) {
            const bool isControl = static_cast<unsigned char>(byte) < ' ';
            escaped += isControl ? filledIn("' || char({0}) || '", {std::to_string(byte)}) : std::string{byte};
        }
        return escaped;
    }

    std::string number(double value) const override { return formatNumber(value); }

    std::string pattern(Operation operation) const override
    {
        static const std::map<Operation, std::string> patterns{
            {Operation::Quotient, "1.0 * {0} / {1}"},
            {Operation::Floor, "CAST(floor({0}) AS INTEGER)"},
            {Operation::Least, "min({0})"},
            {Operation::Greatest, "max({0})"},
            {Operation::IsNines, "trim(printf('%.15g', {0}), '-9.') = ''"}};
        return patterns.at(operation);
    }

    /// Its parser has a stack of 100 entries, and a CASE takes up to six.
    std::size_t height() const override { return 9; }
    std::size_t shortList() const override { return fanOut; }

    /// A CASE for each digit of the place, in base 16. Zeros are left to ELSE.
    std::string lookup(const std::vector<double>& numbers, const std::string& place) const override
    {
        std::size_t stride = 1;
        while (stride * fanOut < numbers.size())
            stride *= fanOut;
        return digitCases(numbers, place, stride, true);
    }

    std::string cutsBelow(const std::vector<double>& cuts, const std::string& value) const override
    {
        return cutCases(cuts, value, 0, cuts.size());
    }

    std::string sumOverKernels(const std::vector<double>& numbers, const std::string& term) const override
    {
        std::vector<std::string> pairs;
        for (std::size_t place = 0; place < numbers.size(); place += 2)
            pairs.push_back(filledIn("[{0}]", {numberList(std::span(numbers).subspan(place, 2))}));
        return filledIn("(SELECT sum({0}) FROM json_each('[{1}]'))",
                        {filledIn(term, {"key", "(value ->> 0)", "(value ->> 1)"}), joined(pairs, ",\n      ")});
    }

    std::string textOf(const std::string& cell) const override
    {
        return filledIn("trim(ifnull({0}, ''), char(32, 9, 13, 10, 160))", {cell});
    }

    std::string withoutStop(const std::string& text) const override { return "rtrim(" + text + ", '.')"; }
    std::string hasDigit(const std::string& text) const override { return text + " GLOB '*[0-9]*'"; }

    std::pair<std::string, std::string> typedNumber(const std::string& cell) const override
    {
        return {filledIn("typeof({0}) <> 'text'", {cell}), cell};
    }

    std::string numberOfText(const std::string& text, const ExportedColumn& column) const override
    {
        std::string bare = filledIn("trim(ltrim({0}, '<>=≤≥'), ' {1}')", {text, ExportedColumn::currencySigns});
        if (!column.reading.unit.empty()) {
            bare =
                filledIn("trim(CASE {1} WHEN substr({0}, -length({1})) THEN substr({0}, 1, length({0}) - length({1})) "
                         "WHEN substr({0}, 1, length({1})) THEN substr({0}, length({1}) + 1) ELSE {0} END)",
                         {bare, literal(column.reading.unit)});
        }
        const std::vector<std::string> marks{{column.thousandsMark()}, {column.decimalMark()}};
        const std::string plain =
            !column.takesThousands()
                ? "t"
                : filledIn(
                      "replace(replace(t, '{0}', CASE WHEN ltrim(t, '-+') GLOB '[1-9]*{0}[0-9][0-9][0-9]*' AND NOT "
                      "(t GLOB '*{0}[0-9][0-9][0-9][0-9]*' OR t GLOB '*[0-9][0-9][0-9][0-9]{0}*' OR t GLOB "
                      "'*{1}*{0}*') THEN '' ELSE 'x' END), ',', '.')",
                      marks);
        // The comparison turns the text into a number only if all of it is one.
        return filledIn("(SELECT CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) END FROM (SELECT {1} AS t))",
                        {plain, bare});
    }

    std::string dateOfText(const std::string& text, const ExportedColumn& column) const override
    {
        // t is the text, u what follows its first number, v what follows its second, and w the time of day.
        const std::string parts = filledIn(
            "SELECT t, u, v, ltrim(v, '0123456789') AS w FROM (SELECT t, u, substr(ltrim(u, '0123456789'), 2) AS v "
            "FROM (SELECT t, substr(ltrim(t, '0123456789'), 2) AS u FROM (SELECT {0} AS t)))",
            {text});
        const std::string yearLast =
            filledIn(" WHEN v GLOB '[0-9][0-9][0-9][0-9]*' THEN printf('%04d-%02d-%02d', v, {0})",
                     {column.isMonthFirst() ? "t, u" : "u, t"});
        return filledIn("(SELECT round((julianday(CASE WHEN t GLOB '[0-9][0-9][0-9][0-9][-/.]*' THEN "
                        "printf('%04d-%02d-%02d', t, u, v){1} END || CASE WHEN w GLOB ' [0-9]:*' THEN ' 0' || ltrim(w) "
                        "ELSE w END) - 2440587.5) * 86400, 3) FROM ({0}))",
                        {parts, column.takesYearLast() ? yearLast : ""});
    }

    std::string reference(const std::string& step, std::size_t /*layer*/) const override { return step; }

    std::optional<std::string> result(std::size_t place) const override
    {
        return filledIn("json_extract(result.value, '$[{0}]')", {std::to_string(place)});
    }

    std::string joins(const Layers& layers, const std::vector<std::string>& results) const override
    {
        constexpr std::size_t mostColumns = 2000;
        constexpr std::size_t mostFunctionArguments = 127;
        if (results.size() > mostFunctionArguments)
            refuseSteps("SQLite");
        std::vector<std::string> tables;
        std::vector<const Step*> carried;
        std::string from;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            std::erase_if(carried, [&](const Step* step) { return step->lastUse <= layer; });
            if (carried.size() + layers[layer].size() > mostColumns)
                refuseSteps("SQLite");
            std::string names;
            for (const Step* step : carried)
                names.append(" ").append(step->name).append(",");
            // OFFSET keeps SQLite from copying a step's formula into each place that uses it.
            const std::string name = "layer" + std::to_string(layer + 1);
            tables.push_back(filledIn("{0} AS (SELECT{1}{2}\n  {3} LIMIT 1 OFFSET 0)",
                                      {name, names, selectList(layers[layer]), from}));
            from = "FROM " + name;
            for (const Step& step : layers[layer])
                carried.push_back(&step);
        }
        return filledIn("CROSS JOIN json_each((WITH\n  {0}\n  SELECT json_array(json_array({1})) {2})) AS result",
                        {joined(tables, ",\n  "), joined(results), from});
    }

    std::string requirements() const override
    {
        return phrase("For SQLite 3.38 or later, with its mathematical functions.");
    }

private:
    static constexpr std::size_t fanOut = 16;

    static std::string digitCases(std::span<const double> numbers, const std::string& place, std::size_t stride,
                                  bool isFirst)
    {
        std::string cases;
        for (std::size_t first = 0; first < numbers.size(); first += stride) {
            const std::span<const double> part = numbers.subspan(first, std::min(stride, numbers.size() - first));
            if (std::ranges::count(part, 0) == std::ssize(part))
                continue;
            cases += filledIn(stride == 1 ? " WHEN {0} THEN {1}" : "\n      WHEN {0} THEN {1}",
                              {std::to_string(first / stride),
                               stride == 1 ? formatNumber(part[0]) : digitCases(part, place, stride / fanOut, false)});
        }
        return filledIn("CASE {0}{1}{2}{3} ELSE 0 END", {place, stride == 1 ? "" : " / " + std::to_string(stride),
                                                         isFirst ? "" : " % " + std::to_string(fanOut), cases});
    }

    /// For a value that has from `least` to `most` cuts below it.
    static std::string cutCases(const std::vector<double>& cuts, const std::string& value, std::size_t least,
                                std::size_t most)
    {
        if (least == most)
            return std::to_string(least);
        const std::size_t stride = (most - least) / fanOut + 1;
        std::string cases = "CASE";
        for (; least + stride <= most; least += stride) {
            cases += filledIn("{0}WHEN {1} <= {2} THEN {3}",
                              {stride == 1 ? " " : "\n      ", value, formatNumber(cuts[least + stride - 1]),
                               cutCases(cuts, value, least, least + stride - 1)});
        }
        return filledIn("{0} ELSE {1} END", {cases, cutCases(cuts, value, least, most)});
    }
};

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

const SqlDialect& SqlDialect::named(const std::string& key)
{
    static const SqliteDialect sqlite;
    static const PostgresDialect postgres;
    static const MysqlDialect mysql;
    static const std::map<std::string, const SqlDialect*> dialects{
        {"sqlite", &sqlite}, {"postgresql", &postgres}, {"mysql", &mysql}};
    return *dialects.at(key);
}

std::string SqlDialect::identifier(const std::string& name) const
{
    return quotedBy('"', name);
}

std::size_t SqlDialect::shortList() const
{
    return StepLimits().shortList;
}

std::string SqlDialect::reference(const std::string& step, std::size_t layer) const
{
    return filledIn("layer{0}.{1}", {std::to_string(layer + 1), step});
}

} // namespace thymus
