#include "widgets/pages/predict/drift_tab.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/prediction_figures.h"

#include <QTableView>

namespace thymus {

DriftTab::DriftTab() : m_obstacle(makeParagraph({}, "muted")), m_table(new TablePanel), m_chart(new Chart)
{
    m_obstacle->setAlignment(Qt::AlignCenter);
    addWidget(m_obstacle);
    QHBoxLayout* layout = rowOf({m_table, m_chart}, 24);
    layout->setStretch(0, 5);
    layout->setStretch(1, 4);
    addWidget(widgetOf(layout));
    connect(m_table->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& cell) { showColumn(cell.row()); });
}

void DriftTab::showDrift(Drift drift, std::shared_ptr<const Schema> schema)
{
    m_drift = std::move(drift);
    m_schema = std::move(schema);
    m_obstacle->setText(qt(m_drift.obstacle));
    setCurrentIndex(m_drift.columns.empty() ? 0 : 1);
    if (m_drift.columns.empty())
        return;
    m_table->setTable(m_drift.table(*m_schema), [this](int row, int column, int role) -> QVariant {
        if (role != Qt::BackgroundRole || column != 1 || row >= std::ssize(m_drift.columns))
            return {};
        const ColumnDrift::Level level = m_drift.columns[row].level;
        return level == ColumnDrift::Level::Large      ? theme().tint(theme().bad, 0.25)
               : level == ColumnDrift::Level::Moderate ? theme().tint(theme().warning, 0.25)
                                                       : QVariant();
    });
    m_table->view()->selectRow(0);
    showColumn(0);
}

void DriftTab::showColumn(int row)
{
    if (row < 0 || row >= std::ssize(m_drift.columns))
        return;
    const ColumnDrift& column = m_drift.columns[row];
    m_chart->setFigure(driftFigure(m_schema->predictors[column.predictor]->name, column));
}

} // namespace thymus
