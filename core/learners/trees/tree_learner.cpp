#include "core/learners/trees/tree_learner.h"

#include "core/base/text.h"
#include "core/learners/row_weights.h"
#include "core/learners/trees/tree_model.h"

namespace thymus {
namespace {

LearnerPtr makeTreeLearner(Parameters& parameters)
{
    TreeOptions options;
    parameters.integer(
        options.depth,
        {"depth", phrase("Maximum depth"),
         phrase("The maximum number of tests from the root to a leaf. 1 gives a decision stump; 0 sets no limit.")},
        0, maxTreeDepth);
    parameters.real(options.rules.leafWeight,
                    {"leaf", phrase("Minimum rows in a leaf"), phrase("A test must send this many rows to each side.")},
                    0.01, 1e6);
    parameters.choice(options.rules.criterion,
                      {"criterion", phrase("Split criterion"),
                       phrase("Gain ratio divides the information gain by the entropy of the two sides' sizes.")},
                      {{SplitCriterion::GainRatio, "ratio", phrase("Gain ratio")},
                       {SplitCriterion::Gain, "gain", phrase("Information gain")}});
    parameters.flag(options.prune, {"prune", phrase("Prune"),
                                    phrase("Removes tests that are not expected to lower the error on new rows.")});
    parameters.real(options.confidence,
                    {"confidence", phrase("Pruning confidence"), phrase("A lower value prunes more."), "CF"}, 0.0001,
                    0.5);
    return std::make_shared<TreeLearner>(options);
}

} // namespace

ModelPtr TreeLearner::fit(const DataView& given, const RunContext& context) const
{
    const DataView training = withUsualScale(given);
    return makeTreeModel(growTree(CodedTable(training, context), training.weights(), m_options, context),
                         training.sharedSchema());
}

void addTrees(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "tree",
        .name = phrase("Decision tree (C4.5)"),
        .family = Family::Trees,
        .summary = phrase("Classifies a row by a series of tests on its values. It can be read as a flow chart."),
        .citation = Citation{{"Quinlan, J. Ross"}, "C4.5: Programs for Machine Learning", "Morgan Kaufmann", 1993},
        .capabilities = {.boostable = true},
        .make = makeTreeLearner,
    });
    addTreeLoaders(catalogue);
}

} // namespace thymus
