#include "widgets/pages/prepare/step_list.h"

#include "widgets/pages/prepare/step_card.h"

#include <QMenu>
#include <QScrollArea>
#include <QTabBar>
#include <QTimer>

#include <algorithm>

namespace thymus {
namespace {

bool stepSuits(const StepEntry& entry, const Attribute& column)
{
    return entry.suits == nullptr || std::invoke(entry.suits, column);
}

} // namespace

StepList::StepList()
    : m_scope(new QTabBar),
      m_none(makeParagraph(tr("No step is needed: every model handles numbers, labels and missing cells by itself."),
                           "muted")),
      m_list(columnOf({m_none, nullptr})),
      m_add(makeButton(
          tr("Add step"), [] {}, "", "plus-lg")),
      m_menu(new QMenu(this))
{
    m_scope->setAccessibleName(tr("Columns that the steps apply to"));
    m_scope->setElideMode(Qt::ElideRight);
    m_scope->setUsesScrollButtons(false);
    m_scope->setDrawBase(false);
    m_scope->addTab(tr("All columns"));
    m_scope->addTab({});
    connect(m_scope, &QTabBar::currentChanged, this, &StepList::refill);

    m_menu->setToolTipsVisible(true);
    m_add->setMenu(m_menu);
    for (const StepEntry& entry : preparationSteps()) {
        m_menu->addAction(qt(entry.name), this, [this, &entry] { addStep(entry); })
            ->setToolTip(plainToolTip(qt(entry.summary)));
        StepCard* card = m_cards[&entry] = new StepCard(entry);
        m_list->insertWidget(0, card);
        card->hide();
        connect(card, &StepCard::edited, this, &StepList::edited);
    }
    setLayout(columnOf({m_scope, m_add, scrolling(widgetOf(m_list))}));
    setFixedWidth(350);
}

void StepList::showSteps(const Preparation& preparation, const Dataset& dataset, std::size_t column)
{
    m_preparation = preparation;
    m_column = dataset.column(column).sharedAttribute();
    m_useful.clear();
    const std::vector<std::size_t> predictors = dataset.predictorIndices();
    for (const StepEntry& entry : preparationSteps()) {
        if (std::ranges::any_of(predictors,
                                [&](std::size_t index) { return stepSuits(entry, dataset.column(index).attribute()); }))
            m_useful.insert(&entry);
    }
    m_scope->setTabText(1, plainCaption(tr("Only %1").arg(qt(m_column->name))));
    refill();
}

void StepList::showEffects(const std::map<std::string, std::string>& effects)
{
    for (const auto& [entry, card] : m_cards)
        card->showEffect(effects.contains(entry->id) ? qt(effects.at(entry->id)) : QString());
}

std::optional<std::string> StepList::chosenColumn() const
{
    return m_scope->currentIndex() == 1 && m_column ? std::optional(m_column->name) : std::nullopt;
}

void StepList::refill()
{
    const std::optional<std::string> column = chosenColumn();
    const std::vector<const StepEntry*> order = runningOrder(m_preparation);
    bool anyShown = false;
    for (const auto& [entry, card] : m_cards) {
        const bool listed = std::ranges::count(order, entry) > 0;
        const bool suited = !column || (entry->byColumn && stepSuits(*entry, *m_column));
        QAction* action = m_menu->actions().at(entry - preparationSteps().data());
        action->setVisible(suited && m_useful.contains(entry));
        action->setEnabled(!listed);
        if (listed && suited)
            card->showStep(m_preparation, column);
        card->setVisible(listed && suited);
        anyShown = anyShown || (listed && suited);
    }
    m_none->setVisible(!anyShown);
    for (int place = 0; place < std::ssize(order); ++place) {
        m_list->removeWidget(m_cards[order[place]]);
        m_list->insertWidget(place, m_cards[order[place]]);
    }
}

void StepList::addStep(const StepEntry& entry)
{
    std::vector<const StepEntry*> order = runningOrder(m_preparation);
    order.insert(std::ranges::find_if(order, [&](const StepEntry* other) { return other > &entry; }), &entry);
    const std::optional<std::string> column = chosenColumn();
    const Spec step{entry.id, {}};
    Preparation changed = m_preparation;
    changed.push_back(shortestStep(column ? step.with(columnKey, *column) : step));
    edited(tr("Add %1").arg(qt(entry.name)), arrangedSteps(changed, order));
    // Once the page has refreshed, and the card has its place.
    QTimer::singleShot(50, this, [card = m_cards[&entry]] { scrollIntoView(card); });
}

} // namespace thymus
