#pragma once

#include "core/data/dataset.h"
#include "widgets/plots/pickable_figure.h"
#include "widgets/workspace/job.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace thymus {

class AreaPicker;
class Chart;
class RowsModel;

/// Lists the rows that the user picks in a chart. It is hidden while there are none.
class PickedRows : public QWidget {
    Q_OBJECT

public:
    explicit PickedRows(Chart& chart);

    /// Forgets the picked rows. `rowsIn` may be null.
    void setSource(const Dataset& dataset, RowPicker rowsIn);

signals:
    void shown(bool visible);

private:
    void pick(const QRectF& area);
    void showRows(std::vector<RowIndex> rows);

    AreaPicker* m_picker;
    Dataset m_dataset;
    RowPicker m_rowsIn;
    QLabel* m_title;
    RowsModel* m_model;
    QTableView* m_view;
    Job m_job;
};

/// To show beside a chart whose rows can be picked.
QString pickingHint();

} // namespace thymus
