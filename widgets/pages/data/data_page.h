#pragma once

#include "widgets/pages/page.h"

class QSplitter;
class QTabWidget;

namespace thymus {

class ColumnInspector;
class ColumnsTab;
class ExploreTab;
class EditQueue;
class EditsCard;
class FindingsCard;
class ReadChips;
class RowsTab;
class ScatterTab;
class WordsTab;
struct TableProfile;

/// How the file was read, what stands out in it, and its columns and rows.
class DataPage : public Page {
    Q_OBJECT

public:
    explicit DataPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    void showRefusal();
    void showTable();
    void fillCurrentTab();
    void inspect(std::size_t column);

    EditQueue* m_queue;
    EditsCard* m_edits;
    ReadChips* m_chips;
    Banner* m_refusal;
    QSplitter* m_content;
    FindingsCard* m_findings;
    QTabWidget* m_tabs;
    ColumnsTab* m_columns;
    RowsTab* m_rows;
    ScatterTab* m_scatter;
    WordsTab* m_words;
    ColumnInspector* m_inspector;
    QPushButton* m_editButton;
    ExploreTab* m_explore;

    std::shared_ptr<const LoadedTable> m_table;
    /// Of an earlier table until the job has caught up.
    std::shared_ptr<const TableProfile> m_profile;
    Job m_profileJob;
    std::size_t m_inspected = 0;
};

} // namespace thymus
