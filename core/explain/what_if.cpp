#include "core/explain/what_if.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/explain/calculation.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t scaleNumbers = 41;
constexpr std::size_t scaleLabels = 50;
constexpr std::size_t scaleSampleRows = 20'000;
/// Trying every value of every predictor costs the square of their number.
constexpr std::size_t predictorsTried = 100;
constexpr std::size_t pairMapSide = 14;

WhatIfScale numberScale(const ColumnView& cells)
{
    std::vector<double> numbers;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!cells.isMissing(row))
            numbers.push_back(cells.number(row));
    }
    if (numbers.empty())
        return {};
    std::ranges::sort(numbers);
    WhatIfScale scale{{}, numbers[numbers.size() / 2]};
    std::ranges::unique_copy(numbers, std::back_inserter(scale.values));
    if (scale.values.size() <= scaleNumbers)
        return scale;

    // Values that occur, so that they read as the data does: whole numbers stay whole.
    const std::size_t tail = numbers.size() / 100;
    const bool spread = numbers[tail] < numbers[numbers.size() - 1 - tail];
    const double low = spread ? numbers[tail] : numbers.front();
    const double high = spread ? numbers[numbers.size() - 1 - tail] : numbers.back();
    scale.values = {scale.typical};
    for (std::size_t step = 0; step < scaleNumbers; ++step)
        scale.values.push_back(
            *std::ranges::lower_bound(numbers, std::lerp(low, high, static_cast<double>(step) / (scaleNumbers - 1))));
    std::ranges::sort(scale.values);
    scale.values.erase(std::unique(scale.values.begin(), scale.values.end()), scale.values.end());
    return scale;
}

WhatIfScale labelScale(const std::vector<double>& weights)
{
    WhatIfScale scale;
    for (std::size_t label = 0; label < weights.size(); ++label) {
        if (weights[label] > 0)
            scale.values.push_back(static_cast<double>(label));
    }
    if (scale.values.empty())
        return scale;
    std::ranges::stable_sort(scale.values, std::greater(),
                             [&](double label) { return weights[static_cast<std::size_t>(label)]; });
    scale.typical = scale.values.front();
    scale.values.resize(std::min(scale.values.size(), scaleLabels));
    std::ranges::sort(scale.values);
    return scale;
}

DataView rowsOfSituations(const std::shared_ptr<const Schema>& schema, const std::vector<Situation>& situations)
{
    std::vector<ColumnPtr> columns;
    for (const auto& attribute : schema->predictors) {
        Buffer<double> numbers;
        Buffer<Code> codes;
        for (const Situation& situation : situations) {
            const double value = situation[columns.size()];
            if (attribute->isNumeric())
                numbers.push_back(value);
            else
                codes.push_back(std::isnan(value) ? missingCode : static_cast<Code>(value));
        }
        columns.push_back(attribute->isNumeric() ? std::make_shared<const Column>(attribute, std::move(numbers))
                                                 : std::make_shared<const Column>(attribute, std::move(codes)));
    }
    return {schema, std::move(columns), std::vector<Code>(situations.size(), missingCode)};
}

/// Against all other classes together. From scores, since probabilities round to 1.
double logOddsOf(std::span<const double> scores, Code target)
{
    std::vector<double> others(scores.begin(), scores.end());
    others.erase(others.begin() + target);
    return others.empty() ? 0 : scores[target] - softmax(others);
}

NomogramAxis axisOf(const Model& model, const std::shared_ptr<const Schema>& schema, const WhatIfScale& scale,
                    std::size_t predictor, const Situation& situation, Code target)
{
    // The scale's values, then the typical one, and last the situation itself.
    const std::size_t count = scale.values.size();
    std::vector<Situation> tried(count + 2, situation);
    for (std::size_t index = 0; index <= count; ++index)
        tried[index][predictor] = index < count ? scale.values[index] : scale.typical;
    Matrix scores(tried.size(), schema->classCount());
    model.logScores(rowsOfSituations(schema, tried), scores.cells());

    const double origin = logOddsOf(scores.row(count), target);
    NomogramAxis axis{predictor, {}, logOddsOf(scores.row(count + 1), target) - origin};
    for (std::size_t index = 0; index < count; ++index)
        axis.points.push_back(logOddsOf(scores.row(index), target) - origin);
    return axis;
}

/// For a wide table: the predictors whose terms tell the classes apart most.
std::vector<std::size_t> predictorsWorthTrying(const Model& model, const DataView& rows, const RunContext& context)
{
    std::vector<std::size_t> predictors(rows.predictorCount());
    std::iota(predictors.begin(), predictors.end(), std::size_t{0});
    if (predictors.size() <= predictorsTried)
        return predictors;
    std::vector<double> effect(predictors.size());
    for (const auto& [name, term] : termEffects(model, rows, context)) {
        for (const std::size_t predictor : term.predictors)
            effect[predictor] += term.points;
    }
    std::ranges::stable_sort(predictors, std::greater(), [&](std::size_t predictor) { return effect[predictor]; });
    predictors.resize(predictorsTried);
    return predictors;
}

std::vector<double> pairMapValues(const std::vector<double>& values)
{
    if (values.size() <= pairMapSide)
        return values;
    std::vector<double> kept(pairMapSide);
    for (std::size_t index = 0; index < pairMapSide; ++index)
        kept[index] = values[index * (values.size() - 1) / (pairMapSide - 1)];
    return kept;
}

double pairPoints(const Explanation& explanation, const std::vector<std::size_t>& pair, Code target)
{
    double points = 0;
    for (const Contribution& part : explanation.contributions) {
        if (part.predictors != pair || part.evidence.size() < 2)
            continue;
        const double others = std::accumulate(part.evidence.begin(), part.evidence.end(), -part.evidence[target]);
        points += part.weight * (part.evidence[target] - others / static_cast<double>(part.evidence.size() - 1));
    }
    return points;
}

} // namespace

Situation situationOf(const DataView& rows, std::size_t row)
{
    Situation situation;
    for (std::size_t predictor = 0; predictor < rows.predictorCount(); ++predictor) {
        const ColumnView cells = rows.predictor(predictor);
        situation.push_back(cells.isMissing(row) ? missingNumber
                            : cells.isNumeric()  ? cells.number(row)
                                                 : cells.code(row));
    }
    return situation;
}

std::string situationText(const Attribute& attribute, double value)
{
    if (std::isnan(value))
        return phrase("missing");
    if (attribute.type == ColumnType::Numeric)
        return formatSignificant(value, 6);
    return attribute.isNumeric() ? valueText(attribute.type, value) : attribute.labels[static_cast<std::size_t>(value)];
}

Situation typicalSituation(const std::vector<WhatIfScale>& scales)
{
    Situation situation(scales.size());
    std::ranges::transform(scales, situation.begin(), &WhatIfScale::typical);
    return situation;
}

std::vector<WhatIfScale> whatIfScales(const DataView& rows, const RunContext& context)
{
    const DataView sample = sampleOfRows(rows, scaleSampleRows, context.seed());
    std::vector<WhatIfScale> scales(rows.predictorCount());
    parallelFor(scales.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        const ColumnView cells = sample.predictor(predictor);
        if (!cells.attribute().isText())
            scales[predictor] = cells.isNumeric() ? numberScale(cells) : labelScale(sample.labelWeights(predictor));
    });
    return scales;
}

double NomogramAxis::reach() const
{
    return points.empty() ? 0 : std::ranges::max(points) - std::ranges::min(points);
}

Nomogram nomogramOf(const Model& model, const std::shared_ptr<const Schema>& schema,
                    const std::vector<WhatIfScale>& scales, const std::vector<std::size_t>& predictors,
                    const Situation& situation, Code target, const RunContext& context)
{
    const Matrix probabilities = predictProbabilities(model, rowsOfSituations(schema, {situation}), context);
    Nomogram nomogram{std::vector<NomogramAxis>(predictors.size()),
                      {probabilities.cells().begin(), probabilities.cells().end()}};
    parallelFor(predictors.size(), [&](std::size_t index) {
        context.throwIfStopped();
        nomogram.axes[index] = axisOf(model, schema, scales[predictors[index]], predictors[index], situation, target);
    });
    return nomogram;
}

std::vector<std::size_t> mostInfluentialPredictors(const Model& model, const DataView& rows,
                                                   const std::vector<WhatIfScale>& scales, Code target,
                                                   std::size_t count, const RunContext& context)
{
    std::vector<NomogramAxis> axes =
        nomogramOf(model, rows.sharedSchema(), scales, predictorsWorthTrying(model, rows, context),
                   typicalSituation(scales), target, context)
            .axes;
    std::erase_if(axes, [](const NomogramAxis& axis) { return axis.points.empty(); });
    std::ranges::stable_sort(axes, std::greater(), &NomogramAxis::reach);
    std::vector<std::size_t> predictors(std::min(count, axes.size()));
    for (std::size_t index = 0; index < predictors.size(); ++index)
        predictors[index] = axes[index].predictor;
    return predictors;
}

PairMap pairMapOf(const Model& model, const std::shared_ptr<const Schema>& schema,
                  const std::vector<WhatIfScale>& scales, const std::vector<std::size_t>& pair, Code target,
                  const RunContext& context)
{
    const std::vector<double> down = pairMapValues(scales[pair[0]].values);
    const std::vector<double> across = pairMapValues(scales[pair[1]].values);
    PairMap map{{}, {}, Matrix(down.size(), across.size())};
    std::vector<Situation> tried;
    for (const double first : down) {
        map.rowNames.push_back(situationText(*schema->predictors[pair[0]], first));
        for (const double second : across) {
            tried.push_back(typicalSituation(scales));
            tried.back()[pair[0]] = first;
            tried.back()[pair[1]] = second;
        }
    }
    for (const double second : across)
        map.columnNames.push_back(situationText(*schema->predictors[pair[1]], second));
    const DataView rows = rowsOfSituations(schema, tried);
    parallelFor(tried.size(), [&](std::size_t cell) {
        context.throwIfStopped();
        map.points.cells()[cell] = pairPoints(model.explain(rows, cell).value_or(Explanation()), pair, target);
    });
    return map;
}

} // namespace thymus
