#include "widgets/workspace/workspace.h"

#include "core/base/paths.h"
#include "core/data/labels.h"
#include "core/eval/training.h"
#include "core/filters/step_settings.h"
#include "core/io/table_reader.h"
#include "core/project/test_answers.h"
#include "widgets/workspace/live_run.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {

class Workspace::Edit : public QUndoCommand {
public:
    Edit(Workspace& workspace, const QString& description, Settings after, bool continuous)
        : QUndoCommand(description),
          m_workspace(workspace),
          m_before(workspace.settings()),
          m_after(std::move(after)),
          m_continuous(continuous)
    {
    }

    void undo() override { m_workspace.apply(m_before); }
    void redo() override { m_workspace.apply(m_after); }
    int id() const override { return m_continuous ? 1 : -1; }

    bool mergeWith(const QUndoCommand* next) override
    {
        if (next->text() != text())
            return false;
        m_after = static_cast<const Edit*>(next)->m_after;
        return true;
    }

private:
    Workspace& m_workspace;
    Settings m_before;
    Settings m_after;
    bool m_continuous;
};

Workspace::Workspace(QObject* parent) : QObject(parent)
{
    connect(&m_loadJob, &Job::failed, this, [this](const QString& message) { setTable(nullptr, message); });
    connect(&m_trainJob, &Job::failed, this, &Workspace::problem);
    connect(&m_hashJob, &Job::failed, this, &Workspace::problem);
    connect(&m_loadJob, &Job::stopped, this, [this] {
        if (m_tableSource != m_settings.source)
            setTable(nullptr, tr("Reading was stopped. Open the file again to read it."));
    });
}

void Workspace::edit(const QString& description, const std::function<void(Settings&)>& change, bool continuous)
{
    Settings changed = m_settings;
    change(changed);
    if (changed != m_settings)
        m_undoStack.push(new Edit(*this, description, std::move(changed), continuous));
}

void Workspace::apply(Settings settings)
{
    const DataSource before = std::exchange(m_settings, std::move(settings)).source;
    if (before != m_settings.source)
        load(m_tableSource.path == m_settings.source.path);
    settingsChanged();
}

Json Workspace::pageState(const std::string& page) const
{
    return m_settings.pageState(page);
}

void Workspace::setPageState(const std::string& page, const Json& state, const QString& description, bool continuous)
{
    edit(description, [&](Settings& settings) { settings.pages[page] = jsonText(state); }, continuous);
}

void Workspace::openData(const std::filesystem::path& path)
{
    const std::filesystem::path whole = normalPath(absolutePath(path));
    if (whole == m_settings.source.path) {
        load(false);
        return;
    }
    if (!m_settings.source.options.edits.empty())
        statusMessage(tr("The edits belong to %1. Choose Undo to return to that file.")
                          .arg(QString::fromStdString(m_settings.source.path.filename().string())));
    edit(tr("Open %1").arg(QString::fromStdString(whole.filename().string())), [&](Settings& settings) {
        settings.source = {whole, {}};
        // Edits are work, so a table comes back with those of its latest run.
        const auto latest =
            std::find_if(m_runs.rbegin(), m_runs.rend(), [&](const RunPtr& run) { return run->source.path == whole; });
        if (latest != m_runs.rend() && !(*latest)->source.options.edits.empty())
            settings.source = (*latest)->source;
        settings.preparation.clear();
        settings.decision = {};
        if (settings.plan.usesTestFile())
            settings.plan = {};
    });
}

void Workspace::load(bool sameFile)
{
    struct Loaded {
        std::shared_ptr<const LoadedTable> table;
        Code rarestClass;
    };
    const DataSource source = m_settings.source;
    const std::shared_ptr<const LoadedTable> previous = !sameFile ? nullptr : m_readAhead ? m_readAhead : m_table;
    if (!previous) {
        m_hashJob.stop();
        m_dataHash.clear();
        m_table.reset();
        m_tableSource = {};
        m_loadError.clear();
    }
    if (source.path.empty()) {
        m_loadJob.stop();
        setTable(nullptr, {});
        return;
    }

    const auto read = [source, previous](const RunContext& context) {
        const auto table =
            std::make_shared<const LoadedTable>(previous ? rereadTable(*previous, source.path, source.options, context)
                                                         : readTable(source.path, source.options, context));
        const std::optional<std::size_t> target = table->dataset.classIndex();
        return Loaded{table, target ? rarestClass(table->dataset.column(*target)) : 0};
    };
    m_loadJob.start(read, [this](Loaded loaded) {
        m_rarestClass = loaded.rarestClass;
        const bool severalFiles = m_tableSource.files().size() > 1 || m_settings.source.files().size() > 1;
        if (m_dataHash.empty() || !m_table || m_table->unassigned != loaded.table->unassigned ||
            (severalFiles && m_table->edited != loaded.table->edited))
            hashData();
        setTable(std::move(loaded.table), {});
    });
    if (!previous)
        tableChanged();
}

void Workspace::hashData()
{
    m_dataHash.clear();
    m_hashJob.start([source = m_settings.source](const RunContext& context) { return source.hash(context); },
                    [this](std::string hash) {
                        m_dataHash = std::move(hash);
                        dataHashed();
                    });
}

void Workspace::setTable(std::shared_ptr<const LoadedTable> table, const QString& error)
{
    m_table = std::move(table);
    m_tableSource = m_settings.source;
    m_loadError = error;
    tableChanged();
    if (std::exchange(m_trainWhenLoaded, false) && m_table)
        train();
}

void Workspace::setReadOptions(const QString& description, const ReadOptions& options,
                               std::shared_ptr<const LoadedTable> read)
{
    m_readAhead = std::move(read);
    edit(description, [&](Settings& settings) {
        if (options.classCuts != settings.source.options.classCuts)
            settings.decision = {};
        settings.source.options = options;
        // Steps that name a column follow it when it is renamed.
        const std::vector<std::string> before = m_table->dataset.columnNames();
        const std::vector<std::string> after = m_readAhead->dataset.columnNames();
        for (Spec& step : settings.preparation) {
            const auto named = step.parameters.find(columnKey);
            if (named == step.parameters.end() || before.size() != after.size())
                continue;
            if (const auto found = std::ranges::find(before, named->second); found != before.end())
                named->second = after[found - before.begin()];
        }
    });
    m_readAhead.reset();
}

void Workspace::setClass(const std::string& name)
{
    constexpr std::size_t fewClasses = 20;
    if (const std::optional<std::size_t> index = m_table ? m_table->dataset.find(name) : std::nullopt) {
        const Column& column = m_table->dataset.column(*index);
        const bool isCut = index == m_table->dataset.classIndex() && !m_tableSource.options.classCuts.empty();
        if (isCut || (column.attribute().type == ColumnType::Numeric && !distinctUpTo(column.numbers(), fewClasses))) {
            pageRequested("data");
            classCutsRequested(*index);
            return;
        }
    }
    edit(tr("Predict %1").arg(QString::fromStdString(name)), [&](Settings& settings) {
        settings.source.options.set("class", name);
        settings.decision = {};
    });
}

Code Workspace::positiveClass() const
{
    if (!m_table || !m_table->dataset.classIndex())
        return 0;
    const std::vector<std::string>& labels = m_table->dataset.column(*m_table->dataset.classIndex()).attribute().labels;
    return presentDecision().positiveAmong(labels, m_rarestClass);
}

void Workspace::setPositiveClass(const std::string& label)
{
    const Run* run = m_currentRun && predictsOpenClass(*m_currentRun) ? m_currentRun.get() : nullptr;
    editDecision(tr("Choose the positive class"), run, [&](DecisionSettings& decision) {
        if (std::exchange(decision.positive, label) != label)
            decision.clearThresholds();
    });
}

bool Workspace::predictsOpenClass(const Run& run) const
{
    const std::optional<std::size_t> target = m_table ? m_table->dataset.classIndex() : std::nullopt;
    return target && run.source.path == m_tableSource.path &&
           m_table->dataset.column(*target).attribute() == *run.evaluation.schema->target;
}

const DecisionSettings& Workspace::presentDecision() const
{
    return m_currentRun && predictsOpenClass(*m_currentRun) ? m_settings.decisionOf(*m_currentRun)
                                                            : m_settings.decision;
}

void Workspace::editDecision(const QString& description, const Run* run,
                             const std::function<void(DecisionSettings&)>& change, bool continuous)
{
    const auto editSettings = [&](Settings& settings) {
        DecisionSettings decision = run ? settings.decisionOf(*run) : settings.decision;
        change(decision);
        if (run)
            settings.runDecisions[run->id] = decision;
        if (!run || predictsOpenClass(*run))
            settings.decision = decision;
    };
    edit(description, editSettings, continuous);
}

void Workspace::train()
{
    m_trainWhenLoaded = m_loadJob.isRunning();
    if (m_trainWhenLoaded || !m_table)
        return;
    m_liveRun = std::make_shared<LiveRun>(m_settings.experiment(), m_table->dataset.columnCount());
    const auto work = [table = m_table, source = m_tableSource, hash = m_dataHash, decision = presentDecision(),
                       live = m_liveRun](const RunContext& context) {
        for (const Finding& doubt : doubtsAmong(table->findings))
            context.warn(doubt.text);
        const std::string dataHash = hash.empty() ? source.hash(context) : hash;
        // A rule fits each model several more times.
        const double share = decision.rule ? 0.2 : 1;
        const auto between = [&](double from, double to) {
            return context.withProgress([=](double done) { context.reportProgress(std::lerp(from, to, done)); });
        };
        const auto run = std::make_shared<Run>(
            runExperiment(table->dataset, source, live->experiment(), between(0, share),
                          {.fitFinalModels = true, .observer = live.get(), .edited = table->edited.get()}));
        run->dataHash = dataHash;
        run->decision = decision;
        if (decision.rule)
            run->decision =
                withChosenThresholds(decision, *run, tiedRows(table->dataset, source, context), between(share, 1));
        run->traces.clear();
        live->updateTraces(run->traces);
        return run;
    };
    m_trainJob.start(work, [this](const std::shared_ptr<Run>& run) {
        // The user may have changed them meanwhile. Thresholds from a rule fit only the run that they were chosen for.
        if (predictsOpenClass(*run) && !presentDecision().rule)
            run->decision = presentDecision();
        m_runs.push_back(run);
        showRun(run);
    });
    runStarted();
}

std::shared_ptr<const LiveRun> Workspace::liveRun() const
{
    return m_trainJob.isRunning() ? m_liveRun : nullptr;
}

void Workspace::showRun(RunPtr run)
{
    m_currentRun = std::move(run);
    runsChanged();
}

void Workspace::addRuns(const std::vector<RunPtr>& runs)
{
    m_runs.insert(m_runs.end(), runs.begin(), runs.end());
    showRun(m_currentRun || m_runs.empty() ? m_currentRun : m_runs.back());
}

void Workspace::removeRun(const RunPtr& run)
{
    std::erase(m_runs, RunPtr(run));
    showRun(m_runs.empty() ? nullptr : m_runs.back());
}

bool Workspace::isStale(const Run& run) const
{
    const Experiment now = m_settings.experiment();
    return (m_dataHash.empty() ? run.source.path != m_settings.source.path : run.dataHash != m_dataHash) ||
           run.source.options != m_settings.source.options || run.experiment.plan != now.plan ||
           run.experiment.preparation != now.preparation ||
           !std::ranges::is_permutation(run.experiment.learners, now.learners);
}

bool Workspace::hasDataOf(const Run& run) const
{
    return m_table && run.source.options == m_tableSource.options && !m_dataHash.empty() &&
           run.dataHash == m_dataHash && run.rowCount == m_table->dataset.rowCount();
}

Decision Workspace::decisionFor(const Run& run, std::size_t learner) const
{
    return m_settings.decisionOf(run).decisionFor(run.evaluation, run.evaluation.results[learner].spec);
}

TrainedModel Workspace::modelOf(const Run& run, std::size_t learner) const
{
    TrainedModel model = run.models[learner];
    model.decision = decisionFor(run, learner);
    return model;
}

void Workspace::setProject(Project project)
{
    projectEnding();
    m_trainJob.stop();
    m_trainWhenLoaded = false;
    m_undoStack.clear();
    m_settings = std::move(project.settings);
    m_runs = std::move(project.runs);
    m_study = std::move(project.study);
    m_currentRun = m_runs.empty() ? nullptr : m_runs.back();
    load(false);
    settingsChanged();
    runsChanged();
}

} // namespace thymus
