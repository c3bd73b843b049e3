#pragma once

#include "core/predict/drift.h"

#include <QStackedWidget>

class QLabel;

namespace thymus {

class Chart;
class TablePanel;

/// Each column's drift, and the chosen column's shares in training and now.
class DriftTab : public QStackedWidget {
    Q_OBJECT

public:
    DriftTab();

    void showDrift(Drift drift, std::shared_ptr<const Schema> schema);

private:
    void showColumn(int row);

    Drift m_drift;
    std::shared_ptr<const Schema> m_schema;
    QLabel* m_obstacle;
    TablePanel* m_table;
    Chart* m_chart;
};

} // namespace thymus
