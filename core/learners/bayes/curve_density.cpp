#include "core/learners/bayes/curve_density.h"

#include "core/learners/bayes/gaussian_kernel.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

namespace thymus {
namespace {

/// Spreads stay between these, so that they and their inverses are finite.
constexpr double leastSpread = 1e-305;
constexpr double mostSpread = 1e305;

/// Sums about a class's first value, which keeps the variance exact beside a large mean.
struct ShiftedSums {
    double origin = missingNumber;
    double weight = 0;
    double sum = 0;
    double squares = 0;

    double mean() const { return origin + sum / weight; }
    double scatter() const { return std::max(0.0, squares - sum * (sum / weight)); }
    /// Both have one origin.
    ShiftedSums operator+(const ShiftedSums& other) const
    {
        return {origin, weight + other.weight, sum + other.sum, squares + other.squares};
    }
};

struct ColumnMoments {
    /// What the values were multiplied by.
    double scale = 1;
    std::vector<ShiftedSums> classes;
    double weight = 0;
    double mean = 0;
    double scatter = 0;
};

void poolClasses(ColumnMoments& moments)
{
    for (const ShiftedSums& sums : moments.classes) {
        if (sums.weight <= 0)
            continue;
        const double share = sums.weight / (moments.weight + sums.weight);
        const double gap = sums.mean() - moments.mean;
        moments.scatter += sums.scatter() + moments.weight * share * gap * gap;
        moments.mean += share * gap;
        moments.weight += sums.weight;
    }
}

ColumnMoments scaledMoments(const DataView& rows, const ColumnView& cells, double fill, double scale)
{
    // Neighbouring rows add to different copies of the sums, so that they do not wait for each other.
    constexpr std::size_t copies = 4;
    std::vector<std::array<ShiftedSums, copies>> parts(rows.classCount());
    const std::span<const Code> labels = rows.labels();
    const auto addRows = [&, fill, labels, cells, classes = parts.data()](double factor, const auto& weightOf) {
        const auto addRow = [&](std::size_t row, std::size_t copy) {
            const double weight = weightOf(row);
            if (labels[row] == missingCode || weight <= 0)
                return;
            ShiftedSums& sums = classes[labels[row]][copy];
            double offset = factor * cells.number(row) - sums.origin;
            if (std::isnan(offset)) [[unlikely]] {
                const double value = factor * (std::isnan(cells.number(row)) ? fill : cells.number(row));
                if (std::isnan(value))
                    return;
                if (std::isnan(sums.origin))
                    classes[labels[row]].fill({.origin = value});
                offset = value - sums.origin;
            }
            sums.weight += weight;
            sums.sum += weight * offset;
            sums.squares += weight * offset * offset;
        };
        std::size_t row = 0;
        for (; row + copies <= labels.size(); row += copies) {
#pragma GCC unroll 4
            for (std::size_t copy = 0; copy < copies; ++copy)
                addRow(row + copy, copy);
        }
        for (; row < labels.size(); ++row)
            addRow(row, 0);
    };
    // The usual case gets a loop of its own, with the ones multiplied out.
    if (scale == 1 && !rows.isWeighted())
        addRows(1, [](std::size_t /*row*/) { return 1.0; });
    else
        addRows(scale, [weights = rows.weights()](std::size_t row) { return weights[row]; });
    ColumnMoments moments{scale, {}};
    for (const auto& part : parts)
        moments.classes.push_back(std::accumulate(part.begin() + 1, part.end(), part.front()));
    poolClasses(moments);
    return moments;
}

/// One pass, unless the squares overflow or vanish.
ColumnMoments columnMoments(const DataView& rows, const ColumnView& cells, double fill)
{
    ColumnMoments moments = scaledMoments(rows, cells, fill, 1);
    const auto overflows = [](const ShiftedSums& sums) { return !std::isfinite(sums.squares); };
    if (!std::isfinite(moments.scatter) || std::ranges::any_of(moments.classes, overflows))
        return scaledMoments(rows, cells, fill, 0x1p-560);
    if (moments.scatter < 1e-250 && std::abs(moments.mean) < 1e-100)
        return scaledMoments(rows, cells, fill, 0x1p560);
    return moments;
}

std::vector<Bell> fitBells(const ColumnMoments& moments, bool sampleVariance, const ClassCensus& census)
{
    if (moments.scatter <= 0)
        return {};
    const double columnVariance = moments.scatter / moments.weight;
    std::vector<Bell> bells;
    for (std::size_t c = 0; c < moments.classes.size(); ++c) {
        const ShiftedSums& sums = moments.classes[census.standIn(c)];
        // A class with no spread of its own borrows one row's worth of the column's.
        double variance = columnVariance / (sums.weight + 1);
        if (sums.weight > 0 && sums.scatter() > 0) {
            variance = sums.scatter() / (sampleVariance && sums.weight > 1 ? sums.weight - 1 : sums.weight);
            variance = std::max(variance, 1e-24 * columnVariance);
        }
        bells.push_back({(sums.weight > 0 ? sums.mean() : moments.mean) / moments.scale,
                         std::clamp(std::sqrt(variance) / moments.scale, leastSpread, mostSpread)});
    }
    return bells;
}

std::vector<KernelEstimate> fitKernels(const DataView& rows, const ColumnView& cells, double fill,
                                       const std::vector<Bell>& bells, double factor, const ClassCensus& census)
{
    std::vector<std::vector<WeightedValue>> samples(bells.size());
    const std::span<const Code> labels = rows.labels();
    const std::span<const double> weights = rows.weights();
    for (std::size_t row = 0; row < labels.size() && !bells.empty(); ++row) {
        const double value = std::isnan(cells.number(row)) ? fill : cells.number(row);
        if (!std::isnan(value) && labels[row] != missingCode && weights[row] > 0)
            samples[labels[row]].push_back({.weight = weights[row], .value = value});
    }
    for (std::vector<WeightedValue>& sample : samples)
        sortByValue(sample);

    std::vector<KernelEstimate> estimates;
    for (std::size_t c = 0; c < bells.size(); ++c) {
        const std::vector<WeightedValue>& sample = samples[census.standIn(c)];
        const double width = sample.empty() ? bells[c].deviation : factor * silvermanWidth(sample, bells[c].deviation);
        const WeightedValue lone{.weight = 1, .value = bells[c].mean};
        estimates.push_back(KernelEstimate::fit(sample.empty() ? std::span(&lone, 1) : std::span(sample),
                                                std::clamp(width, leastSpread, mostSpread)));
    }
    return estimates;
}

double storedSpread(double spread)
{
    requireStored(spread >= leastSpread && spread <= mostSpread, "spread");
    return spread;
}

KernelEstimate storedEstimate(const Json& curve)
{
    const std::vector<double> values = storedNumbers(curve.at("values"), curve.at("values").size());
    const std::vector<double> shares = storedNumbers(curve.at("shares"), values.size());
    requireStored(!values.empty() && std::ranges::is_sorted(values), "kernel centres");
    std::vector<WeightedValue> centres;
    for (std::size_t index = 0; index < values.size(); ++index) {
        requireStored(shares[index] > 0 && shares[index] < 2, "kernel shares");
        centres.push_back({.weight = shares[index], .value = values[index]});
    }
    return {std::move(centres), storedSpread(curve.at("width").get<double>())};
}

} // namespace

std::shared_ptr<const CurveDensity> CurveDensity::fit(const DataView& training, std::size_t predictor,
                                                      const BayesOptions& options, const ClassCensus& census)
{
    const ColumnView cells = training.predictor(predictor);
    const bool impute = options.missing == BayesOptions::Missing::Impute;
    const double fill = impute ? meanOf(training, predictor).value_or(missingNumber) : missingNumber;
    std::vector<Bell> bells = fitBells(columnMoments(training, cells, fill), options.sampleVariance, census);
    if (options.numeric != BayesOptions::Density::Kernel)
        return std::make_shared<GaussianDensity>(predictor, fill, std::move(bells));
    return std::make_shared<KernelDensity>(predictor, fill,
                                           fitKernels(training, cells, fill, bells, options.bandwidth, census));
}

TermWithout gaussianWithout(const DataView& training, std::size_t predictor, bool sampleVariance)
{
    return [=, all = columnMoments(training, training.predictor(predictor), missingNumber)](
               const DataView& leftOut, const ClassCensus& census) -> TermPtr {
        constexpr double leastShareLeft = 1e-6;
        ColumnMoments rest{all.scale, all.classes};
        const ColumnView cells = leftOut.predictor(predictor);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            if (cells.isMissing(row))
                continue;
            const Code label = leftOut.labels()[row];
            ShiftedSums& sums = rest.classes[label];
            const double weight = leftOut.weights()[row];
            const double offset = all.scale * cells.number(row) - sums.origin;
            sums.weight -= weight;
            sums.sum -= weight * offset;
            sums.squares -= weight * offset * offset;
            if (sums.weight <= 0 || sums.scatter() < leastShareLeft * all.classes[label].squares)
                return nullptr;
        }
        poolClasses(rest);
        return std::make_shared<GaussianDensity>(predictor, missingNumber, fitBells(rest, sampleVariance, census));
    };
}

Json CurveDensity::stateOf(const char* density) const
{
    Json state{{"density", density}, {"predictor", predictors()[0]}, {"curves", Json::array()}};
    if (!std::isnan(m_fill))
        state["fill"] = m_fill;
    return state;
}

TermPtr CurveDensity::fromJson(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedIndex(state.at("predictor"), schema.predictors.size());
    const Json& curves = state.at("curves");
    requireStored(schema.predictors[predictor]->isNumeric(), "column type");
    requireStored(curves.is_array() && (curves.empty() || curves.size() == schema.classCount()), "curves");
    const double fill = state.value("fill", missingNumber);
    if (state.at("density") == "kernel") {
        std::vector<KernelEstimate> estimates;
        for (const Json& curve : curves)
            estimates.push_back(storedEstimate(curve));
        return std::make_shared<KernelDensity>(predictor, fill, std::move(estimates));
    }
    std::vector<Bell> bells;
    for (const Json& curve : curves)
        bells.push_back({curve.at("mean").get<double>(), storedSpread(curve.at("deviation").get<double>())});
    return std::make_shared<GaussianDensity>(predictor, fill, std::move(bells));
}

GaussianDensity::GaussianDensity(std::size_t predictor, double fill, std::vector<Bell> bells)
    : CurveDensity(predictor, fill), m_bells(std::move(bells))
{
    for (const Bell& bell : m_bells) {
        m_means.push_back(bell.mean);
        m_inverseDeviations.push_back(1 / bell.deviation);
        m_logPeaks.push_back(-std::log(bell.deviation * std::sqrt(2 * std::numbers::pi)));
    }
}

double GaussianDensity::logDensity(double value, std::size_t c) const
{
    return m_logPeaks[c] + gaussianExponent((value - m_bells[c].mean) * m_inverseDeviations[c]);
}

void GaussianDensity::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    const ColumnView cells = rows.predictor(predictors()[0]);
    // Gathered first: scattered rows then wait for memory together, not one by one.
    Buffer<double> values(cells.size());
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = filled(cells.number(row));
    addBellEvidence({m_means.data(), m_inverseDeviations.data(), m_logPeaks.data(), m_bells.size()}, values, weight,
                    scores.data());
}

std::optional<Likelihoods> GaussianDensity::likelihoods(const Schema& schema) const
{
    Likelihoods table{name(schema)};
    for (const Bell& bell : m_bells) {
        table.means.push_back(bell.mean);
        table.deviations.push_back(bell.deviation);
    }
    return table;
}

Json GaussianDensity::state() const
{
    Json state = stateOf("gaussian");
    for (const Bell& bell : m_bells)
        state["curves"].push_back({{"mean", bell.mean}, {"deviation", bell.deviation}});
    return state;
}

KernelDensity::KernelDensity(std::size_t predictor, double fill, std::vector<KernelEstimate> estimates)
    : CurveDensity(predictor, fill), m_estimates(std::move(estimates))
{
}

void KernelDensity::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    const ColumnView cells = rows.predictor(predictors()[0]);
    const std::size_t classes = m_estimates.size();
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const double value = filled(cells.number(row));
        for (std::size_t c = 0; c < classes && !std::isnan(value); ++c)
            scores[row * classes + c] += weight * m_estimates[c].logDensity(value);
    }
}

Json KernelDensity::state() const
{
    Json state = stateOf("kernel");
    for (const KernelEstimate& estimate : m_estimates) {
        std::vector<double> values;
        std::vector<double> shares;
        for (const WeightedValue& centre : estimate.centres()) {
            values.push_back(centre.value);
            shares.push_back(centre.weight);
        }
        state["curves"].push_back({{"width", estimate.width()}, {"values", values}, {"shares", shares}});
    }
    return state;
}

} // namespace thymus
