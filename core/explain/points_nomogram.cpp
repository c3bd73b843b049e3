#include "core/explain/points_nomogram.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

constexpr double equalLogOdds = 1e-9;
constexpr std::size_t mostNumberTicks = 10;

/// Asks the model for the log odds of the typical row with one value changed, less those of the typical row.
class NomogramProbe {
public:
    NomogramProbe(const Model& model, const DataView& rows, const std::vector<WhatIfScale>& scales, Code target,
                  const RunContext& context)
        : m_model(model),
          m_rows(rows),
          m_scales(scales),
          m_typical(typicalSituation(scales)),
          m_target(target),
          m_context(context)
    {
    }

    std::vector<double> at(std::size_t predictor, std::vector<double> values)
    {
        std::swap(m_scales[predictor].values, values);
        Nomogram found = linesAt(m_typical, {predictor});
        std::swap(m_scales[predictor].values, values);
        return std::move(found.axes.front().points);
    }

    double typicalLogOdds() const
    {
        const std::vector<double> probabilities = linesAt(m_typical, {}).probabilities;
        return std::log(probabilities[m_target]) - std::log(probabilities[1 - m_target]);
    }

    /// In a sum, a predictor's log odds are the same whatever the other values are.
    bool isSum(const std::vector<std::size_t>& predictors) const
    {
        constexpr std::size_t triedRows = 40;
        const Nomogram usual = linesAt(m_typical, predictors);
        const DataView sample = sampleOfRows(m_rows, triedRows, m_context.seed());
        const auto agree = [](const NomogramAxis& one, const NomogramAxis& other) {
            return std::ranges::equal(one.points, other.points,
                                      [](double a, double b) { return std::abs(a - b) < 1e-3; });
        };
        for (std::size_t row = 0; row < sample.rowCount(); ++row) {
            if (!std::ranges::equal(usual.axes, linesAt(situationOf(sample, row), predictors).axes, agree))
                return false;
        }
        return true;
    }

private:
    Nomogram linesAt(const Situation& situation, const std::vector<std::size_t>& predictors) const
    {
        return nomogramOf(m_model, m_rows.sharedSchema(), m_scales, predictors, situation, m_target, m_context);
    }

    const Model& m_model;
    const DataView& m_rows;
    std::vector<WhatIfScale> m_scales;
    Situation m_typical;
    Code m_target;
    const RunContext& m_context;
};

/// A tick for each range, if the model cuts the column into a few bins. Bisection finds the cut points.
std::vector<PointsNomogram::Tick> rangeTicks(NomogramProbe& probe, std::size_t predictor, const ColumnView& cells)
{
    constexpr int halvings = 44;
    constexpr std::size_t mostRanges = 20;
    constexpr std::size_t gridPoints = 400;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        low = std::fmin(low, cells.number(row));
        high = std::fmax(high, cells.number(row));
    }
    std::vector<double> grid(gridPoints + 1);
    for (std::size_t index = 0; index <= gridPoints; ++index)
        grid[index] = std::lerp(low, high, static_cast<double>(index) / gridPoints);
    const std::vector<double> levels = probe.at(predictor, grid);
    const auto differs = [](double a, double b) { return std::abs(a - b) > equalLogOdds; };

    std::vector<PointsNomogram::Tick> ticks;
    std::string lastCut;
    double level = levels.front();
    double from = low;
    for (std::size_t index = 1; index <= gridPoints; ++index) {
        while (differs(level, levels[index])) {
            double inside = std::max(from, grid[index - 1]);
            from = grid[index];
            for (int step = 0; step < halvings; ++step) {
                const double middle = std::midpoint(inside, from);
                (differs(level, probe.at(predictor, {middle}).front()) ? from : inside) = middle;
            }
            const std::string cut =
                situationText(cells.attribute(), std::abs(inside) < 1e-12 * (high - low) ? 0 : inside);
            ticks.push_back({lastCut.empty() ? "≤ " + cut : phrase("%1 to %2", lastCut, cut), level});
            if (ticks.size() >= mostRanges)
                return {};
            lastCut = cut;
            level = probe.at(predictor, {from}).front();
        }
    }
    if (!lastCut.empty())
        ticks.push_back({"> " + lastCut, level});
    return ticks;
}

/// Without those beyond the 1st and the 99th percentile, which would leave the common values little room.
std::vector<double> commonNumbers(const ColumnView& cells, const std::vector<double>& values)
{
    std::vector<double> numbers;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!cells.isMissing(row))
            numbers.push_back(cells.number(row));
    }
    const auto numberAt = [&numbers](std::size_t rank) {
        std::ranges::nth_element(numbers, numbers.begin() + static_cast<std::ptrdiff_t>(rank));
        return numbers[rank];
    };
    const double low = numberAt(numbers.size() / 100);
    const double high = numberAt(numbers.size() - 1 - numbers.size() / 100);
    std::vector<double> common = values;
    std::erase_if(common, [&](double value) { return value < low || value > high; });
    return common.size() >= 2 ? common : values;
}

std::vector<double> tickValuesOf(const Attribute& attribute, const std::vector<double>& values)
{
    if (!attribute.isNumeric() || values.size() <= mostNumberTicks)
        return values;
    const double step = roundStep(values.back() - values.front(), mostNumberTicks);
    const double first = std::floor(values.front() / step);
    const auto steps = static_cast<int>(std::ceil(values.back() / step) - first);
    std::vector<double> ticks;
    ticks.reserve(steps + 1);
    for (int index = 0; index <= steps; ++index)
        ticks.push_back((first + index) * step);
    return ticks;
}

/// Its points are still log odds.
PointsNomogram::Scale nomogramScaleOf(NomogramProbe& probe, std::size_t predictor, const ColumnView& cells,
                                      const std::vector<double>& seen)
{
    const Attribute& attribute = cells.attribute();
    PointsNomogram::Scale scale{attribute.name};
    if (attribute.isNumeric() && seen.size() > 2)
        scale.ticks = rangeTicks(probe, predictor, cells);
    if (!scale.ticks.empty())
        return scale;
    scale.continuous = attribute.isNumeric() && seen.size() > 2;
    const std::vector<double> values = tickValuesOf(attribute, scale.continuous ? commonNumbers(cells, seen) : seen);
    const std::vector<double> levels = probe.at(predictor, values);
    for (std::size_t index = 0; index < values.size(); ++index)
        scale.ticks.push_back({situationText(attribute, values[index]), levels[index]});
    return scale;
}

double highestPointsOf(const PointsNomogram::Scale& scale)
{
    return std::ranges::max(scale.ticks, {}, &PointsNomogram::Tick::points).points;
}

} // namespace

double roundStep(double length, double parts)
{
    const double power = std::pow(10.0, std::floor(std::log10(length / parts)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (length <= factor * power * parts)
            return factor * power;
    }
    return 10 * power;
}

double PointsNomogram::mostPoints() const
{
    double total = 0;
    for (const Scale& scale : scales)
        total += highestPointsOf(scale);
    return total;
}

double PointsNomogram::totalFor(double probability) const
{
    return (std::log(probability / (1 - probability)) - atZero) / perPoint;
}

std::vector<double> PointsNomogram::probabilityTicks() const
{
    const auto isBeyond = [this, most = mostPoints()](double probability) {
        return totalFor(probability) < 0 || totalFor(probability) > most;
    };
    std::vector<double> ticks{0.5, 0.1, 0.9, 0.01, 0.99, 0.3, 0.7, 0.05, 0.95, 0.2, 0.8, 0.4, 0.6, 0.001, 0.999};
    std::erase_if(ticks, isBeyond);
    if (ticks.size() >= 4)
        return ticks;
    // A weak model, or a rare class, spans only a short range.
    const auto probabilityAt = [this](double total) { return 1 / (1 + std::exp(-atZero - perPoint * total)); };
    const double low = probabilityAt(0);
    const double step = roundStep(probabilityAt(mostPoints()) - low, 8);
    ticks.clear();
    for (int index = 1; index <= 8; ++index) {
        if (const double tick = (std::floor(low / step) + index) * step; tick < 1 && !isBeyond(tick))
            ticks.push_back(tick);
    }
    return ticks;
}

Table PointsNomogram::table() const
{
    Table table{.title = phrase("Points for %1", outcome),
                .header = {phrase("Predictor"), phrase("Value"), phrase("Points")},
                .textColumns = 2,
                .note = phrase("Probability = 1 / (1 + exp(−z)), where z = %1 + %2 × total points.", atZero, perPoint)};
    if (heldPredictors > 0)
        table.note += ' ' + phrase("Other predictors are held at their median or mode.");
    for (const Scale& scale : scales) {
        for (const Tick& tick : scale.ticks)
            table.rows.push_back({scale.predictor, tick.value, formatFixed(tick.points, 1)});
    }
    return table;
}

PointsNomogram pointsNomogramOf(const Model& model, const DataView& rows, const std::vector<WhatIfScale>& scales,
                                Code target, const RunContext& context)
{
    // Only a probability of zero gives so much.
    constexpr double widestLogOdds = 600;
    const Schema& schema = rows.schema();
    if (schema.classCount() != 2)
        throw Error(phrase("A nomogram needs two classes, and this model has %1.", schema.classCount()));
    if (std::ranges::any_of(schema.predictors, &Attribute::isText))
        throw Error(phrase("A nomogram has no axis for a text, and this model has a text column."));
    NomogramProbe probe(model, rows, scales, target, context);
    std::vector<std::size_t> predictors =
        mostInfluentialPredictors(model, rows, scales, target, rows.predictorCount(), context);
    std::erase_if(predictors, [&](std::size_t predictor) {
        return NomogramAxis{predictor, probe.at(predictor, scales[predictor].values)}.reach() <= equalLogOdds;
    });
    if (predictors.empty())
        throw Error(phrase("No predictor changes this model's probabilities, so it has no nomogram."));

    PointsNomogram nomogram{.outcome = schema.target->name + " = " + schema.classes()[target],
                            .atZero = probe.typicalLogOdds()};
    if (predictors.size() > mostNomogramScales) {
        nomogram.heldPredictors = predictors.size() - mostNomogramScales;
        predictors.resize(mostNomogramScales);
    }
    if (!probe.isSum(predictors)) {
        throw Error(
            phrase("A nomogram adds up points for each predictor, but in this model the effect of one predictor "
                   "depends on others. Choose logistic regression, naive Bayes or a weighted naive Bayes."));
    }
    for (const std::size_t predictor : predictors) {
        PointsNomogram::Scale& scale = nomogram.scales.emplace_back(
            nomogramScaleOf(probe, predictor, rows.predictor(predictor), scales[predictor].values));
        const double least = std::ranges::min(scale.ticks, {}, &PointsNomogram::Tick::points).points;
        nomogram.atZero += least;
        for (PointsNomogram::Tick& tick : scale.ticks)
            tick.points -= least;
    }
    std::ranges::stable_sort(nomogram.scales, std::greater(), highestPointsOf);
    const double widest = highestPointsOf(nomogram.scales.front());
    if (widest > widestLogOdds || !std::isfinite(nomogram.atZero)) {
        throw Error(
            phrase("Some values of %1 have a probability of almost zero, which no axis can show. Use smoothing, "
                   "or bins for numbers.",
                   nomogram.scales.front().predictor));
    }
    nomogram.perPoint = widest / 100;
    for (PointsNomogram::Scale& scale : nomogram.scales) {
        for (PointsNomogram::Tick& tick : scale.ticks)
            tick.points /= nomogram.perPoint;
    }
    return nomogram;
}

} // namespace thymus
