#include "widgets/pages/data/edits/edit_queue.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/edits/edit_text.h"
#include "core/io/edits/edited_table.h"
#include "core/io/table_reader.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

std::shared_ptr<const LoadedTable> tableAfterChange(const LoadedTable& before, DataSource& source,
                                                    const RunContext& context)
{
    LoadedTable after = rereadTable(before, source.path, source.options, context);
    // An edit must not move the guess of the class to another column.
    if (const std::optional<std::size_t> target = before.dataset.classIndex();
        target && target < after.dataset.columnCount() && source.options.className.empty() &&
        after.dataset.classIndex() != target && before.dataset.columnCount() <= after.dataset.columnCount()) {
        source.options.className = after.dataset.column(*target).name();
        after = rereadTable(after, source.path, source.options, context);
    }
    return std::make_shared<LoadedTable>(std::move(after));
}

} // namespace

EditQueue::EditQueue(Workspace& workspace) : m_workspace(workspace)
{
    connect(&m_job, &Job::stopped, this, [this] {
        for (const Request& request : std::exchange(m_requests, {})) {
            if (request.outcome)
                request.outcome(tr("Stopped. The table is unchanged."));
        }
    });
    connect(&m_job, &Job::failed, this, [this](const QString& reason) {
        // The window shows which file it is.
        const QString file = pathText(m_workspace.settings().source.path) + ": ";
        finish(reason.startsWith(file) ? reason.mid(file.size()) : reason);
    });
    connect(&workspace.loadJob(), &Job::ended, this, &EditQueue::startNext);
    connect(&workspace, &Workspace::tableChanged, this, [this] {
        if (!m_workspace.table())
            cancel();
    });
}

void EditQueue::change(const QString& description, Change change, Outcome outcome)
{
    m_requests.push_back({description, std::move(change), std::move(outcome)});
    startNext();
}

void EditQueue::add(const std::vector<TableEdit>& edits, Outcome outcome)
{
    const auto addAll = [edits](ReadOptions& options, const RunContext&) {
        for (const TableEdit& edit : edits) {
            addEdit(options.edits, edit);
            if (edit.kind == TableEdit::Kind::Rename)
                followColumn(options, edit.column, edit.value);
        }
    };
    change(edits.size() == 1 ? qt(describeEdit(edits[0])).left(60) : tr("%1 edits").arg(edits.size()), addAll,
           std::move(outcome));
}

void EditQueue::addForRows(const TableEdit& edit, std::vector<RowIndex> rows)
{
    const auto addOne = [edit, rows = std::move(rows), shown = m_workspace.table()](ReadOptions& options,
                                                                                    const RunContext& context) {
        if (isOutdated(*shown))
            throw Error(phrase("The file has changed since it was read. Open it again, and then make this edit."));
        options.edits.push_back(edit);
        options.edits.back().subject = editsOf(*shown)->namesOfRows(rows, context);
    };
    change(edit.kind == TableEdit::Kind::SetCell ? tr("Correct a cell") : tr("Exclude rows"), addOne);
}

void EditQueue::remove(const EditEntry& entry)
{
    change(tr("Remove an edit"), [entry](ReadOptions& options, const RunContext&) {
        // An edit above it may have gone meanwhile, so it is looked for from its place upwards.
        const auto upToIt =
            std::span(options.edits).first(std::min(options.edits.size(), entry.first + entry.edits.size()));
        const auto found = std::ranges::find_end(upToIt, entry.edits, {}, {}, &AppliedEdit::edit);
        if (found.empty())
            return;
        const auto first = options.edits.begin() + (found.begin() - upToIt.begin());
        options.edits.erase(first, first + std::ssize(entry.edits));
        const AppliedEdit& removed = entry.edits.front();
        for (const std::string& name : removed.replaces ? std::vector<std::string>() : removed.writes)
            followColumn(options, name, removed.edit.kind == TableEdit::Kind::Rename ? removed.reads[0] : "");
    });
}

void EditQueue::cancel()
{
    m_requests.clear();
    m_job.stop();
}

void EditQueue::startNext()
{
    if (m_requests.empty() || m_job.isRunning() || m_workspace.loadJob().isRunning() || !m_workspace.table())
        return;
    const DataSource before = m_workspace.settings().source;
    const auto attempt = [before, change = m_requests.front().change,
                          table = m_workspace.table()](const RunContext& context) {
        DataSource source = before;
        change(source.options, context);
        std::shared_ptr<const LoadedTable> after = tableAfterChange(*table, source, context);
        return std::pair(source.options, after);
    };
    m_job.start(attempt, [this, before](const auto& changed) {
        if (m_workspace.settings().source != before) {
            startNext();
            return;
        }
        m_workspace.setReadOptions(m_requests.front().description, changed.first, changed.second);
        finish({});
    });
}

void EditQueue::finish(const QString& refusal)
{
    const Outcome outcome = std::move(m_requests.front().outcome);
    m_requests.pop_front();
    if (outcome)
        outcome(refusal);
    else
        refused(refusal);
    startNext();
}

} // namespace thymus
