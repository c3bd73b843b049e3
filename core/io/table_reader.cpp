#include "core/io/table_reader.h"

#include "core/io/columns/reading_findings.h"
#include "core/io/columns/roles.h"
#include "core/io/images/image_table.h"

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

/// The columns, all ignored so far.
LoadedTable loadColumns(const TextBytes& bytes, const ReadOptions& options, const RunContext& context)
{
    OpenedTable opened = openTable(bytes, options, {}, context);
    const ColumnFinder finder(opened.columnNames());
    std::vector<std::optional<ColumnType>> types(opened.attributes.size());
    for (const auto& [name, type] : options.types)
        types[finder.require(name)] = type;
    ReadOptions exact = options;
    for (std::string& name : exact.mergeCase)
        name = opened.attributes[finder.require(name)].name;

    const TablePlan plan = planColumns(opened, types, exact);
    const TypedTable typed = readColumns(*opened.rows, plan, exact, context);
    ReadingReport report;
    report.add(typed, opened.rows);
    report.finish(plan, std::vector(types.size(), true), opened);
    return {typed.dataset(std::vector(types.size(), Role::Ignored)), opened.rows, std::move(opened.format),
            std::move(opened.findings)};
}

LoadedTable withAssignedRoles(LoadedTable table, const ReadOptions& options, const RunContext& context)
{
    table.findings = table.unassigned->findings;
    const Dataset& columns = table.unassigned->table;
    const bool images = table.format.kind == TableFormat::Kind::Images;
    const std::filesystem::path& path = table.unassigned->path;
    table.dataset = namingFile(path, [&] {
        return assignRoles(columns, images ? withImageRoles(options, columns) : options,
                           table.format.kind == TableFormat::Kind::Arff, table.findings, context);
    });
    warnOf(table.findings, path, context);
    return table;
}

} // namespace

LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context)
{
    const auto written = writeTimeOf(path);
    const std::optional<TextBytes> bytes = holdsImages(path) ? std::nullopt : std::optional(TextBytes(path));
    LoadedTable table = namingFile(
        path, [&] { return bytes ? loadColumns(*bytes, options, context) : readImageTable(path, options, context); });
    table.unassigned = std::make_shared<LoadedTable::Unassigned>(
        LoadedTable::Unassigned{path, written, options.withoutRoles(), table.dataset, table.findings});
    return withAssignedRoles(std::move(table), options, context);
}

LoadedTable rereadTable(const LoadedTable& previous, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context)
{
    const LoadedTable::Unassigned* before = previous.unassigned.get();
    if (before == nullptr || before->path != path || before->options != options.withoutRoles() ||
        (std::filesystem::exists(path) && before->written != writeTimeOf(path)))
        return readTable(path, options, context);
    return withAssignedRoles(previous, options, context);
}

} // namespace thymus
