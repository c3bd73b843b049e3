#include "core/io/csv/orange_table.h"

#include "core/io/columns/label_set.h"
#include "core/io/csv/csv_sample.h"
#include "core/io/csv/csv_syntax.h"

#include <QStringList>

#include <algorithm>
#include <set>
#include <utility>

namespace thymus {
namespace {

struct OrangeHeader {
    Dialect dialect;
    std::vector<std::string> names = {};
    std::vector<Declaration> declarations = {};
    TextPart body = {};
    bool hasClass = false;
};

/// A time may be a date or a time of day, which its cells show.
const std::map<std::string, std::optional<ColumnType>>& orangeTypes()
{
    using enum ColumnType;
    static const std::map<std::string, std::optional<ColumnType>> types{{"c", Numeric},        {"continuous", Numeric},
                                                                        {"numeric", Numeric},  {"d", Nominal},
                                                                        {"discrete", Nominal}, {"categorical", Nominal},
                                                                        {"s", Text},           {"string", Text},
                                                                        {"text", Text},        {"t", {}},
                                                                        {"time", {}},          {"", {}}};
    return types;
}

/// The first letter of class, meta, ignore or weight, or 0 for none. Nothing if the cell holds other words.
std::optional<char> orangeFlag(const std::string& cell)
{
    static const std::set<QString> words{"c", "class", "m", "meta", "i", "ignore", "w", "weight"};
    char flag = 0;
    for (const QString& word : QString::fromStdString(cell).remove("\\ ").split(' ', Qt::SkipEmptyParts)) {
        if (words.contains(word))
            flag = word[0].toLatin1();
        else if (!word.contains('='))
            return std::nullopt;
    }
    return flag;
}

/// `type` is a word or a list of labels. Only one column can be the class, and no measurement.
void declareOrange(OrangeHeader& header, const std::string& type, char flag)
{
    const bool listed = !orangeTypes().contains(type);
    Declaration declared{listed ? ColumnType::Nominal : orangeTypes().at(type), {}, {"~"}, listed};
    if (flag != 0) {
        const bool isClass =
            flag == 'c' && declared.type != ColumnType::Numeric && !std::exchange(header.hasClass, true);
        declared.role = isClass ? Role::Class : Role::Ignored;
    }
    header.declarations.push_back(std::move(declared));
}

/// `lines` start with the names.
bool takeThreeLines(std::span<const SampleRecord> lines, OrangeHeader& header)
{
    if (lines.size() < 3 || lines[1].extent() > header.names.size())
        return false;
    std::vector<std::string> types = lines[1].cells;
    const auto isType = [](const std::string& cell) { return !cell.empty() && orangeTypes().contains(cell); };
    const auto fits = [&](const std::string& cell) {
        return cell.empty() || isType(cell) || cell.find(' ') != std::string::npos;
    };
    if (!std::ranges::all_of(types, fits))
        return false;
    // A blank third line is not in the sample.
    const bool hasFlags =
        std::ranges::all_of(lines[2].cells, [](const std::string& cell) { return orangeFlag(cell).has_value(); });
    std::vector<std::string> flags = hasFlags ? lines[2].cells : std::vector<std::string>();
    types.resize(header.names.size());
    flags.resize(header.names.size());
    // Rows of single letters, or a blank line among sentences, are no header.
    const bool worded = std::ranges::any_of(flags, [](const std::string& flag) { return flag.size() != 1; });
    const bool typed = std::ranges::any_of(types, isType) || std::ranges::count(flags, "class") > 0;
    if ((!hasFlags && !lines[2].afterBlank) || !worded || !typed)
        return false;
    for (std::size_t column = 0; column < types.size(); ++column)
        declareOrange(header, types[column], orangeFlag(flags[column]).value_or(0));
    const SampleRecord& last = lines[hasFlags ? 2 : 1];
    header.body = {.offset = last.end, .firstLine = last.nextLine};
    return true;
}

bool takePrefixes(const SampleRecord& line, OrangeHeader& header)
{
    const auto prefixOf = [](const std::string& name) {
        const std::size_t size = name.find_first_not_of("cmiCDST");
        return size >= 1 && size <= 2 && size + 1 < name.size() && name[size] == '#' ? name.substr(0, size + 1) : "";
    };
    if (std::ranges::count_if(header.names, [&](const std::string& name) { return !prefixOf(name).empty(); }) < 2)
        return false;
    for (std::string& name : header.names) {
        const std::string prefix = prefixOf(name);
        const auto letterOf = [&](const char* letters) {
            return prefix.substr(std::min(prefix.find_first_of(letters), prefix.size()), 1);
        };
        declareOrange(header, asciiLowered(letterOf("CDST")), letterOf("cmi")[0]);
        name.erase(0, prefix.size());
    }
    header.body = {.offset = line.end, .firstLine = line.nextLine};
    return true;
}

std::optional<OrangeHeader> orangeHeader(const TableSource& source)
{
    constexpr std::size_t linesSearched = 8;
    if (source.options.header == "no" || source.options.skipLines > 0)
        return std::nullopt;
    Buffer<char> scratch;
    const std::string_view head = headOf(source.bytes, source.offset, scratch);
    for (const char separator : {'\t', ',', ';'}) {
        if (head.find(separator) == std::string_view::npos)
            continue;
        const Sample lines = sampleRecords(head, {separator}, 1, linesSearched);
        // Narrower lines above the names are titles.
        const auto names = std::ranges::max_element(lines, {}, &SampleRecord::filled);
        if (names == lines.end() || names->filled() < 2)
            continue;
        OrangeHeader header{{separator}, names->cells};
        if (takeThreeLines({names, lines.end()}, header) || takePrefixes(*names, header)) {
            header.body.offset += source.offset;
            header.body.size = source.bytes.size() - header.body.offset;
            header.names.resize(names->extent());
            header.declarations.resize(names->extent());
            return header;
        }
    }
    return std::nullopt;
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
    const CsvSyntax::Shape shape{.dialect = header.dialect,
                                 .columns = header.names.size(),
                                 .shortRowsAreWhole = true,
                                 .badRows = source.options.badRows};
    table.rows =
        std::make_shared<TextRows>(source.bytes, header.body, std::make_unique<CsvSyntax>(shape), source.context);
    return table;
}

} // namespace thymus
