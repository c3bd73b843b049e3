#include "core/io/columns/column_reader.h"

#include "core/base/error.h"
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

TypedTable readColumns(const OpenedTable& table, std::span<const std::optional<ColumnType>> types,
                       const ReadOptions& options, const RunContext& context)
{
    const std::vector<SampleEvidence> evidence = sampleEvidence(table, options);
    const auto [decimal, sure] = tableDecimal(table.format, evidence, options);
    const bool arff = table.format.kind == TableFormat::Kind::Arff;
    TypedTable typed;
    typed.decimal = decimal;
    typed.columns.resize(types.size());
    std::vector<CellPlan> plans;
    for (std::size_t column = 0; column < types.size(); ++column) {
        const Attribute& attribute = table.attributes[column];
        typed.rules.push_back({attribute, arff, arff ? table.datePatterns[column] : "", types[column],
                               std::ranges::count(options.mergeCase, attribute.name) > 0, decimal, sure});
        plans.push_back(planCells(typed.rules.back(), evidence[column], options));
    }

    while (std::ranges::any_of(plans, [](const CellPlan& plan) { return plan.kind != PlanKind::Skip; })) {
        RawTable raw = readCells(*table.rows, plans, options.missing, context);
        if (table.rows->rowCount() == 0)
            throw Error(phrase("The table has column names but no rows."));
        typed.weights = std::move(raw.weights);
        typed.notes = std::move(raw.notes);
        parallelFor(plans.size(), [&](std::size_t column) {
            RawColumn cells = std::move(raw.columns[column]);
            const CellPlan plan = std::exchange(plans[column], {PlanKind::Skip});
            if (plan.kind == PlanKind::Labels) {
                typed.columns[column] = typeLabels(cells, typed.rules[column], options, context);
            } else if (plan.kind == PlanKind::Numbers) {
                if (std::optional<TypedColumn> numbers = typeNumbers(cells, plan, typed.rules[column], options))
                    typed.columns[column] = std::move(*numbers);
                else
                    plans[column] = {};
            }
        });
    }
    return typed;
}

} // namespace thymus
