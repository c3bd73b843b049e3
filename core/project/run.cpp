#include "core/project/run.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/data/table_findings.h"
#include "core/eval/training.h"
#include "core/io/edits/edit_recipe.h"
#include "core/io/edits/edit_text.h"
#include "core/project/run_data.h"

#include <QDateTime>
#include <QUuid>

#include <unordered_set>

namespace thymus {
namespace {

void warnOfSharedGroups(const Dataset& training, const std::string& group, const std::string& testFile,
                        const ReadOptions& reading, const RunContext& context)
{
    const Dataset test = readTableColumns(testFile, reading, {}, context.withOwnWarnings()).dataset;
    const std::optional<std::size_t> index = test.find(group);
    if (!index)
        return;
    const Column& trained = training.column(*training.find(group));
    std::unordered_set<std::string> known;
    for (std::size_t row = 0; row < trained.size(); ++row)
        known.insert(trained.cellText(row));
    known.erase("");
    std::size_t shared = 0;
    for (std::size_t row = 0; row < test.rowCount(); ++row)
        shared += known.count(test.column(*index).cellText(row));
    if (shared > 0) {
        context.warn(
            phrase("%1 rows of the test file have a %2 that is also in the training rows. For a new %2, the scores "
                   "are too good.",
                   shared, group));
    }
}

} // namespace

std::vector<std::filesystem::path> DataSource::files() const
{
    std::vector<std::filesystem::path> paths{path};
    for (const TableEdit& edit : options.edits) {
        if (namesFile(edit))
            paths.emplace_back(edit.subject);
    }
    return paths;
}

std::string DataSource::hash(const RunContext& context) const
{
    std::vector<std::string> hashes;
    for (const std::filesystem::path& file : files())
        hashes.push_back(fileHash(file, context));
    return joined(hashes, " ");
}

std::vector<std::string> Run::command(Paths paths) const
{
    const std::filesystem::path folder = absolutePath(source.path).parent_path();
    const auto shown = [&](const std::filesystem::path& path) {
        const std::filesystem::path whole = absolutePath(path);
        const std::string text = (paths == Paths::Short ? whole.lexically_proximate(folder) : whole).string();
        return text.starts_with('-') ? "./" + text : text;
    };
    EvaluationPlan plan = experiment.plan;
    if (!plan.testFile.empty())
        plan.testFile = shown(plan.testFile);
    std::vector<std::string> words{"thymus", "evaluate", shown(source.path)};
    const auto append = [&words](const std::vector<std::string>& more) {
        words.insert(words.end(), more.begin(), more.end());
    };
    ReadOptions reading = source.options;
    for (TableEdit& edit : reading.edits)
        edit.subject = namesFile(edit) ? shown(edit.subject) : edit.subject;
    append(reading.arguments());
    for (const Spec& filter : experiment.preparation)
        append({"--filter", filter.text()});
    for (const Spec& learner : experiment.learners)
        append({"--learner", learner.text()});
    append(plan.arguments());
    return words;
}

DataView trainableRows(const Dataset& dataset, const DataSource& source, const RunContext& context)
{
    try {
        DataView rows(dataset);
        checkTrainable(rows, context);
        return rows;
    } catch (const Error& error) {
        throw Error(source.path.string() + ": " + error.what());
    }
}

DataView tiedRows(const Dataset& dataset, const DataSource& source, const RunContext& context)
{
    DataView rows = trainableRows(dataset, source, context);
    if (source.options.shuffle)
        return rows;
    const auto ties = std::make_shared<const RowTies>(findTies(dataset, context));
    return ties->by == FoldsBy() ? rows : rows.withTies(ties);
}

Findings doubtsAmong(Findings findings)
{
    std::erase_if(findings, [](const Finding& finding) { return finding.level == Finding::Level::Note; });
    return findings;
}

Run runExperiment(const Dataset& dataset, const DataSource& source, const Experiment& experiment,
                  const RunContext& context, const RunOptions& options)
{
    Run run;
    run.source = source;
    run.experiment = experiment;
    run.rowCount = dataset.rowCount();
    for (std::size_t column = 0; column < dataset.columnCount(); ++column) {
        if (dataset.role(column) == Role::Ignored)
            run.ignoredColumns.push_back(dataset.column(column).name());
    }

    const DataView rows = tiedRows(dataset, source, context);
    for (const Finding& leak : leakFindings(dataset, context))
        context.warn(leak.text);
    run.edits = describeEdits(source.options, options.edited);
    const std::shared_ptr<const EditRecipe> recipe = EditRecipe::of(options.edited, rows.schema());
    EvaluationOptions evaluationOptions{.observer = options.observer, .keepProbabilities = options.keepProbabilities};
    if (experiment.plan.usesTestFile()) {
        evaluationOptions.testRows = readTestFile(experiment.plan, source, rows, options.edited, context).rows;
        if (rows.ties() != nullptr && !rows.ties()->by.group.empty())
            warnOfSharedGroups(dataset, rows.ties()->by.group, experiment.plan.testFile, testFileReading(source),
                               context);
    }
    const double evaluationShare = options.fitFinalModels ? 0.9 : 1;
    const auto reportEvaluation = [&](double done) { context.reportProgress(evaluationShare * done); };
    run.evaluation = evaluate(rows, experiment, context.withProgress(reportEvaluation), evaluationOptions);
    run.comparisons = compareModels(run.evaluation);

    const std::size_t finalModels = options.fitFinalModels ? experiment.learners.size() : 0;
    for (std::size_t learner = 0; learner < finalModels; ++learner) {
        const auto reportFit = [&](double done) {
            const double fitted = (static_cast<double>(learner) + done) / static_cast<double>(finalModels);
            context.reportProgress(std::lerp(evaluationShare, 1, fitted));
        };
        TraceRecorder own;
        TraceRecorder* watched = options.observer ? options.observer->traceFor(learner, finalFit) : nullptr;
        TraceRecorder* recorder = watched ? watched : &own;
        // The same seed as `train`, so that both give the same model.
        const RunContext fitContext =
            context.withSeed(experiment.plan.seed).withProgress(reportFit).withTrace(recorder);
        run.models.push_back(trainModel(rows, experiment.preparation, experiment.learners[learner], fitContext));
        run.models.back().missingMarkers = source.options.missing;
        run.models.back().edits = recipe;
        const Model& model = *run.models.back().model;
        run.effects.push_back(model.summary().weights.empty() ? TermEffects() : termEffects(model, rows, fitContext));
        run.traces.push_back({recorder->snapshot()});
    }

    run.wrappedUp = context.shouldWrapUp();
    if (run.wrappedUp)
        context.warn(phrase("The run was stopped early: each search kept the best that it had found."));
    run.id = QUuid::createUuid().toString(QUuid::Id128).toStdString();
    run.warnings = context.warnings();
    run.finishedAt = QDateTime::currentDateTime().toString(Qt::ISODate).toStdString();
    return run;
}

} // namespace thymus
