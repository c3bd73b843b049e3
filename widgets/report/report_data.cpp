#include "widgets/report/report_data.h"

#include "core/base/error.h"
#include "core/data/column_reading.h"
#include "core/project/run_data.h"

#include <utility>

namespace thymus {

std::optional<DataView> rowsMatching(const Schema& schema, const Dataset& dataset, bool mayBeSheet)
{
    if (!dataset.classIndex())
        return std::nullopt;
    const DataView rows(dataset);
    // A stored schema has no texts, and the table may have predictors that the run set aside.
    const auto same = [&](const Attribute& read, const Attribute& trained) {
        // A model without readings knows a sheet's percentages and durations on another scale.
        if (mayBeSheet && !trained.reading && read.reading && !read.reading->unit.empty())
            return false;
        return read.isText() ? trained.isText() && read.name == trained.name : read == trained;
    };
    std::vector<std::size_t> used;
    for (std::size_t predictor = 0; predictor < rows.predictorCount() && used.size() < schema.predictors.size();
         ++predictor) {
        if (same(*rows.schema().predictors[predictor], *schema.predictors[used.size()]))
            used.push_back(predictor);
    }
    if (!same(*rows.schema().target, *schema.target) || used.size() < schema.predictors.size())
        return std::nullopt;
    return rows.selectPredictors(used);
}

ReportData::ReportData(const Run& run, std::optional<Dataset> open, const RunContext& context)
    : m_run(run), m_context(context), m_dataset(std::move(open)), m_tried(m_dataset.has_value())
{
}

const std::optional<Dataset>& ReportData::dataset()
{
    if (!std::exchange(m_tried, true)) {
        try {
            m_dataset = readRunData(m_run, m_context).dataset;
        } catch (const Error&) {
            m_dataset.reset();
        }
    }
    return m_dataset;
}

std::optional<DataView> ReportData::rows()
{
    const std::optional<Dataset>& table = dataset();
    return table ? rowsMatching(*m_run.evaluation.schema, *table, true) : std::nullopt;
}

} // namespace thymus
