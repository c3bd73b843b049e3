#include "core/explain/distribution.h"

#include "core/base/text.h"
#include "core/learners/bayes/curve_density.h"
#include "core/learners/catalogue.h"
#include "core/math/information.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t distributionBars = 36;
constexpr std::size_t distributionGrid = 240;

ColumnPtr gatheredColumn(const ColumnView& cells)
{
    const auto gather = [&]<class Cell>(std::span<const Cell> all) {
        Buffer<Cell> picked(cells.size());
        std::ranges::transform(cells.rows(), picked.begin(), [all](RowIndex row) { return all[row]; });
        return std::make_shared<const Column>(cells.column().sharedAttribute(), std::move(picked));
    };
    return cells.isNumeric() ? gather(cells.column().numbers()) : gather(cells.column().codes());
}

BayesOptions densityOptionsOf(const Spec& spec)
{
    const LearnerPtr learner = makeLearner(spec);
    BayesOptions options = learner->bayesOptions() != nullptr ? *learner->bayesOptions() : BayesOptions();
    // The histogram has no bar for missing cells, so the curves must not have a bump for them.
    options.missing = BayesOptions::Missing::Skip;
    return options;
}

Matrix curveHeights(const DataView& rows, std::size_t predictor, const BayesOptions& options,
                    const std::vector<double>& grid)
{
    const auto density = CurveDensity::fit(rows, predictor, options, ClassCensus(rows));
    Matrix heights(density->isFlat() ? 0 : grid.size(), rows.classCount());
    for (std::size_t point = 0; point < heights.rows(); ++point) {
        for (std::size_t label = 0; label < heights.columns(); ++label)
            heights(point, label) = std::exp(density->logDensity(grid[point], label));
    }
    return heights;
}

void addBinHeights(Distribution& distribution, const DataView& rows, std::size_t predictor,
                   const BinningOptions& options)
{
    const Binning binning = Binning::fit(rows, predictor, options);
    std::vector<double>& edges = distribution.binEdges = binning.cuts();
    edges.insert(edges.begin(), distribution.grid.front());
    edges.push_back(distribution.grid.back());

    Matrix& heights = distribution.bins = binning.countByClass(rows, predictor);
    const std::vector<double> totals = columnTotals(heights);
    for (std::size_t bin = 0; bin < heights.rows(); ++bin) {
        for (std::size_t label = 0; label < heights.columns(); ++label)
            heights(bin, label) /= totals[label] * (edges[bin + 1] - edges[bin]);
    }
}

} // namespace

std::vector<std::string> PredictorHistogram::barNames() const
{
    std::vector<std::string> names;
    names.reserve(bars.labels.size());
    for (const Code label : bars.labels)
        names.push_back(label == missingCode ? phrase("all others") : attribute->labels[label]);
    return names;
}

Dataset predictorWithClass(const DataView& rows, std::size_t predictor)
{
    const auto target =
        std::make_shared<const Column>(rows.schema().target, Buffer<Code>(rows.labels().begin(), rows.labels().end()));
    return {{gatheredColumn(rows.predictor(predictor)), target}, {Role::Predictor, Role::Class}};
}

Distribution distributionOf(const DataView& rows, std::size_t predictor, const Spec& learner, const RunContext& context)
{
    const DataView labelled = rows.labelledRows();
    const Dataset pair = predictorWithClass(labelled, predictor);
    const Column& column = pair.column(0);
    Distribution distribution{{column.sharedAttribute(), classHistogram(column, summarise(column), &pair.column(1),
                                                                        column.isNumeric() ? distributionBars : 20)}};
    const std::vector<double>& edges = distribution.histogram.bars.edges;
    if (edges.size() < 3)
        return distribution;
    for (std::size_t point = 0; point < distributionGrid; ++point)
        distribution.grid.push_back(
            std::lerp(edges.front(), edges.back(), static_cast<double>(point) / (distributionGrid - 1)));

    BayesOptions options = densityOptionsOf(learner);
    addBinHeights(distribution, labelled, predictor, options.binning());
    context.throwIfStopped();
    options.numeric = BayesOptions::Density::Gaussian;
    distribution.gaussian = curveHeights(labelled, predictor, options, distribution.grid);
    options.numeric = BayesOptions::Density::Kernel;
    distribution.kernel = curveHeights(labelled, predictor, options, distribution.grid);
    return distribution;
}

} // namespace thymus
