#pragma once

#include "widgets/pages/page.h"

class QTabBar;

namespace thymus {

class ComparisonView;
class ModelChip;
class TracePlayer;

/// Shows the run in progress, or else replays the current one.
class TrainingPage : public Page {
    Q_OBJECT

public:
    explicit TrainingPage(Workspace& workspace);

private:
    enum View { Progress, Population, Compare };
    using Traces = std::vector<std::vector<Trace>>;

    void refresh() override;
    void begin(const Experiment& experiment);
    void showPlan(const EvaluationPlan& carriedOut);
    void showLiveProgress();
    void showFinished(const Run& run);
    /// Selects a fit that has grown since `before`, unless the selected one has.
    void followGrowth(const std::vector<std::vector<std::size_t>>& before);
    void followBestTrace();
    void showView();
    void recordPopulation();
    void showTrace();
    void select(std::size_t learner, std::size_t fit);
    std::shared_ptr<const Trace> currentTrace() const;
    void exportRoc();
    void exportTrace();

    /// What is on show: a run in progress, or a finished one.
    std::shared_ptr<const LiveRun> m_live;
    RunPtr m_run;
    std::shared_ptr<Traces> m_liveTraces;
    std::shared_ptr<const Traces> m_traces;
    std::vector<Spec> m_learners;
    std::size_t m_learner = 0;
    std::size_t m_fit = 0;
    /// Until the user picks a model, the page picks the one most worth watching.
    bool m_userChose = false;
    /// A replay of an earlier run would then pass for the one that was asked for.
    bool m_lastGaveNoRun = false;

    QHBoxLayout* m_chipRow;
    std::vector<ModelChip*> m_chips;
    Banner* m_verdict;
    TracePlayer* m_player;
    QComboBox* m_fitChoice;
    QPushButton* m_exportTrace;
    QPushButton* m_keepBest;
    QTabBar* m_views;
    /// Made when it is first needed.
    ComparisonView* m_comparison = nullptr;
    Job m_populationJob;
};

} // namespace thymus
