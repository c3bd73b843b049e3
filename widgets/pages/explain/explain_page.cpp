#include "widgets/pages/explain/explain_page.h"

#include "core/data/column_reading.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "widgets/pages/explain/explain_tab.h"

#include <QTabWidget>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr int wordsTabIndex = 3;
constexpr int weightsTabIndex = 5;

/// A project file may pair a run with a table that now reads differently.
std::optional<DataView> rowsMatching(const Schema& schema, const LoadedTable& table)
{
    const Dataset& dataset = table.dataset;
    if (!dataset.classIndex())
        return std::nullopt;
    const DataView rows(dataset);
    // A stored schema has no texts, and the table may have predictors that the run set aside.
    const auto same = [&](const Attribute& read, const Attribute& trained) {
        // A model without readings knows a sheet's percentages and durations on another scale.
        if (table.format.kind == TableFormat::Kind::Sheet && !trained.reading && read.reading &&
            !read.reading->unit.empty())
            return false;
        return read.isText() ? trained.isText() && read.name == trained.name : read == trained;
    };
    std::vector<std::size_t> used;
    for (std::size_t predictor = 0; predictor < rows.predictorCount() && used.size() < schema.predictors.size();
         ++predictor) {
        if (same(*rows.schema().predictors[predictor], *schema.predictors[used.size()]))
            used.push_back(predictor);
    }
    if (!same(*rows.schema().target, *schema.target) || used.size() < schema.predictors.size())
        return std::nullopt;
    return rows.selectPredictors(used);
}

} // namespace

ExplainPage::ExplainPage(Workspace& workspace)
    : Page(workspace, tr("Explain"), tr("How the model that was fitted on all rows makes its predictions.")),
      m_model(makeCombo(
          tr("Model"), [this](int) { invalidate(); }, 28)),
      m_tabs(new QTabWidget)
{
    headerActions()->addWidget(makeLabel(tr("Model"), "muted"));
    headerActions()->addWidget(m_model);
    m_tabs->setAccessibleName(tr("Views of the model"));
    const auto addTab = [this](ExplainTab* tab, const QString& title) {
        m_views.push_back(tab);
        m_tabs->addTab(tab, title);
    };
    addTab(makeTuningTab(), tr("Tuning"));
    addTab(makeOddsRatiosTab(), tr("Odds ratios"));
    addTab(makeTreeTab(), tr("Tree"));
    addTab(makeRankedWordsTab(), tr("Words"));
    addTab(makeProbabilityTab(), tr("Probability tables"));
    addTab(makeWeightsTab(), tr("Weights"));
    addTab(makeInteractionsTab(), tr("Interactions"));
    addTab(makeDistributionsTab(), tr("Distributions"));
    addTab(makeWhatIfTab(), tr("What if"));
    addTab(makeOneRowTab(), tr("One row"));
    addTab(makeImportanceTab(), tr("Importance"));
    // These wait for a model that has them.
    for (const int index : {0, 1, 2, 3, 4, 6})
        m_tabs->setTabVisible(index, false);
    m_tabs->setCurrentIndex(weightsTabIndex);
    body()->addWidget(m_tabs);
    watch(m_job, tr("Explaining"));
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged, &Workspace::dataHashed);
}

void ExplainPage::listModels(const Run& run)
{
    m_learners = run.evaluation.ranking();
    QStringList names;
    for (const std::size_t learner : m_learners)
        names << qt(displayName(run.models[learner].spec));
    // The page starts with the best model that has a tuning curve, or else weights, to show.
    auto weighted =
        std::ranges::find_if(m_learners, [&](std::size_t learner) { return run.models[learner].tuning != nullptr; });
    if (weighted == m_learners.end())
        weighted = std::ranges::find_if(
            m_learners, [&](std::size_t learner) { return hasLearnedWeights(run.evaluation.results[learner]); });
    refillCombo(m_model, names, weighted == m_learners.end() ? 0 : static_cast<int>(weighted - m_learners.begin()));
}

void ExplainPage::refresh()
{
    if (!requireRun())
        return;
    const RunPtr& run = workspace().currentRun();
    if (run->models.empty()) {
        showEmpty(tr("This run kept no models to explain."), tr("Train and compare"), [this] { workspace().train(); });
        return;
    }
    if (run != m_shown.run)
        listModels(*run);
    const std::size_t learner = m_learners[m_model->currentIndex()];
    const Shown wanted{run, learner, workspace().decisionFor(*run, learner),
                       workspace().hasDataOf(*run) ? workspace().table() : nullptr};
    if (std::exchange(m_shown, wanted) != wanted)
        showModel();
}

void ExplainPage::showModel()
{
    const auto gather = [shown = m_shown,
                         trained = workspace().modelOf(*m_shown.run, m_shown.learner)](const RunContext& context) {
        ExplainSubject subject{shown.run, shown.learner, trained, trained.model->summary()};
        subject.tables = trained.model->probabilityTables();
        if (shown.table)
            subject.data = rowsMatching(*trained.schema, *shown.table);
        if (subject.data)
            subject.scales = whatIfScales(*subject.data, context);
        return std::make_shared<const ExplainSubject>(std::move(subject));
    };
    m_job.start(gather, [this](const ExplainSubjectPtr& subject) {
        const bool newlyTuned = subject->trained.tuning && !m_tabs->isTabVisible(0);
        const bool newlyText = !m_tabs->isTabVisible(wordsTabIndex) && m_views[wordsTabIndex]->suits(*subject);
        // Plain naive Bayes has tables to show, and no weights.
        const bool tablesFirst = subject->tables && m_tabs->currentIndex() == weightsTabIndex;
        const bool suited =
            m_views[m_tabs->currentIndex()]->suits(*subject) && !newlyTuned && !newlyText && !tablesFirst;
        for (ExplainTab* view : m_views)
            view->setSubject(subject);
        for (int index = 0; index < m_tabs->count(); ++index)
            m_tabs->setTabVisible(index, m_views[index]->suits(*subject));
        if (!suited)
            m_tabs->setCurrentWidget(
                *std::ranges::find_if(m_views, [&](const ExplainTab* view) { return view->suits(*subject); }));
    });
}

} // namespace thymus
