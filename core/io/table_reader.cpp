#include "core/io/table_reader.h"

#include "core/io/columns/reading_findings.h"
#include "core/io/columns/roles.h"
#include "core/io/formats.h"

namespace thymus {

/// All that does not depend on roles.
struct LoadedTable::Unassigned {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    ReadOptions options;
    Dataset table;
    Findings findings;
    MarkedRoles marked;
};

namespace {

std::filesystem::file_time_type writeTimeOf(const std::filesystem::path& path)
{
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent);
}

/// The columns, all ignored so far.
LoadedTable loadColumns(const TableSource& source, MarkedRoles& marked)
{
    OpenedTable opened = openTable(source);
    std::ranges::transform(opened.declarations, std::back_inserter(marked), &Declaration::role);
    const std::size_t count = opened.attributes.size();
    const TablePlan plan = planColumns(opened, source.options);
    const TypedTable typed = readColumns(*opened.rows, plan, source.context);
    ReadingReport report;
    report.add(typed, opened.rows);
    report.finish(plan, std::vector(count, true), opened);
    return {typed.dataset(std::vector(count, Role::Ignored)), opened.rows, std::move(opened.format),
            std::move(opened.findings)};
}

LoadedTable withAssignedRoles(LoadedTable table, const ReadOptions& options, const RunContext& context)
{
    table.findings = table.unassigned->findings;
    const Dataset& columns = table.unassigned->table;
    const std::filesystem::path& path = table.unassigned->path;
    table.dataset = namingFile(path, [&] {
        return assignRoles(columns, options, table.unassigned->marked,
                           table.format.kind == TableFormat::Kind::Arff, table.findings, context);
    });
    warnOf(table.findings, path, context);
    return table;
}

} // namespace

LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context)
{
    const auto written = writeTimeOf(path);
    MarkedRoles marked;
    std::optional<LoadedTable> table = readFolder(path, options, context);
    if (table) {
        marked.assign(table->dataset.roles().begin(), table->dataset.roles().end());
    } else {
        const TableSource source{TextBytes(path), path, options, context};
        table = namingFile(path, [&] { return loadColumns(source, marked); });
    }
    table->unassigned = std::make_shared<LoadedTable::Unassigned>(
        LoadedTable::Unassigned{path, written, options.withoutRoles(), table->dataset, table->findings, marked});
    return withAssignedRoles(std::move(*table), options, context);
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
