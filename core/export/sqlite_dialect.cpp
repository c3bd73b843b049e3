#include "core/export/sql_text.h"
#include "core/export/step_plan.h"

#include <algorithm>

namespace thymus::sql {
namespace {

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

} // namespace

const SqlDialect& sqliteDialect()
{
    static const SqliteDialect dialect;
    return dialect;
}

} // namespace thymus::sql
