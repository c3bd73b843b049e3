#pragma once

#include "widgets/pages/page.h"

class QTabWidget;

namespace thymus {

class Chart;
class StepList;
class StepReportView;
class TablePanel;
class WordsPreview;
struct PreparedTable;

class PreparePage : public Page {
    Q_OBJECT

public:
    explicit PreparePage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makePreview();
    void listColumns();
    void showSteps();
    void startPreview();
    void showColumn();
    void showReports();
    void showWords();
    void exportTable();

    std::shared_ptr<const LoadedTable> m_table;
    /// Null while it is being worked out, and if the steps were refused.
    std::shared_ptr<const PreparedTable> m_prepared;
    /// What `m_prepared` and the tables under the charts are, or will be, made from.
    std::optional<std::pair<Preparation, std::vector<Spec>>> m_previewed;

    StepList* m_steps = nullptr;
    WordsPreview* m_words = nullptr;
    QTabWidget* m_tabs = nullptr;
    /// By the id of the step that reports.
    std::map<std::string, StepReportView*> m_reports;
    QComboBox* m_column = nullptr;
    QWidget* m_preview = nullptr;
    Chart* m_before = nullptr;
    Chart* m_after = nullptr;
    TablePanel* m_effect = nullptr;
    TablePanel* m_models = nullptr;
    QPushButton* m_clear = nullptr;
    QPushButton* m_export = nullptr;
    Job m_previewJob;
    Job m_columnJob;
};

} // namespace thymus
