#include "app/commands/commands.h"
#include "app/commands/drawing_support.h"
#include "app/commands/learner_arguments.h"
#include "app/commands/plan_arguments.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/study/study_runner.h"
#include "core/study/study_tables.h"
#include "widgets/report/study_export.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

struct StudyArguments {
    std::vector<std::string> paths;
    std::string folder;
    LearnerArguments learners;
    Spec plan;
    std::string shard;
    std::string measure = "accuracy";
    std::string reference;
    std::vector<std::string> exports;
    PreparationArguments preparation;
    ReadOptions reading;
};

/// In the order of `studyMeasures`.
std::vector<std::string> studyMeasureKeys()
{
    std::vector<std::string> keys = criterionKeys();
    keys.emplace_back("time");
    return keys;
}

StudyPlan requestedStudy(const StudyArguments& arguments, int seed)
{
    StudyPlan plan{{}, arguments.reading};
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

StudyFocus requestedFocus(const StudyArguments& arguments, const StudyPlan& plan)
{
    const std::vector<std::string> keys = studyMeasureKeys();
    StudyFocus focus{studyMeasures.at(std::ranges::find(keys, arguments.measure) - keys.begin())};
    if (arguments.reference.empty())
        return focus;
    const Spec wanted = Spec::parse(arguments.reference);
    const std::vector<std::string> labels = plan.learnerLabels();
    for (; focus.reference < labels.size(); ++focus.reference) {
        if (plan.experiment.learners[focus.reference] == wanted || labels[focus.reference] == wanted.text())
            return focus;
    }
    throw UsageError(
        phrase("The reference \"%1\" is not in the study. Use one of: %2.", arguments.reference, joined(labels, "; ")));
}

/// The study's own files and then the exports, each checked before any work is done.
std::vector<std::filesystem::path> studyOutputs(const StudyArguments& arguments, const StudyPlan& plan)
{
    const std::filesystem::path folder = arguments.folder;
    std::vector<std::filesystem::path> outputs{folder / ("study" + std::string(studyExtension)),
                                               folder / "results.csv"};
    outputs.insert(outputs.end(), arguments.exports.begin(), arguments.exports.end());
    for (const std::filesystem::path& output : outputs) {
        for (const std::filesystem::path& dataset : plan.datasets)
            checkOutputPath(output, dataset, studyExportExtensions());
    }
    return outputs;
}

Json studyAsJson(const Study& study, const StudyFocus& focus, const std::vector<std::string>& typed)
{
    const StudySummary accuracy(study, {});
    const StudySummary summary(study, focus);
    Json answer{{"datasets", Json::array()},  {"failed", Json::object()},   {"mean_accuracy", Json::object()},
                {"standings", Json::array()}, {"cells", study.cellCount()}, {"cells_done", study.doneCells()}};
    for (const StudyRow& row : study.rows) {
        if (row.isFinished())
            answer["datasets"].push_back(row.name);
        else if (!row.problems.empty())
            answer["failed"][row.name] = row.problems;
    }
    for (std::size_t learner = 0; learner < summary.standings.size() && !summary.rows.empty(); ++learner) {
        const Spec& spec = study.plan.experiment.learners[learner];
        const auto asTyped = std::ranges::find(typed, spec, Spec::parse);
        const std::string name = asTyped != typed.end() ? *asTyped : spec.text();
        const LearnerStanding& standing = summary.standings[learner];
        answer["mean_accuracy"][name] = accuracy.standings[learner].mean / 100;
        answer["standings"].push_back({{"learner", name},
                                       {"mean", standing.mean / (focus.measure == StudyMeasure::Accuracy ? 100 : 1)},
                                       {"mean_rank", summary.friedman ? summary.friedman->meanRanks[learner] : 1},
                                       {"win_tie_loss", standing.significant.counts},
                                       {"wilcoxon_p", standing.wilcoxonP},
                                       {"holm_p", standing.adjustedP}});
    }
    if (const std::optional<FriedmanTest>& test = summary.friedman)
        answer["friedman"] = {
            {"statistic", test->statistic}, {"p", test->p}, {"critical_difference", test->criticalDifference}};
    return answer;
}

std::string studyAsText(const Study& study, const StudyFocus& focus)
{
    const StudySummary summary(study, focus);
    return joined({studyOverview(study) + '\n', tableAsText(studyGridTable(study, focus, summary)),
                   tableAsText(studyStandingsTable(study, focus, summary)), studyVerdict(study, summary) + '\n'},
                  "\n");
}

void runStudyCommand(const StudyArguments& arguments, const Invocation& call)
{
    const Shard shard = arguments.shard.empty() ? Shard() : Shard::parse(arguments.shard);
    const StudyPlan plan = requestedStudy(arguments, static_cast<int>(call.context().seed()));
    const StudyFocus focus = requestedFocus(arguments, plan);
    const CellStore store(std::filesystem::path(arguments.folder) / studyCellFolder);
    const std::vector<std::filesystem::path> outputs = studyOutputs(arguments, plan);
    const Study study = runStudy(plan, store, shard, call.context());

    if (arguments.shard.empty()) {
        if (study.finishedRows().empty())
            throw Error(phrase("No data set could be finished. %1", study.rows.front().problems.at(0)));
        const auto drawing = std::ranges::any_of(outputs, studyExportDraws) ? enableDrawing() : nullptr;
        for (const std::filesystem::path& output : outputs)
            exportStudy(output, study, focus);
    }
    if (call.wantsJson())
        call.printJson(studyAsJson(study, focus, arguments.learners.typed()));
    else if (arguments.shard.empty())
        call.print(studyAsText(study, focus));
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
    command.choice("--rank-by", arguments->measure, studyMeasureKeys(),
                   phrase("The measure to show, rank and test by"));
    command.text("--reference", arguments->reference,
                 phrase("The learner to hold the others against; the first unless given"));
    command.list(
        "--export", arguments->exports,
        phrase("Tables (.csv, .xlsx, .tex, .md), a report (.pdf, .html) or the diagram of ranks (.png, .svg)"));
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runStudyCommand(*arguments, call); });
}

} // namespace thymus
