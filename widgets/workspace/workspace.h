#pragma once

#include "core/project/project.h"
#include "widgets/workspace/job.h"

#include <QUndoStack>

namespace thymus {

class LiveRun;
struct LoadedTable;

/// The window's document: the settings, the table that they describe, and the finished runs. Pages talk to
/// it and never to each other.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(QObject* parent = nullptr);

    const Settings& settings() const { return m_settings; }
    /// The one way to change a setting, as a step that can be undone. A change of `source` loads the table
    /// again. `continuous` joins it to a previous step of the same description, as when a slider is dragged.
    void edit(const QString& description, const std::function<void(Settings&)>& change, bool continuous = false);
    QUndoStack& undoStack() { return m_undoStack; }
    /// Null if the page has stored nothing. It may come from a damaged file.
    Json pageState(const std::string& page) const;
    void setPageState(const std::string& page, const Json& state, const QString& description, bool continuous = false);

    /// A table or a folder of images. Settings that name the old table's columns are reset.
    void openData(const std::filesystem::path& path);
    /// Null before a file is loaded, and if it was refused. Safe to hand to a job.
    const std::shared_ptr<const LoadedTable>& table() const { return m_table; }
    /// Why there is no table, if reading failed.
    const QString& loadError() const { return m_loadError; }
    /// Empty until it has been worked out.
    const std::string& dataHash() const { return m_dataHash; }
    Job& loadJob() { return m_loadJob; }
    /// As `edit`, where a job has read the table with these options already.
    void setReadOptions(const QString& description, const ReadOptions& options,
                        std::shared_ptr<const LoadedTable> read);
    /// For a column of measurements it asks for cuts instead.
    void setClass(const std::string& name);
    /// Among the labels of the table's class, if it has one.
    Code positiveClass() const;
    void setPositiveClass(const std::string& label);

    /// Waits for the table if that is still loading.
    void train();
    Job& trainJob() { return m_trainJob; }
    /// Of the run in progress; null otherwise.
    std::shared_ptr<const LiveRun> liveRun() const;

    const std::vector<RunPtr>& runs() const { return m_runs; }
    /// The run that the pages show; null if there is none.
    const RunPtr& currentRun() const { return m_currentRun; }
    void showRun(RunPtr run);
    void addRuns(const std::vector<RunPtr>& runs);
    void removeRun(const RunPtr& run);
    /// The data or a setting has changed since the run.
    bool isStale(const Run& run) const;
    /// The table holds the very rows and columns that the run was made from.
    bool hasDataOf(const Run& run) const;
    Decision decisionFor(const Run& run, std::size_t learner) const;
    /// As `edit`, for the decision settings of `run`, which may be null. If it predicts the open table's class, the
    /// next run starts with them too.
    void editDecision(const QString& description, const Run* run, const std::function<void(DecisionSettings&)>& change,
                      bool continuous = false);
    /// The fit on all rows, with the user's threshold.
    TrainedModel modelOf(const Run& run, std::size_t learner) const;

    /// As in `Project`.
    const std::shared_ptr<const std::string>& study() const { return m_study; }
    void setStudy(std::shared_ptr<const std::string> study)
    {
        m_study = std::move(study);
        studyChanged();
    }

    Project project() const { return {m_settings, m_dataHash, m_runs, m_study}; }
    /// Replaces everything, and forgets the undo history.
    void setProject(Project project);

signals:
    /// Another project is about to take the place of this one.
    void projectEnding();
    void settingsChanged();
    void tableChanged();
    void dataHashed();
    void runStarted();
    /// The list of runs, or the current one.
    void runsChanged();
    void studyChanged();

    // Pages raise these for the window to act on.
    void pageRequested(const QString& id);
    /// Opens the file as whatever it is; with an empty path, asks for one.
    void openRequested(const QString& path = {});
    void classCutsRequested(std::size_t column);
    void statusMessage(const QString& text);
    void problem(const QString& text);

private:
    class Edit;

    void apply(Settings settings);
    void load(bool sameFile);
    void hashData();
    bool predictsOpenClass(const Run& run) const;
    /// Those of the current run if that predicts the open table's class.
    const DecisionSettings& presentDecision() const;
    void setTable(std::shared_ptr<const LoadedTable> table, const QString& error);

    Settings m_settings;
    QUndoStack m_undoStack;

    std::shared_ptr<const LoadedTable> m_table;
    /// What the next load starts from in place of `m_table`.
    std::shared_ptr<const LoadedTable> m_readAhead;
    DataSource m_tableSource;
    Code m_rarestClass = 0;
    QString m_loadError;
    std::string m_dataHash;
    Job m_loadJob;
    Job m_hashJob;

    Job m_trainJob;
    bool m_trainWhenLoaded = false;
    std::shared_ptr<LiveRun> m_liveRun;
    std::vector<RunPtr> m_runs;
    RunPtr m_currentRun;
    std::shared_ptr<const std::string> m_study;
};

} // namespace thymus
