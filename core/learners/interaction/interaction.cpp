#include "core/learners/interaction/interaction.h"

#include "core/base/text.h"
#include "core/learners/interaction/grid_term.h"

namespace thymus {
namespace {

class InteractionLearner : public Learner {
public:
    InteractionLearner(Parameters& parameters, ModelExtension extend) : m_extend(std::move(extend))
    {
        parameters.integer(
            m_options.order,
            {"order", phrase("Columns in a term"), phrase("1 uses single columns only; 2 adds pairs, and so on.")}, 1,
            4);
        parameters.integer(m_options.pairs,
                           {"pairs", phrase("Maximum pairs"),
                            phrase("The maximum for triples, and for quadruples, is 40% of this number.")},
                           1, 780);
        parameters.real(m_options.restraint,
                        {"restraint", phrase("Regularisation"),
                         phrase("Above 1, an interaction needs stronger evidence to get a weight."), "λ"},
                        0.01, 1000);
        parameters.choice(m_options.fit,
                          {"fit", phrase("Fit weights by"), phrase("The gradient is quicker and more exact.")},
                          {{WeightFit::Method::Gradient, "gradient", phrase("Gradient (L-BFGS-B)")},
                           {WeightFit::Method::Immune, "immune", phrase("Immune search")}});
    }

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        return std::make_shared<BayesModel>(searchTerms(training, m_options, context, m_extend), "interaction");
    }

private:
    InteractionOptions m_options;
    ModelExtension m_extend;
};

} // namespace

LearnerPtr makeInteractionLearner(Parameters& parameters, ModelExtension extend)
{
    return std::make_shared<InteractionLearner>(parameters, std::move(extend));
}

void addInteraction(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "interaction",
        .name = phrase("Interaction Bayes"),
        .family = Family::Bayes,
        .summary = phrase("Weighted Bayes that also uses interactions between columns. It explains every prediction."),
        .capabilities = {.text = TextInput::Evidence},
        .make = [](Parameters& parameters) { return makeInteractionLearner(parameters, {}); },
    });
    catalogue.loaders["interaction"] = loadGridModel;
}

} // namespace thymus
