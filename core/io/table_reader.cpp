#include "core/io/table_reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/images/image_table.h"
#include "core/io/columns/reading_findings.h"
#include "core/io/columns/roles.h"

namespace thymus {

/// All that does not depend on roles.
struct LoadedTable::Unassigned {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    ReadOptions options;
    Dataset table;
    Findings findings;
};

namespace {

std::filesystem::file_time_type writeTimeOf(const std::filesystem::path& path)
{
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent);
}

template <class Read>
LoadedTable namingFile(const std::filesystem::path& path, const RunContext& context, const Read& read)
{
    try {
        LoadedTable table = read();
        for (const Finding& finding : table.findings)
            context.warn(phrase("%1: %2", path.filename().string(), finding.text));
        return table;
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        throw Error(phrase("%1: %2", path.string(), error.what()));
    } catch (const std::bad_alloc&) {
        throw Error(phrase("%1: The table does not fit in memory. Try fewer rows or columns.", path.string()));
    }
}

ColumnFinder finderOf(const OpenedTable& opened)
{
    std::vector<std::string> names;
    names.reserve(opened.attributes.size());
    for (const Attribute& attribute : opened.attributes)
        names.push_back(attribute.name);
    return ColumnFinder(std::move(names));
}

/// The columns, all ignored so far.
LoadedTable loadColumns(OpenedTable opened, std::span<const std::optional<ColumnType>> types,
                        const std::vector<bool>& wanted, const ReadOptions& options, const RunContext& context)
{
    TypedTable typed = readColumns(opened, types, options, context);
    reportColumns(typed, wanted, opened);
    std::vector<ColumnPtr> columns;
    columns.reserve(typed.columns.size());
    for (TypedColumn& column : typed.columns)
        columns.push_back(std::move(column.column));
    return {Dataset(std::move(columns), std::vector(types.size(), Role::Ignored), std::move(typed.weights)),
            opened.rows, std::move(opened.format), std::move(opened.findings)};
}

LoadedTable withAssignedRoles(LoadedTable table, const ReadOptions& options, const RunContext& context)
{
    table.findings = table.unassigned->findings;
    const Dataset& columns = table.unassigned->table;
    const bool images = table.format.kind == TableFormat::Kind::Images;
    table.dataset = assignRoles(columns, images ? withImageRoles(options, columns) : options,
                                table.format.kind == TableFormat::Kind::Arff, table.findings, context);
    return table;
}

} // namespace

LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context)
{
    const auto written = writeTimeOf(path);
    const auto finished = [&](LoadedTable table) {
        table.unassigned = std::make_shared<LoadedTable::Unassigned>(
            LoadedTable::Unassigned{path, written, options.withoutRoles(), table.dataset, table.findings});
        return withAssignedRoles(std::move(table), options, context);
    };
    if (holdsImages(path))
        return namingFile(path, context, [&] { return finished(readImageTable(path, options, context)); });
    const TextBytes bytes(path);
    return namingFile(path, context, [&] {
        OpenedTable opened = openTable(bytes, options, {}, context);
        const ColumnFinder finder = finderOf(opened);
        std::vector<std::optional<ColumnType>> types(opened.attributes.size());
        for (const auto& [name, type] : options.types)
            types[finder.require(name)] = type;
        ReadOptions exact = options;
        for (std::string& name : exact.mergeCase)
            name = opened.attributes[finder.require(name)].name;

        return finished(loadColumns(std::move(opened), types, std::vector(types.size(), true), exact, context));
    });
}

LoadedTable readTableAs(const std::filesystem::path& path, const Schema& schema, const ReadOptions& options,
                        const RunContext& context)
{
    if (holdsImages(path))
        return namingFile(path, context, [&] { return readImageTable(path, options, context); });
    const TextBytes bytes(path);
    return namingFile(path, context, [&] {
        OpenedTable opened = openTable(bytes, options, schema.predictorNames(), context);
        const ColumnFinder finder = finderOf(opened);
        std::vector<std::optional<ColumnType>> types(opened.attributes.size());
        std::vector<Role> roles(types.size(), Role::Ignored);
        std::vector<bool> wanted(types.size());
        const auto match = [&](const Attribute& attribute, Role role) {
            const std::optional<std::size_t> column = finder.find(attribute.name);
            if (column && (!wanted[*column] || opened.attributes[*column].name == attribute.name)) {
                types[*column] = attribute.type;
                roles[*column] = role;
                wanted[*column] = true;
            }
        };
        for (const auto& predictor : schema.predictors)
            match(*predictor, Role::Predictor);
        if (schema.target)
            match(*schema.target, Role::Class);

        LoadedTable table = loadColumns(std::move(opened), types, wanted, options, context);
        table.dataset = table.dataset.withRoles(std::move(roles));
        return table;
    });
}

LoadedTable rereadTable(const LoadedTable& previous, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context)
{
    const LoadedTable::Unassigned* before = previous.unassigned.get();
    if (before == nullptr || before->path != path || before->options != options.withoutRoles() ||
        (std::filesystem::exists(path) && before->written != writeTimeOf(path)))
        return readTable(path, options, context);
    return namingFile(path, context, [&] { return withAssignedRoles(previous, options, context); });
}

} // namespace thymus
