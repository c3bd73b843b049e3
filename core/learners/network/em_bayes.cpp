#include "core/learners/network/em_bayes.h"

#include "core/base/text.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/row_weights.h"

#include <algorithm>

namespace thymus {
namespace {

struct EmBayesOptions {
    BayesOptions bayes;
    double weight = 1;
    int iterations = 30;

    void declare(Parameters& parameters)
    {
        bayes.declare(parameters);
        parameters.real(weight,
                        {"weight", phrase("Weight of unlabelled rows"),
                         phrase("Lower it if the rows with no class make the model worse."), "λ"},
                        0, 1);
        parameters.integer(
            iterations, {"iterations", phrase("Iterations"), phrase("The maximum number of EM iterations.")}, 0, 1000);
    }
};

/// The labelled rows, and a copy of each unlabelled row for each class that it may well have.
DataView withFractionalClasses(const DataView& training, const Matrix& chances, double weight)
{
    constexpr double leastShare = 1e-4;
    std::vector<RowIndex> rows;
    std::vector<Code> labels;
    std::vector<double> weights;
    const auto add = [&](RowIndex row, Code label, double share) {
        rows.push_back(row);
        labels.push_back(label);
        weights.push_back(training.weights()[row] * share);
    };
    const std::vector<double> labelled = training.classWeights();
    for (RowIndex row = 0, open = 0; row < training.rowCount(); ++row) {
        if (training.labels()[row] != missingCode) {
            add(row, training.labels()[row], 1);
            continue;
        }
        for (std::size_t c = 0; c < chances.columns(); ++c) {
            if (chances(open, c) > leastShare && labelled[c] > 0)
                add(row, static_cast<Code>(c), weight * chances(open, c));
        }
        ++open;
    }
    return training.subset(rows).withLabels(std::move(labels)).withWeights(std::move(weights));
}

/// The share of the unlabelled rows' probability that went to another class.
double movedShare(const Matrix& before, const Matrix& after)
{
    double moved = 0;
    for (std::size_t cell = 0; cell < after.cells().size(); ++cell)
        moved += std::abs(after.cells()[cell] - before.cells()[cell]);
    return moved / 2 / static_cast<double>(after.rows());
}

TraceLayout emBayesLayout()
{
    TraceLayout layout;
    layout.stepKey = "iteration";
    layout.stepLabel = phrase("Iteration");
    layout.valueLabel = phrase("Probability that changed class");
    layout.hint = phrase("EM has converged when the unlabelled rows no longer change class.");
    layout.series = {{"moved", phrase("Unlabelled rows")}};
    return layout;
}

class EmBayesLearner : public Learner {
public:
    explicit EmBayesLearner(const EmBayesOptions& options) : m_options(options) {}

    bool learnsFromUnlabelledRows() const override { return true; }
    const BayesOptions* bayesOptions() const override { return &m_options.bayes; }

    ModelPtr fit(const DataView& given, const RunContext& context) const override
    {
        context.throwIfStopped();
        const DataView training = withUsualScale(given);
        BayesParts model = fitNaiveBayes(training.labelledRows(), m_options.bayes, context);
        std::vector<RowIndex> open;
        for (RowIndex row = 0; row < training.rowCount(); ++row) {
            if (training.labels()[row] == missingCode)
                open.push_back(row);
        }
        if (open.empty() || m_options.weight == 0) {
            model.notes.push_back(phrase("No row without a class was used, so this is plain naive Bayes."));
            return std::make_shared<BayesModel>(std::move(model));
        }
        if (context.trace())
            context.trace()->begin(emBayesLayout());
        const DataView unlabelled = training.subset(open);
        Matrix chances = predictProbabilities(BayesModel(model), unlabelled, context);
        constexpr double settled = 1e-4;
        int steps = 0;
        for (double moved = 1; moved > settled && steps < m_options.iterations && !context.shouldWrapUp();) {
            model = fitNaiveBayes(withFractionalClasses(training, chances, m_options.weight), m_options.bayes, context);
            Matrix next = predictProbabilities(BayesModel(model), unlabelled, context);
            moved = movedShare(chances, next);
            chances = std::move(next);
            ++steps;
            if (context.trace())
                context.trace()->add({steps, {moved}, {}, {}, {}});
            context.reportProgress(static_cast<double>(steps) / m_options.iterations);
        }
        model.notes.push_back(phrase("EM took %1 steps over %2 rows without a class.", steps, open.size()));
        return std::make_shared<BayesModel>(std::move(model));
    }

private:
    EmBayesOptions m_options;
};

} // namespace

void addEmBayes(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "em-nb",
        .name = phrase("Naive Bayes with EM"),
        .family = Family::Network,
        .summary = phrase("Naive Bayes that also learns from the rows whose class is unknown."),
        .citation = Citation{{"Nigam, Kamal", "McCallum, Andrew K.", "Thrun, Sebastian", "Mitchell, Tom"},
                             "Text classification from labeled and unlabeled documents using EM",
                             "Machine Learning 39, 103-134",
                             2000},
        .make =
            [](Parameters& parameters) {
                EmBayesOptions options;
                options.declare(parameters);
                return std::make_shared<EmBayesLearner>(options);
            },
    });
}

} // namespace thymus
