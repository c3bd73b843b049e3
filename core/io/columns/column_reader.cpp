#include "core/io/columns/column_reader.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/columns/number_evidence.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

using PlanKind = CellPlan::Kind;

struct SampleEvidence : NumberEvidence {
    std::size_t yearFirstDates = 0;
};

std::vector<SampleEvidence> sampleEvidence(const OpenedTable& table, const ReadOptions& options)
{
    std::vector<SampleEvidence> evidence(table.attributes.size());
    if (table.format.kind == TableFormat::Kind::Arff || table.rows->partCount() == 0)
        return evidence;
    const auto weigh = [&](const CellBatch& batch) {
        for (std::size_t index = 0; index < batch.cells.size(); ++index) {
            const std::string_view cell = trimmed(batch.cells[index]);
            if (isMissingNumber(cell) || std::ranges::count(options.missing, cell) > 0)
                continue;
            SampleEvidence& column = evidence[index % batch.columnCount];
            column.add(cell);
            column.yearFirstDates += parseYearFirstDate(cell) ? 1 : 0;
        }
    };
    table.rows->read(0, weigh, std::clamp<std::size_t>(10'000 / evidence.size(), 8, 200));
    return evidence;
}

bool suggestsNumbers(const NumberEvidence& evidence)
{
    return areFewStrays(evidence.words, evidence.numbers) && !evidence.zeroPadded;
}

/// The table's decimal mark, and whether anything shows it.
std::pair<char, bool> tableDecimal(const TableFormat& format, std::span<const SampleEvidence> columns,
                                   const ReadOptions& options)
{
    if (format.kind == TableFormat::Kind::Arff)
        return {'.', true};
    if (!options.decimal.empty())
        return {options.decimal == "comma" ? ',' : '.', true};
    NumberEvidence all;
    for (const NumberEvidence& column : columns) {
        if (!suggestsNumbers(column))
            continue;
        all.pointOnly += column.pointOnly;
        all.commaOnly += column.commaOnly;
        all.ambiguous += column.ambiguous.find(',') == std::string::npos ? "" : ",";
    }
    // A sheet's numbers have points. Those that it stores as text speak for their own column only.
    if (format.kind == TableFormat::Kind::Xlsx)
        return {'.', all.ambiguous.empty()};
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    const bool semicolons = format.settings.separator == ";";
    return {all.decimal(semicolons && !all.ambiguous.empty() ? ',' : '.'),
            all.pointOnly != all.commaOnly || (!semicolons && all.ambiguous.empty())};
}

CellPlan planCells(const ColumnRules& rules, const SampleEvidence& evidence, const ReadOptions& options)
{
    if (rules.fromArff) {
        const bool numeric = rules.attribute.type == ColumnType::Numeric &&
                             rules.forced.value_or(ColumnType::Numeric) == ColumnType::Numeric;
        return {numeric ? PlanKind::Numbers : PlanKind::Labels, '.', true};
    }
    // A marker that is itself a date can only be told among labels.
    if (evidence.yearFirstDates > 0 && evidence.yearFirstDates == evidence.words + evidence.numbers &&
        rules.forced.value_or(ColumnType::Date) == ColumnType::Date &&
        std::ranges::none_of(options.missing,
                             [](const std::string& word) { return parseYearFirstDate(word).has_value(); }))
        return {.kind = PlanKind::Numbers, .dates = true};
    if (rules.forced ? rules.forced != ColumnType::Numeric : !suggestsNumbers(evidence))
        return {};
    if (!options.decimal.empty())
        return {PlanKind::Numbers, rules.decimal};
    // As labels, all of the column's cells get a say before its decimal mark is chosen.
    const bool undecided = evidence.pointOnly + evidence.commaOnly == 0 && !evidence.ambiguous.empty() &&
                           (!rules.decimalIsSure || rules.decimal == ',');
    if (undecided || (evidence.pointOnly > 0 && evidence.commaOnly > 0))
        return {};
    return {PlanKind::Numbers, evidence.decimal(rules.decimal)};
}

} // namespace

TablePlan planColumns(const OpenedTable& table, std::span<const std::optional<ColumnType>> types,
                      const ReadOptions& options)
{
    const std::vector<SampleEvidence> evidence = sampleEvidence(table, options);
    const auto [decimal, sure] = tableDecimal(table.format, evidence, options);
    const bool arff = table.format.kind == TableFormat::Kind::Arff;
    TablePlan plan{{}, {}, decimal};
    for (std::size_t column = 0; column < types.size(); ++column) {
        const Attribute& attribute = table.attributes[column];
        plan.rules.push_back({attribute, arff, arff ? table.datePatterns[column] : "", types[column],
                              std::ranges::count(options.mergeCase, attribute.name) > 0, decimal, sure});
        plan.cells.push_back(planCells(plan.rules.back(), evidence[column], options));
    }
    return plan;
}

Dataset TypedTable::dataset(std::vector<Role> roles) const
{
    std::vector<ColumnPtr> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), &TypedColumn::column);
    return {std::move(cells), std::move(roles), weights};
}

TypedTable readColumns(TextRows& rows, const TablePlan& plan, const ReadOptions& options, const RunContext& context)
{
    TypedTable typed;
    typed.columns.resize(plan.cells.size());
    std::vector<CellPlan> pending = plan.cells;
    do {
        RawTable raw = readCells(rows, pending, options.missing, context);
        typed.weights = std::move(raw.weights);
        typed.notes = std::move(raw.notes);
        parallelFor(pending.size(), [&](std::size_t index) {
            RawColumn cells = std::move(raw.columns[index]);
            const CellPlan cellPlan = std::exchange(pending[index], {PlanKind::Skip});
            const ColumnRules& rules = plan.rules[index];
            TypedColumn& column = typed.columns[index];
            if (cellPlan.kind == PlanKind::Labels) {
                column = typeLabels(cells, rules, options, context);
            } else if (cellPlan.kind == PlanKind::Numbers) {
                if (std::optional<TypedColumn> numbers = typeNumbers(cells, cellPlan, rules, options))
                    column = std::move(*numbers);
                else
                    pending[index] = {};
            } else if (!column.column) {
                column.column = std::make_shared<Column>(Attribute{rules.attribute.name, ColumnType::Text},
                                                         Buffer<Code>(rows.rowCount(), missingCode));
            }
        });
    } while (std::ranges::any_of(pending, [](const CellPlan& cellPlan) { return cellPlan.kind != PlanKind::Skip; }));
    return typed;
}

} // namespace thymus
