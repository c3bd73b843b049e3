#pragma once

#include "core/io/read_options.h"
#include "widgets/workspace/job.h"

namespace thymus {

class Workspace;
struct EditEntry;

/// Tries each change of the table off the UI thread, and makes it a step that can be undone only if it works.
class EditQueue : public QObject {
    Q_OBJECT

public:
    /// Runs as a job. It may throw `Error`.
    using Change = std::function<void(ReadOptions&, const RunContext&)>;
    /// Hears why the change was refused, or nothing if it was made.
    using Outcome = std::function<void(const QString& refusal)>;

    explicit EditQueue(Workspace& workspace);

    Workspace& workspace() const { return m_workspace; }
    Job& job() { return m_job; }

    /// Without `outcome`, a refusal goes to `refused`.
    void change(const QString& description, Change change, Outcome outcome = {});
    void add(const std::vector<TableEdit>& edits, Outcome outcome = {});
    /// For an edit of these rows of the table that is shown now.
    void addForRows(const TableEdit& edit, std::vector<RowIndex> rows);
    void remove(const EditEntry& entry);
    /// Drops the changes that have not been made yet.
    void cancel();

signals:
    /// With no reason, it tells that an edit was made.
    void refused(const QString& reason);

private:
    struct Request {
        QString description;
        Change change;
        Outcome outcome;
    };

    void startNext();
    void finish(const QString& refusal);

    Workspace& m_workspace;
    std::deque<Request> m_requests;
    Job m_job;
};

} // namespace thymus
