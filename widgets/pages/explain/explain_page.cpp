#include "widgets/pages/explain/explain_page.h"

#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/report/report_data.h"

#include <QTabWidget>

#include <algorithm>
#include <utility>

namespace thymus {

ExplainPage::ExplainPage(Workspace& workspace)
    : Page(workspace, tr("Explain"), tr("How the model that was fitted on all rows makes its predictions.")),
      m_model(makeCombo(
          tr("Model"), [this](int) { invalidate(); }, 28)),
      m_tabs(new QTabWidget)
{
    headerActions()->addWidget(makeLabel(tr("Model"), "muted"));
    headerActions()->addWidget(m_model);
    m_tabs->setAccessibleName(tr("Views of the model"));
    // The page opens on the first that suits the model. All but a few wait for a model that has them.
    const auto addTab = [this](ExplainTab* tab, const QString& title, bool usual = false) {
        m_views.push_back(tab);
        m_tabs->setTabVisible(m_tabs->addTab(tab, title), usual);
    };
    addTab(makeTuningTab(), tr("Tuning"));
    addTab(makeTreeTab(), tr("Tree"));
    addTab(makeRankedWordsTab(), tr("Words"));
    addTab(makeProbabilityTab(), tr("Probability tables"));
    addTab(makeEffectsTab(), tr("Effects"), true);
    addTab(makeOddsRatiosTab(), tr("Odds ratios"));
    addTab(makeWeightsTab(), tr("Weights"));
    addTab(makeInteractionsTab(), tr("Interactions"));
    addTab(makeDistributionsTab(), tr("Distributions"), true);
    addTab(makeWhatIfTab(), tr("What if"), true);
    addTab(makeNomogramTab(), tr("Nomogram"));
    addTab(makeOneRowTab(), tr("One row"), true);
    addTab(makeImportanceTab(), tr("Importance"), true);
    m_tabs->setCurrentIndex(4);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { m_userChoseTab = true; });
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
    // The page starts with the best model that has a tuning curve, or else the best that has learned anything.
    auto first =
        std::ranges::find_if(m_learners, [&](std::size_t learner) { return run.models[learner].tuning != nullptr; });
    if (first == m_learners.end())
        first = std::ranges::find_if(m_learners,
                                     [&](std::size_t learner) { return !isBaseline(run.models[learner].spec); });
    refillCombo(m_model, names, first == m_learners.end() ? 0 : static_cast<int>(first - m_learners.begin()));
    m_userChoseTab = false;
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
            subject.data = rowsMatching(*trained.schema, shown.table->dataset,
                                        shown.table->format.kind == TableFormat::Kind::Sheet);
        if (subject.data)
            subject.scales = whatIfScales(*subject.data, context);
        return std::make_shared<const ExplainSubject>(std::move(subject));
    };
    m_job.start(gather, [this](const ExplainSubjectPtr& subject) {
        const auto suits = [&](const ExplainTab* view) { return view->suits(*subject); };
        const bool stays = m_userChoseTab && suits(m_views[m_tabs->currentIndex()]);
        ExplainTab* wanted = stays ? m_views[m_tabs->currentIndex()] : *std::ranges::find_if(m_views, suits);
        // Hidden meanwhile, so that no tab starts work that nobody will see.
        m_tabs->hide();
        for (int index = 0; index < m_tabs->count(); ++index) {
            m_views[index]->setSubject(subject);
            // A call that changes nothing makes Qt forget that the bar needs a new layout.
            if (const bool suited = suits(m_views[index]); suited != m_tabs->isTabVisible(index))
                m_tabs->setTabVisible(index, suited);
        }
        m_tabs->setCurrentWidget(wanted);
        m_tabs->show();
        m_userChoseTab = stays;
    });
}

} // namespace thymus
