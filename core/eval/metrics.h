#pragma once

#include "core/eval/curves.h"
#include "core/eval/decision.h"
#include "core/eval/plan.h"

namespace thymus {

/// Row weights by true class (rows) and predicted class (columns), and the scores that follow from them.
/// A ratio with nothing to divide by is 0.
class Confusion {
public:
    Confusion() = default;
    explicit Confusion(const Predictions& predictions, const Decision& decision = {});
    /// `answers` has a predicted class for each row.
    static Confusion ofAnswers(const Predictions& predictions, std::span<const Code> answers);

    const Matrix& counts() const { return m_counts; }
    double total() const { return m_total; }
    double correct() const { return m_correct; }
    double accuracy() const;
    /// Cohen's kappa.
    double kappa() const;
    /// Matthews' correlation, in Gorodkin's form for any number of classes.
    double mcc() const;

    double support(std::size_t label) const { return m_actual[label]; }
    double predicted(std::size_t label) const { return m_predicted[label]; }
    double precision(std::size_t label) const;
    double recall(std::size_t label) const;
    double f1(std::size_t label) const;
    /// The mean of a score by class, alike or by their rows. A class without rows takes no part, even if one model
    /// predicts it, so that all models are averaged over the same classes.
    enum class Average { Macro, Weighted };
    double average(double (Confusion::*score)(std::size_t) const, Average kind) const;
    /// Of the false positives and false negatives, at the decision's costs.
    double cost(const Decision& decision) const;

private:
    void addUpCounts();

    Matrix m_counts;
    std::vector<double> m_actual;
    std::vector<double> m_predicted;
    double m_total = 0;
    double m_correct = 0;
};

/// The scores that every fold gets.
struct Scores {
    double accuracy = 0;
    /// One class against the rest, weighted by class size. NaN unless two classes occur.
    double auc = missingNumber;
    double logLoss = 0;

    double by(Criterion criterion) const;
};

struct Metrics : Scores {
    /// The mean squared error of the probabilities, summed over classes; halved for two classes.
    double brier = 0;
    Confusion confusion;
    /// One for each class.
    std::vector<ClassCurve> curves;
};

/// The negative natural logarithm, of at least the machine epsilon so that one row cannot be infinite.
double logLossOf(double probabilityOfTruth);

Metrics measure(const Predictions& predictions, CurveDetail detail = CurveDetail::None);

/// "81.25%" for accuracy, four decimals for the others, and a dash for NaN.
std::string scoreText(Criterion criterion, double value);
/// The size of a difference or spread: accuracy in percentage points.
std::string differenceText(Criterion criterion, double value);

} // namespace thymus
