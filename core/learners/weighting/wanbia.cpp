#include "core/learners/weighting/wanbia.h"

#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/weighting/weight_fit.h"

#include <algorithm>

namespace thymus {
namespace {

TraceLayout likelihoodTraceLayout(double start)
{
    return {"step",
            phrase("Step"),
            phrase("Mean log likelihood"),
            phrase("The weights follow the gradient of the training rows' likelihood until it converges."),
            {{"log_likelihood", phrase("Weighted model")}},
            start,
            phrase("Plain naive Bayes")};
}

} // namespace

std::vector<double> likelihoodWeights(const DataView& training, const BayesParts& model, int maxSteps,
                                      const RunContext& context)
{
    constexpr std::size_t enoughRows = 100'000;
    const std::size_t terms = model.terms.size();
    const std::size_t limit = std::min(enoughRows, MarginTable::affordableRows(training.classCount(), terms));
    const DataView rows = sampleOfRows(training, limit, context.seed());

    WeightFit::Options options{.maxWeight = 1, .maxBias = 0, .maxSteps = maxSteps, .tolerance = 1e-7};
    if (TraceRecorder* trace = context.trace()) {
        options.onStep = [&model, trace, step = 0](double logLikelihood, std::span<const double> weights) mutable {
            if (step == 0) {
                trace->begin(likelihoodTraceLayout(logLikelihood));
                trace->addWeightNames(model.termNames());
            }
            trace->add({step++, {logLikelihood}, {weights.begin(), weights.end()}, {}, {}});
        };
    }
    std::vector<EvidenceWriter> writers(terms);
    std::ranges::transform(model.terms, writers.begin(), [&](const TermPtr& term) { return term->plainWriter(rows); });
    WeightFit fit(rows, model.prior, terms, std::move(options), context);
    fit.addTerms(writers, {.centres = std::vector(terms, 1.0), .stiffness = std::vector(terms, 0.0)});
    fit.refit(WeightFit::Method::Gradient);
    return fit.weights();
}

} // namespace thymus
