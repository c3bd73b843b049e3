#pragma once

#include "core/project/run.h"

#include <deque>

namespace thymus {

/// How far a run has come. The engine's threads write it, and the Training page reads it on a timer.
class LiveRun : public EvaluationObserver {
public:
    struct Progress {
        std::size_t foldCount = 0;
        std::size_t foldsDone = 0;
        /// Once all folds are done.
        std::optional<Scores> scores = {};
        Criterion criterion = Criterion::Accuracy;
    };

    LiveRun(Experiment experiment, std::size_t predictorCount);

    const Experiment& experiment() const { return m_experiment; }
    /// As carried out; none until the folds are made.
    std::optional<EvaluationPlan> plan() const;
    Progress progress(std::size_t learner) const;
    /// Brings a copy, laid out as `Run::traces`, up to date.
    void updateTraces(std::vector<std::vector<Trace>>& traces) const;

    void foldsPlanned(const EvaluationPlan& carriedOut, std::size_t count) override;
    TraceRecorder* traceFor(std::size_t learner, std::size_t fold) override;
    void foldFinished(std::size_t learner, std::size_t fold) override;
    void learnerFinished(std::size_t learner, const LearnerResult& result) override;

private:
    Experiment m_experiment;
    std::size_t m_maxTracedFolds;
    mutable std::mutex m_mutex;
    std::optional<EvaluationPlan> m_plan;
    std::vector<Progress> m_progress;
    std::vector<std::deque<TraceRecorder>> m_recorders;
};

} // namespace thymus
