#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

class QStackedWidget;

namespace thymus {

/// One screen of the window: a title with actions, a banner for messages, and either content or an empty
/// state. A page may be built before it is first opened, and refreshes only while it can be seen.
class Page : public QWidget {
    Q_OBJECT

public:
    /// For files with the extensions in the page's entry. False leaves the file to be read as a table.
    virtual bool openFile(const std::filesystem::path& path);
    /// For a table pasted while the page is shown. False leaves it to be opened for training.
    virtual bool takePastedTable(const std::filesystem::path& /*path*/) { return false; }

    /// A page takes the room that it is given. Otherwise every change of the window would measure all of them.
    QSize sizeHint() const override { return {0, 0}; }
    QSize minimumSizeHint() const override { return {0, 0}; }
    bool hasHeightForWidth() const override { return false; }
    int heightForWidth(int /*width*/) const override { return -1; }

protected:
    Page(Workspace& workspace, const QString& title, const QString& subtitle = {});

    /// Shows the workspace's present state. Called after `invalidate`, and at first.
    virtual void refresh() = 0;
    /// Asks for one `refresh`, now if the page is visible or else when it is next shown.
    void invalidate();
    template <class... Signal>
    void refreshOn(Signal... changes)
    {
        (connect(&m_workspace, changes, this, &Page::invalidate), ...);
    }

    Workspace& workspace() const { return m_workspace; }
    /// Where the content goes.
    QVBoxLayout* body() const { return m_body; }
    /// To the right of the title; hidden with the content.
    QHBoxLayout* headerActions() const { return m_actions; }
    Banner& banner() const { return *m_banner; }
    void setSubtitle(const QString& text);
    /// Shows the job's progress in the status bar, and its failure in the banner. It stops with the project.
    void watch(Job& job, const QString& activity);

    void showContent();
    void showEmpty(const QString& sentence, const QString& buttonText = {}, std::function<void()> action = {});
    /// These show the fitting empty state and return false if there is no table, or no finished run. The
    /// second also dims a run that no longer fits the settings, under a banner that says so.
    bool requireTable();
    bool requireRun();

    void showEvent(QShowEvent* event) override;

signals:
    void jobStarted(thymus::Job* job, const QString& activity);

private:
    void refreshIfNeeded();
    void showStaleness(bool stale);

    Workspace& m_workspace;
    QLabel* m_subtitle;
    QHBoxLayout* m_actions;
    Banner* m_banner;
    Banner* m_staleBanner;
    QStackedWidget* m_stack;
    QVBoxLayout* m_body;
    QVBoxLayout* m_empty;
    QWidget* m_overlay;
    bool m_outdated = true;
};

struct PageEntry {
    QString id;
    QString title;
    QString icon;
    std::function<Page*(Workspace&)> make;
    /// Set apart in the rail, since it needs no table.
    bool standalone = false;
    /// Files with these extensions open on this page, through `Page::openFile`.
    QStringList extensions = {};
};

/// In the order of the rail.
std::vector<PageEntry> pageList();

} // namespace thymus
