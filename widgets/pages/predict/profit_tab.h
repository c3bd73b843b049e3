#pragma once

#include "core/report/model_use.h"
#include "widgets/workspace/job.h"

#include <QStackedWidget>

class QLabel;

namespace thymus {

class Chart;
class NumberBox;
class TablePanel;

/// The profit curve, with the two amounts that it depends on.
class ProfitTab : public QStackedWidget {
    Q_OBJECT

public:
    ProfitTab();

    void showUse(const ModelUse& use);

signals:
    void costsEdited(double falsePositive, double falseNegative);

private:
    QLabel* m_obstacle;
    QLabel* m_gainName;
    NumberBox* m_gain;
    NumberBox* m_cost;
    TablePanel* m_table;
    Chart* m_chart;
    Job m_job;
};

} // namespace thymus
