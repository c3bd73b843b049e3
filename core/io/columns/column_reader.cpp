#include "core/io/columns/column_reader.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <utility>

namespace thymus {

Dataset TypedTable::dataset(std::vector<Role> roles) const
{
    std::vector<ColumnPtr> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), &TypedColumn::column);
    return {std::move(cells), std::move(roles), weights};
}

TypedTable readColumns(TextRows& rows, const TablePlan& plan, const RunContext& context)
{
    using PlanKind = CellPlan::Kind;
    TypedTable typed;
    typed.columns.resize(plan.cells.size());
    std::vector<CellPlan> pending = plan.cells;
    do {
        RawTable raw = readCells(rows, pending, context);
        typed.weights = std::move(raw.weights);
        typed.notes = std::move(raw.notes);
        parallelFor(pending.size(), [&](std::size_t index) {
            RawColumn cells = std::move(raw.columns[index]);
            const CellPlan cellPlan = std::exchange(pending[index], {PlanKind::Skip});
            const ColumnRules& rules = plan.rules[index];
            TypedColumn& column = typed.columns[index];
            if (cellPlan.kind == PlanKind::Labels) {
                column = typeLabels(cells, rules, context);
            } else if (cellPlan.kind == PlanKind::Numbers) {
                if (std::optional<TypedColumn> numbers = typeNumbers(cells, cellPlan, rules))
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
