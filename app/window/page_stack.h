#pragma once

#include "widgets/pages/page.h"

class QStackedWidget;

namespace thymus {

/// The rail and the pages beside it. Pages are built after the window has appeared.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Workspace& workspace);

    const std::vector<PageEntry>& entries() const { return m_entries; }
    /// Null if there is no such page.
    Page* showPage(const QString& id);
    /// Above every page.
    Page* currentPage() const;
    /// Another one, above the first.
    Banner& addBanner();
    Banner& banner() const { return *m_banner; }

signals:
    void jobStarted(thymus::Job* job, const QString& activity);

private:
    Page* builtPage(std::size_t place);
    /// One page at a time, since building, filling and painting a page in one go would be felt.
    void preloadPages(std::size_t place);

    Workspace& m_workspace;
    std::vector<PageEntry> m_entries;
    std::vector<QPushButton*> m_buttons;
    std::vector<Page*> m_pages;
    QStackedWidget* m_stack;
    QVBoxLayout* m_content;
    Banner* m_banner;
};

} // namespace thymus
