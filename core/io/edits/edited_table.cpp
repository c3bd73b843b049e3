#include "core/io/edits/edited_table.h"

#include "core/base/error.h"
#include "core/base/option_hint.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data/row_query.h"
#include "core/io/columns/roles.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edit_text.h"
#include "core/io/edits/expression.h"
#include "core/io/edits/expression_text.h"
#include "core/io/edits/other_files.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

std::uint64_t bitsOfCell(const Column& column, std::size_t row)
{
    if (!column.isNumeric())
        return static_cast<std::uint64_t>(column.codes()[row]);
    const double number = column.numbers()[row];
    return std::isnan(number) ? 1 : std::bit_cast<std::uint64_t>(number + 0.0);
}

std::vector<RowIndex> firstOfEqualRows(const Dataset& table, const RunContext& context)
{
    std::vector<std::uint64_t> hashes(table.rowCount());
    parallelBlocks(hashes.size(), 4096, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        for (const ColumnPtr& column : table.columns()) {
            for (std::size_t row = begin; row < end; ++row)
                hashes[row] = deriveSeed(hashes[row], bitsOfCell(*column, row));
        }
    });
    const auto equal = [&](RowIndex one, RowIndex other) {
        return hashes[one] == hashes[other] && std::ranges::all_of(table.columns(), [&](const ColumnPtr& column) {
                   return bitsOfCell(*column, one) == bitsOfCell(*column, other);
               });
    };
    std::vector<RowIndex> slotRows(std::bit_ceil(2 * hashes.size() + 1), noRow);
    std::vector<RowIndex> firsts;
    for (RowIndex row = 0; row < hashes.size(); ++row) {
        std::size_t slot = hashes[row] & (slotRows.size() - 1);
        while (slotRows[slot] != noRow && !equal(slotRows[slot], row))
            slot = (slot + 1) & (slotRows.size() - 1);
        if (slotRows[slot] == noRow)
            firsts.push_back(slotRows[slot] = row);
    }
    return firsts;
}

/// Carries out one edit.
class TableEditor {
public:
    TableEditor(EditedTable& edited, const TableEdit& edit, const ReadOptions& options, const RunContext& context)
        : m_edited(edited), m_table(edited.table), m_edit(edit), m_options(options), m_context(context)
    {
    }

    AppliedEdit run()
    {
        switch (m_edit.kind) {
        case TableEdit::Kind::Append:
            return append();
        case TableEdit::Kind::Join:
            return join();
        case TableEdit::Kind::SetCell:
            return setCell();
        case TableEdit::Kind::DropRows:
            return dropRows(namedRows());
        case TableEdit::Kind::DropMatching:
            return dropRows(queryRows(
                m_table, {m_edit.subject, m_edit.column.empty() ? std::nullopt : std::optional(column())}, m_context));
        case TableEdit::Kind::Where:
            return keepRows(rowsWhere(m_table, m_edit.subject, m_context));
        case TableEdit::Kind::DropCopies:
            return keepRows(firstOfEqualRows(m_table, m_context));
        case TableEdit::Kind::Rename:
            return rename();
        case TableEdit::Kind::Recode:
            return recodeValue();
        case TableEdit::Kind::Derive:
            break;
        }
        return derive();
    }

private:
    std::size_t column() const { return ColumnFinder(m_table.columnNames()).require(m_edit.column); }

    void put(std::size_t index, ColumnPtr cells) { m_table = withColumn(m_table, index, std::move(cells)); }

    /// Leaves out those that an earlier edit has removed.
    std::vector<RowIndex> namedRows() const
    {
        const std::vector<RowIndex>& origins = m_edited.origins;
        std::vector<RowIndex> rows;
        for (const RowIndex origin : m_edited.sourceRows.find(m_edit.subject, m_context)) {
            if (const auto found = std::ranges::lower_bound(origins, origin);
                found != origins.end() && *found == origin)
                rows.push_back(static_cast<RowIndex>(found - origins.begin()));
        }
        return rows;
    }

    AppliedEdit keepRows(std::vector<RowIndex> rows)
    {
        if (rows.empty())
            throw Error(phrase("It would leave no rows."));
        const std::size_t removed = m_table.rowCount() - rows.size();
        if (removed > 0)
            m_table = gatheredRows(m_table, rows);
        for (RowIndex& row : rows)
            row = m_edited.origins[row];
        m_edited.origins = std::move(rows);
        return {.edit = m_edit, .effect = removed == 1 ? phrase("1 row removed") : phrase("%1 rows removed", removed)};
    }

    AppliedEdit dropRows(const std::vector<RowIndex>& dropped)
    {
        std::vector<RowIndex> rows(m_table.rowCount());
        std::iota(rows.begin(), rows.end(), RowIndex{0});
        for (const RowIndex row : dropped)
            rows[row] = noRow;
        std::erase(rows, noRow);
        return keepRows(std::move(rows));
    }

    AppliedEdit setCell()
    {
        const std::size_t index = column();
        AppliedEdit applied{m_edit};
        for (const RowIndex row : namedRows()) {
            const std::string old = m_table.column(index).cellText(row);
            applied.effect = phrase("was %1", old.empty() ? phrase("missing") : quotedBriefly(old));
            put(index, columnWithCell(m_table.column(index), row, m_edit.value));
        }
        return applied;
    }

    AppliedEdit append()
    {
        AppendedTable appended = appendFile(m_table, m_edit.subject, m_options, m_edited.findings, m_context);
        const std::size_t added = appended.table.rowCount() - m_table.rowCount();
        for (std::size_t row = 0; row < added; ++row)
            m_edited.origins.push_back(static_cast<RowIndex>(m_edited.sourceRows.size() + row));
        m_edited.sourceRows.add(std::move(appended.cells), added);
        m_table = std::move(appended.table);
        m_edited.sourceAttributes.resize(m_table.columnCount());
        std::ranges::transform(m_table.columns(), m_edited.sourceAttributes.begin(), &Column::sharedAttribute);
        return {.edit = m_edit, .effect = added == 1 ? phrase("1 row added") : phrase("%1 rows added", added)};
    }

    AppliedEdit join()
    {
        if (m_edit.subject.empty() || m_edit.column.empty())
            throw UsageError(phrase("A join needs a file and a key column%1.", optionHint("--join FILE --on NAME")));
        const ColumnPtr key = m_table.columns()[column()];
        JoinedColumns joined = joinFile(*key, m_edit.subject, m_options, m_edited.findings, m_context);
        if (joined.matchedRows == 0)
            throw Error(phrase("No value of %1 is in both tables.", key->name()));
        AppliedEdit applied{m_edit, {key->name()}};
        std::vector<ColumnPtr> columns = m_table.columns();
        for (ColumnPtr& added : joined.columns) {
            while (m_table.find(added->name()))
                added = renamedColumn(*added, joinedName(added->name(), m_edit.subject));
            applied.writes.push_back(added->name());
            columns.push_back(added);
        }
        m_table = withColumns(m_table, std::move(columns));
        applied.missingMarkers = m_options.missing;
        applied.effect = phrase("%1 of %2 rows matched", joined.matchedRows, m_table.rowCount());
        return applied;
    }

    static std::string requireName(const std::string& name)
    {
        if (trimmed(name).empty())
            throw Error(phrase("The column needs a name."));
        return std::string(trimmed(name));
    }

    AppliedEdit rename()
    {
        const std::size_t index = column();
        const std::string name = requireName(m_edit.value);
        if (m_table.find(name).value_or(index) != index)
            throw Error(phrase("There is a column \"%1\" already.", name));
        AppliedEdit applied{m_edit, {m_table.column(index).name()}, {name}};
        put(index, renamedColumn(m_table.column(index), name));
        return applied;
    }

    AppliedEdit recodeValue()
    {
        const std::size_t index = column();
        const Attribute attribute = m_table.column(index).attribute();
        RecodedColumn recoded = recodedColumn(m_table.columns()[index], m_edit.subject, m_edit.value);
        const std::size_t changed = recoded.changedCells;
        // Probably a mistyped value. It is no refusal, since an earlier edit may have removed the value's rows.
        if (changed == 0) {
            m_edited.findings.push_back(
                {Finding::Level::Warning,
                 phrase("The edit \"%1\" changes nothing: no row has that value.", describeEdit(m_edit))});
        }
        put(index, std::move(recoded.column));
        return {m_edit, {attribute.name}, {attribute.name}, true, {}, changed};
    }

    AppliedEdit derive()
    {
        const std::optional<std::size_t> existing = m_table.find(m_edit.column);
        const std::string name = existing ? m_table.column(*existing).name() : requireName(m_edit.column);
        AppliedEdit applied{m_edit, {}, {name}, existing.has_value()};
        for (const std::size_t input : resolveExpression(m_table, m_edit.subject).inputs)
            applied.reads.push_back(m_table.column(input).name());
        put(existing.value_or(m_table.columnCount()), computeColumn(m_table, m_edit.subject, name, m_context));
        return applied;
    }

    EditedTable& m_edited;
    Dataset& m_table;
    const TableEdit& m_edit;
    const ReadOptions& m_options;
    const RunContext& m_context;
};

} // namespace

std::vector<EditEntry> editEntries(std::span<const AppliedEdit> applied)
{
    std::vector<EditEntry> entries;
    for (std::size_t first = 0; first < applied.size(); first += entries.back().edits.size()) {
        const AppliedEdit& step = applied[first];
        const TableEdit& edit = step.edit;
        if (edit.kind != TableEdit::Kind::Recode) {
            entries.push_back(
                {first, {step}, describeEdit(edit) + (step.effect.empty() ? "" : " (" + step.effect + ')')});
            continue;
        }
        std::vector<AppliedEdit> merged;
        std::vector<std::string> values;
        std::size_t cells = 0;
        for (const AppliedEdit& next : applied.subspan(first)) {
            if (next.edit != TableEdit{edit.kind, edit.column, next.edit.subject, edit.value})
                break;
            merged.push_back(next);
            values.push_back(next.edit.subject);
            cells += next.recodedCells;
        }
        entries.push_back({first, merged,
                           describeRecoding(edit.column, values, edit.value) + ' ' +
                               (cells == 1 ? phrase("(1 cell)") : phrase("(%1 cells)", cells))});
    }
    return entries;
}

bool AppliedEdit::isCurrent() const
{
    return !namesFile(edit) || fileWritten == writeTimeOf(edit.subject);
}

std::vector<AppliedEdit> editsBehind(std::span<const AppliedEdit> edits, std::set<std::string>& names)
{
    std::vector<AppliedEdit> behind;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
        AppliedEdit kept = *edit;
        std::erase_if(kept.writes, [&](const std::string& name) { return names.erase(name) == 0; });
        if (kept.writes.empty())
            continue;
        names.insert(kept.reads.begin(), kept.reads.end());
        behind.insert(behind.begin(), std::move(kept));
    }
    return behind;
}

EditedTable::EditedTable(Dataset columns, SourceRows rows)
    : table(std::move(columns)),
      sourceAttributes(table.columnCount()),
      sourceRows(std::move(rows)),
      origins(table.rowCount())
{
    std::ranges::transform(table.columns(), sourceAttributes.begin(), &Column::sharedAttribute);
    std::iota(origins.begin(), origins.end(), RowIndex{0});
}

void EditedTable::apply(const TableEdit& edit, const ReadOptions& options, const RunContext& context)
{
    try {
        const auto written = namesFile(edit) ? writeTimeOf(edit.subject) : std::filesystem::file_time_type();
        applied.push_back(TableEditor(*this, edit, options, context).run());
        applied.back().fileWritten = written;
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        throw Error(phrase("The edit \"%1\" cannot be made. %2", describeEdit(edit), error.what()));
    }
}

bool EditedTable::leadsTo(std::span<const TableEdit> edits) const
{
    const auto holds = [](const AppliedEdit& done, const TableEdit& wanted) {
        return done.edit == wanted && done.isCurrent();
    };
    return applied.size() <= edits.size() && std::ranges::equal(applied, edits.first(applied.size()), holds);
}

Findings EditedTable::findingsFor(const Dataset& withRoles) const
{
    std::vector<AppliedEdit> computed;
    std::ranges::copy_if(applied, std::back_inserter(computed),
                         [](const AppliedEdit& step) { return !namesFile(step.edit); });
    const auto sourcesOf = [&](std::size_t column) {
        std::set<std::string> names{withRoles.column(column).name()};
        editsBehind(computed, names);
        return names;
    };
    const std::optional<std::size_t> target = withRoles.classIndex();
    if (!target)
        return findings;
    const std::set<std::string> ofClass = sourcesOf(*target);
    Findings leaks;
    for (const std::size_t column : withRoles.predictorIndices()) {
        const std::string& name = withRoles.column(column).name();
        if (std::ranges::any_of(sourcesOf(column),
                                [&](const std::string& source) { return ofClass.contains(source); })) {
            leaks.push_back(
                {Finding::Level::Warning,
                 phrase("%1 and the class come from the same column of the file, so scores will be too good.", name),
                 {phrase("Set aside"), "ignore", name},
                 name});
        }
    }
    Findings all = findings;
    addCapped(all, leaks);
    return all;
}

std::string EditedTable::namesOfRows(std::span<const RowIndex> rows, const RunContext& context) const
{
    std::vector<RowIndex> sources(rows.size());
    std::ranges::transform(rows, sources.begin(), [this](RowIndex row) { return origins[row]; });
    std::ranges::sort(sources);
    return sourceRows.namesOf(sources, context);
}

std::vector<std::string> describeEdits(const ReadOptions& options, const EditedTable* edited)
{
    std::vector<std::string> texts(options.missingIn.size());
    std::ranges::transform(options.missingIn, texts.begin(), describeMissingCode);
    if (edited != nullptr)
        std::ranges::transform(editEntries(edited->applied), std::back_inserter(texts), &EditEntry::text);
    if (!options.classCuts.empty())
        texts.push_back(describeClassCuts(options.className, options.classCuts));
    return texts;
}

} // namespace thymus
