#pragma once

#include "widgets/forms/parts.h"
#include "widgets/plots/exploration.h"
#include "widgets/workspace/workspace.h"

class QCheckBox;

namespace thymus {

class Chart;
class PickedRows;
class TablePanel;

/// One view of the table at a time, as a figure and a table, which the user can add to the report.
class ExploreTab : public QWidget {
    Q_OBJECT

public:
    explicit ExploreTab(Workspace& workspace);

    void setTable(const Dataset& dataset);
    Job& job() { return m_job; }

private:
    /// The chosen view, with those of the chosen columns that the table has and that suit it.
    Spec wantedView() const;
    void start();
    void showView(const Spec& view, Exploration found);
    void showRefusal(const QString& reason);
    void listColumns(const Spec& view);
    void showWhetherReported();
    void setReported(bool reported);

    Workspace& m_workspace;
    Dataset m_dataset;
    /// Names that the user chose; empty for the default.
    std::string m_columnName;
    std::string m_byName;
    /// What is on show, if anything.
    std::optional<Spec> m_shown;

    QComboBox* m_view;
    QComboBox* m_column;
    QLabel* m_byLabel;
    QComboBox* m_by;
    QLabel* m_pickHint;
    QCheckBox* m_reported;
    QLabel* m_refusal;
    Chart* m_chart;
    TablePanel* m_table;
    PickedRows* m_picked;
    Job m_job;
};

} // namespace thymus
