#include "core/export/sql_text.h"

#include "core/base/error.h"
#include "core/export/step_plan.h"

#include <QString>

#include <algorithm>

namespace thymus::sql {

std::string quotedBy(char quote, const std::string& text)
{
    return quote + QString::fromStdString(text).replace(quote, QString(2, quote)).toStdString() + quote;
}

bool needsSqlEscapes(const std::string& text)
{
    return std::ranges::any_of(text, [](unsigned char byte) { return byte == '\\' || byte < ' '; });
}

std::string hexOf(std::string_view text)
{
    return QByteArray(text.data(), std::ssize(text)).toHex().toStdString();
}

std::string numberList(std::span<const double> numbers, const std::function<std::string(double)>& write)
{
    constexpr std::size_t numbersInLine = 8;
    std::string text;
    for (std::size_t place = 0; place < numbers.size(); ++place)
        text.append(place == 0 ? "" : place % numbersInLine == 0 ? ",\n      " : ", ").append(write(numbers[place]));
    return text;
}

std::vector<double> negatedCuts(const std::vector<double>& cuts)
{
    std::vector<double> negated(cuts.size());
    std::transform(cuts.rbegin(), cuts.rend(), negated.begin(), [](double cut) { return 0 - cut; });
    return negated;
}

std::string selectList(std::span<const SqlDialect::Step> steps, bool withNames)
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

void refuseSteps(const char* database)
{
    throw Error(phrase("The model has more steps than one %1 query can hold. Export it to Python, or train a smaller "
                       "model, for example on fewer columns.",
                       database));
}

std::string withPlainMarks(const std::string& number, const ExportedColumn& column)
{
    return filledIn("replace(replace({0}, '{1}', ''), ',', '.')", {number, {column.thousandsMark()}});
}

} // namespace thymus::sql
