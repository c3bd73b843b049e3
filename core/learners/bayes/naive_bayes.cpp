#include "core/learners/bayes/naive_bayes.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/learners/bayes/curve_density.h"
#include "core/learners/bayes/table_density.h"
#include "core/learners/row_weights.h"
#include "core/learners/text/presence_term.h"
#include "core/learners/text/textbook_term.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

class WeightedBayesLearner : public Learner {
public:
    WeightedBayesLearner(const BayesOptions& options, Weighting weighting)
        : m_options(options), m_weighting(std::move(weighting))
    {
    }

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        using enum BayesOptions::Density;
        const bool smoothsByRowCount =
            m_options.numeric == Mdl || m_options.numeric == Smooth || m_options.numeric == Kernel;
        if (!m_weighting && !smoothsByRowCount) {
            BayesParts textbook = fitNaiveBayes(withCountableWeights(training), m_options, context);
            textbook.shownWeights.emplace();
            return std::make_shared<BayesModel>(std::move(textbook));
        }
        const ScaledClasses scaled(training);
        BayesParts model = fitNaiveBayes(scaled.rows(), m_options, context);
        if (m_weighting) {
            model.plainPrior = scaled.restored(model.prior);
            model.plainTerms = model.terms;
            m_weighting(scaled.rows(), model, context);
        } else {
            model.shownWeights.emplace();
        }
        model.prior = scaled.restored(model.prior);
        return std::make_shared<BayesModel>(std::move(model));
    }

    const BayesOptions* bayesOptions() const override { return &m_options; }

private:
    BayesOptions m_options;
    Weighting m_weighting;
};

LearnerPtr makePlainBayes(Parameters& parameters)
{
    BayesOptions options;
    options.declare(parameters, true);
    options.declareTextModel(parameters);
    return makeWeightedBayes(options, {});
}

} // namespace

BayesParts fitNaiveBayes(const DataView& training, const BayesOptions& options, const RunContext& context)
{
    context.throwIfStopped();
    const ClassCensus census(training);
    const std::size_t count = training.predictorCount();
    BayesParts model{training.sharedSchema(), census.logPrior(options.smoothing), std::vector<TermPtr>(count),
                     std::vector<double>(count, 1.0)};
    model.classCounts = census.weights();
    model.addedToClasses = BayesOptions::addedCount(options.smoothing, static_cast<double>(training.classCount()));
    parallelFor(count, [&](std::size_t predictor) {
        context.throwIfStopped();
        const bool sparse = training.predictor(predictor).attribute().isSparse();
        if (sparse && options.text == BayesOptions::TextModel::Presence)
            model.terms[predictor] = PresenceTerm::fit(training, predictor, context);
        else if (sparse)
            model.terms[predictor] = TextbookTerm::fit(training, predictor, options, context);
        else if (options.hasCurves() && training.predictor(predictor).isNumeric())
            model.terms[predictor] = CurveDensity::fit(training, predictor, options, census);
        else
            model.terms[predictor] = TableDensity::fit(training, predictor, options, census);
    });
    return model;
}

LearnerPtr makeWeightedBayes(const BayesOptions& options, Weighting weighting)
{
    return std::make_shared<WeightedBayesLearner>(options, std::move(weighting));
}

std::vector<Binning> binningsOf(const BayesParts& model, const DataView& training, const BayesOptions& options,
                                const RunContext& context)
{
    std::vector<Binning> binnings(model.terms.size());
    parallelFor(binnings.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        const Binning* own = model.terms[predictor]->binning();
        binnings[predictor] = own != nullptr ? *own : Binning::fit(training, predictor, options.binning());
    });
    return binnings;
}

void addNaiveBayes(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "nb",
        .name = phrase("Naive Bayes"),
        .family = Family::Bayes,
        .summary = phrase("Adds up each column's evidence as if the columns were independent."),
        .citation =
            Citation{{"John, George H.", "Langley, Pat"},
                     "Estimating continuous distributions in Bayesian classifiers",
                     "Proceedings of the Eleventh Conference on Uncertainty in Artificial Intelligence, 338-345",
                     1995},
        .capabilities = {.boostable = true, .text = TextInput::Counts},
        .make = makePlainBayes,
    });
    catalogue.loaders["bayes"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        return std::make_shared<BayesModel>(
            BayesModel::load(state, schema, [&](const Json& term) { return loadDensity(term, *schema); }));
    };
    catalogue.densityLoaders["table"] = TableDensity::fromJson;
    catalogue.densityLoaders["gaussian"] = catalogue.densityLoaders["kernel"] = CurveDensity::fromJson;
}

} // namespace thymus
