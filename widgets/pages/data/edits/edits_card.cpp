#include "widgets/pages/data/edits/edits_card.h"

#include "core/io/edits/edit_text.h"
#include "core/io/edits/edited_table.h"
#include "core/io/table_reader.h"
#include "widgets/pages/data/edits/edit_queue.h"
#include "widgets/workspace/workspace.h"

#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>

namespace thymus {

EditsCard::EditsCard(EditQueue& queue)
    : m_queue(queue),
      m_title(makeLabel({}, "heading")),
      m_rows(columnOf({}, 6)),
      m_scroller(scrolling(widgetOf(m_rows)))
{
    setAccessibleName(tr("Edits"));
    body()->addLayout(rowOf({m_title, nullptr, makeLabel(tr("The file itself is not changed"), "hint")}));
    body()->addWidget(m_scroller);
    body()->setContentsMargins(16, 10, 10, 8);
    body()->setSpacing(4);
    QScrollBar* bar = m_scroller->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, bar, [bar] { bar->setValue(bar->maximum()); }, Qt::QueuedConnection);
    hide();
}

void EditsCard::refresh()
{
    clearLayout(m_rows);
    const std::shared_ptr<const LoadedTable>& table = m_queue.workspace().table();
    const ReadOptions options = table ? m_queue.workspace().settings().source.options : ReadOptions();
    for (const std::string& code : options.missingIn) {
        addRow(describeMissingCode(code), [this, code] {
            m_queue.change(tr("Remove an edit"),
                           [code](ReadOptions& changed, const RunContext&) { std::erase(changed.missingIn, code); });
        });
    }
    for (const EditEntry& entry :
         table && table->edited ? editEntries(table->edited->applied) : std::vector<EditEntry>())
        addRow(entry.text, [this, entry] { m_queue.remove(entry); });
    if (!options.classCuts.empty()) {
        addRow(describeClassCuts(options.className, options.classCuts), [this] {
            m_queue.workspace().edit(tr("Remove an edit"),
                                     [](Settings& settings) { settings.source.options.set("class", ""); });
        });
    }
    m_title->setText(tr("Edits (%1)").arg(m_rows->count()));
    setVisible(m_rows->count() > 0);
    fitHeight();
}

void EditsCard::addRow(const std::string& text, std::function<void()> remove)
{
    const QString whole = qt(text).simplified();
    QLabel* label = makeParagraph(whole.size() > 110 ? whole.left(100) + u'…' : whole);
    label->setToolTip(plainToolTip(whole.left(2000)));
    QPushButton* button = makeIconButton("x-lg", tr("Remove this edit"), std::move(remove));
    button->setAccessibleName(tr("Remove: %1").arg(label->text()));
    button->setIconSize({10, 10});
    QHBoxLayout* layout = rowOf({label, button}, 4);
    layout->setStretch(0, 1);
    m_rows->addWidget(widgetOf(layout));
    layout->parentWidget()->show();
}

void EditsCard::resizeEvent(QResizeEvent* event)
{
    Card::resizeEvent(event);
    fitHeight();
}

void EditsCard::fitHeight()
{
    m_scroller->setFixedHeight(
        std::clamp(m_rows->totalHeightForWidth(width() - 28), 24, std::max(24, window()->height() / 6)));
}

} // namespace thymus
