#include "app/commands/commands.h"
#include "app/commands/decision_arguments.h"
#include "app/commands/learner_arguments.h"
#include "app/commands/plan_arguments.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_output.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/eval/stored_rows.h"
#include "core/eval/training.h"
#include "core/io/opened_table.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"
#include "core/project/test_answers.h"
#include "widgets/workspace/live_run.h"

#include <algorithm>

namespace thymus {
namespace {

struct EvaluateArguments {
    std::string data;
    ReadOptions reading;
    PreparationArguments preparation;
    DecisionArguments decision;
    LearnerArguments learners;
    bool importance = false;
    Spec plan;
    std::string criterion;
    RunOutput output;
    std::string project;
    std::string name;
};

Experiment requestedExperiment(const EvaluateArguments& arguments, int seed)
{
    Experiment experiment{{}, arguments.preparation.preparation(), EvaluationPlan().with(arguments.plan)};
    experiment.learners = arguments.learners.learners(defaultLearners());
    // A wrong setting is refused before a large file is read.
    for (const Spec& spec : experiment.learners)
        preparedLearner(experiment.preparation, spec);

    EvaluationPlan& plan = experiment.plan;
    plan.seed = seed;
    if (!arguments.criterion.empty())
        plan.criterion =
            static_cast<Criterion>(std::ranges::find(criterionKeys(), arguments.criterion) - criterionKeys().begin());
    return experiment;
}

/// In the order of the results; that of the baseline is empty.
std::vector<Importance> importancesOf(const Run& run, const DataView& rows, const RunContext& context)
{
    std::vector<Importance> importances;
    importances.reserve(run.experiment.learners.size());
    for (const Spec& spec : run.experiment.learners)
        importances.push_back(isBaseline(spec)
                                  ? Importance()
                                  : crossValidatedImportance(rows, run.experiment.preparation, spec, context));
    return importances;
}

void runEvaluate(const EvaluateArguments& arguments, const Invocation& call)
{
    const Experiment experiment = requestedExperiment(arguments, static_cast<int>(call.context().seed()));
    for (const std::string& input : {arguments.data, experiment.plan.testFile}) {
        arguments.output.check(input);
        checkOutputPath(arguments.project, input);
    }
    // A file that is no project is refused before the work is done.
    if (std::error_code absent;
        std::filesystem::is_regular_file(arguments.project, absent) && !std::filesystem::is_empty(arguments.project))
        readProjectFile(arguments.project);

    const DataSource source{arguments.data, arguments.learners.reading(arguments.reading)};
    // The table's text is not kept, which leaves its memory to the models.
    const RunData data = [&] {
        const LoadedTable table = readTable(source.path, source.options, call.context().withOwnWarnings());
        warnOf(doubtsAmong(table.findings), source.path, call.context());
        return RunData{table.dataset, table.edited};
    }();
    const Dataset& dataset = data.dataset;
    arguments.output.check(dataset);
    const DecisionSettings decision =
        arguments.decision.settings(trainableRows(dataset, source, call.context()), experiment.withBaseline().learners);
    const bool keepsModels = arguments.output.wantsModels() || !arguments.project.empty() ||
                             std::ranges::any_of(experiment.learners, isTuned);
    // The printed diagnostic table of two classes has the calibration line.
    const bool printsCalibration =
        !call.wantsJson() && dataset.column(*dataset.classIndex()).attribute().labels.size() == 2;
    const bool keepsProbabilities = keepsModels || printsCalibration || arguments.output.wantsProbabilities() ||
                                    arguments.decision.choosesThreshold();
    const std::string dataHash = keepsModels ? source.hash(call.context()) : std::string();
    // A report compares several searches by their folds, as the window does.
    const auto isSearch = [](const Spec& spec) { return learnerEntry(spec.id).family == Family::Immune; };
    const bool recordsFolds = arguments.output.wantsConvergence() ||
                              (keepsModels && std::ranges::count_if(experiment.learners, isSearch) > 1);
    LiveRun recorder(experiment.withBaseline(), dataset.predictorIndices().size());
    const auto run = std::make_shared<Run>(runExperiment(dataset, source, experiment.withBaseline(), call.context(),
                                                         {.fitFinalModels = keepsModels,
                                                          .observer = recordsFolds ? &recorder : nullptr,
                                                          .keepProbabilities = keepsProbabilities,
                                                          .edited = data.edited.get()}));
    if (recordsFolds) {
        run->traces.clear();
        recorder.updateTraces(run->traces);
    }
    run->dataHash = dataHash;
    run->name = trimmed(arguments.name);
    run->decision =
        decision.rule ? withChosenThresholds(decision, *run, tiedRows(dataset, source, call.context()), call.context())
                      : decision;

    const Project project{
        {source, experiment.preparation, Settings::cardsFor(experiment.learners), experiment.plan, run->decision},
        run->dataHash,
        {run}};
    if (!arguments.project.empty()) {
        updateProjectFile(arguments.project, [&](std::optional<Project> earlier) {
            if (earlier)
                earlier->runs.push_back(run);
            return earlier.value_or(project);
        });
        warnOfStoredRows(run->models, call.context());
    }
    arguments.output.deliver(
        {*run, project.settings, {}, &data},
        arguments.learners.areAsTyped() ? arguments.learners.typed() : std::vector<std::string>(), call,
        arguments.importance ? importancesOf(*run, DataView(dataset), call.context()) : std::vector<Importance>());
}

} // namespace

void addEvaluateCommand(const Command& program)
{
    const auto arguments = std::make_shared<EvaluateArguments>();
    const Command command = program.subcommand("evaluate", phrase("Compare learners on the same folds"));
    command.text("DATA", arguments->data, phrase("The table to learn from"), Command::Need::Required);
    arguments->learners.addTo(command);
    command.flag("--importance", arguments->importance, phrase("Measure each learner's permutation importance"));
    addPlanOptions(command, arguments->plan, {}, false);
    command.choice("--rank-by", arguments->criterion, criterionKeys(),
                   phrase("The score to rank and test by; accuracy unless one class dominates"));
    arguments->output.addTo(command);
    command.output("--project", arguments->project,
                   phrase("Add the run to this project for the window, new or old (.thymus)"));
    command.text("--name", arguments->name, phrase("The run's name in the project"));
    arguments->decision.addTo(command);
    arguments->decision.addOwnThresholdsTo(command);
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runEvaluate(*arguments, call); });
}

} // namespace thymus
