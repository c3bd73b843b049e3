#include "core/filters/prepared_table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/output/dataset_writer.h"

#include <algorithm>

namespace thymus {
namespace {

DataView withStandInClass(const Dataset& dataset, const Preparation& preparation)
{
    for (const Spec& step : preparation) {
        if (std::ranges::count(stepEntry(step.id).supervised, describeStep(step).front().value) > 0)
            throw Error(phrase("No column is the class, and this step needs one: %1.", stepText(step)));
    }
    std::vector<ColumnPtr> columns = dataset.columns();
    std::vector<Role> roles = dataset.roles();
    columns.push_back(
        std::make_shared<const Column>(Attribute{"", ColumnType::Nominal, {""}}, Buffer<Code>(dataset.rowCount(), 0)));
    roles.push_back(Role::Class);
    return DataView(Dataset(columns, roles, {dataset.weights().begin(), dataset.weights().end()}));
}

} // namespace

PreparedTable prepareTable(const Dataset& dataset, const Preparation& preparation, const RunContext& context)
{
    const bool hasClass = dataset.classIndex().has_value();
    const DataView before = hasClass ? DataView(dataset) : withStandInClass(dataset, preparation);
    PreparedTable table{before, before, {}, hasClass};
    table.fitted = FittedPreparation::fit(preparation, table.after, context, &table.log);
    return table;
}

void writePreparedTable(const std::filesystem::path& path, const PreparedTable& table, const RunContext& context)
{
    const DataView& rows = table.after;
    std::vector<ColumnView> columns;
    columns.reserve(rows.predictorCount() + 1);
    for (std::size_t predictor = 0; predictor < rows.predictorCount(); ++predictor)
        columns.push_back(rows.predictor(predictor));
    const Column target(rows.schema().target, Buffer<Code>(rows.labels().begin(), rows.labels().end()));
    const std::vector<RowIndex> allRows = rowNumbers(rows.rowCount());
    if (table.hasClass)
        columns.emplace_back(target, allRows);
    writeColumns(path, columns, rows.weights(), context);
}

} // namespace thymus
