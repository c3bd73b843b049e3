#include "core/learners/svm/svm.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/folds.h"
#include "core/data/row_sample.h"
#include "core/learners/catalogue.h"
#include "core/learners/encoding/calibration.h"
#include "core/learners/encoding/encoder.h"
#include "core/learners/svm/pairwise_machines.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

/// The machines grow with the square of the classes.
constexpr std::ptrdiff_t maxSvmClasses = 200;

struct SvmOptions {
    bool linear = false;
    double cost = 1;
    double gamma = 1;
    int rows = 50'000;
};

class SvmModel : public Model {
public:
    SvmModel(Encoder encoder, PairwiseMachines machines, Calibration calibration)
        : m_encoder(std::move(encoder)), m_machines(std::move(machines)), m_calibration(std::move(calibration))
    {
    }

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        const std::size_t classes = rows.classCount();
        m_machines.score(m_encoder.encode(rows), classes, scores);
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            m_calibration.apply(scores.subspan(row * classes, classes));
    }

    std::size_t batchRows() const override { return m_machines.batchRows(); }

    ModelSummary summary() const override
    {
        return {.notes = {phrase("The model holds %1 training rows as support vectors, and so does its file.",
                                 m_machines.supportVectorCount())}};
    }

    std::string kind() const override { return "svm"; }

    Json state() const override
    {
        return {{"encoder", m_encoder.toJson()},
                {"machines", m_machines.toJson()},
                {"calibration", m_calibration.toJson()}};
    }

private:
    Encoder m_encoder;
    PairwiseMachines m_machines;
    Calibration m_calibration;
};

/// Fits machines on any of the training rows.
class SvmFit {
public:
    SvmFit(const DataView& rows, const Encoder& encoder, const SvmOptions& options, const RunContext& context)
        : m_rows(rows),
          m_encoded(encoder.encode(rows)),
          m_costs(rows.weights().begin(), rows.weights().end()),
          m_kernel{options.linear ? 0 : options.gamma * 2 / encoder.meanSquaredDistance()},
          m_context(context)
    {
        for (double& cost : m_costs)
            cost *= options.cost;
    }

    PairwiseMachines machines(std::span<const RowIndex> chosen) const
    {
        return PairwiseMachines::fit(m_encoded, chosen, m_rows.labels(), m_costs, m_kernel, m_context);
    }

    /// From three folds, or from fewer once they have tested enough rows.
    Calibration calibration() const
    {
        constexpr int foldCount = 3;
        constexpr std::size_t enoughRows = 2000;
        const std::size_t classes = m_rows.classCount();
        std::vector<double> scores;
        std::vector<Code> labels;
        std::vector<double> weights;
        for (const Fold& fold : m_rows.rowCount() < foldCount
                                    ? std::vector<Fold>()
                                    : crossValidationFolds(m_rows, foldCount, m_context.seed())) {
            const std::vector<RowIndex> training = fold.trainingRows();
            std::vector<bool> learned(classes);
            for (const RowIndex row : training)
                learned[m_rows.labels()[row]] = true;
            std::vector<RowIndex> tested;
            for (const RowIndex place : sampleOfRowNumbers(fold.testRows.size(), 2 * enoughRows, m_context.seed())) {
                if (const RowIndex row = fold.testRows[place]; learned[m_rows.labels()[row]]) {
                    tested.push_back(row);
                    labels.push_back(m_rows.labels()[row]);
                    weights.push_back(m_rows.weights()[row]);
                }
            }
            if (tested.empty())
                continue;
            scores.resize(labels.size() * classes);
            machines(training).score(m_encoded.subset(tested), classes,
                                     std::span(scores).last(tested.size() * classes));
            if (labels.size() >= enoughRows)
                break;
        }
        Matrix table(labels.size(), classes);
        std::ranges::copy(scores, table.cells().begin());
        return Calibration::fit(table, labels, weights);
    }

private:
    const DataView& m_rows;
    EncodedRows m_encoded;
    std::vector<double> m_costs;
    SvmKernel m_kernel;
    const RunContext& m_context;
};

class SvmLearner : public Learner {
public:
    explicit SvmLearner(SvmOptions options) : m_options(options) {}

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        const DataView weighted = rowsWithWeight(training);
        const DataView rows = sampleOfRows(weighted, m_options.rows, context.seed());
        if (rows.rowCount() < weighted.rowCount()) {
            context.warn(phrase("The support vector machine learned from a random sample of %1 training rows, which is "
                                "its setting for the maximum rows.",
                                rows.rowCount()));
        }
        if (std::ranges::count_if(rows.classWeights(), [](double weight) { return weight > 0; }) > maxSvmClasses)
            throw Error(
                phrase("The support vector machine takes at most %1 classes. Choose another model.", maxSvmClasses));

        Encoder encoder = Encoder::fit(rows, {}, context);
        std::optional<PairwiseMachines> machines;
        Calibration calibration;
        parallelFor(2, [&](std::size_t item) {
            if (item == 0)
                machines = SvmFit(rows, encoder, m_options, context).machines(rowNumbers(rows.rowCount()));
            else // A row that was made from another would give it away.
                calibration = SvmFit(originalRows(rows), encoder, m_options, context).calibration();
        });
        return std::make_shared<SvmModel>(std::move(encoder), std::move(*machines), std::move(calibration));
    }

private:
    SvmOptions m_options;
};

LearnerPtr makeSvmLearner(Parameters& parameters)
{
    SvmOptions options;
    parameters.choice(
        options.linear,
        {"kernel", phrase("Kernel"), phrase("The Gaussian kernel allows a curved boundary between the classes.")},
        {{false, "gaussian", phrase("Gaussian (RBF)")}, {true, "linear", phrase("Linear")}});
    parameters.real(options.cost,
                    {"cost", phrase("Cost"), phrase("A higher cost fits the training rows more closely."), "C"}, 0.0001,
                    100'000);
    parameters.real(
        options.gamma,
        {"gamma", phrase("Gamma"),
         phrase("For the Gaussian kernel, as a multiple of 1 / total variance. A higher value allows sharper curves."),
         "γ"},
        0.0001, 10'000);
    parameters.integer(options.rows,
                       {"rows", phrase("Maximum rows"),
                        phrase("A larger table is sampled, since the time grows with the square of the rows.")},
                       100, 1'000'000);
    return std::make_shared<SvmLearner>(options);
}

} // namespace

void addSupportVectorMachine(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "svm",
        .name = phrase("Support vector machine"),
        .family = Family::Standard,
        .summary = phrase("Finds the boundary with the widest margin between each two classes."),
        .citation = Citation{{"Cortes, Corinna", "Vapnik, Vladimir"},
                             "Support-vector networks",
                             "Machine Learning 20(3), 273-297",
                             1995},
        .capabilities = {.text = TextInput::TfIdf, .storesRows = true},
        .make = makeSvmLearner,
    });
    catalogue.loaders["svm"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        Encoder encoder = Encoder::fromJson(state.at("encoder"), *schema);
        PairwiseMachines machines =
            PairwiseMachines::fromJson(state.at("machines"), encoder.shape(), schema->classCount());
        return std::make_shared<SvmModel>(std::move(encoder), std::move(machines),
                                          Calibration::fromJson(state.at("calibration"), schema->classCount()));
    };
}

} // namespace thymus
