#include "widgets/pages/predict/profit_tab.h"

#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/prediction_figures.h"

#include <QGridLayout>
#include <QScrollArea>

namespace thymus {

ProfitTab::ProfitTab()
    : m_obstacle(makeParagraph({}, "muted")), m_gainName(new ElidedLabel), m_table(new TablePanel), m_chart(new Chart)
{
    const auto edited = [this](double) { costsEdited(m_cost->value(), m_gain->value()); };
    m_gain = new NumberBox(tr("Gain from a call to a positive row"), 0.01, 1e9, 2, edited);
    m_cost = new NumberBox(tr("Cost of any other call"), 0.01, 1e9, 2, edited);
    auto* amounts = new QGridLayout;
    amounts->setContentsMargins({});
    amounts->addWidget(m_gainName, 0, 0);
    amounts->addWidget(m_gain, 0, 1);
    amounts->addWidget(makeLabel(m_cost->accessibleName()), 1, 0);
    amounts->addWidget(m_cost, 1, 1);
    amounts->setColumnStretch(0, 1);
    m_table->setVisibleRows(4);
    QLabel* hint =
        makeParagraph(tr("These are the model's costs of a false negative and of a false positive, as on the "
                         "Results page. Changing them also moves its threshold."),
                      "hint");
    QWidget* side = scrolling(widgetOf(columnOf({widgetOf(amounts), hint, m_table, nullptr}, 10)));
    side->setFixedWidth(400);
    QHBoxLayout* layout = rowOf({side, m_chart}, 24);
    layout->setStretch(1, 1);
    m_obstacle->setAlignment(Qt::AlignCenter);
    addWidget(m_obstacle);
    addWidget(widgetOf(layout));
    announceFailures(this, m_job);
}

void ProfitTab::showUse(const ModelUse& use)
{
    m_gainName->setText(tr("Gain from a call to a row of the class %1").arg(qt(use.positiveName())));
    m_gain->display(use.model.decision.falseNegativeCost);
    m_cost->display(use.model.decision.falsePositiveCost);
    const auto work = [use](const RunContext&) {
        const std::optional<Worth> worth = Worth::of(use);
        return worth ? std::tuple(std::string(), worth->table(use), profitFigure(use, *worth))
                     : std::tuple(Worth::obstacle(use), Table(), Figure());
    };
    m_job.start(work, [this](const auto& answer) {
        const auto& [obstacle, table, figure] = answer;
        m_obstacle->setText(qt(obstacle));
        setCurrentIndex(obstacle.empty() ? 1 : 0);
        if (obstacle.empty()) {
            m_table->setTable(table);
            m_chart->setFigure(figure);
        }
    });
}

} // namespace thymus
