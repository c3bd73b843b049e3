#include "app/window/page_stack.h"

#include "widgets/theme/theme.h"

#include <QScrollArea>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTimer>

#include <algorithm>
#include <utility>

namespace thymus {

PageStack::PageStack(Workspace& workspace)
    : m_workspace(workspace),
      m_entries(pageList()),
      m_pages(m_entries.size()),
      m_stack(new QStackedWidget),
      m_content(columnOf({}, 0)),
      m_banner(&addBanner())
{
    QVBoxLayout* items = columnOf({}, 2);
    items->setContentsMargins(8, 12, 9, 12);
    bool apart = false;
    for (const PageEntry& entry : m_entries) {
        if (std::exchange(apart, entry.standalone) != entry.standalone)
            items->addSpacing(16);
        QPushButton* button =
            makeButton("  " + entry.title, [this, id = entry.id] { showPage(id); }, "railItem", entry.icon);
        button->setAccessibleName(entry.title);
        button->setIconSize({16, 16});
        button->setCheckable(true);
        button->setAutoExclusive(true);
        items->addWidget(button);
        m_buttons.push_back(button);
    }
    items->addStretch();
    auto* rail = new QFrame;
    setLook(rail, "rail");
    rail->setLayout(items);
    rail->setMinimumWidth(136);

    QScrollArea* pages = scrolling(m_stack);
    pages->setCornerWidget(new QWidget);
    m_content->addWidget(pages, 1);
    // Every page is laid out for this much room, and scrolls on a screen that has less.
    m_stack->setMinimumSize(1060, 490);
    QHBoxLayout* layout = rowOf({rail}, 0);
    layout->addLayout(m_content, 1);
    setLayout(layout);
    for (QWidget* part : QWidgetList{rail, pages->horizontalScrollBar(), pages->verticalScrollBar()})
        applyStyleSheet(part);
    preloadPages(0);
}

Banner& PageStack::addBanner()
{
    auto* banner = new Banner;
    banner->setObjectName("abovePages");
    m_content->insertWidget(0, banner);
    applyStyleSheet(banner);
    return *banner;
}

Page* PageStack::currentPage() const
{
    return static_cast<Page*>(m_stack->currentWidget());
}

void PageStack::preloadPages(std::size_t place)
{
    if (place == m_pages.size())
        return;
    QTimer::singleShot(100, this, [this, place] {
        // Sharing the cores with a load, one page takes long enough to be felt.
        const bool idle = !m_workspace.loadJob().isRunning();
        if (idle)
            builtPage(place);
        preloadPages(idle ? place + 1 : place);
    });
}

Page* PageStack::builtPage(std::size_t place)
{
    Page*& page = m_pages[place];
    if (!page) {
        page = m_entries[place].make(m_workspace);
        page->setObjectName(m_entries[place].id);
        connect(page, &Page::jobStarted, this, &PageStack::jobStarted);
        m_stack->addWidget(page);
        applyStyleSheet(page);
    }
    return page;
}

Page* PageStack::showPage(const QString& id)
{
    const auto entry = std::ranges::find(m_entries, id, &PageEntry::id);
    if (entry == m_entries.end())
        return nullptr;
    const auto place = static_cast<std::size_t>(entry - m_entries.begin());
    Page* page = builtPage(place);
    m_buttons[place]->setChecked(true);
    // Left alone, the focus would land on the new page's first control, where a stray key could change it.
    const bool focusInPage = m_stack->currentWidget() != page && m_stack->isAncestorOf(window()->focusWidget());
    m_stack->setCurrentWidget(page);
    if (focusInPage)
        page->setFocus();
    return page;
}

} // namespace thymus
