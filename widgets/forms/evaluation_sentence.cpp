#include "widgets/forms/evaluation_sentence.h"

#include "core/base/text.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"

#include <QCheckBox>

namespace thymus {

EvaluationSentence::EvaluationSentence(Use use, std::function<void(const EvaluationPlan&)> edited)
    : m_edited(std::move(edited))
{
    const auto chooseMethod = [this](int index) {
        const EvaluationPlan plan = m_plan.with({m_method->itemData(index).toString().toStdString(), {}});
        if (plan.usesTestFile() && plan.testFile.empty())
            chooseTestFile(plan.method);
        else
            m_edited(plan);
    };
    m_method = makeCombo(tr("Evaluation"), chooseMethod, 13);
    for (const SplitMethod& method : splitMethods()) {
        if (use == Use::Run || method.uses("repeats"))
            m_method->addItem(qt(method.name), qt(method.id));
    }
    QHBoxLayout* sentence = rowOf({makeLabel(tr("Evaluate with")), m_method});
    for (const ParameterInfo& parameter : m_plan.parameters()) {
        QWidget* field = makeField(parameter);
        sentence->addWidget(field);
        m_displays.emplace_back(
            [this, field, key = parameter.text.key] { field->setVisible(m_plan.splitMethod().uses(key)); });
    }
    if (use == Use::Run) {
        const auto chooseCriterion = [this](int index) {
            EvaluationPlan plan = m_plan;
            plan.criterion = index == 0 ? std::nullopt : std::optional(static_cast<Criterion>(index - 1));
            m_edited(plan);
        };
        QComboBox* criterion = makeCombo(tr("Rank by"), chooseCriterion, 9);
        criterion->addItem(tr("automatic"));
        criterion->setToolTip(tr(
            "Automatic is accuracy, or AUC if more than 80% of the rows have one class or the classes are balanced"));
        for (std::size_t index = 0; index < criterionKeys().size(); ++index)
            criterion->addItem(qt(criterionName(static_cast<Criterion>(index))));
        m_displays.emplace_back([this, criterion] {
            criterion->setCurrentIndex(m_plan.criterion ? static_cast<int>(*m_plan.criterion) + 1 : 0);
        });
        sentence->addLayout(rowOf({makeLabel(tr("and rank by")), criterion}));
    }
    sentence->addStretch();
    body()->addLayout(sentence);
}

QWidget* EvaluationSentence::makeField(const ParameterInfo& parameter)
{
    const std::string key = parameter.text.key;
    const QString name = qt(parameter.text.label);
    const auto change = [this, key](const std::string& value) { m_edited(m_plan.with({{}, {{key, value}}})); };
    const auto value = [this, key] { return m_plan.spec().parameters[key]; };
    if (parameter.kind == ParameterInfo::Kind::Flag) {
        auto* box = new QCheckBox(name);
        box->setAccessibleName(name);
        box->setToolTip(qt(parameter.text.help));
        connect(box, &QCheckBox::clicked, this, [change](bool on) { change(on ? "true" : "false"); });
        m_displays.emplace_back([=] { box->setChecked(value() == "true"); });
        return box;
    }
    if (parameter.kind == ParameterInfo::Kind::File) {
        auto* file = new ElidedLabel;
        file->setMaximumWidth(180);
        m_displays.emplace_back([=] { file->setText(pathText(std::filesystem::path(value()).filename())); });
        return widgetOf(rowOf({file, makeButton(tr("Choose…"), [this] { chooseTestFile(m_plan.method); })}));
    }
    auto* box = new NumberBox(name, parameter.minimum, parameter.maximum,
                              parameter.kind == ParameterInfo::Kind::Integer ? 0 : 2,
                              [change](double number) { change(formatNumber(number)); });
    m_displays.emplace_back([=] { box->display(parseNumber(value()).value_or(0)); });
    const QMap<std::string, QString> wordings{{"folds", tr("of %1 folds,")},
                                              {"split", tr("that trains on %1 % of the rows,")},
                                              {"repeats", tr("repeated %1 times,")}};
    const QString wording = wordings.value(key, name.toLower() + " %1");
    QHBoxLayout* part = rowOf({makeLabel(wording.section("%1", 0, 0).trimmed()), box});
    if (const QString after = wording.section("%1", 1).trimmed(); !after.isEmpty())
        part->addWidget(makeLabel(after));
    return widgetOf(part);
}

void EvaluationSentence::chooseTestFile(const std::string& method)
{
    if (const auto path = askOpenPath(this, tr("Choose a test file"), tableFilters()); !path.empty())
        m_edited(m_plan.with({method, {{"test", path.string()}}}));
    else
        showPlan(m_plan);
}

void EvaluationSentence::showPlan(const EvaluationPlan& plan)
{
    m_plan = plan;
    m_method->setCurrentIndex(m_method->findData(qt(plan.method)));
    for (const auto& display : m_displays)
        display();
}

} // namespace thymus
