#include "widgets/pages/study/study_page.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/study/study_runner.h"
#include "core/study/study_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/pages/study/study_results.h"
#include "widgets/pages/study/study_setup.h"
#include "widgets/report/study_export.h"
#include "widgets/workspace/project_manager.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QTabWidget>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr int studyGridTab = 1;

} // namespace

/// Written by the study's thread, and emptied by the page.
struct StudyPage::LiveRows {
    std::mutex mutex;
    std::map<std::size_t, StudyRow> changed;
};

StudyPage::StudyPage(Workspace& workspace)
    : Page(workspace, tr("Study")),
      m_setup(new StudySetup),
      m_results(new StudyResults(this)),
      m_tabs(new QTabWidget),
      m_changed(new Banner),
      m_run(makeButton(
          tr("Run study"), [this] { m_job.isRunning() ? m_job.stop() : run(); }, "primary")),
      m_export(makeButton(
          tr("Export study"), [this] { exportResults(); }, "", "download")),
      m_cellFolder(pathOf(applicationFolder("study-cells"))),
      m_job(this),
      m_fileJob(this)
{
    setAcceptDrops(true);
    const auto copyCommand = [this] {
        QApplication::clipboard()->setText(qt(shellCommand(plan().command())));
        announce(this, tr("Copied the command that runs this study"));
    };
    m_useTable = makeButton(tr("Use the open table"), [this] { useOpenTable(); }, "quiet", "table");
    m_useTable->setToolTip(
        tr("Make the open table the study's only data set, with its column roles and its preparation"));
    headerActions()->addWidget(m_useTable);
    headerActions()->addWidget(
        widgetOf(rowOf({makeButton(tr("Copy command"), copyCommand, "quiet", "terminal"), m_export, m_run})));

    const auto addTab = [this](QWidget* pane, const QString& title) {
        QVBoxLayout* layout = columnOf({pane});
        layout->setContentsMargins(0, 12, 0, 0);
        m_tabs->addTab(widgetOf(layout), title);
    };
    addTab(m_setup, tr("Set-up"));
    addTab(m_results->gridPane(), tr("Grid"));
    addTab(m_results->ranksPane(), tr("Ranks"));
    addTab(m_results->pairsPane(), tr("Pairs"));
    m_tabs->setAccessibleName(tr("Study views"));
    m_tabs->setCornerWidget(m_results->focusControls());
    body()->addWidget(m_changed);
    body()->addWidget(m_tabs, 1);

    connect(m_setup, &StudySetup::edited, this, &StudyPage::setPlan);
    connect(m_setup, &StudySetup::refused, &banner(), &Banner::showProblem);
    connect(m_tabs, &QTabWidget::currentChanged, this, &StudyPage::invalidate);
    connect(&m_job, &Job::ticked, this, [this] {
        if (m_sinceShown.hasExpired(250))
            takeLiveRows();
    });
    connect(&m_job, &Job::ended, this, [this] {
        takeLiveRows();
        if (m_live)
            keepStudy();
        invalidate();
    });
    watch(m_job, tr("Running the study"));
    watch(m_keepJob, tr("Adding the study to the project"));
    watch(m_fileJob, tr("Reading the study"));
    connect(&workspace, &Workspace::projectEnding, this, [this] {
        m_live.reset();
        m_study.reset();
        m_storedSeen = false;
        m_cellFolder = pathOf(applicationFolder("study-cells"));
        m_tabs->setCurrentIndex(0);
        banner().hide();
    });
    refreshOn(&Workspace::settingsChanged, &Workspace::tableChanged);
}

StudyPlan StudyPage::plan() const
{
    try {
        const Json state = workspace().pageState("study");
        return state.is_null() ? StudyPlan() : StudyPlan::fromJson(state);
    } catch (const std::exception&) {
        banner().showProblem(tr("The project's study could not be read: %1").arg(qt(describeCurrentException())));
        return {};
    }
}

void StudyPage::setPlan(const StudyPlan& plan, const QString& description)
{
    banner().hide();
    workspace().setPageState("study", plan.toJson(), description);
}

void StudyPage::refresh()
{
    if (!std::exchange(m_storedSeen, true))
        showStoredStudy();
    const StudyPlan wanted = plan();
    m_setup->showPlan(wanted, withBaselineLast(workspace().settings().experiment().learners));
    if (wanted.datasets.empty() && !m_job.isRunning()) {
        setSubtitle({});
        showEmpty(tr("Drop a folder of tables here to compare learners on all of them."), tr("Choose a folder"),
                  [this] { m_setup->askForFolder(); });
        m_useTable->show();
        m_useTable->parentWidget()->setVisible(workspace().table() != nullptr);
        m_run->parentWidget()->hide();
        return;
    }
    showContent();
    const bool onResults = m_study && m_tabs->currentIndex() >= studyGridTab;
    setSubtitle(qt(studyOverview(onResults ? *m_study : Study(wanted), onResults)));
    for (int tab = studyGridTab; tab < m_tabs->count(); ++tab)
        m_tabs->setTabVisible(tab, m_study != nullptr);
    m_results->focusControls()->setVisible(onResults);
    m_run->parentWidget()->show();
    m_useTable->setVisible(workspace().table() != nullptr && !onResults);
    m_export->setEnabled(m_study && m_study->doneCells() > 0);
    m_run->setText(m_job.isRunning() ? tr("Stop study") : tr("Run study"));
    m_run->setAccessibleName(m_run->text());
    m_changed->showMessage(Banner::Tone::Warning, onResults && m_study->plan != wanted
                                                      ? tr("Settings changed. Run the study again. Only the results "
                                                           "that the change affects are calculated again.")
                                                      : QString());
}

void StudyPage::useOpenTable()
{
    m_setup->useTable(workspace().settings().source, workspace().settings().preparation);
}

void StudyPage::run()
{
    const StudyPlan wanted = plan();
    try {
        wanted.check();
    } catch (const Error& error) {
        banner().showProblem(error.what());
        return;
    }
    banner().hide();
    m_live = std::make_shared<LiveRows>();
    showStudy(Study(wanted));
    const auto work = [wanted, folder = m_cellFolder, live = m_live](const RunContext& context) {
        runStudy(wanted, CellStore(folder), {}, context, [&](std::size_t dataset, const StudyRow& row) {
            const std::lock_guard lock(live->mutex);
            live->changed.insert_or_assign(dataset, row);
        });
        return context.warnings();
    };
    m_job.start(work, [this](const std::vector<std::string>& warnings) {
        takeLiveRows();
        showWarnings(warnings);
    });
}

void StudyPage::takeLiveRows()
{
    std::map<std::size_t, StudyRow> changed;
    if (m_live) {
        const std::lock_guard lock(m_live->mutex);
        changed.swap(m_live->changed);
    }
    if (changed.empty())
        return;
    const auto study = std::make_shared<Study>(*m_study);
    for (auto& [dataset, row] : changed)
        study->rows[dataset] = std::move(row);
    m_study = study;
    m_results->show(m_study);
    m_sinceShown.start();
    // Not `invalidate`, which would reset a field that the user is typing in.
    m_export->setEnabled(m_study->doneCells() > 0);
    if (m_tabs->currentIndex() >= studyGridTab)
        setSubtitle(qt(studyOverview(*m_study)));
}

void StudyPage::showStudy(Study study)
{
    m_study = std::make_shared<const Study>(std::move(study));
    m_results->show(m_study);
    m_sinceShown.start();
    m_tabs->setTabVisible(studyGridTab, true);
    m_tabs->setCurrentIndex(std::max(studyGridTab, m_tabs->currentIndex()));
    invalidate();
}

void StudyPage::keepStudy()
{
    if (m_study->doneCells() == 0)
        return;
    m_keepJob.start(
        [study = m_study](const RunContext&) { return jsonText(study->toJson()); },
        [this](std::string text) { workspace().setStudy(std::make_shared<const std::string>(std::move(text))); });
}

void StudyPage::showStoredStudy()
{
    if (!workspace().study() || m_fileJob.isRunning())
        return;
    const auto read = [text = workspace().study()](const RunContext&) {
        try {
            const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= maxJsonDepth; };
            return Study::fromJson(Json::parse(*text, shallow));
        } catch (const std::exception&) {
            throw Error(phrase("The results of the project's study are damaged. Run the study again."));
        }
    };
    m_fileJob.start(read, [this](Study study) {
        if (!m_study)
            showStudy(std::move(study));
    });
}

void StudyPage::showWarnings(const std::vector<std::string>& warnings)
{
    if (warnings.empty())
        return;
    const auto failed = std::ranges::find_if_not(m_study->rows, &StudyRow::isFinished);
    const bool whole = failed == m_study->rows.end();
    banner().showMessage(whole ? Banner::Tone::Info : Banner::Tone::Warning,
                         whole ? qt(warnings.front())
                               : tr("%1 of %2 data sets could not be finished. %3")
                                     .arg(countLabel(m_study->rows.size() - m_study->finishedRows().size()),
                                          countLabel(m_study->rows.size()), qt(failed->problems.at(0))));
    if (warnings.size() > 1) {
        const auto showAll = [this, warnings] {
            QMessageBox box(QMessageBox::NoIcon, tr("Notes on the study"),
                            tr("The study left %1 notes.").arg(warnings.size()), QMessageBox::Close, this);
            box.setDetailedText(qt(joined(warnings, "\n\n")));
            box.exec();
        };
        banner().addButton(tr("All %1 notes").arg(warnings.size()), showAll, "quiet");
    }
    banner().addCloseButton();
}

void StudyPage::exportResults()
{
    const std::filesystem::path path =
        askSavePath(this, tr("Export study"), tr("study"),
                    {tr("Report (*.pdf)"), tr("Report for Word (*.docx)"), tr("Report as a web page (*.html)"),
                     tr("Excel workbook (*.xlsx)"), tr("CSV (*.csv)"), tr("LaTeX (*.tex)"), tr("Markdown (*.md)"),
                     tr("Thymus study (*.thymus-study)")});
    saveInBackground(this, path,
                     [path, study = m_study, focus = m_results->focus(),
                      edits = FigureEdits::of(workspace().settings())](const RunContext&) {
                         for (const std::filesystem::path& dataset : study->plan.datasets)
                             checkOutputPath(path, dataset);
                         exportStudy(path, *study, focus, edits);
                     });
}

bool StudyPage::openFile(const std::filesystem::path& path)
{
    if (extensionOf(path) != studyExtension) {
        // One folder of images, or a file without an extension, is a table for the other pages.
        std::error_code absent;
        if (!std::filesystem::is_directory(path, absent) || datasetsInFolder(path).empty())
            return false;
        m_setup->addPaths({path});
        m_tabs->setCurrentIndex(0);
        return true;
    }
    m_fileJob.start([path](const RunContext&) { return readStudyFile(path); },
                    [this, path](Study study) {
                        m_job.stop();
                        m_live.reset();
                        // A study from the command line goes on in its own folder.
                        std::error_code absent;
                        const std::filesystem::path cells = path.parent_path() / studyCellFolder;
                        m_cellFolder = std::filesystem::is_directory(cells, absent)
                                           ? cells
                                           : pathOf(applicationFolder("study-cells"));
                        setPlan(study.plan, tr("Open a study"));
                        showStudy(std::move(study));
                        keepStudy();
                    });
    return true;
}

void StudyPage::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void StudyPage::dropEvent(QDropEvent* event)
{
    event->acceptProposedAction();
    std::vector<std::filesystem::path> datasets;
    for (const QUrl& url : event->mimeData()->urls()) {
        const QString file = url.toLocalFile();
        if (const std::string extension = extensionOf(pathOf(file));
            extension == studyExtension || extension == projectExtension)
            QMetaObject::invokeMethod(this, [this, file] { workspace().openRequested(file); }, Qt::QueuedConnection);
        else if (url.isLocalFile())
            datasets.push_back(pathOf(file));
    }
    if (!datasets.empty()) {
        m_setup->addPaths(datasets);
        m_tabs->setCurrentIndex(0);
    }
}

} // namespace thymus
