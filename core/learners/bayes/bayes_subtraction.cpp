#include "core/learners/bayes/bayes_subtraction.h"

#include "core/base/parallel.h"
#include "core/learners/bayes/bayes_model.h"
#include "core/learners/bayes/curve_density.h"
#include "core/learners/bayes/table_density.h"
#include "core/learners/catalogue.h"

#include <algorithm>

namespace thymus {
namespace {

std::optional<BayesOptions> optionsOfPlainSums(const DataView& rows, const Spec& spec)
{
    const LearnerPtr learner = makeLearner(spec);
    const BayesOptions* options = learner->bayesOptions();
    if (options == nullptr || learnerEntry(spec.id).capabilities.weightsAttributes ||
        learner->learnsFromUnlabelledRows() || rows.isWeighted() || options->missing == BayesOptions::Missing::Impute ||
        options->numeric == BayesOptions::Density::Smooth)
        return std::nullopt;
    const auto isSummed = [&](const auto& attribute) {
        return attribute->isNominal() ||
               (attribute->isNumeric() && options->numeric == BayesOptions::Density::Gaussian);
    };
    return std::ranges::all_of(rows.schema().predictors, isSummed) ? std::optional(*options) : std::nullopt;
}

} // namespace

ModelWithout subtractionFrom(const DataView& rows, const Spec& learner, const RunContext& context)
{
    const std::optional<BayesOptions> options = optionsOfPlainSums(rows, learner);
    if (!options)
        return {};
    const DataView training = rows.labelledRows();
    const ClassCensus whole(training);
    std::vector<TermWithout> terms(training.predictorCount());
    parallelFor(terms.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        if (training.predictor(predictor).isNumeric()) {
            terms[predictor] = gaussianWithout(training, predictor, options->sampleVariance);
            return;
        }
        terms[predictor] = [table = TableDensity::fit(training, predictor, *options, whole),
                            smoothing = options->smoothing](const DataView& leftOut, const ClassCensus& census) {
            return table->without(leftOut, smoothing, census);
        };
    });
    return [terms = std::move(terms), whole, smoothing = options->smoothing](const DataView& leftOut) -> ModelPtr {
        std::vector<double> classWeights = leftOut.classWeights();
        std::ranges::transform(whole.weights(), classWeights, classWeights.begin(), std::minus());
        const ClassCensus census(std::move(classWeights), leftOut.schema().target->declared);
        BayesParts parts{leftOut.sharedSchema(), census.logPrior(smoothing), {}, std::vector(terms.size(), 1.0)};
        parts.shownWeights.emplace();
        for (const TermWithout& without : terms) {
            if (!parts.terms.emplace_back(without(leftOut, census)))
                return nullptr;
        }
        return std::make_shared<BayesModel>(std::move(parts));
    };
}

} // namespace thymus
