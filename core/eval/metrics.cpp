#include "core/eval/metrics.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/math/information.h"
#include "core/math/ratio.h"

#include <numeric>

namespace thymus {
namespace {

double dotProduct(const std::vector<double>& left, const std::vector<double>& right)
{
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

void measureRows(const Predictions& predictions, Metrics& metrics)
{
    metrics.confusion = Confusion(predictions);
    metrics.accuracy = metrics.confusion.accuracy();
    double loss = 0;
    double squares = 0;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (predictions.truth[row] == missingCode)
            continue;
        const std::span<const double> chances = predictions.row(row);
        const double ofTruth = chances[predictions.truth[row]];
        loss += predictions.weight(row) * logLossOf(ofTruth);
        squares += predictions.weight(row) *
                   std::inner_product(chances.begin(), chances.end(), chances.begin(), 1 - 2 * ofTruth);
    }
    metrics.logLoss = ratioOrZero(loss, metrics.confusion.total());
    metrics.brier =
        ratioOrZero(std::max(0.0, squares), metrics.confusion.total()) / (predictions.classCount == 2 ? 2 : 1);
}

} // namespace

Confusion::Confusion(const Predictions& predictions, const Decision& decision)
    : m_counts(predictions.classCount, predictions.classCount)
{
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (predictions.truth[row] != missingCode)
            m_counts(predictions.truth[row], decision.decide(predictions.row(row))) += predictions.weight(row);
    }
    addUpCounts();
}

Confusion Confusion::ofAnswers(const Predictions& predictions, std::span<const Code> answers)
{
    Confusion confusion;
    confusion.m_counts = Matrix(predictions.classCount, predictions.classCount);
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (predictions.truth[row] != missingCode)
            confusion.m_counts(predictions.truth[row], answers[row]) += predictions.weight(row);
    }
    confusion.addUpCounts();
    return confusion;
}

void Confusion::addUpCounts()
{
    m_actual = rowTotals(m_counts);
    m_predicted = columnTotals(m_counts);
    for (std::size_t label = 0; label < m_actual.size(); ++label) {
        m_total += m_actual[label];
        m_correct += m_counts(label, label);
    }
}

double Confusion::accuracy() const
{
    return ratioOrZero(m_correct, m_total);
}

double Confusion::kappa() const
{
    const double chance = dotProduct(m_actual, m_predicted);
    return ratioOrZero(m_correct * m_total - chance, m_total * m_total - chance);
}

double Confusion::mcc() const
{
    const double square = m_total * m_total;
    return ratioOrZero(
        m_correct * m_total - dotProduct(m_actual, m_predicted),
        std::sqrt((square - dotProduct(m_actual, m_actual)) * (square - dotProduct(m_predicted, m_predicted))));
}

double Confusion::precision(std::size_t label) const
{
    return ratioOrZero(m_counts(label, label), m_predicted[label]);
}

double Confusion::recall(std::size_t label) const
{
    return ratioOrZero(m_counts(label, label), m_actual[label]);
}

double Confusion::f1(std::size_t label) const
{
    return ratioOrZero(2 * m_counts(label, label), m_actual[label] + m_predicted[label]);
}

double Confusion::average(double (Confusion::*score)(std::size_t) const, Average kind) const
{
    double sum = 0;
    double total = 0;
    for (std::size_t label = 0; label < m_actual.size(); ++label) {
        const double weight = kind == Average::Macro && m_actual[label] > 0 ? 1 : m_actual[label];
        sum += weight * (this->*score)(label);
        total += weight;
    }
    return ratioOrZero(sum, total);
}

double Confusion::cost(const Decision& decision) const
{
    const double hits = m_counts(decision.positive, decision.positive);
    return decision.falsePositiveCost * (m_predicted[decision.positive] - hits) +
           decision.falseNegativeCost * (m_actual[decision.positive] - hits);
}

double Scores::by(Criterion criterion) const
{
    return criterion == Criterion::Accuracy ? accuracy : criterion == Criterion::Auc ? auc : logLoss;
}

double logLossOf(double probabilityOfTruth)
{
    return -std::log(std::max(probabilityOfTruth, std::numeric_limits<double>::epsilon()));
}

Metrics measure(const Predictions& predictions, CurveDetail detail)
{
    Metrics metrics;
    metrics.curves.resize(predictions.classCount);
    parallelFor(predictions.classCount + 1, [&](std::size_t item) {
        if (item == 0)
            measureRows(predictions, metrics);
        else
            metrics.curves[item - 1] = classCurve(predictions, static_cast<Code>(item - 1), detail);
    });
    double area = 0;
    double rows = 0;
    for (const ClassCurve& curve : metrics.curves) {
        if (!std::isnan(curve.auc)) {
            area += curve.positives * curve.auc;
            rows += curve.positives;
        }
    }
    metrics.auc = rows > 0 ? area / rows : missingNumber;
    return metrics;
}

std::string differenceText(Criterion criterion, double value)
{
    if (std::isnan(value))
        return "–";
    return criterion == Criterion::Accuracy ? formatFixed(100 * value, 2) : formatFixed(value, 4);
}

std::string scoreText(Criterion criterion, double value)
{
    return differenceText(criterion, value) + (criterion == Criterion::Accuracy && !std::isnan(value) ? "%" : "");
}

} // namespace thymus
