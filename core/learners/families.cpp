#include "core/learners/catalogue.h"

#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/boosting/adaboost.h"
#include "core/learners/hybrid/hybrid.h"
#include "core/learners/immune/aiswnb.h"
#include "core/learners/interaction/interaction.h"
#include "core/learners/logistic/logistic.h"
#include "core/learners/majority.h"
#include "core/learners/neighbours/knn.h"
#include "core/learners/network/em_bayes.h"
#include "core/learners/network/network_learner.h"
#include "core/learners/network/tan.h"
#include "core/learners/pipeline.h"
#include "core/learners/svm/svm.h"
#include "core/learners/text/text_input.h"
#include "core/learners/trees/forest.h"
#include "core/learners/trees/tree_learner.h"
#include "core/learners/weighting/kernel_weighting.h"
#include "core/learners/weighting/weightings.h"

#include <algorithm>

namespace thymus {

const Catalogue& catalogue()
{
    static const Catalogue everything = [] {
        Catalogue all;
        addMajority(all);
        addNaiveBayes(all);
        addImmuneSearch(all);
        addInteraction(all);
        addHybrid(all);
        addPipeline(all);
        addTextTerms(all);
        addWeightings(all);
        addKernelWeightings(all);
        addTrees(all);
        addRandomForest(all);
        addBoosting(all);
        addLogisticRegression(all);
        addNearestNeighbours(all);
        addSupportVectorMachine(all);
        addTan(all);
        addNetworkLearner(all);
        addEmBayes(all);
        std::ranges::stable_sort(all.learners, {}, &LearnerEntry::family);
        return all;
    }();
    return everything;
}

std::vector<Spec> defaultLearners()
{
    return {Spec::parse("majority"), Spec::parse("nb"), Spec::parse("aiswnb"), Spec::parse("interaction")};
}

} // namespace thymus
