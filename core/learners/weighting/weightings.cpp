#include "core/learners/weighting/weightings.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/immune/aiswnb.h"
#include "core/learners/weighting/tree_weights.h"
#include "core/learners/weighting/wanbia.h"
#include "core/learners/weighting/weight_scale.h"
#include "core/relevance/information_weights.h"
#include "core/relevance/relief.h"

#include <algorithm>

namespace thymus {
namespace {

/// What a weighting may look at.
struct WeightingInput {
    const DataView& training;
    const BayesParts& model;
    const BayesOptions& options;
    const RunContext& context;

    BinnedColumns binned() const { return {training, binningsOf(model, training, options, context), context}; }
};

using RawWeights = std::function<std::vector<double>(const WeightingInput&)>;

LearnerPtr makeExponentWeighted(Parameters& parameters, WeightScale scale, RawWeights raw,
                                BayesOptions options = BayesOptions::discretized())
{
    parameters.choice(scale,
                      {"scale", phrase("Scale of the weights"),
                       phrase("Weights are exponents. If all are small, the prior counts more than the evidence.")},
                      {{WeightScale::MeanOne, "mean", phrase("Mean of 1")},
                       {WeightScale::SumOne, "sum", phrase("Sum of 1")},
                       {WeightScale::Raw, "raw", phrase("As computed")}});
    options.declare(parameters);
    return makeWeightedBayes(options, [options, scale, raw = std::move(raw)](
                                          const DataView& training, BayesParts& model, const RunContext& context) {
        model.weights = scaledWeights(raw({training, model, options, context}), scale);
    });
}

LearnerPtr makeCfsWeighted(Parameters& parameters)
{
    return makeExponentWeighted(parameters, WeightScale::Raw,
                                [](const WeightingInput& in) { return cfsWeights(in.binned(), in.context); });
}

LearnerPtr makeGainRatioWeighted(Parameters& parameters)
{
    return makeExponentWeighted(parameters, WeightScale::MeanOne,
                                [](const WeightingInput& in) { return gainRatioWeights(in.binned()); });
}

LearnerPtr makeInformationWeighted(Parameters& parameters)
{
    return makeExponentWeighted(parameters, WeightScale::MeanOne,
                                [](const WeightingInput& in) { return informationWeights(in.binned()); });
}

LearnerPtr makeReliefWeighted(Parameters& parameters)
{
    ReliefOptions relief;
    parameters.integer(relief.neighbours,
                       {"neighbours", phrase("Neighbours"), phrase("How many nearest rows of each class count."), "k"},
                       1, 100);
    parameters.integer(
        relief.probes,
        {"probes", phrase("Sampled rows"), phrase("A longer table is sampled down to this many rows."), "m"}, 1,
        100'000);
    return makeExponentWeighted(parameters, WeightScale::MeanOne, [relief](const WeightingInput& in) {
        return reliefWeights(in.training, relief, in.context);
    });
}

template <auto weigh, int defaultTrees>
LearnerPtr makeTreeWeighted(Parameters& parameters)
{
    int trees = defaultTrees;
    parameters.integer(trees, {"trees", phrase("Trees"), phrase("Each is grown on its own sample of the rows.")}, 1,
                       1000);
    return makeExponentWeighted(parameters, WeightScale::Raw,
                                [trees](const WeightingInput& in) { return weigh(in.training, trees, in.context); });
}

LearnerPtr makeRandomlyWeighted(Parameters& parameters)
{
    return makeExponentWeighted(parameters, WeightScale::Raw, [](const WeightingInput& in) {
        Random random(in.context.seed());
        std::vector<double> weights(in.model.terms.size());
        std::ranges::generate(weights, [&] { return 1 - random.uniform(); });
        return weights;
    });
}

LearnerPtr makeCorrelationFiltered(Parameters& parameters)
{
    BayesOptions options = BayesOptions::discretized();
    options.smoothing = BayesOptions::Smoothing::MEstimate;
    return makeExponentWeighted(
        parameters, WeightScale::Raw,
        [](const WeightingInput& in) { return correlationFilterWeights(in.binned(), in.context); }, options);
}

LearnerPtr makeLikelihoodWeighted(Parameters& parameters)
{
    int steps = 200;
    parameters.integer(
        steps, {"steps", phrase("Maximum iterations"), phrase("The search ends sooner if it converges.")}, 1, 10'000);
    BayesOptions options = BayesOptions::discretized();
    options.declare(parameters);
    return makeWeightedBayes(options, [steps](const DataView& training, BayesParts& model, const RunContext& context) {
        model.weights = likelihoodWeights(training, model, steps, context);
    });
}

constexpr Capabilities weighted{.boostable = true, .weightsAttributes = true};

std::vector<LearnerEntry> filterWeightingEntries()
{
    const Citation zhang{{"Zhang, Harry", "Sheng, Shengli"},
                         "Learning weighted naive Bayes with accurate ranking",
                         "Proceedings of the Fourth IEEE International Conference on Data Mining, 567-570",
                         2004};
    return {
        {"cfswnb", phrase("CFS weights"), Family::Weighted,
         phrase(
             "Ranks the columns by correlation-based feature selection, and gives the first ones the largest weights."),
         Citation{{"Hall, Mark A."},
                  "Correlation-based feature selection for discrete and numeric class machine learning",
                  "Proceedings of the 17th International Conference on Machine Learning, 359-366",
                  2000},
         weighted, makeCfsWeighted, reconstructed},
        {"grwnb", phrase("Gain ratio weights"), Family::Weighted,
         phrase(
             "Weights each column by its gain ratio: information about the class, corrected for its number of values."),
         zhang, weighted, makeGainRatioWeighted, reconstructed},
        {"miwnb", phrase("Mutual information weights"), Family::Weighted,
         phrase("Weights each column by its mutual information with the class."),
         Citation{{"Jiang, Liangxiao", "Zhang, Harry", "Cai, Zhihua"},
                  "A novel Bayes model: hidden naive Bayes",
                  "IEEE Transactions on Knowledge and Data Engineering 21(10), 1361-1371",
                  2009},
         weighted, makeInformationWeighted, reconstructed},
        {"refwnb", phrase("ReliefF weights"), Family::Weighted,
         phrase("Gives large weights to the columns that separate a row from its nearest neighbours in other classes."),
         Citation{{"Kononenko, Igor"},
                  "Estimating attributes: analysis and extensions of RELIEF",
                  "Proceedings of the European Conference on Machine Learning, 171-182",
                  1994},
         Capabilities{.weightsAttributes = true}, makeReliefWeighted, reconstructed},
        {"cfw", phrase("Correlation filter weights"), Family::Weighted,
         phrase("Gives large weights to the columns that are relevant to the class and not redundant."),
         Citation{{"Jiang, Liangxiao", "Zhang, Lungan", "Li, Chaoqun", "Wu, Jia"},
                  "A correlation-based feature weighting filter for naive Bayes",
                  "IEEE Transactions on Knowledge and Data Engineering 31(2), 201-213",
                  2019},
         weighted, makeCorrelationFiltered},
    };
}

std::vector<LearnerEntry> fittedWeightingEntries()
{
    return {
        {"treewnb", phrase("Tree depth weights"), Family::Weighted,
         phrase("Gives large weights to the columns that decision trees test first."),
         Citation{{"Hall, Mark A."},
                  "A decision tree-based attribute weighting filter for naive Bayes",
                  "Knowledge-Based Systems 20(2), 120-126",
                  2007},
         weighted, makeTreeWeighted<treeDepthWeights, 10>, reconstructed},
        {"sbc", phrase("Selective Bayes"), Family::Weighted,
         phrase("Keeps only the columns at the top of a few small decision trees."),
         Citation{{"Ratanamahatana, Chotirat Ann", "Gunopulos, Dimitrios"},
                  "Feature selection for the naive Bayesian classifier using decision trees",
                  "Applied Artificial Intelligence 17(5-6), 475-487",
                  2003},
         weighted, makeTreeWeighted<treeSelectionWeights, 5>, reconstructed},
        {"wanbia", phrase("WANBIA weights"), Family::Weighted,
         phrase("Follows the gradient to the weights under which the training rows' classes are likeliest."),
         Citation{{"Zaidi, Nayyar A.", "Cerquides, Jesús", "Carman, Mark J.", "Webb, Geoffrey I."},
                  "Alleviating naive Bayes attribute independence assumption by attribute weighting",
                  "Journal of Machine Learning Research 14, 1947-1988",
                  2013},
         weighted, makeLikelihoodWeighted},
        {"rmwnb", phrase("Random weights"), Family::Weighted,
         phrase("Uses random weights. It is a control: a useful weighting scores higher."), aiswnbPaper(), weighted,
         makeRandomlyWeighted, reconstructed},
    };
}

} // namespace

void addWeightings(Catalogue& catalogue)
{
    std::ranges::move(filterWeightingEntries(), std::back_inserter(catalogue.learners));
    std::ranges::move(fittedWeightingEntries(), std::back_inserter(catalogue.learners));
}

} // namespace thymus
