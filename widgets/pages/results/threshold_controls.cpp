#include "widgets/pages/results/threshold_controls.h"

#include "core/project/test_answers.h"
#include "widgets/forms/number_box.h"
#include "widgets/pages/results/result_access.h"

#include <QSlider>

#include <utility>

namespace thymus {
namespace {

/// Places in the list of methods. The rules follow in the order of their kinds.
constexpr int noThreshold = 0;
constexpr int typedThreshold = 1;
constexpr int firstRule = 2;

} // namespace

ThresholdControls::ThresholdControls(Workspace& workspace)
    : m_workspace(workspace),
      m_method(makeCombo(
          tr("Threshold method"), [this](int index) { chooseMethod(index); }, 14)),
      m_slider(new QSlider(Qt::Horizontal)),
      m_value(new NumberBox(tr("Threshold value"), 0, 1, 4, [this](double value) { setThreshold(value, false); })),
      m_sensitivity(new NumberBox(
          tr("Required sensitivity"), 1, 100, 1,
          [this](double percent) { applyRule({ThresholdRule::Kind::Sensitivity, std::round(10 * percent) / 1000}); })),
      m_sensitivityRow(widgetOf(rowOf({m_sensitivity, makeLabel("%")}))),
      m_state(new ElidedLabel({}, "muted")),
      m_falsePositiveCost(new NumberBox(tr("Cost of a false positive"), 0.01, 1e9, 2, [this](double) { setCosts(); })),
      m_falseNegativeCost(new NumberBox(tr("Cost of a false negative"), 0.01, 1e9, 2, [this](double) { setCosts(); }))
{
    const std::pair<QString, QString> methods[] = {
        {tr("None"), tr("Predict the most probable class")},
        {tr("Fixed value"), tr("Predict the positive class from this probability up")},
        {tr("Youden's index"), tr("The highest sum of sensitivity and specificity in the training rows")},
        {tr("Lowest cost"), tr("The lowest total cost of the errors in the training rows")},
        {tr("Required sensitivity"), tr("The highest threshold that reaches this sensitivity in the training rows")}};
    for (const auto& [name, help] : methods) {
        m_method->addItem(name);
        m_method->setItemData(m_method->count() - 1, help, Qt::ToolTipRole);
    }
    m_slider->setRange(0, 100);
    m_slider->setAccessibleName(tr("Threshold"));
    connect(m_slider, &QSlider::valueChanged, this, [this](int percent) { setThreshold(percent / 100.0, true); });
    m_sensitivity->display(100 * ThresholdRule().sensitivity);
    for (NumberBox* cost : {m_falsePositiveCost, m_falseNegativeCost})
        cost->setToolTip(tr("Unequal costs set the threshold with the lowest expected cost"));
    connect(&m_job, &Job::ended, this, &ThresholdControls::display);

    QHBoxLayout* threshold =
        rowOf({makeLabel(tr("Threshold")), m_method, m_slider, m_value, m_sensitivityRow, m_state});
    threshold->setStretchFactor(m_slider, 1);
    threshold->setStretchFactor(m_state, 1);
    QVBoxLayout* layout = columnOf({}, 6);
    layout->addLayout(threshold);
    layout->addLayout(rowOf({makeLabel(tr("A false positive costs")), m_falsePositiveCost,
                             makeLabel(tr("and a false negative")), m_falseNegativeCost, nullptr}));
    setLayout(layout);
}

void ThresholdControls::showModel(const RunPtr& run, std::size_t learner)
{
    m_learner = learner;
    if (std::exchange(m_run, run) != run || m_pending.positive != m_workspace.settings().decisionOf(*run).positive)
        m_job.stop();
    display();
}

const DecisionSettings& ThresholdControls::shownDecisions() const
{
    return m_job.isRunning() ? m_pending : m_workspace.settings().decisionOf(*m_run);
}

void ThresholdControls::display()
{
    const DecisionSettings& decisions = shownDecisions();
    const std::optional<ThresholdRule>& rule = decisions.rule;
    const std::optional<double> threshold = m_workspace.decisionFor(*m_run, m_learner).threshold;
    m_method->setCurrentIndex(rule        ? firstRule + static_cast<int>(rule->kind)
                              : threshold ? typedThreshold
                                          : noThreshold);
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(qRound(100 * threshold.value_or(0.5)));
    m_slider->setVisible(!rule);
    m_value->display(threshold.value_or(0.5));
    // With more than two classes, no threshold is not the same as 0.5.
    m_value->setVisible(!rule && (threshold || m_run->evaluation.schema->classCount() == 2));
    const bool needsSensitivity = rule && rule->kind == ThresholdRule::Kind::Sensitivity;
    if (needsSensitivity)
        m_sensitivity->display(100 * rule->sensitivity);
    m_sensitivityRow->setVisible(needsSensitivity);
    m_state->setText(m_job.isRunning() ? tr("Choosing…") : tr("for all models"));
    m_state->setVisible(rule.has_value());
    m_falsePositiveCost->display(decisions.falsePositiveCost);
    m_falseNegativeCost->display(decisions.falseNegativeCost);
}

void ThresholdControls::chooseMethod(int index)
{
    if (index >= firstRule)
        applyRule(
            {static_cast<ThresholdRule::Kind>(index - firstRule), std::round(10 * m_sensitivity->value()) / 1000});
    else if (index == typedThreshold)
        setThreshold(m_value->value(), false);
    else {
        m_job.stop();
        m_workspace.editDecision(tr("Remove the thresholds"), m_run.get(), &DecisionSettings::clearThresholds);
    }
}

void ThresholdControls::setThreshold(double threshold, bool continuous)
{
    m_job.stop();
    m_workspace.editDecision(
        tr("Change the threshold"), m_run.get(),
        [&](DecisionSettings& decisions) { decisions.setThreshold(m_run->experiment.learners[m_learner], threshold); },
        continuous);
}

void ThresholdControls::setCosts()
{
    const std::optional<ThresholdRule> rule = shownDecisions().rule;
    if (rule && (rule->kind == ThresholdRule::Kind::Cost || m_job.isRunning()))
        return applyRule(*rule);
    m_workspace.editDecision(tr("Change the costs"), m_run.get(), [this](DecisionSettings& decisions) {
        decisions.setCosts(m_falsePositiveCost->value(), m_falseNegativeCost->value(), m_run->experiment.learners);
    });
}

void ThresholdControls::applyRule(const ThresholdRule& rule)
{
    DecisionSettings wanted = m_workspace.settings().decisionOf(*m_run);
    wanted.rule = rule.kind == ThresholdRule::Kind::Sensitivity ? rule : ThresholdRule{rule.kind};
    wanted.falsePositiveCost = m_falsePositiveCost->value();
    wanted.falseNegativeCost = m_falseNegativeCost->value();
    m_pending = wanted;
    m_job.start(
        [wanted, run = m_run, data = dataOfRun(m_workspace, m_run)](const RunContext& context) {
            return withChosenThresholds(wanted, *run, tiedRows(data(context).dataset, run->source, context), context);
        },
        [this, run = m_run](const DecisionSettings& chosen) {
            // On another page, the user may have chosen another positive class meanwhile.
            m_workspace.editDecision(tr("Choose the thresholds"), run.get(), [&](DecisionSettings& decisions) {
                if (decisions.positive == chosen.positive)
                    decisions = chosen;
            });
        });
    display();
}

} // namespace thymus
