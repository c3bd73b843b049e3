#include "widgets/pages/training/training_page.h"

#include "core/base/files.h"
#include "core/eval/training.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/report/point_files.h"
#include "core/report/verdict.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/pages/training/comparison_view.h"
#include "widgets/pages/training/model_chip.h"
#include "widgets/pages/training/population_view.h"
#include "widgets/pages/training/trace_player.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/result_figures.h"

#include <QScrollArea>
#include <QTabBar>

#include <utility>

namespace thymus {

TrainingPage::TrainingPage(Workspace& workspace)
    : Page(workspace, tr("Training")),
      m_chipRow(rowOf({})),
      m_verdict(new Banner),
      m_player(new TracePlayer),
      m_fitChoice(makeCombo(
          tr("Fold"),
          [this](int fit) {
              m_userChose = true;
              select(m_learner, static_cast<std::size_t>(fit));
          },
          8)),
      m_exportTrace(makeButton(
          tr("Export trace"), [this] { exportTrace(); }, "quiet", "download")),
      m_views(new QTabBar)
{
    for (const QString& title : {tr("Progress"), tr("Population"), tr("Compare")})
        m_views->addTab(title);
    m_views->setAccessibleName(tr("Views of the search"));
    m_views->setDrawBase(false);
    m_views->hide();
    connect(m_views, &QTabBar::currentChanged, this, &TrainingPage::showView);
    headerActions()->addWidget(m_views);
    watch(m_populationJob, tr("Repeating the search"));
    m_keepBest = makeButton(
        tr("Stop and keep best"),
        [this] {
            this->workspace().trainJob().wrapUp();
            m_keepBest->setEnabled(false);
        },
        "", "stop-fill");
    m_keepBest->setToolTip(tr("End each search with the best that it has found, and score that"));
    headerActions()->addWidget(m_keepBest);
    m_player->controls()->addWidget(m_fitChoice);
    m_player->controls()->addWidget(m_exportTrace);

    m_chipRow->setAlignment(Qt::AlignTop);
    QScrollArea* chips = scrolling(widgetOf(m_chipRow));
    chips->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    body()->addWidget(m_verdict);
    body()->addWidget(chips);
    body()->addWidget(m_player, 1);

    connect(&workspace.trainJob(), &Job::failed, this, [this] { m_lastGaveNoRun = true; });
    connect(&workspace.trainJob(), &Job::stopped, this, [this] {
        const RunPtr& run = this->workspace().currentRun();
        m_lastGaveNoRun = run && run->source.path != this->workspace().settings().source.path;
    });
    for (const auto change : {&Workspace::runStarted, &Workspace::runsChanged})
        connect(&workspace, change, this, [this] { m_lastGaveNoRun = false; });
    workspace.trainJob().onRunningChanged(this, [this](bool) { invalidate(); });
    connect(&workspace.trainJob(), &Job::ticked, this, [this] {
        if (isVisible() && m_live)
            showLiveProgress();
    });
    refreshOn(&Workspace::runStarted, &Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged,
              &Workspace::dataHashed);
}

void TrainingPage::refresh()
{
    const std::shared_ptr<const LiveRun> live = workspace().liveRun();
    m_keepBest->setVisible(live != nullptr);
    if (live) {
        showContent();
        if (std::exchange(m_live, live) != live) {
            m_traces = m_liveTraces = std::make_shared<Traces>();
            m_keepBest->setEnabled(true);
            m_verdict->showMessage(
                Banner::Tone::Info,
                tr("Training. The charts show the training rows only. Test rows are used only for the scores."));
            begin(live->experiment());
        }
        showLiveProgress();
        return;
    }

    const bool wasLive = std::exchange(m_live, nullptr) != nullptr;
    m_liveTraces.reset();
    if (m_lastGaveNoRun)
        showEmpty(tr("The last training did not finish, so there is nothing to show."), tr("Check the data"),
                  [this] { workspace().pageRequested("data"); });
    if (m_lastGaveNoRun || !requireRun()) {
        setSubtitle({});
        m_run.reset();
        return;
    }
    const RunPtr run = workspace().currentRun();
    const bool isNew = std::exchange(m_run, run) != run;
    if (!isNew && !wasLive)
        return;
    m_traces = {run, &run->traces};
    // The page stays on a fit that the user chose while the run was live.
    if (!wasLive || !isNew || !m_userChose || m_learners != run->experiment.learners)
        begin(run->experiment);
    showFinished(*run);
}

void TrainingPage::begin(const Experiment& experiment)
{
    m_learners = experiment.learners;
    m_userChose = false;
    {
        const QSignalBlocker quiet(m_views);
        m_views->setCurrentIndex(Progress);
    }
    m_chips.clear();
    clearLayout(m_chipRow);
    for (std::size_t learner = 0; learner < m_learners.size(); ++learner) {
        auto* chip = new ModelChip(qt(displayName(m_learners[learner])), modelInk(m_learners, learner));
        connect(chip, &ModelChip::clicked, this, [this, learner] {
            m_userChose = true;
            select(learner, m_fit);
        });
        m_chipRow->addWidget(chip);
        m_chips.push_back(chip);
    }
    m_chipRow->addStretch();
    const bool mayScroll = m_chips.size() > 4;
    m_chipRow->parentWidget()->parentWidget()->parentWidget()->setFixedHeight(mayScroll ? 64 : 52);
    setSubtitle({});
    select(m_learners.size() - 1, 0);
}

void TrainingPage::showPlan(const EvaluationPlan& carriedOut)
{
    setSubtitle(
        tr("Scores are %1, by %2.")
            .arg(qt(criterionName(carriedOut.criterion.value_or(Criterion::Accuracy))), qt(carriedOut.description())));
}

void TrainingPage::showLiveProgress()
{
    if (const std::optional<EvaluationPlan> plan = m_live->plan())
        showPlan(*plan);
    for (std::size_t learner = 0; learner < m_chips.size(); ++learner)
        m_chips[learner]->setProgress(m_live->progress(learner));
    const std::size_t known = currentTrace()->points.size();
    std::vector<std::vector<std::size_t>> before;
    for (const std::vector<Trace>& fits : *m_liveTraces) {
        before.emplace_back();
        for (const Trace& trace : fits)
            before.back().push_back(trace.points.size());
    }
    m_live->updateTraces(*m_liveTraces);
    if (!m_userChose && currentTrace()->points.size() == known)
        followGrowth(before);
    if (known == 0 || currentTrace()->points.size() != known)
        showTrace();
}

void TrainingPage::showFinished(const Run& run)
{
    showPlan(run.evaluation.plan);
    const std::size_t folds = run.evaluation.rows.foldCount();
    for (std::size_t learner = 0; learner < m_chips.size(); ++learner)
        m_chips[learner]->setProgress({folds, folds,
                                       static_cast<const Scores&>(run.evaluation.results[learner].metrics),
                                       run.evaluation.criterion()});
    const Verdict verdict = verdictOf(run);
    QStringList sentences{qt(verdict.headline)};
    if (!verdict.beatsBaseline)
        sentences << tr("No model is significantly better than the baseline.");
    if (!run.warnings.empty())
        sentences << tr("Read the warning in the results.");
    m_verdict->showMessage(sentences.size() == 1 ? Banner::Tone::Good : Banner::Tone::Warning, sentences.join(' '));
    m_verdict->addButton(tr("Export ROC"), [this] { exportRoc(); });
    m_verdict->addButton(tr("See the results"), [this] { workspace().pageRequested("results"); });
    followBestTrace();
    showView();
}

void TrainingPage::followGrowth(const std::vector<std::vector<std::size_t>>& before)
{
    for (std::size_t learner = m_traces->size(); learner-- > 0;) {
        for (std::size_t fit = (*m_traces)[learner].size(); fit-- > 0;) {
            const bool known = learner < before.size() && fit < before[learner].size();
            if ((*m_traces)[learner][fit].points.size() > (known ? before[learner][fit] : 0)) {
                select(learner, fit);
                return;
            }
        }
    }
}

void TrainingPage::followBestTrace()
{
    const auto interest = [this](std::size_t learner) {
        if (learner >= m_traces->size() || m_fit >= (*m_traces)[learner].size() ||
            (*m_traces)[learner][m_fit].points.empty())
            return 0;
        return learnerEntry(m_learners[learner].id).family == Family::Immune ? 2 : 1;
    };
    for (std::size_t learner = 0; learner < m_learners.size() && !m_userChose; ++learner) {
        if (interest(learner) > interest(m_learner))
            select(learner, m_fit);
    }
}

void TrainingPage::select(std::size_t learner, std::size_t fit)
{
    m_learner = learner;
    m_fit = fit;
    m_chips[learner]->setChecked(true);
    showView();
    m_player->replay();
}

void TrainingPage::showView()
{
    const std::vector<Convergence> searches = m_live || !m_run ? std::vector<Convergence>() : convergencesOf(*m_run);
    const int view = searches.empty() ? Progress : m_views->currentIndex();
    m_views->setVisible(!searches.empty());
    m_populationJob.stop();
    m_player->setVisible(view != Compare);
    m_fitChoice->setEnabled(view == Progress);
    if (view == Compare && m_comparison == nullptr)
        body()->addWidget(m_comparison = new ComparisonView, 1);
    if (m_comparison != nullptr)
        m_comparison->setVisible(view == Compare);
    if (view == Compare) {
        m_comparison->showRun(m_run, m_learner);
    } else if (view == Progress) {
        showTrace();
    } else if (std::ranges::count(searches, m_learner, &Convergence::learner) > 0) {
        recordPopulation();
    } else {
        m_player->showTrace(
            std::make_shared<Trace>(), {}, false,
            tr("%1 has no population. Choose another model above.").arg(qt(displayName(m_learners[m_learner]))));
    }
}

void TrainingPage::recordPopulation()
{
    // A run keeps too little of a search to draw it, but the same seed gives the same search again.
    m_fit = m_run->traces[m_learner].size() - 1;
    showTrace();
    const auto say = [this](const QString& sentence) {
        m_player->showTrace(std::make_shared<Trace>(), {}, false, sentence);
    };
    if (!workspace().hasDataOf(*m_run)) {
        say(tr("This view needs the table that the run was made from. Open it, or train again."));
        return;
    }
    say(tr("Repeating the search on all rows…"));
    const auto repeat = [table = workspace().table(), experiment = m_run->experiment,
                         learner = m_learner](const RunContext& context) {
        const auto search = std::make_shared<RecordedSearch>();
        TraceRecorder recorder(&search->record);
        trainModel(DataView(table->dataset), experiment.preparation, experiment.learners[learner],
                   context.withTrace(&recorder));
        search->trace = recorder.snapshot();
        return std::shared_ptr<const RecordedSearch>(search);
    };
    const auto show = [this, say](const std::shared_ptr<const RecordedSearch>& search) {
        if (search->trace.weightNames.size() < 2)
            say(tr("This view needs at least two weights."));
        else
            m_player->showPopulation(search, modelInk(m_learners, m_learner));
    };
    m_populationJob.start(repeat, show, m_run->experiment.plan.seed);
}

std::shared_ptr<const Trace> TrainingPage::currentTrace() const
{
    if (m_learner >= m_traces->size() || m_fit >= (*m_traces)[m_learner].size())
        return std::make_shared<Trace>();
    return {m_traces, &(*m_traces)[m_learner][m_fit]};
}

void TrainingPage::showTrace()
{
    const std::size_t fits = m_learner < m_traces->size() ? (*m_traces)[m_learner].size() : 0;
    if (std::cmp_not_equal(m_fitChoice->count(), fits)) {
        QStringList names;
        for (std::size_t fit = 1; fit <= fits; ++fit)
            names << (fit < fits ? tr("Fold %1").arg(fit) : tr("All rows"));
        fillCombo(m_fitChoice, names, 0);
    }
    m_fitChoice->setCurrentIndex(static_cast<int>(m_fit));

    const std::shared_ptr<const Trace> trace = currentTrace();
    const QString name = qt(displayName(m_learners[m_learner]));
    const bool pending = m_live && (!m_live->progress(m_learner).scores || m_fit + 1 == fits);
    m_exportTrace->setEnabled(!trace->points.empty());
    m_player->showTrace(trace, modelInk(m_learners, m_learner), m_live && (pending || !m_userChose),
                        pending ? tr("Waiting for the first step…")
                                : tr("%1 is fitted in one step, so it has no search to show.").arg(name));
}

void TrainingPage::exportRoc()
{
    const RunPtr run = m_run;
    const ResultFocus focus = ResultFocus::of(*run, run->evaluation.ranking().front(), workspace().settings());
    const std::filesystem::path path = askFigurePath(this, tr("roc"));
    saveInBackground(this, path, [=, edits = FigureEdits::of(workspace().settings())](const RunContext& context) {
        if (extensionOf(path) == ".csv")
            writeRocCsv(path, run->evaluation, context);
        else
            writeFigure(path, edits.appliedTo(rocFigure(*run, focus)));
    });
}

void TrainingPage::exportTrace()
{
    const Trace trace = *currentTrace();
    const auto path =
        askSavePath(this, tr("Export trace"), tr("%1-trace").arg(qt(m_learners[m_learner].id)), {tr("CSV (*.csv)")});
    saveInBackground(this, path, [path, trace](const RunContext&) { writeTraceCsv(path, trace); });
}

} // namespace thymus
