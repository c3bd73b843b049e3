#include "core/io/csv/orange_table.h"

#include "core/io/columns/label_set.h"
#include "core/io/csv/csv_sample.h"
#include "core/io/csv/csv_syntax.h"

#include <QRegularExpression>

#include <algorithm>

namespace thymus {
namespace {

struct OrangeHeader {
    Dialect dialect;
    std::vector<std::string> names = {};
    std::vector<Declaration> declarations = {};
    TextPart body = {};
};

bool matchesWhole(const std::string& cell, const char* pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(QString::fromStdString(cell)).hasMatch();
}

/// By the first letter of continuous, discrete, string or time.
std::optional<ColumnType> orangeType(char letter)
{
    // A time may be a date or a time of day, which its cells show.
    static const std::map<char, ColumnType> types{{'c', ColumnType::Numeric}, {'d', ColumnType::Nominal}, {'s', ColumnType::Text}};
    return types.contains(letter) ? std::optional(types.at(letter)) : std::nullopt;
}

/// By the first letter of class, meta, ignore or weight. Only one column can be the class, and no measurement.
void declareOrange(OrangeHeader& header, std::optional<ColumnType> type, char flag)
{
    const bool taken = std::ranges::count(header.declarations, Role::Class, &Declaration::role) > 0;
    const Role role = flag == 'c' && !taken && type != ColumnType::Numeric ? Role::Class : Role::Ignored;
    header.declarations.push_back({type, flag == 0 ? std::nullopt : std::optional(role), {"~"}});
}

bool takeThreeLines(const Sample& lines, OrangeHeader& header)
{
    constexpr const char* typeWords = "c|continuous|numeric|d|discrete|categorical|s|string|text|t|time";
    const auto isType = [](const std::string& cell) { return matchesWhole(cell, typeWords); };
    const auto isList = [](const std::string& cell) { return cell.find(' ') != std::string::npos; };
    const auto isFlags = [](const std::string& cell) {
        return matchesWhole(cell, R"(((c|class|m|meta|i|ignore|w|weight|\S+=(\\ |\S)*)( +|$))*)");
    };
    if (lines.size() < 3 || lines[1].line != 2 || lines[1].extent() > header.names.size())
        return false;
    std::vector<std::string> types = lines[1].cells;
    // A blank third line is not in the sample.
    std::vector<std::string> flags = lines[2].line == 3 ? lines[2].cells : std::vector<std::string>();
    types.resize(header.names.size());
    flags.resize(header.names.size());
    // Rows of single letters, or a blank line among sentences, are no header.
    const bool plain = std::ranges::any_of(flags, [](const std::string& flag) { return flag.empty() || flag.size() > 1; });
    const bool typed = std::ranges::any_of(types, isType) || std::ranges::count(flags, "class") > 0;
    if (!std::ranges::all_of(types, [&](const std::string& cell) { return cell.empty() || isList(cell) || isType(cell); }) ||
        !plain || !typed || !std::ranges::all_of(flags, isFlags))
        return false;
    for (std::size_t column = 0; column < types.size(); ++column) {
        const std::string& type = types[column];
        const char letter = isList(type) || type == "categorical" ? 'd' : type == "numeric" ? 'c' : type == "text" ? 's' : type[0];
        char flag = 0;
        for (const QString& word : QString::fromStdString(flags[column]).split(' ', Qt::SkipEmptyParts))
            flag = flag == 0 && matchesWhole(word.toStdString(), "c|class|m|meta|i|ignore|w|weight") ? word[0].toLatin1() : flag;
        declareOrange(header, orangeType(letter), flag);
    }
    const bool hasFlags = lines[2].line == 3;
    header.body = {.offset = hasFlags ? lines[2].end : lines[2].begin, .firstLine = hasFlags ? lines[2].nextLine : lines[2].line};
    return true;
}

bool takePrefixes(const SampleRecord& line, OrangeHeader& header)
{
    const auto isPrefixed = [](const std::string& name) {
        return name.find('#') <= 2 && matchesWhole(name, "([cmi][CDST]?|[CDST][cmi]?)#.+");
    };
    if (std::ranges::count_if(header.names, isPrefixed) < 2)
        return false;
    for (std::string& name : header.names) {
        const std::string prefix = isPrefixed(name) ? name.substr(0, name.find('#') + 1) : "";
        const auto letterOf = [&](const char* letters) { return prefix[std::min(prefix.find_first_of(letters), prefix.size())]; };
        declareOrange(header, orangeType(static_cast<char>(letterOf("CDST") | 0x20)), letterOf("cmi"));
        name.erase(0, prefix.size());
    }
    header.body = {.offset = line.end, .firstLine = line.nextLine};
    return true;
}

std::optional<OrangeHeader> orangeHeader(const TableSource& source)
{
    const ReadOptions& options = source.options;
    if (!options.header.empty() || options.skipLines >= 0)
        return std::nullopt;
    Buffer<char> scratch;
    const std::string_view head = headOf(source.bytes, source.offset, scratch);
    OrangeHeader header{{head.find('\t') < head.find('\n') ? '\t' : ','}};
    const Sample lines = sampleRecords(head, header.dialect, 1, 3);
    if (lines.empty() || lines[0].line != 1)
        return std::nullopt;
    header.names = lines[0].cells;
    if (!takeThreeLines(lines, header) && !takePrefixes(lines[0], header))
        return std::nullopt;
    header.body.offset += source.offset;
    header.body.size = source.bytes.size() - header.body.offset;
    return header;
}

} // namespace

bool isOrangeTable(const TableSource& source)
{
    return orangeHeader(source).has_value();
}

OpenedTable openOrangeTable(const TableSource& source)
{
    OrangeHeader header = orangeHeader(source).value();
    requireColumnLimit(header.names.size());
    OpenedTable table;
    for (const std::string& name : header.names)
        table.attributes.push_back({name.empty() ? unnamedColumn(table.attributes.size()) : cleanedLabel(name)});
    table.declarations = std::move(header.declarations);
    const CsvSyntax::Shape shape{.dialect = header.dialect, .columns = header.names.size(), .shortRowsAreWhole = true,
                                 .badRows = source.options.badRows};
    table.rows = std::make_shared<TextRows>(source.bytes, header.body, std::make_unique<CsvSyntax>(shape), source.context);
    return table;
}

} // namespace thymus
