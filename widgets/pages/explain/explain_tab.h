#pragma once

#include "core/explain/calculation.h"
#include "core/explain/what_if.h"
#include "core/project/run.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure.h"
#include "widgets/workspace/job.h"

class QStackedLayout;

namespace thymus {

class Chart;

/// A model of a run, with what the tabs need to explain it. Immutable, so jobs can hold it.
struct ExplainSubject {
    RunPtr run;
    std::size_t learner = 0;
    TrainedModel trained;
    ModelSummary summary;
    /// The rows that it was trained on; none if the open table is another.
    std::optional<DataView> data = {};
    std::vector<WhatIfScale> scales = {};
    std::shared_ptr<const ProbabilityTables> tables = {};

    const TermEffects& effects() const { return run->effects[learner]; }
    bool hasOnlyTexts() const;
    const Model& model() const { return *trained.model; }
    const Schema& schema() const { return *trained.schema; }
    /// Only for tabs that need data, which are not refreshed without it.
    const DataView& rows() const { return data.value(); }
};

using ExplainSubjectPtr = std::shared_ptr<const ExplainSubject>;

/// One view of a model. It works only while it can be seen, and shows a sentence when it has nothing to draw.
class ExplainTab : public QWidget {
    Q_OBJECT

public:
    void setSubject(ExplainSubjectPtr subject);
    /// Otherwise the tab is hidden.
    virtual bool suits(const ExplainSubject& subject) const;

protected:
    enum class Needs { Model, Data };

    explicit ExplainTab(Needs needs);

    /// Shows `subject()`, which has changed.
    virtual void refresh() = 0;

    const ExplainSubjectPtr& subject() const { return m_subject; }
    void setContent(QWidget* content);
    void showContent();
    void showSentence(const QString& sentence);
    /// Stopped when the subject changes; a failure shows as the sentence.
    Job& job() { return m_job; }

    void showEvent(QShowEvent* event) override;

private:
    void refreshIfNeeded();

    Needs m_needs;
    ExplainSubjectPtr m_subject;
    bool m_outdated = false;
    QStackedLayout* m_stack;
    QLabel* m_sentence;
    Job m_job;
};

ExplainTab* makeEffectsTab();
ExplainTab* makeNomogramTab();
ExplainTab* makeWeightsTab();
ExplainTab* makeInteractionsTab();
ExplainTab* makeDistributionsTab();
ExplainTab* makeWhatIfTab();
ExplainTab* makeRankedWordsTab();
ExplainTab* makeOneRowTab();
ExplainTab* makeProbabilityTab();
ExplainTab* makeTreeTab();
ExplainTab* makeTuningTab();
ExplainTab* makeOddsRatiosTab();
ExplainTab* makeImportanceTab();

/// For a figure that needs a least size: the plot scrolls, and the chart's title and buttons stay.
void letPlotScroll(Chart& chart);

/// Lists `entries`, and keeps the choice if it is still among them.
void refillCombo(QComboBox* combo, const QStringList& entries, int fallback);

} // namespace thymus
