#pragma once

#include "core/eval/metrics.h"
#include "core/eval/score_sample.h"
#include "core/learners/model.h"

namespace thymus {

/// The test rows of all folds, one fold after another.
struct TestRows {
    /// In the data, or in the test file if there is one.
    std::vector<RowIndex> sourceRows;
    std::vector<Code> truth;
    /// Empty when every row counts once.
    std::vector<double> weights;
    /// Fold f is [foldStarts[f], foldStarts[f + 1]).
    std::vector<std::size_t> foldStarts{0};
    /// Test rows over training rows, for the corrected t-test.
    double testToTrainingRatio = 0;
    /// Rows that are not independent share a number, from 0: a group, a stretch of time, or one row in several repeats.
    /// Empty if there are none.
    std::vector<RowIndex> clusters = {};

    std::size_t foldCount() const { return foldStarts.size() - 1; }
};

struct LearnerResult {
    Spec spec;
    /// A row for each test row.
    Matrix probabilities;
    /// Of the first `maxFoldsWithSummaries` folds.
    std::vector<std::vector<TermWeight>> foldWeights;
    /// Wall time over all folds.
    double seconds = 0;
    /// If it weights attributes: against the same fits with all weights 1, by the evaluation's criterion.
    std::optional<PairedTest> weighting;

    // These follow from the probabilities: see `scoreResult`.
    Metrics metrics;
    std::vector<Scores> folds;
    ScoreSample sample;

    /// The standard deviation over folds; NaN with fewer than two.
    double spread(Criterion criterion) const;
};

inline constexpr std::size_t maxFoldsWithSummaries = 100;

struct Evaluation {
    /// As carried out: too few rows for the folds means leave-one-out.
    EvaluationPlan plan;
    std::shared_ptr<const Schema> schema;
    TestRows rows;
    std::vector<LearnerResult> results;
    /// How attribute selection ranked the columns in each of the first `maxFoldsWithSummaries` folds.
    std::vector<ColumnRanking> foldRankings = {};

    Criterion criterion() const { return plan.criterion.value_or(Criterion::Accuracy); }
    Predictions predictions(const LearnerResult& result) const
    {
        return {rows.truth, rows.weights, result.probabilities};
    }
    /// Places in `results`, best first by the criterion, the baseline last.
    std::vector<std::size_t> ranking() const;
};

/// Hears of a running evaluation, from any thread.
class EvaluationObserver {
public:
    virtual ~EvaluationObserver() = default;

    virtual void foldsPlanned(const EvaluationPlan& /*carriedOut*/, std::size_t /*count*/) {}
    virtual TraceRecorder* traceFor(std::size_t /*learner*/, std::size_t /*fold*/) { return nullptr; }
    virtual void foldFinished(std::size_t /*learner*/, std::size_t /*fold*/) {}
    virtual void learnerFinished(std::size_t /*learner*/, const LearnerResult& /*result*/) {}
};

struct EvaluationOptions {
    /// Needed if the plan names a test file: its rows in the data's schema.
    std::optional<DataView> testRows = {};
    CurveDetail curves = CurveDetail::Drawing;
    EvaluationObserver* observer = nullptr;
    /// Otherwise each result gives them up once it is scored.
    bool keepProbabilities = true;
    bool testWeighting = true;
};

/// Fits each learner, with its preparation, on the same folds. All randomness comes from the plan's seed.
Evaluation evaluate(const DataView& data, const Experiment& experiment, const RunContext& context,
                    const EvaluationOptions& options = {});

/// Fills `metrics`, `folds` and `sample`.
void scoreResult(const Evaluation& evaluation, LearnerResult& result, CurveDetail curves);

} // namespace thymus
