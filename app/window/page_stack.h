#pragma once

#include "widgets/pages/page.h"

class QStackedWidget;

namespace thymus {

/// The rail and the pages beside it. A page is built when it is first shown.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Workspace& workspace);

    const std::vector<PageEntry>& entries() const { return m_entries; }
    /// Builds a page without showing it, unless it is there already. Null if there is no such page.
    Page* buildPage(const QString& id);
    Page* showPage(const QString& id);
    /// Above every page.
    Banner& banner() const { return *m_banner; }

signals:
    void jobStarted(thymus::Job* job, const QString& activity);

private:
    Workspace& m_workspace;
    std::vector<PageEntry> m_entries;
    std::vector<QPushButton*> m_buttons;
    std::vector<Page*> m_pages;
    QStackedWidget* m_stack;
    Banner* m_banner;
};

} // namespace thymus
