#include "widgets/workspace/live_run.h"

#include <algorithm>

namespace thymus {

LiveRun::LiveRun(Experiment experiment, std::size_t predictorCount)
    : m_experiment(std::move(experiment)),
      // A trace holds every weight of every step, so wide tables record fewer folds.
      m_maxTracedFolds(std::clamp<std::size_t>(5000 / (predictorCount + 1), 1, 10)),
      m_progress(m_experiment.learners.size()),
      m_recorders(m_experiment.learners.size())
{
}

std::optional<EvaluationPlan> LiveRun::plan() const
{
    const std::lock_guard lock(m_mutex);
    return m_plan;
}

LiveRun::Progress LiveRun::progress(std::size_t learner) const
{
    const std::lock_guard lock(m_mutex);
    return m_progress[learner];
}

void LiveRun::updateTraces(std::vector<std::vector<Trace>>& traces) const
{
    const std::lock_guard lock(m_mutex);
    traces.resize(m_recorders.size());
    for (std::size_t learner = 0; learner < traces.size(); ++learner) {
        traces[learner].resize(m_recorders[learner].size());
        for (std::size_t fit = 0; fit < traces[learner].size(); ++fit)
            m_recorders[learner][fit].update(traces[learner][fit]);
    }
}

void LiveRun::foldsPlanned(const EvaluationPlan& carriedOut, std::size_t count)
{
    const std::lock_guard lock(m_mutex);
    m_plan = carriedOut;
    for (std::size_t learner = 0; learner < m_progress.size(); ++learner) {
        m_progress[learner].foldCount = count;
        m_progress[learner].criterion = *carriedOut.criterion;
        m_recorders[learner].resize(std::min(count, m_maxTracedFolds) + 1);
    }
}

TraceRecorder* LiveRun::traceFor(std::size_t learner, std::size_t fold)
{
    const std::lock_guard lock(m_mutex);
    if (fold == finalFit)
        return &m_recorders[learner].back();
    return fold < m_maxTracedFolds ? &m_recorders[learner][fold] : nullptr;
}

void LiveRun::foldFinished(std::size_t learner, std::size_t /*fold*/)
{
    const std::lock_guard lock(m_mutex);
    ++m_progress[learner].foldsDone;
}

void LiveRun::learnerFinished(std::size_t learner, const LearnerResult& result)
{
    const std::lock_guard lock(m_mutex);
    m_progress[learner].scores = static_cast<const Scores&>(result.metrics);
}

} // namespace thymus
