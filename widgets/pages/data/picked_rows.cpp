#include "widgets/pages/data/picked_rows.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/rows_tab.h"
#include "widgets/plots/area_picker.h"
#include "widgets/plots/chart.h"

#include <QHeaderView>
#include <QTableView>

#include <algorithm>

namespace thymus {

PickedRows::PickedRows(Chart& chart)
    : m_picker(new AreaPicker(chart.canvas())),
      m_title(new ElidedLabel({}, "heading")),
      m_model(new RowsModel(this)),
      m_view(new QTableView),
      m_job(this)
{
    m_view->setAccessibleName(tr("Picked rows"));
    m_view->setModel(m_model);
    styleTableView(m_view);
    m_view->verticalHeader()->show();
    QHBoxLayout* header =
        rowOf({m_title, makeIconButton("x-lg", tr("Close the picked rows"), [this] { showRows({}); })});
    header->setStretch(0, 1);
    QVBoxLayout* layout = columnOf({m_view}, 4);
    layout->insertLayout(0, header);
    setLayout(layout);
    hide();
    connect(m_picker, &AreaPicker::picked, this, &PickedRows::pick);
}

void PickedRows::setSource(const Dataset& dataset, RowPicker rowsIn)
{
    m_job.stop();
    m_dataset = dataset;
    m_rowsIn = std::move(rowsIn);
    showRows({});
}

void PickedRows::pick(const QRectF& area)
{
    const auto find = [rowsIn = m_rowsIn, area](const RunContext&) {
        std::vector<RowIndex> rows = rowsIn(area);
        std::ranges::sort(rows);
        rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
        return rows;
    };
    m_job.start(find, [this](std::vector<RowIndex> rows) { showRows(std::move(rows)); });
}

void PickedRows::showRows(std::vector<RowIndex> rows)
{
    constexpr int fittedColumns = 40;
    const bool any = !rows.empty();
    m_title->setText(tr("Picked rows: %1").arg(countLabel(rows.size())));
    m_model->setRows(any ? m_dataset : Dataset(), std::move(rows));
    setVisible(any);
    if (!any)
        m_picker->setActive(m_rowsIn != nullptr);
    for (int column = 0; column < std::min(fittedColumns, m_model->columnCount()); ++column) {
        m_view->resizeColumnToContents(column);
        m_view->setColumnWidth(column, std::min(m_view->columnWidth(column), 200));
    }
    shown(any);
}

QString pickingHint()
{
    return PickedRows::tr("Click or drag in the plot to list rows.");
}

} // namespace thymus
