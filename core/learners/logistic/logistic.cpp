#include "core/learners/logistic/logistic.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/learners/logistic/logistic_fit.h"
#include "core/learners/logistic/logistic_model.h"
#include "core/math/softmax.h"

namespace thymus {
namespace {

/// The search keeps about 30 copies of the point.
constexpr std::size_t maxLogisticCoefficients = 10'000'000;

/// Those that occur, with the heaviest last.
std::vector<Code> modelledClasses(const std::vector<double>& weights)
{
    const auto heaviest = static_cast<Code>(argMax(weights));
    std::vector<Code> classes;
    for (Code label = 0; label < std::ssize(weights); ++label) {
        if (weights[label] > 0 && label != heaviest)
            classes.push_back(label);
    }
    classes.push_back(heaviest);
    return classes;
}

std::vector<float> standardErrors(const LogisticFit& fit, const Encoder& encoder, std::span<const Code> equations,
                                  std::size_t classCount, double meanWeight)
{
    // No coefficient with a finite best value is this uncertain, in log odds for a standard deviation or a label.
    const double unboundedVariance = 1e4 / meanWeight;
    const std::size_t size = 1 + encoder.shape().width();
    std::vector<double> toOwnUnits(size);
    toOwnUnits[0] = 1;
    for (const Encoder::Part& part : encoder.parts())
        toOwnUnits[1 + part.first] = -part.mean / part.spread;
    std::vector<float> errors(size * classCount);
    for (std::size_t c = 0; c < equations.size(); ++c) {
        const auto covariance = [&](std::size_t a, std::size_t b) {
            return fit.covariance(c * size + a, c * size + b);
        };
        double ofIntercept = 0;
        for (std::size_t a = 0; a < size; ++a) {
            for (std::size_t b = 0; b < size; ++b)
                ofIntercept += toOwnUnits[a] * toOwnUnits[b] * covariance(a, b);
        }
        for (std::size_t term = 0; term < size; ++term) {
            const double error = std::sqrt(term == 0 ? ofIntercept : covariance(term, term));
            const bool bounded = covariance(term, term) < unboundedVariance && error < unboundedError;
            errors[term * classCount + equations[c]] = bounded ? static_cast<float>(error) : unboundedError;
        }
    }
    return errors;
}

class LogisticLearner : public Learner {
public:
    explicit LogisticLearner(double ridge) : m_ridge(ridge) {}

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        constexpr float absentClassScore = -16;
        const DataView rows = rowsWithWeight(training);
        if (m_ridge == 0 && (rows.isWeighted() || rows.ties() != nullptr)) {
            context.warn(
                phrase("The confidence intervals of odds ratios assume independent rows, and count a weight as "
                       "repeated rows. They do not hold for groups, copies, time order or balanced classes."));
        }
        Encoder encoder = Encoder::fit(rows, {.dropFirstLabel = m_ridge == 0}, context);
        const std::size_t classCount = rows.classCount();
        const std::size_t size = 1 + encoder.shape().width();
        if (size * classCount > maxLogisticCoefficients) {
            throw Error(phrase("Logistic regression would need %1 coefficients, but takes at most %2. Use fewer words, "
                               "labels or classes.",
                               size * classCount, maxLogisticCoefficients));
        }
        LogisticTables tables{std::vector<float>(size * classCount), {}, modelledClasses(rows.classWeights())};
        std::fill_n(tables.coefficients.begin(), classCount, absentClassScore);
        tables.coefficients[tables.classes.back()] = 0;
        if (tables.classes.size() > 1)
            fitTables(rows, encoder, tables, context);
        return std::make_shared<LogisticModel>(std::move(encoder), std::move(tables), rows.sharedSchema());
    }

private:
    void fitTables(const DataView& rows, const Encoder& encoder, LogisticTables& tables,
                   const RunContext& context) const
    {
        // A ridge should treat three or more classes alike, so each then has an equation.
        const bool hasReference = m_ridge == 0 || tables.classes.size() == 2;
        const std::span<const Code> equations(tables.classes.data(), tables.classes.size() - (hasReference ? 1 : 0));
        std::vector<float> placeOfClass(rows.classCount());
        for (std::size_t place = 0; place < tables.classes.size(); ++place)
            placeOfClass[tables.classes[place]] = static_cast<float>(place);
        std::vector<float> labels(rows.rowCount());
        std::ranges::transform(rows.labels(), labels.begin(), [&](Code label) { return placeOfClass[label]; });

        const LogisticLoss loss(encoder.encode(rows), std::move(labels), {rows.weights().begin(), rows.weights().end()},
                                {equations.size(), hasReference, m_ridge});
        const LogisticFit fit = fitLogistic(loss, context);
        for (std::size_t at = 0; at < fit.point.size(); ++at) {
            tables.coefficients[at % loss.equationSize() * rows.classCount() + equations[at / loss.equationSize()]] =
                static_cast<float>(fit.point[at]);
        }
        if (fit.covariance.rows() > 0) {
            tables.errors = standardErrors(fit, encoder, equations, rows.classCount(),
                                           loss.totalWeight() / static_cast<double>(rows.rowCount()));
        }
    }

    double m_ridge;
};

LearnerPtr makeLogisticLearner(Parameters& parameters)
{
    double ridge = 1;
    parameters.real(ridge,
                    {"ridge", phrase("Regularisation"),
                     phrase("A ridge penalty that keeps the coefficients small. With 0, the odds ratios get confidence "
                            "intervals."),
                     "λ"},
                    0, 1e6);
    return std::make_shared<LogisticLearner>(ridge);
}

} // namespace

void addLogisticRegression(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "logistic",
        .name = phrase("Logistic regression"),
        .family = Family::Standard,
        .summary = phrase("Adds a coefficient for each number and label to the log odds, and gives odds ratios."),
        .citation = Citation{{"le Cessie, Saskia", "van Houwelingen, Johannes C."},
                             "Ridge estimators in logistic regression",
                             "Applied Statistics 41(1), 191-201",
                             1992},
        .capabilities = {.text = TextInput::TfIdf},
        .make = makeLogisticLearner,
    });
    catalogue.loaders["logistic"] = LogisticModel::load;
}

} // namespace thymus
