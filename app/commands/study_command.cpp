#include "app/commands/commands.h"
#include "app/commands/learner_arguments.h"
#include "app/commands/plan_arguments.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "app/commands/study_output.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/study/study_runner.h"
#include "widgets/report/study_export.h"

#include <algorithm>

namespace thymus {
namespace {

struct StudyArguments {
    std::vector<std::string> paths;
    std::string folder;
    LearnerArguments learners;
    Spec plan;
    std::string shard;
    StudyOutput output;
    PreparationArguments preparation;
    ReadOptions reading;
};

StudyPlan requestedStudy(const StudyArguments& arguments, int seed)
{
    StudyPlan plan{{}, arguments.learners.reading(arguments.reading)};
    Experiment& experiment = plan.experiment;
    experiment = arguments.learners.preset().value_or(experiment);
    experiment.learners = arguments.learners.learners(withBaselineLast(defaultLearners()));
    experiment.preparation = arguments.preparation.preparation();

    experiment.plan = experiment.plan.with(arguments.plan);
    experiment.plan.seed = seed;
    for (const std::string& path : arguments.paths) {
        if (std::error_code absent; std::filesystem::equivalent(arguments.folder, path, absent))
            throw UsageError(phrase("%1 holds the data. Keep the results in a folder of their own.", path));
    }
    plan.datasets = findDatasets({arguments.paths.begin(), arguments.paths.end()});
    plan.check();
    return plan;
}

/// The study's own files and then the exports, each checked before any work is done.
std::vector<std::filesystem::path> studyOutputs(const StudyArguments& arguments, const StudyPlan& plan)
{
    const std::filesystem::path folder = arguments.folder;
    std::vector<std::filesystem::path> outputs{folder / ("study" + std::string(studyExtension)),
                                               folder / "results.csv"};
    outputs.insert(outputs.end(), arguments.output.exports.begin(), arguments.output.exports.end());
    for (const std::filesystem::path& output : outputs) {
        for (const std::filesystem::path& dataset : plan.datasets)
            checkOutputPath(output, dataset, studyExportExtensions());
    }
    return outputs;
}

void runStudyCommand(const StudyArguments& arguments, const Invocation& call)
{
    const Shard shard = arguments.shard.empty() ? Shard() : Shard::parse(arguments.shard);
    const StudyPlan plan = requestedStudy(arguments, static_cast<int>(call.context().seed()));
    const StudyFocus focus = arguments.output.focus(plan);
    const CellStore store(std::filesystem::path(arguments.folder) / studyCellFolder);
    const std::vector<std::filesystem::path> outputs = studyOutputs(arguments, plan);
    const Study study = runStudy(plan, store, shard, call.context());

    if (arguments.shard.empty()) {
        if (study.finishedRows().empty())
            throw Error(phrase("No data set could be finished. %1", study.rows.front().problems.at(0)));
        exportStudyTo(outputs, study, focus);
    }
    if (call.wantsJson() || arguments.shard.empty())
        printStudy(study, focus, arguments.learners.typed(), call);
    else
        call.print(
            phrase("Shard %1 has %2 of the study's %3 cells done. Run the command without --shard to collect them.",
                   arguments.shard, study.doneCells(), study.cellCount()) +
            '\n');
}

} // namespace

void addStudyCommand(const Command& program)
{
    const auto arguments = std::make_shared<StudyArguments>();
    const Command command =
        program.subcommand("study", phrase("Compare learners on many data sets; running it again resumes"));
    command.list("PATH", arguments->paths, phrase("Tables, folders of tables, or folders of images"),
                 Command::Need::Required);
    command.text("-o,--output", arguments->folder, phrase("The folder that keeps the finished cells and the results"),
                 Command::Need::Required);
    arguments->learners.addTo(command);
    addPlanOptions(command, arguments->plan, StudyPlan().experiment.plan, true);
    command.text("--shard", arguments->shard, phrase("I/N: work out only the Ith of N parts, and export nothing"));
    arguments->output.addTo(command);
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runStudyCommand(*arguments, call); });
}

} // namespace thymus
