#include "core/predict/drift.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/summary.h"
#include "core/data/training_profile.h"
#include "core/math/contingency.h"
#include "core/predict/column_matching.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t leastRowsForDrift = 20;
constexpr double moderateDrift = 0.1;
constexpr double largeDrift = 0.25;

// PSI = sum over bins of (q - p) ln(q / p), for the shares p in training and q now. In the logarithm a share is at
// least half a row of the smaller table, so that an empty bin is finite.
ColumnDrift driftOfColumn(const ColumnProfile& profile, const ColumnView& cells, std::span<const RowIndex> sample)
{
    Matrix counts(2, profile.binCount());
    std::ranges::copy(profile.counts, counts.row(0).begin());
    for (const RowIndex row : sample)
        ++counts(1, profile.binOf(cells, row));
    const double before = std::max(1.0, std::accumulate(profile.counts.begin(), profile.counts.end(), 0.0));
    const auto after = static_cast<double>(sample.size());
    const double floor = 0.5 / std::min(before, after);
    ColumnDrift drift;
    for (std::size_t bin = 0; bin < profile.binCount(); ++bin) {
        if (counts(0, bin) + counts(1, bin) == 0)
            continue;
        const double p = drift.training.emplace_back(counts(0, bin) / before);
        const double q = drift.now.emplace_back(counts(1, bin) / after);
        drift.bins.push_back(profile.binText(cells.attribute(), bin));
        drift.index += (q - p) * std::log(std::max(q, floor) / std::max(p, floor));
    }
    // A strict level, since every column is tested.
    constexpr double chanceLevel = 0.001;
    using enum ColumnDrift::Level;
    drift.level = drift.index < moderateDrift                 ? Small
                  : chiSquaredTest(counts).p() >= chanceLevel ? Unclear
                  : drift.index < largeDrift                  ? Moderate
                                                              : Large;
    return drift;
}

std::string driftLevelText(ColumnDrift::Level level)
{
    using enum ColumnDrift::Level;
    return level == Small      ? phrase("Small")
           : level == Unclear  ? phrase("Unclear")
           : level == Moderate ? phrase("Moderate")
                               : phrase("Large");
}

} // namespace

std::string ColumnDrift::levelKey() const
{
    return level == Level::Small      ? "small"
           : level == Level::Unclear  ? "unclear"
           : level == Level::Moderate ? "moderate"
                                      : "large";
}

Drift Drift::of(const TrainedModel& model, const DataView& rows, const RunContext& context)
{
    if (!model.profile)
        return {{}, phrase("This model holds no profile of its training rows. Train it again to measure drift.")};
    if (rows.rowCount() < leastRowsForDrift)
        return {{}, phrase("Drift is measured on %1 or more new rows.", leastRowsForDrift)};
    std::vector<std::size_t> predictors = predictorsReadBy(model);
    std::erase_if(predictors, [&](std::size_t predictor) { return rows.predictor(predictor).attribute().absent; });
    constexpr std::size_t mostRows = 100'000;
    const std::vector<RowIndex> sample = spreadRows(rows.rowCount(), mostRows);
    Drift drift{std::vector<ColumnDrift>(predictors.size()), {}};
    parallelFor(predictors.size(), [&](std::size_t place) {
        context.throwIfStopped();
        const std::size_t predictor = predictors[place];
        drift.columns[place] = driftOfColumn(model.profile->columns[predictor], rows.predictor(predictor), sample);
        drift.columns[place].predictor = predictor;
    });
    std::ranges::stable_sort(drift.columns, std::greater(),
                             [](const ColumnDrift& column) { return std::pair(column.level, column.index); });
    return drift;
}

std::string Drift::warning(const Schema& schema) const
{
    std::vector<std::string> names;
    for (const ColumnDrift& column : columns) {
        if (column.level == ColumnDrift::Level::Large)
            names.push_back(schema.predictors[column.predictor]->name);
    }
    return names.empty() ? "" : phrase("Large drift from the training rows: %1.", listedBriefly(names, 5));
}

Table Drift::table(const Schema& schema) const
{
    Table lines{.title = phrase("Drift from the training rows"),
                .header = {phrase("Column"), phrase("Drift"), phrase("Largest change"), phrase("Training"),
                           phrase("New"), phrase("PSI")},
                .textColumns = 3,
                .note = phrase("PSI is the population stability index. Drift is moderate from %1 and large from %2. It "
                               "is unclear if there are too few rows to tell it from chance.",
                               moderateDrift, largeDrift)};
    const auto percent = [](double share) { return formatFixed(100 * share, 1) + '%'; };
    for (const ColumnDrift& column : columns) {
        const auto change = [&](RowIndex bin) { return std::abs(column.now[bin] - column.training[bin]); };
        const RowIndex bin = std::ranges::max(rowNumbers(column.bins.size()), {}, change);
        lines.rows.push_back({schema.predictors[column.predictor]->name, driftLevelText(column.level), column.bins[bin],
                              percent(column.training[bin]), percent(column.now[bin]), formatFixed(column.index, 3)});
    }
    return lines;
}

} // namespace thymus
