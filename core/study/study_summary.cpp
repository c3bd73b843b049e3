#include "core/study/study_summary.h"

#include "core/base/text.h"
#include "core/eval/score_sample.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

double foldMeasure(const Scores& scores, StudyMeasure measure)
{
    if (measure == StudyMeasure::Time)
        return missingNumber;
    return scores.by(static_cast<Criterion>(measure)) * (measure == StudyMeasure::Accuracy ? 100 : 1);
}

ScoreSample sampleOfCell(const StudyCell& cell, Criterion criterion)
{
    ScoreSample sample{criterion,
                       cell.scores.by(criterion),
                       {},
                       cell.parts.empty() ? cell.testToTrainingRatio : 0,
                       cell.independentRows};
    for (const Scores& scores : cell.parts.empty() ? cell.folds : cell.parts)
        sample.values.push_back(scores.by(criterion));
    return sample;
}

Outcome outcomeOfDifference(double difference, StudyMeasure measure)
{
    return std::abs(difference) < tieTolerance          ? Outcome::Tie
           : (difference < 0) == isLowerBetter(measure) ? Outcome::Win
                                                        : Outcome::Loss;
}

} // namespace

std::string measureName(StudyMeasure measure)
{
    switch (measure) {
    case StudyMeasure::Accuracy:
        return phrase("Accuracy (%)");
    case StudyMeasure::Auc:
        return phrase("AUC");
    case StudyMeasure::LogLoss:
        return phrase("Log loss");
    case StudyMeasure::Time:
        break;
    }
    return phrase("Time (s)");
}

double measureOf(const StudyCell& cell, StudyMeasure measure)
{
    return measure == StudyMeasure::Time ? cell.seconds : foldMeasure(cell.scores, measure);
}

double spreadOf(const StudyCell& cell, StudyMeasure measure)
{
    std::vector<double> values;
    for (const Scores& fold : cell.folds) {
        if (const double value = foldMeasure(fold, measure); !std::isnan(value))
            values.push_back(value);
    }
    return std::sqrt(sampleVariance(values));
}

std::string measureText(StudyMeasure measure, double value)
{
    return std::isnan(value) ? "–" : formatFixed(value, measure == StudyMeasure::Accuracy ? 2 : 3);
}

bool isLowerBetter(StudyMeasure measure)
{
    return measure == StudyMeasure::LogLoss || measure == StudyMeasure::Time;
}

Outcome outcomeOf(const StudyCell& cell, const StudyCell& other, StudyMeasure measure)
{
    if (measure == StudyMeasure::Time)
        return Outcome::Untested;
    const auto criterion = static_cast<Criterion>(measure);
    const PairedTest test = testDifference(sampleOfCell(cell, criterion), sampleOfCell(other, criterion));
    return std::isnan(test.p)           ? Outcome::Untested
           : test.p < significanceLevel ? outcomeOfDifference(test.mean, measure)
                                        : Outcome::Tie;
}

void Tally::add(Outcome outcome)
{
    if (outcome != Outcome::Untested)
        ++counts[static_cast<std::size_t>(outcome)];
}

std::string Tally::text() const
{
    return joined({std::to_string(counts[0]), std::to_string(counts[1]), std::to_string(counts[2])}, "/");
}

Tally tallyOf(const Study& study, std::size_t learner, std::size_t other, StudyMeasure measure)
{
    Tally tally;
    for (const StudyRow* row : study.finishedRows())
        tally.add(outcomeOf(*row->cells[learner], *row->cells[other], measure));
    return tally;
}

StudySummary::StudySummary(const Study& study, const StudyFocus& focus)
    : rows(study.finishedRows()), standings(study.plan.experiment.learners.size())
{
    std::erase_if(rows, [&](const StudyRow* row) {
        return std::ranges::any_of(row->cells,
                                   [&](const auto& cell) { return std::isnan(measureOf(*cell, focus.measure)); });
    });
    Matrix values(rows.size(), standings.size());
    if (rows.empty())
        return;
    Matrix losses = values;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        for (std::size_t learner = 0; learner < standings.size(); ++learner) {
            values(index, learner) = measureOf(*rows[index]->cells[learner], focus.measure);
            losses(index, learner) = values(index, learner) * (isLowerBetter(focus.measure) ? 1 : -1);
        }
    }
    if (standings.size() > 1)
        friedman = friedmanTest(losses);

    std::vector<double> pValues;
    for (std::size_t learner = 0; learner < standings.size(); ++learner) {
        LearnerStanding& standing = standings[learner];
        double sum = 0;
        std::vector<double> differences;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            sum += values(index, learner);
            differences.push_back(values(index, learner) - values(index, focus.reference));
            standing.plain.add(outcomeOfDifference(differences.back(), focus.measure));
        }
        standing.mean = sum / static_cast<double>(rows.size());
        if (learner != focus.reference) {
            standing.significant = tallyOf(study, learner, focus.reference, focus.measure);
            standing.wilcoxonP = wilcoxonTest(differences).p;
        }
        pValues.push_back(standing.wilcoxonP);
    }
    pValues = holmAdjusted(pValues);
    for (std::size_t learner = 0; learner < standings.size(); ++learner)
        standings[learner].adjustedP = pValues[learner];
}

std::vector<std::size_t> StudySummary::ranking() const
{
    std::vector<std::size_t> order(standings.size());
    std::iota(order.begin(), order.end(), 0);
    if (friedman)
        std::ranges::stable_sort(order, {}, [this](std::size_t learner) { return friedman->meanRanks[learner]; });
    return order;
}

} // namespace thymus
