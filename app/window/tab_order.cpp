#include "app/window/tab_order.h"

#include "widgets/forms/parts.h"

#include <QApplication>
#include <QLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace thymus {
namespace {

void addLaidOutWidgets(const QLayout* layout, QWidgetList& widgets)
{
    for (int index = 0; index < layout->count(); ++index) {
        if (QLayoutItem* item = layout->itemAt(index); item->widget())
            widgets << item->widget();
        else if (item->layout())
            addLaidOutWidgets(item->layout(), widgets);
    }
}

/// Empty for a control.
QWidgetList partsOf(const QWidget* widget)
{
    QWidgetList parts;
    if (const auto* area = qobject_cast<const QScrollArea*>(widget)) {
        parts = {area->widget()};
    } else if (const auto* tabs = qobject_cast<const QTabWidget*>(widget)) {
        parts = {tabs->tabBar(), tabs->cornerWidget(), tabs->currentWidget()};
    } else if (const auto* splitter = qobject_cast<const QSplitter*>(widget)) {
        for (int index = 0; index < splitter->count(); ++index)
            parts << splitter->widget(index);
    } else if (widget->layout() && widget->focusPolicy() == Qt::NoFocus) {
        addLaidOutWidgets(widget->layout(), parts);
    }
    parts.removeAll(nullptr);
    return parts;
}

class TabStops {
public:
    explicit TabStops(const QWidget* focused) : m_focused(focused) {}

    void collect(QWidget* widget)
    {
        if (widget->isAncestorOf(m_focused)) {
            before = stops.size() - 1;
            after = stops.size();
        }
        if (!widget->isVisible() || !widget->isEnabled())
            return;
        // A tab widget hands its focus to its bar, which is one of its parts.
        if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !qobject_cast<QTabWidget*>(widget)) {
            stops << widget;
            after += widget->isAncestorOf(m_focused) ? 1 : 0;
        }
        for (QWidget* part : partsOf(widget))
            collect(part);
    }

    QWidgetList stops;
    /// The places on either side of the focus, which may itself be on no stop.
    qsizetype before = -1;
    qsizetype after = 0;

private:
    const QWidget* m_focused;
};

} // namespace

bool moveFocusInLayoutOrder(std::initializer_list<QWidget*> roots, bool forwards)
{
    TabStops order(QApplication::focusWidget());
    for (QWidget* root : roots) {
        if (root)
            order.collect(root);
    }
    const qsizetype count = order.stops.size();
    if (count == 0)
        return false;
    QWidget* next = order.stops[((forwards ? order.after : order.before) + count) % count];
    // Styles draw a focus frame only in a window that has this mark.
    next->window()->setAttribute(Qt::WA_KeyboardFocusChange);
    next->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    scrollIntoView(next);
    return true;
}

} // namespace thymus
