#pragma once

#include "core/study/rank_tests.h"
#include "core/study/study.h"

#include <array>

namespace thymus {

/// The first three are those of `Criterion`.
enum class StudyMeasure { Accuracy, Auc, LogLoss, Time };

inline constexpr std::array studyMeasures{StudyMeasure::Accuracy, StudyMeasure::Auc, StudyMeasure::LogLoss,
                                          StudyMeasure::Time};

/// With its unit, such as "Accuracy (%)".
std::string measureName(StudyMeasure measure);
/// In that unit.
double measureOf(const StudyCell& cell, StudyMeasure measure);
/// The standard deviation over folds; NaN for time, or with one fold.
double spreadOf(const StudyCell& cell, StudyMeasure measure);
std::string measureText(StudyMeasure measure, double value);
bool isLowerBetter(StudyMeasure measure);

/// How a study is looked at. It changes no cell.
struct StudyFocus {
    StudyMeasure measure = StudyMeasure::Accuracy;
    /// The learner that the others are held against.
    std::size_t reference = 0;
};

enum class Outcome { Win, Tie, Loss, Untested };

/// At the 5% level, by the corrected resampled t-test or, with one test set, a paired t-test. Times are not tested.
Outcome outcomeOf(const StudyCell& cell, const StudyCell& other, StudyMeasure measure);

/// Counts of wins, ties and losses.
struct Tally {
    std::array<std::size_t, 3> counts{};

    void add(Outcome outcome);
    /// "12/20/4".
    std::string text() const;
};

/// Of one learner against another, over the finished data sets.
Tally tallyOf(const Study& study, std::size_t learner, std::size_t other, StudyMeasure measure);

struct LearnerStanding {
    double mean = missingNumber;
    // Against the reference.
    Tally significant;
    /// By the scores alone.
    Tally plain;
    double wilcoxonP = missingNumber;
    /// After Holm's adjustment over all learners but the reference.
    double adjustedP = missingNumber;
};

/// Over the finished data sets on which the measure is defined for every learner.
struct StudySummary {
    StudySummary(const Study& study, const StudyFocus& focus);

    /// These point into the study.
    std::vector<const StudyRow*> rows;
    std::vector<LearnerStanding> standings;
    /// None without a data set, or with a single learner.
    std::optional<FriedmanTest> friedman;

    /// Best mean rank first.
    std::vector<std::size_t> ranking() const;
};

} // namespace thymus
