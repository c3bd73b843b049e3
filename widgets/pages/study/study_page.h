#pragma once

#include "core/study/study.h"
#include "widgets/pages/page.h"

class QTabWidget;

namespace thymus {

class StudyResults;
class StudySetup;

/// Many data sets by many learners. The plan is the page's state in the workspace; finished cells are kept in the
/// user's data folder, so a study that was stopped or killed goes on where it was.
class StudyPage : public Page {
    Q_OBJECT

public:
    explicit StudyPage(Workspace& workspace);

    /// A study file, or a folder of tables.
    bool openFile(const std::filesystem::path& path) override;

protected:
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct LiveRows;

    StudyPlan plan() const;
    void setPlan(const StudyPlan& plan, const QString& description);
    void useOpenTable();
    void run();
    void takeLiveRows();
    void showStudy(Study study);
    /// Puts the results into the project, and shows those that it has.
    void keepStudy();
    void showStoredStudy();
    void showWarnings(const std::vector<std::string>& warnings);
    void exportResults();

    StudySetup* m_setup;
    StudyResults* m_results;
    QTabWidget* m_tabs;
    Banner* m_changed;
    QPushButton* m_run;
    QPushButton* m_export;
    QPushButton* m_useTable = nullptr;

    std::shared_ptr<const Study> m_study;
    std::shared_ptr<LiveRows> m_live;
    std::filesystem::path m_cellFolder;
    QElapsedTimer m_sinceShown;
    Job m_job;
    Job m_fileJob;
    Job m_keepJob;
    bool m_storedSeen = false;
};

} // namespace thymus
