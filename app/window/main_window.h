#pragma once

#include "widgets/forms/file_dialogs.h"
#include "widgets/workspace/file_writers.h"
#include "widgets/workspace/project_manager.h"
#include "widgets/workspace/workspace_holder.h"

#include <QMainWindow>

namespace thymus {

class PageStack;
class StatusBar;
class TopBar;

class MainWindow : public QMainWindow, public Announcer, public WorkspaceHolder {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() override { return m_workspace; }
    ProjectManager& projectManager() { return m_project; }
    PageStack& pages() const { return *m_pages; }

    /// A table, a folder of images, a project, or a file that some page takes. With no path it asks for one.
    void openPath(const QString& path);

    void showStatus(const QString& text) override;
    void showProblem(const QString& text) override;
    FileWriters& fileWriters() override { return m_writers; }

protected:
    void childEvent(QChildEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildMenus();
    void buildFileMenu();
    void connectProject();
    void connectWriters();
    void offerRecovery();
    void showTitle();
    void pasteTable();
    void saveProject(bool askForName, std::function<void()> then = {});
    /// Runs `action` once any unsaved work is saved or given up; not at all if the user cancels.
    void maybeSaveThen(const std::function<void()>& action);

    Workspace m_workspace;
    FileWriters m_writers;
    ProjectManager m_project{m_workspace, m_writers};
    TopBar* m_topBar;
    PageStack* m_pages;
    StatusBar* m_statusBar;
    bool m_mayClose = false;
    bool m_closesWhenWritten = false;
};

} // namespace thymus
