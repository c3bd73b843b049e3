#include "widgets/pages/prepare/step_card.h"

#include "core/base/error.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parameter_form.h"

#include <algorithm>
#include <utility>

namespace thymus {

StepCard::StepCard(const StepEntry& entry)
    : m_entry(entry),
      m_title(new ElidedLabel({}, "heading")),
      m_up(makeIconButton("arrow-up", tr("Move %1 up").arg(qt(entry.name)), [this] { moveBy(-1); })),
      m_down(makeIconButton("arrow-down", tr("Move %1 down").arg(qt(entry.name)), [this] { moveBy(1); })),
      m_remove(makeIconButton("x-lg", tr("Remove %1").arg(qt(entry.name)), [this] { removeStep(); })),
      m_method(makeCombo(qt(entry.name), [this](int index) { chooseMethod(index); })),
      m_form(new ParameterForm),
      m_overrides(columnOf({}, 0)),
      m_effect(makeParagraph({}))
{
    QHBoxLayout* header = rowOf({m_title, m_up, m_down, m_remove}, 0);
    header->setStretch(0, 1);
    body()->setSpacing(5);
    body()->addLayout(header);
    body()->addWidget(makeParagraph(qt(entry.summary), "hint"));
    body()->addWidget(m_method);
    body()->addWidget(m_form);
    body()->addLayout(m_overrides);
    body()->addWidget(m_effect);
    if (const std::optional<ParameterInfo> method = methodOf({entry.id, {}})) {
        m_methods = method->choices;
        m_method->setToolTip(plainToolTip(qt(method->text.help)));
    } else {
        m_method->hide();
    }
    connect(m_form, &ParameterForm::edited, this, [this](const Spec& step) {
        try {
            replace(m_column, step);
        } catch (const UsageError& refusal) {
            announceProblem(this, refusal.what());
            showStep(m_preparation, m_column);
        }
    });
}

std::optional<Spec> StepCard::stepFor(const std::optional<std::string>& column) const
{
    for (const Spec& step : m_preparation) {
        if (step.id == m_entry.id && overriddenColumn(step) == column)
            return step;
    }
    return std::nullopt;
}

void StepCard::showStep(const Preparation& preparation, std::optional<std::string> column)
{
    m_preparation = preparation;
    m_column = std::move(column);
    const std::vector<const StepEntry*> order = runningOrder(preparation);
    const auto place = std::ranges::find(order, &m_entry) - order.begin();
    const auto movable = std::ranges::count(order, false, &StepEntry::last);
    m_title->setText(tr("%1. %2").arg(place + 1).arg(qt(m_entry.name)));
    m_up->setEnabled(place > 0 && place < movable);
    m_down->setEnabled(place + 1 < movable);
    // The list is that of all columns.
    m_up->setVisible(!m_column && movable > 1);
    m_down->setVisible(!m_column && movable > 1);
    m_remove->setVisible(!m_column);

    std::optional<Spec> step = stepFor(m_column);
    if (!m_methods.empty())
        showMethods(step);
    else if (!step)
        step = stepFor({}).value_or(Spec{m_entry.id, {}});
    const std::vector<ParameterInfo> settings = step ? methodSettings(*step) : std::vector<ParameterInfo>();
    m_form->showSpec(step.value_or(Spec()), settings);
    m_form->setVisible(!settings.empty());
    listOverrides();
}

void StepCard::showEffect(const QString& sentence)
{
    m_effect->setText(sentence);
}

void StepCard::showMethods(const std::optional<Spec>& step)
{
    const auto placeOf = [this](const std::optional<Spec>& spec) {
        const std::string key = spec ? methodOf(*spec).value().value : "none";
        return static_cast<int>(std::ranges::find(m_methods, key, &ParameterChoice::key) - m_methods.begin());
    };
    QStringList entries;
    for (const ParameterChoice& method : m_methods)
        entries << qt(method.label);
    if (m_column)
        entries << tr("As for all: %1").arg(entries[placeOf(stepFor({}))]);
    fillCombo(m_method, entries, m_column && !step ? static_cast<int>(m_methods.size()) : placeOf(step));
}

void StepCard::listOverrides()
{
    clearLayout(m_overrides);
    for (const Spec& step : m_preparation) {
        const std::optional<std::string> column = overriddenColumn(step);
        if (m_column || step.id != m_entry.id || !column)
            continue;
        QHBoxLayout* line = rowOf({new ElidedLabel(qt(*column + ": " + methodText(step))),
                                   makeIconButton("x-lg", tr("Remove the override for %1").arg(qt(*column)),
                                                  [this, column] { replace(column, std::nullopt); })});
        line->setStretch(0, 1);
        m_overrides->addLayout(line);
    }
}

void StepCard::chooseMethod(int index)
{
    if (std::cmp_equal(index, m_methods.size())) {
        replace(m_column, std::nullopt);
        return;
    }
    Spec step = stepFor(m_column).value_or(Spec{m_entry.id, {}}).with("method", m_methods[index].key);
    // Settings of another method would linger unseen, in reports and in the copied command.
    for (const auto& [key, methods] : m_entry.usedBy) {
        if (std::ranges::count(methods, m_methods[index].key) == 0)
            step.parameters.erase(key);
    }
    replace(m_column, step);
}

void StepCard::replace(const std::optional<std::string>& column, std::optional<Spec> step)
{
    Preparation changed = m_preparation;
    std::erase_if(changed, [&](const Spec& old) { return old.id == m_entry.id && overriddenColumn(old) == column; });
    if (step)
        changed.push_back(shortestStep(column ? step->with(columnKey, *column) : *step));
    edited(tr("Change %1").arg(qt(m_entry.name)), arrangedSteps(changed, runningOrder(m_preparation)));
}

void StepCard::moveBy(int places)
{
    std::vector<const StepEntry*> order = runningOrder(m_preparation);
    const auto place = std::ranges::find(order, &m_entry) - order.begin();
    if (place == std::ssize(order) || place + places < 0 || place + places >= std::ssize(order))
        return;
    std::swap(order[place], order[place + places]);
    edited(tr("Move %1").arg(qt(m_entry.name)), arrangedSteps(m_preparation, order));
}

void StepCard::removeStep()
{
    Preparation changed = m_preparation;
    std::erase_if(changed, [this](const Spec& step) { return step.id == m_entry.id; });
    edited(tr("Remove %1").arg(qt(m_entry.name)), arrangedSteps(changed, runningOrder(m_preparation)));
}

} // namespace thymus
