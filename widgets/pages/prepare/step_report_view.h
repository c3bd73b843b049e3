#pragma once

#include "core/filters/step_log.h"

#include <QWidget>

namespace thymus {

class Chart;
class TablePanel;

/// How a step judged the columns, as bars and as a table.
class StepReportView : public QWidget {
    Q_OBJECT

public:
    StepReportView();

    void showReport(const StepReport& report);

private:
    Chart* m_chart;
    TablePanel* m_table;
};

} // namespace thymus
