#include "core/io/edits/expression_text.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/edits/edit_text.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

QStringList expressionTokens(const std::string& text)
{
    // Text, quoted names, comments, words or numbers, signs of several characters, and any other character.
    static const QRegularExpression token(
        R"re('(?:[^']|'')*+'|"(?:[^"]|"")*+"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|)re"
        R"re([\d.]+[eE][-+]\d+|[\w.\p{M}]+|->>?|\|\||[<>=!]+|\S)re",
        QRegularExpression::UseUnicodePropertiesOption | QRegularExpression::DotMatchesEverythingOption);
    QStringList tokens;
    for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromStdString(text))) {
        if (!match.captured().startsWith("--") && !match.captured().startsWith("/*"))
            tokens << match.captured();
    }
    return tokens;
}

bool isExpressionWord(const QString& token)
{
    static const QStringList words = QString("and as between case collate distinct else end escape false from glob in "
                                             "is isnull like not notnull null or then true when")
                                         .split(' ');
    return words.contains(token, Qt::CaseInsensitive);
}

/// None unless the token names a column.
std::optional<std::string> columnNameAt(const QStringList& tokens, qsizetype at)
{
    const QString& token = tokens[at];
    if (token.size() > 1 && QString("\"`[").contains(token[0]))
        return token.sliced(1, token.size() - 2).replace("\"\"", "\"").toStdString();
    const QString before = tokens.value(at - 1).toLower();
    if ((!token[0].isLetter() && token[0] != '_') || isExpressionWord(token) || tokens.value(at + 1) == "(" ||
        before == "as" || before == "collate")
        return std::nullopt;
    return token.toStdString();
}

std::size_t expressionInput(const Dataset& table, const QStringList& tokens, qsizetype at, const std::string& name)
{
    const std::optional<std::size_t> column = table.find(name);
    if (!column) {
        throw Error(phrase("There is no column \"%1\". Put text in 'single quotes', and a name with spaces in \"double "
                           "quotes\". The columns are: %2.",
                           name, listedBriefly(table.columnNames())));
    }
    // SQLite would calculate with the year alone.
    const auto calculates = [&](qsizetype place) {
        return QStringList{"+", "-", "*", "/"}.contains(tokens.value(place));
    };
    if (table.column(*column).attribute().type == ColumnType::Date && (calculates(at - 1) || calculates(at + 1)))
        throw Error(phrase("%1 is a date. To count days, write julianday(%2).", name, nameInExpression(name)));
    return *column;
}

} // namespace

ResolvedExpression resolveExpression(const Dataset& table, const std::string& text)
{
    const QStringList tokens = expressionTokens(text);
    if (tokens.isEmpty())
        throw Error(phrase("The expression is empty."));
    ResolvedExpression resolved;
    int depth = 0;
    for (qsizetype at = 0; at < tokens.size() && depth >= 0; ++at) {
        const QString& token = tokens[at];
        if (token == "'" || token == "\"" || token == "`" || token == "[")
            throw Error(phrase("A quotation mark is not closed."));
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (const std::optional<std::string> name = columnNameAt(tokens, at)) {
            const std::size_t column = expressionInput(table, tokens, at, *name);
            const auto input = std::ranges::find(resolved.inputs, column);
            resolved.sql += 'c' + std::to_string(input - resolved.inputs.begin());
            if (input == resolved.inputs.end())
                resolved.inputs.push_back(column);
        } else {
            // SQLite would round 1 / 2 down to 0.
            resolved.sql += token == "/" ? "* 1.0 /" : token.toStdString();
        }
        resolved.sql += ' ';
    }
    if (depth != 0)
        throw Error(phrase("The brackets do not match."));
    return resolved;
}

std::string nameInExpression(const std::string& name)
{
    const QStringList tokens = expressionTokens(name);
    return tokens.size() == 1 && columnNameAt(tokens, 0) == name ? name : quotedName(name);
}

std::vector<TableEdit> datePartEdits(const Dataset& table, std::size_t column)
{
    const Column& dates = table.column(column);
    const std::string date = nameInExpression(dates.name());
    std::vector<TableEdit> edits;
    const auto add = [&](std::string name, const std::string& expression) {
        while (table.find(name))
            name += '+';
        edits.push_back({TableEdit::Kind::Derive, name, expression});
    };
    add(phrase("%1 year", dates.name()), "substr(" + date + ", 1, 4) + 0");
    // As text, so that it is nominal: December is as near to January as to November.
    add(phrase("%1 month", dates.name()), "substr(" + date + ", 6, 2)");
    add(phrase("%1 day", dates.name()), "substr(" + date + ", 9, 2) + 0");
    add(phrase("%1 weekday", dates.name()), "substr('SunMonTueWedThuFriSat', 1 + 3 * strftime('%w', " + date + "), 3)");
    if (std::ranges::any_of(dates.numbers(), [](double seconds) { return std::abs(std::fmod(seconds, 86'400)) > 0; }))
        add(phrase("%1 hour", dates.name()), "substr(" + date + ", 12, 2) + 0");
    return edits;
}

} // namespace thymus
