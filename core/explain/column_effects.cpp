#include "core/explain/column_effects.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/eval/importance.h"
#include "core/explain/column_shares.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace thymus {
namespace {

/// effect(j) = the mean over rows i of the range over classes c of share(i, j, c) - mean share(j, c).
/// With two classes that is the mean absolute Shapley value of the log odds. The mean is taken off because a
/// constant share says nothing of a row, and could as well belong to the prior.
double effectOfShares(const Matrix& shares)
{
    const auto count = static_cast<double>(shares.rows());
    std::vector<double> mean(shares.columns());
    for (std::size_t row = 0; row < shares.rows(); ++row) {
        for (std::size_t c = 0; c < mean.size(); ++c)
            mean[c] += shares(row, c) / count;
    }
    double effect = 0;
    std::vector<double> centred(mean.size());
    for (std::size_t row = 0; row < shares.rows(); ++row) {
        std::ranges::transform(shares.row(row), mean, centred.begin(), std::minus());
        const auto [least, most] = std::ranges::minmax(centred);
        effect += (most - least) / count;
    }
    return effect;
}

ColumnEffects effectsOnLogOdds(const Model& model, const DataView& rows, const RunContext& context)
{
    constexpr std::size_t sampleCells = 400'000;
    const std::size_t cellsInRow = (rows.predictorCount() + 1) * rows.classCount();
    const DataView sample =
        sampleOfRows(rows, std::clamp<std::size_t>(sampleCells / cellsInRow, 20, 1000), context.seed());
    std::map<std::pair<std::optional<std::size_t>, std::string>, Matrix> shares;
    for (std::size_t row = 0; row < sample.rowCount(); ++row) {
        context.throwIfStopped();
        Explanation explanation = model.explain(sample, row).value_or(Explanation());
        for (const Contribution& line : sharedAmongColumns(std::move(explanation.contributions), sample, row)) {
            const auto predictor = line.predictors.empty() ? std::nullopt : std::optional(line.predictors.front());
            const std::span<double> sum =
                shares.try_emplace({predictor, line.name}, sample.rowCount(), rows.classCount()).first->second.row(row);
            std::ranges::transform(line.evidence, sum, sum.begin(), std::plus());
        }
    }
    ColumnEffects effects{.rows = sample.rowCount()};
    for (const auto& [line, ofRows] : shares)
        effects.lines.push_back({line.second, line.first, effectOfShares(ofRows)});
    return effects;
}

/// effect(j) = the mean over rows of half the sum over classes of |p(c) - p(c with another row's cell in column j)|
ColumnEffects effectsOnProbability(const Model& model, const DataView& rows, const RunContext& context)
{
    constexpr std::size_t predictions = 20'000;
    if (rows.predictorCount() > maxImportancePredictors) {
        throw Error(phrase("The effects of this model can be measured for at most %1 predictors, and it has %2.",
                           maxImportancePredictors, rows.predictorCount()));
    }
    const DataView sample =
        sampleOfRows(rows, std::clamp<std::size_t>(predictions / (rows.predictorCount() + 1), 20, 500), context.seed());
    const Matrix intact = predictProbabilities(model, sample, context.child(0));
    ColumnEffects effects{ColumnEffects::Unit::PercentagePoints,
                          std::vector<ColumnEffects::Line>(rows.predictorCount()), sample.rowCount()};
    parallelFor(rows.predictorCount(), [&](std::size_t predictor) {
        const RunContext own = context.child(predictor + 1);
        const Matrix changed = predictProbabilities(model, withCellsExchanged(sample, predictor, own.seed()), own);
        double sum = 0;
        for (std::size_t cell = 0; cell < intact.cells().size(); ++cell)
            sum += std::abs(changed.cells()[cell] - intact.cells()[cell]);
        effects.lines[predictor] = {rows.schema().predictors[predictor]->name, predictor,
                                    50 * sum / static_cast<double>(sample.rowCount())};
    });
    return effects;
}

} // namespace

std::string ColumnEffects::unitText() const
{
    return unit == Unit::LogOdds ? phrase("log odds") : phrase("percentage points");
}

std::string ColumnEffects::definition() const
{
    return unit == Unit::LogOdds
               ? phrase("A column's effect is how much it changes the log odds of a row, on average over %1 rows.",
                        rows)
               : phrase("A column's effect is how much the probabilities change when its value is replaced by "
                        "another row's, on average over %1 rows.",
                        rows);
}

Table ColumnEffects::table(const std::string& modelName) const
{
    Table table{.title = phrase("Effects of the columns in %1", modelName),
                .header = {phrase("Column"), phrase("Effect"), phrase("Share (%)")},
                .note = phrase("Effects are in %1. They describe the model, and do not show causes.", unitText())};
    double total = 0;
    for (const Line& line : lines)
        total += line.effect;
    for (const Line& line : lines)
        table.rows.push_back({line.name, formatFixed(line.effect, 3), formatFixed(100 * line.effect / total, 1)});
    return table;
}

ColumnEffects columnEffects(const Model& model, const DataView& rows, const RunContext& context)
{
    constexpr double roundingError = 1e-9;
    if (rows.rowCount() < 2)
        return {};
    ColumnEffects effects =
        model.explain(rows, 0) ? effectsOnLogOdds(model, rows, context) : effectsOnProbability(model, rows, context);
    std::erase_if(effects.lines, [](const ColumnEffects::Line& line) { return line.effect < roundingError; });
    std::ranges::stable_sort(effects.lines, std::greater(), &ColumnEffects::Line::effect);
    return effects;
}

} // namespace thymus
