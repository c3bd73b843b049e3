#include "widgets/pages/prepare/step_card.h"

#include "core/base/error.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parameter_form.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

std::optional<std::string> overriddenColumn(const Spec& step)
{
    const auto found = step.parameters.find(columnKey);
    return found == step.parameters.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

StepCard::StepCard(const StepEntry& entry)
    : m_entry(entry),
      m_methods(describeStep({entry.id, {}}).front().choices),
      m_method(makeCombo(qt(entry.name), [this](int index) { chooseMethod(index); })),
      m_form(new ParameterForm),
      m_overrides(columnOf({}, 0))
{
    m_method->setToolTip(plainToolTip(qt(describeStep({entry.id, {}}).front().text.help)));
    body()->setSpacing(5);
    body()->addWidget(makeLabel(qt(entry.name), "heading"));
    body()->addWidget(makeParagraph(qt(entry.summary), "hint"));
    body()->addWidget(m_method);
    body()->addWidget(m_form);
    body()->addLayout(m_overrides);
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
    const auto placeOf = [this](const std::optional<Spec>& step) {
        const std::string key = step ? describeStep(*step).front().value : "none";
        return static_cast<int>(std::ranges::find(m_methods, key, &ParameterChoice::key) - m_methods.begin());
    };
    const std::optional<Spec> step = stepFor(m_column);
    QStringList entries;
    for (const ParameterChoice& method : m_methods)
        entries << qt(method.label);
    if (m_column)
        entries << tr("As for all: %1").arg(entries[placeOf(stepFor({}))]);
    fillCombo(m_method, entries, m_column && !step ? static_cast<int>(m_methods.size()) : placeOf(step));

    const std::vector<ParameterInfo> settings = step ? methodSettings(*step) : std::vector<ParameterInfo>();
    m_form->showSpec(step.value_or(Spec()), settings);
    m_form->setVisible(!settings.empty());
    listOverrides();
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
    const bool off = std::cmp_equal(index, m_methods.size()) || (!m_column && m_methods[index].key == "none");
    replace(m_column,
            off ? std::nullopt
                : std::optional(stepFor(m_column).value_or(Spec{m_entry.id, {}}).with("method", m_methods[index].key)));
}

void StepCard::replace(const std::optional<std::string>& column, std::optional<Spec> step)
{
    Preparation changed = m_preparation;
    std::erase_if(changed, [&](const Spec& old) { return old.id == m_entry.id && overriddenColumn(old) == column; });
    if (step) {
        // Settings of another method would linger unseen, in reports and in the copied command.
        Spec kept{step->id, {{"method", describeStep(*step).front().value}}};
        for (const ParameterInfo& setting : methodSettings(*step)) {
            if (setting.value != setting.defaultValue)
                kept.parameters[setting.text.key] = setting.value;
        }
        changed.push_back(column ? kept.with(columnKey, *column) : kept);
    }
    // One order, so that going back to earlier choices makes an earlier run current again.
    std::ranges::sort(changed, {},
                      [](const Spec& spec) { return std::pair(&stepEntry(spec.id), overriddenColumn(spec)); });
    edited(changed);
}

} // namespace thymus
