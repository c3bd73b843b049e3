#include "core/io/table_reader.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <set>

namespace thymus {
namespace {

using Cells = std::vector<std::string>;

Cells splitLine(std::string_view line, bool arff)
{
    Cells cells(1);
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        if (arff && c == '\\' && at + 1 < line.size())
            cells.back() += line[++at];
        else if (quote == 0 && (c == '"' || (arff && c == '\'')))
            quote = c;
        else if (quote != 0 && c == quote)
            quote = 0;
        else if (quote == 0 && c == ',')
            cells.emplace_back();
        else
            cells.back() += c;
    }
    for (std::string& cell : cells)
        cell = std::string(trimmed(cell));
    return cells;
}

struct PlainRows : RowSource {
    std::vector<Attribute> attributes;
    std::vector<Cells> rows;

    std::size_t partCount() const override { return 1; }
    void visit(std::size_t /*part*/, const Visitor& visitor) const override
    {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::vector<std::string_view> cells(rows[row].begin(), rows[row].end());
            visitor({row, 1, cells.size(), cells});
        }
    }
};

Attribute declaredAttribute(std::string_view line)
{
    const bool quoted = line.starts_with('\'') || line.starts_with('"');
    const std::size_t end = quoted ? line.find(line[0], 1) + 1 : line.find_first_of(" \t{");
    Attribute attribute{splitLine(line.substr(0, end), true)[0]};
    const std::size_t open = line.find('{', end);
    if (open != std::string_view::npos)
        return {attribute.name, ColumnType::Nominal, splitLine(line.substr(open + 1, line.rfind('}') - open - 1), true),
                true};
    return attribute;
}

std::shared_ptr<PlainRows> plainRows(const std::filesystem::path& path)
{
    const FileBytes bytes(path);
    const bool arff = extensionOf(path) == ".arff";
    auto table = std::make_shared<PlainRows>();
    for (std::string_view rest = bytes.view(); !rest.empty();) {
        const std::size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
        const std::string_view line = trimmed(rest.substr(0, end));
        rest.remove_prefix(end);
        if (line.empty() || (arff && (line[0] == '%' || line[0] == '@'))) {
            if (looseName(line).starts_with("@attribute"))
                table->attributes.push_back(declaredAttribute(trimmed(line.substr(10))));
        } else if (table->attributes.empty()) {
            for (const std::string& name : splitLine(line, false))
                table->attributes.push_back({name});
        } else if (table->rows.emplace_back(splitLine(line, arff)).size() != table->attributes.size()) {
            throw Error(phrase("%1: row %2 has the wrong number of cells.", path.string(), table->rows.size()));
        }
    }
    if (table->rows.empty())
        throw Error(phrase("%1 has no rows.", path.string()));
    return table;
}

ColumnPtr plainColumn(const PlainRows& table, std::size_t index, bool nominal)
{
    Attribute attribute = table.attributes[index];
    const auto absent = [](const std::string& cell) { return cell.empty() || cell == "?"; };
    Buffer<double> numbers;
    for (const Cells& row : table.rows) {
        numbers.push_back(parseNumber(row[index]).value_or(missingNumber));
        nominal = nominal || (std::isnan(numbers.back()) && !absent(row[index]));
    }
    if (!nominal && !attribute.declared)
        return std::make_shared<Column>(attribute, std::move(numbers));
    attribute.type = ColumnType::Nominal;
    if (!attribute.declared) {
        std::set<std::string> labels;
        for (const Cells& row : table.rows) {
            if (!absent(row[index]))
                labels.insert(row[index]);
        }
        attribute.labels.assign(labels.begin(), labels.end());
    }
    std::map<std::string, Code> places;
    for (const std::string& label : attribute.labels)
        places.emplace(label, places.size());
    Buffer<Code> codes;
    for (const Cells& row : table.rows)
        codes.push_back(places.contains(row[index]) ? places[row[index]] : missingCode);
    return std::make_shared<Column>(attribute, std::move(codes));
}

} // namespace

LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& /*context*/)
{
    const auto table = plainRows(path);
    const std::string target = options.className.empty() ? table->attributes.back().name : options.className;
    std::vector<ColumnPtr> columns;
    std::vector<Role> roles;
    for (const Attribute& attribute : table->attributes) {
        columns.push_back(plainColumn(*table, columns.size(), attribute.name == target));
        const std::size_t labels = columns.back()->attribute().labels.size();
        const bool aside = std::ranges::count(options.ignored, attribute.name) > 0 ||
                           (!attribute.declared && labels > 20 && labels == table->rows.size());
        roles.push_back(attribute.name == target ? Role::Class : aside ? Role::Ignored : Role::Predictor);
    }
    return {Dataset(columns, roles), table};
}

LoadedTable readTableAs(const std::filesystem::path& path, const Schema& schema, const ReadOptions& /*options*/,
                        const RunContext& /*context*/)
{
    const auto table = plainRows(path);
    std::vector<ColumnPtr> columns;
    std::vector<Role> roles;
    for (const Attribute& attribute : table->attributes) {
        const auto matches = [&](const auto& known) { return looseName(known->name) == looseName(attribute.name); };
        const auto known = std::ranges::find_if(schema.predictors, matches);
        const bool predictor = known != schema.predictors.end();
        columns.push_back(plainColumn(*table, columns.size(), !predictor || !(*known)->isNumeric()));
        roles.push_back(predictor ? Role::Predictor : matches(schema.target) ? Role::Class : Role::Ignored);
    }
    return {Dataset(columns, roles), table};
}

LoadedTable rereadTable(const LoadedTable& /*previous*/, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context)
{
    return readTable(path, options, context);
}

} // namespace thymus
