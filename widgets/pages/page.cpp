#include "widgets/pages/page.h"

#include "widgets/pages/empty_state.h"
#include "widgets/theme/theme.h"

#include <QEvent>
#include <QPainter>
#include <QStackedWidget>

#include <utility>

namespace thymus {
namespace {

/// Dims its parent without taking the mouse.
class DimOverlay : public QWidget {
public:
    explicit DimOverlay(QWidget* parent) : QWidget(parent)
    {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        parent->installEventFilter(this);
        hide();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Resize)
            resize(parentWidget()->size());
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QColor colour = theme().window;
        colour.setAlphaF(0.2F);
        QPainter(this).fillRect(rect(), colour);
    }
};

} // namespace

Page::Page(Workspace& workspace, const QString& title, const QString& subtitle)
    : m_workspace(workspace),
      m_subtitle(new ElidedLabel(subtitle, "muted")),
      m_actions(rowOf({})),
      m_banner(new Banner),
      m_staleBanner(new Banner),
      m_stack(new QStackedWidget),
      m_body(columnOf({}, 12)),
      m_empty(columnOf({}, 16))
{
    setAccessibleName(title);
    m_stack->addWidget(widgetOf(m_body));
    m_stack->addWidget(widgetOf(m_empty));
    m_overlay = new DimOverlay(m_stack->widget(0));

    QLabel* heading = makeLabel(title, "title");
    heading->setMinimumHeight(32);
    m_subtitle->setContentsMargins(0, 5, 0, 0);
    QWidget* header = widgetOf(rowOf({heading, m_subtitle, widgetOf(m_actions)}, 12));
    static_cast<QHBoxLayout*>(header->layout())->setStretch(1, 1);
    QVBoxLayout* layout = columnOf({header, m_staleBanner, m_banner, m_stack}, 10);
    layout->setContentsMargins(24, 12, 24, 16);
    layout->setStretch(3, 1);
    setLayout(layout);
    if (title.isEmpty())
        header->hide();
}

bool Page::openFile(const std::filesystem::path& /*path*/)
{
    return false;
}

void Page::invalidate()
{
    // Queued, so that several changes in one event cost one refresh, and no widget is rebuilt under its own signal.
    if (!std::exchange(m_outdated, true))
        QMetaObject::invokeMethod(this, &Page::refreshIfNeeded, Qt::QueuedConnection);
}

void Page::refreshIfNeeded()
{
    if (isVisible() && std::exchange(m_outdated, false))
        refresh();
}

void Page::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    refreshIfNeeded();
}

void Page::setSubtitle(const QString& text)
{
    m_subtitle->setText(text);
}

void Page::watch(Job& job, const QString& activity)
{
    connect(&m_workspace, &Workspace::projectEnding, &job, &Job::stop);
    connect(&job, &Job::failed, m_banner, &Banner::showProblem);
    connect(&job, &Job::started, this, [this, &job, activity] { jobStarted(&job, activity); });
}

void Page::showContent()
{
    m_stack->setCurrentIndex(0);
    showStaleness(false);
    m_actions->parentWidget()->show();
}

void Page::showEmpty(const QString& sentence, const QString& buttonText, std::function<void()> action)
{
    fillEmptyState(m_empty, sentence, buttonText, std::move(action));
    m_stack->setCurrentIndex(1);
    m_actions->parentWidget()->hide();
    showStaleness(false);
}

bool Page::requireTable()
{
    if (m_workspace.table())
        showContent();
    else if (m_workspace.loadJob().isRunning())
        showEmpty(tr("Reading the file…"), tr("Stop"), [this] { m_workspace.loadJob().stop(); });
    else if (!m_workspace.loadError().isEmpty())
        showEmpty(m_workspace.loadError(), tr("Open another file"), [this] { m_workspace.openRequested(); });
    else
        showEmpty(tr("Open a table to begin, or drop one on this window."), tr("Open a file"),
                  [this] { m_workspace.openRequested(); });
    return m_workspace.table() != nullptr;
}

bool Page::requireRun()
{
    if (const RunPtr& run = m_workspace.currentRun()) {
        showContent();
        showStaleness(m_workspace.isStale(*run));
        return true;
    }
    if (requireTable())
        showEmpty(tr("Train the models to fill this page."), tr("Train and compare"), [this] { m_workspace.train(); });
    return false;
}

void Page::showStaleness(bool stale)
{
    // Someone who goes back to an earlier run wants to read it, and knows that its settings were different.
    const bool outdated = stale && m_workspace.currentRun() == m_workspace.runs().back();
    m_staleBanner->showMessage(outdated ? Banner::Tone::Warning : Banner::Tone::Info,
                               outdated ? tr("Settings changed. This run was made with other data or settings.")
                               : stale  ? tr("This is an earlier run, made with other data or settings.")
                                        : QString());
    if (outdated && m_workspace.table())
        m_staleBanner->addButton(tr("Train again"), [this] { m_workspace.train(); }, "quiet");
    m_overlay->setVisible(outdated);
    m_overlay->raise();
}

} // namespace thymus
