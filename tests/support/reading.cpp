#include "tests/support/reading.h"

#include "core/base/files.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

namespace thymus::test {

std::filesystem::path scratchFile(std::string_view bytes, const std::string& name)
{
    static const QTemporaryDir root;
    static int count = 0;
    const std::filesystem::path folder = root.filePath(QString::number(++count)).toStdString();
    std::filesystem::create_directory(folder);
    writeFile(folder / name, bytes);
    return folder / name;
}

LoadedTable readBytes(std::string_view bytes, const ReadOptions& options)
{
    return readTable(scratchFile(bytes), options, RunContext());
}

QString refusalOfBytes(std::string_view bytes, const ReadOptions& options)
{
    return refusalOf([&] { readBytes(bytes, options); });
}

ReadOptions optionsOf(const std::vector<std::pair<std::string, std::string>>& settings)
{
    ReadOptions options;
    for (const auto& [key, value] : settings)
        options.set(key, value);
    return options;
}

QString flattened(const Dataset& dataset)
{
    QStringList lines;
    for (std::size_t line = 0; line <= dataset.rowCount(); ++line) {
        QStringList cells;
        for (const ColumnPtr& column : dataset.columns())
            cells << QString::fromStdString(line == 0 ? column->name() : column->cellText(line - 1));
        lines << cells.join(',');
    }
    return lines.join('|');
}

QString typesOf(const Dataset& dataset)
{
    QString letters;
    for (const ColumnPtr& column : dataset.columns())
        letters += column->attribute().type == ColumnType::Numeric ? '#' : typeKey(column->attribute().type)[0];
    return letters;
}

QString rolesOf(const Dataset& dataset)
{
    QString letters;
    for (const Role role : dataset.roles())
        letters += roleKey(role)[0];
    return letters;
}

QString findingsText(const Findings& findings)
{
    QStringList lines;
    for (const Finding& finding : findings)
        lines << QString::fromStdString(finding.text);
    return lines.join('\n');
}

} // namespace thymus::test
