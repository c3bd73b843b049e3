#include "core/io/edits/edit_text.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

using EditKind = TableEdit::Kind;

/// How the fields of an edit are written in one word: each but the last is followed by its separator.
struct EditSyntax {
    std::vector<std::string TableEdit::*> fields;
    std::string_view separators = {};
};

EditSyntax syntaxOf(EditKind kind)
{
    switch (kind) {
    case EditKind::SetCell:
        return {{&TableEdit::subject, &TableEdit::column, &TableEdit::value}, ":="};
    case EditKind::Recode:
        return {{&TableEdit::column, &TableEdit::subject, &TableEdit::value}, ":="};
    case EditKind::Rename:
        return {{&TableEdit::column, &TableEdit::value}, "="};
    case EditKind::Derive:
        return {{&TableEdit::column, &TableEdit::subject}, "="};
    case EditKind::DropMatching:
        return {{&TableEdit::column, &TableEdit::subject}, ":"};
    default:
        return {{&TableEdit::subject}};
    }
}

/// Takes a field and its separator from the front of `text`. The sign in a label such as <=50K separates nothing.
std::optional<std::string> takeEditField(QString& text, char separator)
{
    const QRegularExpression pattern(QString(R"re(^(?:"((?:[^"]|"")*)"|(.*?)(?<![<>]))%1)re").arg(separator),
                                     QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    text = text.mid(match.capturedEnd());
    return (match.hasCaptured(1) ? match.captured(1).replace("\"\"", "\"") : match.captured(2)).toStdString();
}

std::string editKeyOf(EditKind kind)
{
    const std::vector<EditOption> options = editOptions();
    return std::ranges::find(options, kind, &EditOption::kind)->key;
}

std::string describedValue(const std::string& value)
{
    return value.empty() ? phrase("missing") : quotedBriefly(value);
}

std::string describedRows(const std::string& rows)
{
    std::vector<std::string> numbers;
    for (const QString& row : QString::fromStdString(rows).split(','))
        numbers.push_back(row.section('@', 0, 0).trimmed().toStdString());
    return numbers.size() == 1 ? phrase("row %1 of the file", numbers[0])
                               : phrase("rows %1 of the file", listedBriefly(numbers));
}

} // namespace

std::vector<EditOption> editOptions()
{
    return {
        {EditKind::Where, "where", "EXPRESSION", phrase("keep the rows for which it is true")},
        {EditKind::Derive, "derive", "NAME=EXPRESSION", phrase("add or replace a column")},
        {EditKind::Recode, "recode", "NAME:OLD=NEW", phrase("rename or merge values; a blank means missing")},
        {EditKind::Rename, "rename", "OLD=NEW", phrase("rename a column")},
        {EditKind::SetCell, "set-cell", "ROW:NAME=VALUE", phrase("correct a cell")},
        {EditKind::DropRows, "drop-rows", "ROW,ROW", phrase("exclude these rows of the file")},
        {EditKind::DropMatching, "drop-matching", "NAME:FILTER", phrase("exclude what the Rows tab's filter shows")},
        {EditKind::DropCopies, "drop-copies", "", phrase("Keep the first of equal rows")},
        {EditKind::Append, "append", "FILE", phrase("add its rows, matching the columns by name")},
        {EditKind::Join, "join", "FILE", phrase("add its columns, matching the rows by a key column")},
    };
}

TableEdit parseEdit(const EditOption& option, std::string_view text)
{
    const EditSyntax syntax = syntaxOf(option.kind);
    TableEdit edit{option.kind};
    QString rest = QString::fromUtf8(text);
    for (std::size_t index = 0; index < syntax.separators.size(); ++index) {
        const std::optional<std::string> field = takeEditField(rest, syntax.separators[index]);
        if (!field)
            throw UsageError(phrase("--%1 takes %2, not \"%3\".", option.key, option.form, text));
        edit.*syntax.fields[index] = *field;
    }
    edit.*syntax.fields.back() = rest.toStdString();
    return edit;
}

std::vector<std::string> editArguments(const TableEdit& edit)
{
    const EditSyntax syntax = syntaxOf(edit.kind);
    std::string text;
    for (std::size_t index = 0; index < syntax.separators.size(); ++index) {
        const std::string& field = edit.*syntax.fields[index];
        text +=
            (field.find_first_of(":=<>\"") == std::string::npos ? field : quotedName(field)) + syntax.separators[index];
    }
    text += edit.*syntax.fields.back();

    std::vector<std::string> words;
    const auto add = [&words](const std::string& key, const std::string& value) {
        // On its own, a value with a leading dash would pass for an option.
        words.push_back("--" + key + (value.starts_with('-') ? '=' + value : ""));
        if (!value.empty() && !value.starts_with('-'))
            words.push_back(value);
    };
    add(editKeyOf(edit.kind), text);
    if (edit.kind == EditKind::Join)
        add("on", edit.column);
    return words;
}

std::string describeEdit(const TableEdit& edit)
{
    const std::string file = std::filesystem::path(edit.subject).filename().string();
    switch (edit.kind) {
    case EditKind::Append:
        return phrase("Append the rows of %1", file);
    case EditKind::Join:
        return phrase("Join %1 on %2", file, edit.column);
    case EditKind::SetCell:
        return phrase("Set %1 to %2 in %3", edit.column, describedValue(edit.value), describedRows(edit.subject));
    case EditKind::DropRows:
        return phrase("Exclude %1", describedRows(edit.subject));
    case EditKind::DropMatching:
        return phrase("Exclude rows where %1 %2", edit.column.empty() ? phrase("any column") : edit.column,
                      edit.subject == "?" ? phrase("is missing") : phrase("matches \"%1\"", edit.subject));
    case EditKind::Where:
        return phrase("Keep rows where %1", edit.subject);
    case EditKind::DropCopies:
        return phrase("Drop duplicate rows");
    case EditKind::Rename:
        return phrase("Rename %1 to %2", edit.column, edit.value);
    case EditKind::Recode:
        return describeRecoding(edit.column, {edit.subject}, edit.value);
    case EditKind::Derive:
        return phrase("Compute %1 = %2", edit.column, edit.subject);
    }
    return {};
}

std::string describeRecoding(const std::string& column, std::vector<std::string> values, const std::string& newValue)
{
    std::ranges::transform(values, values.begin(), describedValue);
    if (values.size() == 1)
        return phrase("In %1, recode %2 as %3", column, values[0], describedValue(newValue));
    return phrase("In %1, merge into %2 the values %3", column, describedValue(newValue), listedBriefly(values, 20));
}

std::string describeMissingCode(const std::string& assignment)
{
    const std::size_t equals = assignment.rfind('=');
    return phrase("Read %1 as missing in %2", quotedBriefly(assignment.substr(equals + 1)),
                  assignment.substr(0, equals));
}

std::string describeClassCuts(const std::string& column, const std::string& cuts)
{
    return phrase("Cut %1 into classes at %2", column,
                  QString::fromStdString(cuts).remove(' ').replace(',', ", ").toStdString());
}

Json editJson(const TableEdit& edit)
{
    return {{"edit", editKeyOf(edit.kind)}, {"column", edit.column}, {"subject", edit.subject}, {"value", edit.value}};
}

TableEdit storedEdit(const Json& json)
{
    const std::vector<EditOption> options = editOptions();
    const auto option = std::ranges::find(options, json.at("edit").get<std::string>(), &EditOption::key);
    requireStored(option != options.end(), "edits");
    return {option->kind, json.at("column"), json.at("subject"), json.at("value")};
}

bool namesFile(const TableEdit& edit)
{
    return edit.kind == EditKind::Append || edit.kind == EditKind::Join;
}

void addEdit(std::vector<TableEdit>& edits, TableEdit edit)
{
    const auto appends = [](const TableEdit& one) { return one.kind == EditKind::Append; };
    const auto place = appends(edit) ? std::ranges::find_if_not(edits, appends) : edits.end();
    edits.insert(place, std::move(edit));
}

void followColumn(ReadOptions& options, const std::string& name, const std::string& newName)
{
    for (std::string* role : {&options.className, &options.group, &options.time})
        *role = *role == name ? newName : *role;
    if (options.className.empty())
        options.classCuts.clear();
    for (std::vector<std::string>* names : {&options.ignored, &options.used}) {
        std::ranges::replace(*names, name, newName);
        std::erase(*names, "");
    }
    if (newName.empty())
        options.types.erase(name);
}

std::string quotedName(std::string_view name)
{
    return '"' + QString::fromUtf8(name).replace('"', "\"\"").toStdString() + '"';
}

} // namespace thymus
