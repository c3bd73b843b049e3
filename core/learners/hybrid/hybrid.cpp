#include "core/learners/hybrid/hybrid.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_ties.h"
#include "core/learners/bayes/class_census.h"
#include "core/learners/hybrid/constants.h"
#include "core/learners/hybrid/landmark_fit.h"
#include "core/learners/interaction/interaction.h"
#include "core/math/information.h"
#include "core/relevance/information_weights.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace thymus {
namespace hybrid {
namespace {

/// I(A; C) in nats, less half of what chance gives it: (bins - 1)(classes - 1) / 4N. Text gets -1.
std::vector<double> relevanceOf(const DataView& rows, const RunContext& context)
{
    const auto filled = [](const std::vector<double>& totals) {
        return static_cast<double>(std::ranges::count_if(totals, [](double total) { return total > 0; }));
    };
    std::vector<double> relevance(rows.predictorCount(), -1);
    parallelFor(relevance.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        if (rows.predictor(predictor).attribute().isSparse())
            return;
        const BinningOptions options{CutMethod::Frequency, relevanceBins, BinningOptions::Missing::OwnBin};
        const Matrix counts = Binning::fit(rows, predictor, options).countByClass(rows, predictor);
        const double chance = (filled(rowTotals(counts)) - 1) * (filled(columnTotals(counts)) - 1) / 4;
        relevance[predictor] = std::max(0.0, mutualInformation(counts) * std::numbers::ln2 -
                                                 chance / static_cast<double>(rows.rowCount()));
    });
    return relevance;
}

std::vector<std::size_t> comparedPredictors(const std::vector<double>& relevance)
{
    std::vector<std::size_t> used = byFallingScore(relevance);
    std::erase_if(used, [&](std::size_t predictor) { return relevance[predictor] < 0; });
    used.resize(std::min(used.size(), mostPredictors));
    std::ranges::sort(used);
    return used;
}

std::vector<float> relevanceScales(const SimilarRowsTerm::StoredRows& stored, const std::vector<double>& relevance)
{
    std::vector<double> byFeature(stored.encoder.shape().denseWidth);
    for (const Encoder::Part& part : stored.encoder.parts()) {
        if (!part.sparse)
            std::fill_n(&byFeature[part.first], part.width, relevance[stored.used[part.predictor]]);
    }
    const double sum = std::accumulate(byFeature.begin(), byFeature.end(), 1e-9);
    std::vector<float> scales(byFeature.size());
    std::ranges::transform(byFeature, scales.begin(), [&](double own) {
        return static_cast<float>(
            std::pow(own / sum * static_cast<double>(scales.size()) + leastRelevance, relevancePower));
    });
    return scales;
}

/// A row's twin or its neighbour in time would vouch for it when it is left out alone.
std::vector<Fold> foldsForTiedRows(const DataView& rows, std::uint64_t seed)
{
    constexpr int parts = 3;
    const bool tied = rows.ties() != nullptr && (rows.ties()->by.keepsTogether() || rows.ties()->by.followsTime());
    return tied ? crossValidationFolds(rows, parts, seed) : std::vector<Fold>();
}

/// 0 for a row that no fold tests.
std::vector<double> probeWeightsOf(const DataView& probes, std::span<const Fold> folds)
{
    if (folds.empty())
        return {probes.weights().begin(), probes.weights().end()};
    std::vector<double> weights(probes.rowCount());
    for (const Fold& fold : folds) {
        for (const RowIndex row : fold.testRows) {
            if (row < weights.size())
                weights[row] = probes.weights()[row];
        }
    }
    return weights;
}

/// First that of the other terms together, whose held-out scores are `ofTerms`, then the kernels'.
std::vector<double> blendWeights(const DataView& probes, const Matrix& ofTerms, std::span<const KernelFit> kernels,
                                 const std::vector<double>& logPrior, const RunContext& context)
{
    std::vector<const Matrix*> scores(1 + kernels.size(), &ofTerms);
    std::ranges::transform(kernels, scores.begin() + 1, [](const KernelFit& kernel) { return &kernel.heldOut; });
    const double evenWeight = usualWeightSum / static_cast<double>(scores.size());
    double baseline = 0;
    for (std::size_t row = 0; row < probes.rowCount(); ++row)
        baseline -= probes.weights()[row] * logPrior[probes.labels()[row]];
    const auto gainOf = [&](const Matrix& own) {
        return baseline - summedLogLoss(own, probes.labels(), probes.weights());
    };
    const double termsGain = std::max(gainOf(*scores.front()), 1e-9);

    WeightPenalty penalty;
    std::vector<EvidenceWriter> writers;
    for (const Matrix* own : scores) {
        const double use = std::clamp((gainOf(*own) / termsGain - uselessGain) / (usefulGain - uselessGain), 0.0, 1.0);
        const double centre = evenWeight * (writers.empty() ? 1 : use);
        penalty.add(1, centre, weightStiffness);
        penalty.centres.front() += evenWeight - centre;
        writers.emplace_back([own](std::size_t begin, std::size_t end, float* evidence, std::size_t stride) {
            for (std::size_t row = begin; row < end; ++row) {
                for (std::size_t c = 0; c < own->columns(); ++c)
                    evidence[c * stride + row - begin] = static_cast<float>((*own)(row, c));
            }
        });
    }
    WeightFit fit(probes, std::vector<double>(logPrior.size()), writers.size(), {.maxWeight = 2, .maxBias = 0},
                  context);
    fit.addTerms(writers, penalty);
    fit.refit(WeightFit::Method::Gradient);
    return fit.weights();
}

/// The kernels become one term, whose constant leaves the class shares to the prior.
void blend(BayesParts& model, SimilarRowsTerm::StoredRows stored, std::vector<KernelFit> kernels,
           const std::vector<double>& weights, const ClassCensus& census)
{
    const std::vector<double> logPrior = census.logPrior(BayesOptions::Smoothing::MEstimate);
    const double together = std::accumulate(weights.begin() + 1, weights.end(), 0.0);
    std::vector<SimilarRowsTerm::Metric> metrics;
    std::vector<double> constant(logPrior.size());
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        const double share = weights[index + 1] / together;
        for (std::size_t c = 0; c < constant.size(); ++c)
            constant[c] += share * (kernels[index].constant[c] - logPrior[c]);
        for (KernelSum& sum : kernels[index].metric.sums) {
            for (float& coefficient : sum.coefficients)
                coefficient *= static_cast<float>(share);
        }
        if (share > 0)
            metrics.push_back(std::move(kernels[index].metric));
    }
    // A class without rows has no coefficients, and only its prior speaks.
    const std::vector<double> fitted = constant;
    double level = 0;
    for (std::size_t c = 0; c < constant.size(); ++c)
        level += std::exp(logPrior[c]) * fitted[census.standIn(c)];
    for (std::size_t c = 0; c < constant.size(); ++c) {
        constant[c] = (census.standIn(c) == c ? fitted[c] : std::ranges::min(fitted)) - level;
        model.prior[c] = weights.front() * model.prior[c] + together * logPrior[c];
    }
    for (double& weight : model.weights)
        weight *= weights.front();
    model.notes.push_back(phrase("The model holds %1 training rows, and so does its file.", stored.labels.size()));
    model.terms.push_back(
        std::make_shared<SimilarRowsTerm>(std::move(stored), std::move(metrics), std::move(constant)));
    model.weights.push_back(together);
}

void addSimilarRows(const DataView& counted, const Matrix& heldOut, BayesParts& model, const RunContext& context)
{
    if (counted.rowCount() < leastRows || context.shouldWrapUp())
        return;
    DataView rows = counted.slice(0, std::min(counted.rowCount(), mostRows));
    const std::vector<double> relevance = relevanceOf(rows, context);
    const std::vector<std::size_t> used = comparedPredictors(relevance);
    const Encoder encoder = Encoder::fit(rows.selectPredictors(used), {.clip = clip}, context);
    if (encoder.shape().width() == 0)
        return;
    const std::size_t numbersInRow = encoder.shape().denseWidth + 2 * rows.classCount();
    rows = rows.slice(0, std::min(rows.rowCount(), mostStoredNumbers / numbersInRow + 1));
    SimilarRowsTerm::StoredRows stored{used,
                                       encoder,
                                       encoder.encode(rows.selectPredictors(used)),
                                       {rows.labels().begin(), rows.labels().end()},
                                       {rows.sourceRows().begin(), rows.sourceRows().end()}};

    const std::vector<Fold> folds = foldsForTiedRows(rows, context.seed());
    DataView probes = rows.slice(0, std::min({rows.rowCount(), heldOut.rows(), mostProbes}));
    probes = probes.withWeights(probeWeightsOf(probes, folds));
    const KernelTask task{rows, stored.cells, probes.weights(), folds};
    std::vector<KernelFit> kernels;
    if (probes.rowCount() >= leastRowsForLandmarks && rows.classCount() <= mostLandmarkClasses)
        kernels.push_back(fitLandmarks(task, context.child(2)));
    kernels.push_back(fitKernel(task, false, relevanceScales(stored, relevance), context.child(0)));
    kernels.push_back(fitKernel(task, true, std::vector(encoder.shape().denseWidth, 1.0F), context.child(1)));

    const ClassCensus census(rows);
    const std::vector<double> weights =
        blendWeights(probes, heldOut, kernels, census.logPrior(BayesOptions::Smoothing::MEstimate), context);
    if (std::accumulate(weights.begin() + 1, weights.end(), 0.0) >= leastWeight)
        blend(model, std::move(stored), std::move(kernels), weights, census);
    else
        model.notes.push_back(phrase("Similar rows did not help, so the model holds no training rows."));
}

} // namespace
} // namespace hybrid

void addHybrid(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "hybrid",
        .name = phrase("Hybrid Bayes"),
        .family = Family::Bayes,
        .summary =
            phrase("Interaction Bayes plus evidence from similar training rows. Its model file holds those rows."),
        .capabilities = {.text = TextInput::Evidence, .storesRows = true},
        .make = [](Parameters& parameters) { return makeInteractionLearner(parameters, hybrid::addSimilarRows); },
    });
    catalogue.densityLoaders["similar-rows"] = SimilarRowsTerm::fromJson;
}

} // namespace thymus
