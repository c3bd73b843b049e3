#include "core/io/table_reader.h"

#include "core/base/error.h"
#include "core/base/option_hint.h"
#include "core/base/text.h"
#include "core/data/role_guess.h"
#include "core/io/columns/reading_findings.h"
#include "core/io/columns/roles.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edited_table.h"
#include "core/io/formats.h"

#include <algorithm>

namespace thymus {

/// All that does not depend on roles and edits.
struct LoadedTable::Unassigned {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    ReadOptions options;
    Dataset table;
    Findings findings;
    MarkedRoles marked;
    SourceRows rows = {};
};

namespace {

ReadOptions optionsOfFile(const ReadOptions& given)
{
    ReadOptions options = given.withoutRoles();
    options.edits.clear();
    return options;
}

/// The columns, all ignored so far.
LoadedTable loadColumns(const TableSource& source, const std::vector<const Attribute*>& like, MarkedRoles& marked)
{
    OpenedTable opened = openTable(source);
    std::ranges::transform(opened.declarations, std::back_inserter(marked), &Declaration::role);
    const std::size_t count = opened.attributes.size();
    const ColumnFinder finder(opened.columnNames());
    std::vector<const Attribute*> known(like.empty() ? 0 : count);
    for (const Attribute* attribute : like) {
        if (const std::optional<std::size_t> column = finder.find(attribute->name))
            known[*column] = attribute;
    }
    // A type may be for a column that an edit makes.
    ReadOptions options = source.options;
    std::erase_if(options.types,
                  [&](const auto& type) { return !finder.find(type.first) && !parseNumber(type.first); });

    const TablePlan plan = planColumns(opened, options, known);
    const TypedTable typed = readColumns(*opened.rows, plan, source.context);
    ReadingReport report;
    report.add(typed, opened.rows);
    report.finish(plan, std::vector(count, true), opened);
    return {typed.dataset(std::vector(count, Role::Ignored)), opened.rows, std::move(opened.format),
            std::move(opened.findings)};
}

/// Goes on from the table's present edits if the options only add to them.
std::shared_ptr<const EditedTable> editedAsAsked(LoadedTable table, const ReadOptions& options,
                                                 const RunContext& context)
{
    if (options.edits.empty() && options.classCuts.empty())
        return nullptr;
    if (table.edited && !table.edited->leadsTo(options.edits))
        table.edited.reset();
    if (table.edited && table.edited->applied.size() == options.edits.size() &&
        table.edited->classCuts == options.classCuts)
        return table.edited;
    const auto edited = std::make_shared<EditedTable>(*editsOf(table));
    edited->classCuts = options.classCuts;
    for (const TableEdit& edit : std::span(options.edits).subspan(edited->applied.size()))
        edited->apply(edit, options, context);
    return edited;
}

/// With the types of columns that edits made, and the class cut into ranges.
Dataset columnsForRoles(const LoadedTable& table, const ReadOptions& options)
{
    Dataset columns = columnsOf(table);
    if (options.types.empty() && options.classCuts.empty())
        return columns;
    const ColumnFinder finder(columns.columnNames());
    for (const auto& [name, type] : options.types) {
        const std::optional<std::size_t> read = table.unassigned->table.find(name);
        const std::size_t column = read ? *read : finder.require(name);
        if (!read || (!nameInFile(table, column) && columns.column(column).isNumeric()))
            columns = withColumn(columns, column, convertedColumn(columns.columns()[column], type));
    }
    if (options.classCuts.empty())
        return columns;
    if (options.className.empty())
        throw UsageError(
            phrase("Cutting into classes needs the name of the numeric column%1.", optionHint("--class NAME")));
    const std::size_t target = finder.require(options.className);
    const ColumnPtr classes = cutIntoClasses(columns.column(target), parseClassCuts(options.classCuts));
    const std::vector<std::string>& labels = classes->attribute().labels;
    for (std::size_t code = 0; code < labels.size(); ++code) {
        if (std::ranges::find(classes->codes(), static_cast<Code>(code)) == classes->codes().end())
            throw Error(phrase("No row has %1 %2. Choose cuts within its range.", classes->name(), labels[code]));
    }
    return withColumn(columns, target, classes);
}

LoadedTable withEditsAndRoles(LoadedTable table, const ReadOptions& options, const RunContext& context)
{
    const LoadedTable::Unassigned& read = *table.unassigned;
    table.findings = read.findings;
    table.dataset = namingFile(read.path, [&] {
        table.edited = editedAsAsked(table, options, context);
        const Dataset columns = columnsForRoles(table, options);
        // A column that an edit adds comes last, which must not make it the class.
        MarkedRoles marked = read.marked;
        for (std::size_t column = read.table.columnCount(); column < columns.columnCount(); ++column) {
            marked.resize(column);
            marked.push_back(guessUseless(columns, column) == Useless::No ? std::optional(Role::Predictor)
                                                                          : std::nullopt);
        }
        return assignRoles(columns, options, marked, table.format.kind == TableFormat::Kind::Arff, table.findings,
                           context);
    });
    if (table.edited)
        std::ranges::copy(table.edited->findingsFor(table.dataset), std::back_inserter(table.findings));
    warnOf(table.findings, read.path, context);
    return table;
}

} // namespace

LoadedTable readTableColumns(const std::filesystem::path& path, const ReadOptions& options,
                             const std::vector<const Attribute*>& like, const RunContext& context)
{
    const auto written = writeTimeOf(path);
    MarkedRoles marked;
    std::optional<LoadedTable> table = readFolder(path, options, context);
    if (table) {
        marked.assign(table->dataset.roles().begin(), table->dataset.roles().end());
    } else {
        std::vector<std::string> names(like.size());
        std::ranges::transform(like, names.begin(), &Attribute::name);
        const TableSource source{TextBytes(path), path, options, context, names};
        table = namingFile(path, [&] { return loadColumns(source, like, marked); });
    }
    const auto read = std::make_shared<LoadedTable::Unassigned>(
        LoadedTable::Unassigned{path, written, optionsOfFile(options), table->dataset, table->findings, marked});
    read->rows.add(table->cells, table->dataset.rowCount());
    table->unassigned = read;
    return std::move(*table);
}

LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context)
{
    return withEditsAndRoles(readTableColumns(path, options, {}, context), options, context);
}

LoadedTable rereadTable(const LoadedTable& previous, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context)
{
    const LoadedTable::Unassigned* before = previous.unassigned.get();
    if (before == nullptr || before->path != path || before->options != optionsOfFile(options) ||
        (std::filesystem::exists(path) && before->written != writeTimeOf(path)))
        return readTable(path, options, context);
    return withEditsAndRoles(previous, options, context);
}

const Dataset& columnsOf(const LoadedTable& table)
{
    return table.edited ? table.edited->table : table.unassigned->table;
}

std::shared_ptr<const EditedTable> editsOf(const LoadedTable& table)
{
    return table.edited ? table.edited : std::make_shared<EditedTable>(table.unassigned->table, table.unassigned->rows);
}

std::optional<std::string> nameInFile(const LoadedTable& table, std::size_t column)
{
    if (column >= table.unassigned->table.columnCount())
        return std::nullopt;
    std::set<std::string> names{columnsOf(table).column(column).name()};
    const auto changesValues = [](const AppliedEdit& step) { return step.edit.kind != TableEdit::Kind::Rename; };
    if (table.edited && std::ranges::any_of(editsBehind(table.edited->applied, names), changesValues))
        return std::nullopt;
    return table.unassigned->table.column(column).name();
}

bool isOutdated(const LoadedTable& table)
{
    return table.unassigned->written != writeTimeOf(table.unassigned->path) ||
           (table.edited && !std::ranges::all_of(table.edited->applied, &AppliedEdit::isCurrent));
}

std::filesystem::file_time_type writeTimeOf(const std::filesystem::path& path)
{
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent);
}

} // namespace thymus
