#include "widgets/forms/parameter_form.h"

#include "core/base/text.h"
#include "core/learners/variants.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/several_values.h"

#include <QLineEdit>

#include <algorithm>

namespace thymus {

ParameterForm::ParameterForm(Values values) : m_values(values), m_layout(columnOf({}, 12))
{
    setLayout(m_layout);
}

void ParameterForm::showSpec(const Spec& spec, const std::vector<ParameterInfo>& parameters)
{
    const auto sameKey = [](const Row& row, const ParameterInfo& info) {
        return row.info.text.key == info.text.key && hasSeveral(row.info) == hasSeveral(info);
    };
    if (spec.id != m_spec.id || !std::ranges::equal(m_rows, parameters, sameKey)) {
        clearLayout(m_layout);
        m_rows.clear();
        for (const ParameterInfo& info : parameters)
            addRow(info);
    }
    m_spec = spec;
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        Row& row = m_rows[index];
        row.info = parameters[index];
        row.display(row.info.value);
        row.reset->setVisible(row.info.value != row.info.defaultValue);
        if (row.several != nullptr)
            row.several->setChecked(hasSeveral(row.info));
    }
}

void ParameterForm::addRow(const ParameterInfo& info)
{
    const std::size_t index = m_rows.size();
    const QString name = qt(info.text.label);
    const auto reset = [this, index] { change(index, m_rows[index].info.defaultValue); };
    Row& row =
        m_rows.emplace_back(Row{info, {}, makeIconButton("arrow-counterclockwise", tr("Reset %1").arg(name), reset)});
    QWidget* editor = makeEditor(row, index);
    editor->setObjectName(qt(info.text.key));
    editor->setAccessibleName(name);
    editor->setMinimumWidth(130);
    editor->setMaximumWidth(204);

    QString help = qt(info.text.help);
    if (info.kind == ParameterInfo::Kind::Integer || info.kind == ParameterInfo::Kind::Real)
        help += ' ' + tr("From %1 to %2.").arg(qt(formatNumber(info.minimum)), qt(formatNumber(info.maximum)));
    QLabel* label = makeCaption(info.text.symbol.empty() ? name : name + " (" + qt(info.text.symbol) + ')');
    label->setToolTip(plainToolTip(tr("On the command line: %1").arg(qt(info.text.key))));
    QHBoxLayout* line = rowOf({label, row.reset, editor}, 4);
    if (m_values == Values::Several) {
        row.several = makeIconButton("sliders", tr("Try several values of %1").arg(name),
                                     [this, index] { toggleSeveral(index); });
        row.several->setCheckable(true);
        QSizePolicy policy = row.several->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        row.several->setSizePolicy(policy);
        if (!canTrySeveral(info))
            row.several->hide();
        line->addWidget(row.several);
    }
    // The editor takes all that it may, and gives way before the label loses a letter.
    label->setMinimumWidth(96);
    line->setStretch(0, 1);
    line->setStretch(2, 100);
    QVBoxLayout* block = columnOf({makeCaption(help, "hint")}, 2);
    block->insertLayout(0, line);
    const bool nested = info.text.key.find('.') != std::string::npos;
    block->setContentsMargins(nested ? 16 : 0, 0, 0, 0);
    m_layout->addLayout(block);
}

QWidget* ParameterForm::makeEditor(Row& row, std::size_t index)
{
    const ParameterInfo& info = row.info;
    if (hasSeveral(info)) {
        // With no value left, the parameter goes back to its default.
        const ValuesEditor editor =
            makeValuesEditor(info, [this, index, usual = info.defaultValue](const std::string& values) {
                change(index, values.empty() ? usual : values);
            });
        row.display = editor.display;
        return editor.widget;
    }
    if (!info.choices.empty()) {
        const std::vector<ParameterChoice> choices = info.choices;
        QComboBox* combo = makeCombo({}, [=, this](int chosen) { change(index, choices[chosen].key); });
        QStringList labels;
        for (const ParameterChoice& choice : choices)
            labels << qt(choice.label);
        fillCombo(combo, labels, 0);
        row.display = [=](const std::string& value) {
            combo->setCurrentIndex(
                static_cast<int>(std::ranges::find(choices, value, &ParameterChoice::key) - choices.begin()));
        };
        return combo;
    }
    if (info.kind == ParameterInfo::Kind::Integer || info.kind == ParameterInfo::Kind::Real) {
        auto* box = new NumberBox({}, info.minimum, info.maximum, info.kind == ParameterInfo::Kind::Integer ? 0 : 9,
                                  [this, index](double value) { change(index, formatNumber(value)); });
        row.display = [box](const std::string& value) { box->display(parseNumber(value).value_or(0)); };
        return box;
    }
    auto* line = new QLineEdit;
    connect(line, &QLineEdit::editingFinished, this, [this, line, index] {
        if (line->isModified())
            change(index, line->text().toStdString());
    });
    row.display = [line](const std::string& value) { line->setText(qt(value)); };
    if (info.kind != ParameterInfo::Kind::File)
        return line;
    return widgetOf(rowOf({line, makeIconButton("folder2-open", tr("Choose a file"),
                                                [this, index] {
                                                    if (const auto path =
                                                            askOpenPath(this, qt(m_rows[index].info.text.label), {});
                                                        !path.empty())
                                                        change(index, path.string());
                                                })},
                          0));
}

void ParameterForm::toggleSeveral(std::size_t index)
{
    const ParameterInfo& info = m_rows[index].info;
    change(index, hasSeveral(info) ? info.defaultValue : suggestedValues(info));
}

void ParameterForm::change(std::size_t index, const std::string& value)
{
    if (index >= m_rows.size() || value == m_rows[index].info.value)
        return;
    const ParameterInfo& info = m_rows[index].info;
    Spec cleared = m_spec.without(info.text.key);
    if (hasSeveral(info) && value.find(valueSeparator) == std::string::npos &&
        std::ranges::count_if(m_rows, hasSeveral, &Row::info) == 1)
        cleared = cleared.without(tuneByKey);
    edited(value == info.defaultValue ? cleared : cleared.with(info.text.key, value));
}

} // namespace thymus
