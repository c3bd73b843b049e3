#include "app/window/main_window.h"

#include "app/window/input_guard.h"
#include "app/window/manual_window.h"
#include "app/window/page_stack.h"
#include "app/window/status_bar.h"
#include "app/window/tab_order.h"
#include "app/window/top_bar.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/io/formats.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QDateTime>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

#include <algorithm>

namespace thymus {

MainWindow::MainWindow()
    : m_topBar(new TopBar(m_workspace)), m_pages(new PageStack(m_workspace)), m_statusBar(new StatusBar(m_workspace))
{
    setWindowIcon(QIcon(":/icons/thymus.svg"));
    setAcceptDrops(true);
    installInputGuard(this);
    setMinimumSize(920, 530);
    // The frame and its title bar come on top of this size, and are not known before the window is shown.
    constexpr QSize frameAllowance(16, 56);
    resize(QSize(1360, 860).boundedTo(screen()->availableSize() - frameAllowance));
    QVBoxLayout* layout = columnOf({m_topBar, m_pages}, 0);
    layout->setStretch(1, 1);
    setCentralWidget(widgetOf(layout));
    centralWidget()->setFocus();
    setStatusBar(m_statusBar);
    buildMenus();
    for (QWidget* bar : QWidgetList{menuBar(), m_topBar, m_statusBar})
        applyStyleSheet(bar);

    const auto follow = [this](Job& job, const QString& activity) {
        connect(&job, &Job::started, this, [this, &job, activity] { m_statusBar->follow(&job, activity); });
    };
    follow(m_workspace.loadJob(), tr("Reading"));
    follow(m_workspace.trainJob(), tr("Training"));
    follow(m_project.openJob(), tr("Opening the project"));
    connect(m_pages, &PageStack::jobStarted, m_statusBar, &StatusBar::follow);
    connect(&m_workspace, &Workspace::pageRequested, m_pages, &PageStack::showPage);
    connect(&m_workspace, &Workspace::openRequested, this, &MainWindow::openPath);
    connect(&m_workspace, &Workspace::statusMessage, this, &MainWindow::showStatus);
    connect(&m_workspace, &Workspace::problem, this, &MainWindow::showProblem);
    connect(&m_workspace, &Workspace::runStarted, this, [this] {
        m_pages->banner().hide();
        m_pages->showPage("training");
    });
    connectProject();
    connectWriters();
    m_pages->showPage("welcome");
    showTitle();
    offerRecovery();
}

MainWindow::~MainWindow()
{
    // The pages refer to the workspace, which as a member goes before the child widgets do.
    delete centralWidget();
    delete m_statusBar;
}

void MainWindow::buildFileMenu()
{
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("&New project"), QKeySequence::New, this, [this] {
        maybeSaveThen([this] {
            m_project.startNew();
            m_pages->showPage("welcome");
        });
    });
    file->addAction(tr("&Open…"), QKeySequence::Open, this, [this] { openPath({}); });
    file->addAction(tr("Open a folder of &images…"), this, [this] {
        if (const auto folder = askFolder(this, tr("Open a folder with a subfolder for each class")); !folder.empty())
            openPath(pathText(folder));
    });
    QMenu* recent = file->addMenu(tr("Open &recent"));
    connect(file, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : recentFiles())
            recent->addAction(plainCaption(path), this, [this, path] { openPath(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    file->addSeparator();
    file->addAction(tr("&Save project"), QKeySequence::Save, this, [this] { saveProject(false); });
    file->addAction(tr("Save project &as…"), QKeySequence("Ctrl+Shift+S"), this, [this] { saveProject(true); });
    file->addSeparator();
    file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::buildMenus()
{
    buildFileMenu();

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = m_workspace.undoStack().createUndoAction(this, tr("&Undo"));
    QAction* redo = m_workspace.undoStack().createRedoAction(this, tr("&Redo"));
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    edit->addActions({undo, redo});
    edit->addSeparator();
    edit->addAction(tr("&Paste a table"), QKeySequence::Paste, this, &MainWindow::pasteTable);

    QMenu* run = menuBar()->addMenu(tr("&Run"));
    QAction* train = run->addAction(tr("&Train and compare"), QKeySequence("Ctrl+R"), m_topBar, &TopBar::trainOrStop);
    QAction* keepBest = run->addAction(tr("Stop and &keep best"), &m_workspace.trainJob(), &Job::wrapUp);
    keepBest->setEnabled(false);
    m_workspace.trainJob().onRunningChanged(this, [train, keepBest](bool running) {
        train->setText(running ? tr("&Stop") : tr("&Train and compare"));
        keepBest->setEnabled(running);
    });

    QMenu* view = menuBar()->addMenu(tr("&View"));
    int number = 0;
    for (const PageEntry& entry : m_pages->entries()) {
        const QKeySequence shortcut = number <= 9 ? QKeySequence(QString("Ctrl+%1").arg(number++)) : QKeySequence();
        view->addAction(entry.title, shortcut, this, [this, id = entry.id] { m_pages->showPage(id); });
    }
    view->addSeparator();
    QAction* dark = view->addAction(tr("&Dark theme"), QKeySequence("Ctrl+D"), this, [](bool on) {
        QSettings().setValue("darkTheme", on);
        applyTheme(on);
    });
    dark->setCheckable(true);
    dark->setChecked(theme().dark);

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Manual"), QKeySequence::HelpContents, this, [this] { showManual(this); });
    help->addAction(tr("&About Thymus"), this, [this] {
        QMessageBox::about(this, tr("About Thymus"),
                           tr("Thymus %1, a workbench for Bayesian classifiers.\n\nFree software under the GNU General "
                              "Public License, version 3 or later. It uses Qt, QCustomPlot and Bootstrap Icons.")
                               .arg(THYMUS_VERSION));
    });
}

void MainWindow::connectProject()
{
    connect(&m_project, &ProjectManager::stateChanged, this, &MainWindow::showTitle);
    connect(&m_project, &ProjectManager::opened, this,
            [this] { m_pages->showPage(m_workspace.currentRun() ? "results" : "data"); });
    connect(&m_project, &ProjectManager::dataChanged, this, [this] {
        m_pages->banner().showMessage(
            Banner::Tone::Warning,
            tr("%1 has changed since this project was saved. The saved runs describe the earlier data.")
                .arg(pathText(m_workspace.settings().source.path.filename())));
        m_pages->banner().addCloseButton();
    });
    connect(&m_project, &ProjectManager::dataMoved, this, [this] {
        Banner& banner = m_pages->banner();
        banner.showMessage(Banner::Tone::Warning, tr("The data is no longer at %1. The saved runs can still be read.")
                                                      .arg(pathText(m_workspace.settings().source.path)));
        banner.addButton(tr("Find the file…"), [this] {
            if (const auto path = askOpenPath(this, tr("Find the data"), tableFilters()); !path.empty()) {
                m_pages->banner().hide();
                m_workspace.edit(tr("Find the data"), [&](Settings& settings) { settings.source.path = path; });
            }
        });
        banner.addCloseButton();
    });
}

void MainWindow::connectWriters()
{
    connect(&m_writers, &FileWriters::started, m_statusBar, &StatusBar::follow);
    connect(&m_writers, &FileWriters::saved, this, [this](const QString& message, const QString& warnings) {
        showStatus(message);
        if (!warnings.isEmpty()) {
            m_pages->banner().showMessage(Banner::Tone::Warning, warnings);
            m_pages->banner().addCloseButton();
        }
    });
    connect(&m_writers, &FileWriters::failed, this, [this](const QString& message) {
        m_closesWhenWritten = false;
        showProblem(message);
    });
    connect(&m_writers, &FileWriters::ended, this, [this] {
        if (!m_writers.isBusy() && std::exchange(m_closesWhenWritten, false))
            close();
    });
}

void MainWindow::offerRecovery()
{
    const std::filesystem::path copy = RecoveryCopy::findAbandoned();
    if (copy.empty())
        return;
    // It has a banner of its own, so that it stays until it is answered.
    Banner& banner = m_pages->addBanner();
    banner.showMessage(Banner::Tone::Info,
                       tr("Thymus did not close normally, and kept unsaved work from %1.")
                           .arg(QLocale().toString(QFileInfo(copy).lastModified(), QLocale::ShortFormat)));
    banner.addButton(tr("Recover"), [this, &banner, copy] {
        maybeSaveThen([this, &banner, copy] {
            banner.hide();
            m_project.recover(copy);
        });
    });
    banner.addButton(tr("Discard"), [&banner, copy] {
        RecoveryCopy::discard(copy);
        banner.hide();
    });
}

void MainWindow::showTitle()
{
    const std::filesystem::path& shown =
        m_project.path().empty() ? m_workspace.settings().source.path : m_project.path();
    setWindowTitle(shown.empty() ? tr("Thymus[*]") : tr("%1[*] – Thymus").arg(pathText(shown.filename())));
    setWindowModified(m_project.hasUnsavedWork());
}

void MainWindow::openPath(const QString& path)
{
    if (path.isEmpty()) {
        const QStringList others{tr("Thymus projects (*.thymus)"), tr("Networks (*.bif *.xml *.xmlbif)"),
                                 tr("Models (*.json)"), tr("Studies (*.thymus-study)")};
        const QString all = tr("Tables and projects (%1 *.thymus)").arg(qt(tableFilePatterns()));
        if (const auto chosen = askOpenPath(this, tr("Open"), QStringList{all} + others); !chosen.empty())
            openPath(pathText(chosen));
        return;
    }
    if (!QFileInfo::exists(path)) {
        showProblem(tr("There is no file %1. It may have been moved or renamed.").arg(path));
        return;
    }
    m_pages->banner().hide();
    addRecentFile(path);
    // Samples and pasted tables lie where nobody would look for an export.
    if (!path.startsWith(applicationFolder({})))
        startDialogsBeside(path);
    const std::filesystem::path file = pathOf(path);
    const QString extension = qt(extensionOf(file));
    if (extension == projectExtension) {
        maybeSaveThen([this, file] { m_project.open(file); });
        return;
    }
    const auto owner = std::ranges::find_if(
        m_pages->entries(), [&](const PageEntry& entry) { return entry.extensions.contains(extension); });
    if (owner != m_pages->entries().end() && m_pages->showPage(owner->id)->openFile(file))
        return;
    m_project.openJob().stop();
    m_workspace.openData(file);
    m_pages->showPage("data");
}

void MainWindow::pasteTable()
{
    const QString text = QApplication::clipboard()->text();
    if (!text.trimmed().contains('\n')) {
        showProblem(tr("The clipboard holds no table. Copy a header and some rows from a spreadsheet first."));
        return;
    }
    // Kept as a file, so that projects and copied commands can name it.
    const QString path =
        applicationFolder("pasted") + QDateTime::currentDateTime().toString("'/pasted-'yyyyMMdd-HHmmss-zzz'.csv'");
    try {
        writeFile(pathOf(path), text.toStdString());
        if (!m_pages->currentPage()->takePastedTable(pathOf(path)))
            openPath(path);
    } catch (const Error& error) {
        showProblem(error.what());
    }
}

void MainWindow::saveProject(bool askForName, std::function<void()> then)
{
    std::filesystem::path path = m_project.path();
    if (askForName || path.empty()) {
        const QString name = pathText((path.empty() ? m_workspace.settings().source.path : path).stem());
        path = askSavePath(this, tr("Save project"), name.isEmpty() ? tr("project") : name,
                           {tr("Thymus projects (*.thymus)")});
    }
    if (!path.empty())
        m_project.save(path, std::move(then));
}

void MainWindow::maybeSaveThen(const std::function<void()>& action)
{
    const auto answer =
        !m_project.hasUnsavedWork()
            ? QMessageBox::Discard
            : QMessageBox::question(this, tr("Unsaved work"), tr("Save the settings and runs as a project first?"),
                                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Save)
        saveProject(false, action);
    else if (answer == QMessageBox::Discard)
        action();
}

void MainWindow::childEvent(QChildEvent* event)
{
    if (event->polished() && event->child()->inherits("QDialog"))
        applyStyleSheet(static_cast<QWidget*>(event->child()));
    QMainWindow::childEvent(event);
}

bool MainWindow::focusNextPrevChild(bool next)
{
    return moveFocusInLayoutOrder({centralWidget(), m_statusBar}, next);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    commitTypedText(this);
    m_closesWhenWritten = m_writers.isBusy();
    if (m_closesWhenWritten) {
        m_mayClose = false;
        showStatus(tr("The window will close once the file is written."));
        event->ignore();
        return;
    }
    event->setAccepted(m_mayClose || !m_project.hasUnsavedWork());
    if (event->isAccepted())
        return;
    maybeSaveThen([this] {
        m_mayClose = true;
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    const auto file = std::ranges::find_if(urls, &QUrl::isLocalFile);
    if (file == urls.end())
        return;
    event->acceptProposedAction();
    // Later, because a question asked during the drop would freeze the program that the file came from.
    QMetaObject::invokeMethod(this, [this, path = file->toLocalFile()] { openPath(path); }, Qt::QueuedConnection);
}

void MainWindow::showStatus(const QString& text)
{
    m_statusBar->showMessage(text, 8000);
}

void MainWindow::showProblem(const QString& text)
{
    m_pages->banner().showProblem(text);
}

} // namespace thymus
