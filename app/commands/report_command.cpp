#include "app/commands/commands.h"
#include "app/commands/run_output.h"
#include "app/commands/study_output.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "widgets/report/study_export.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace thymus {
namespace {

struct ReportArguments {
    std::string project;
    /// From 1; 0 for the latest.
    int run = 0;
    std::string compare;
    RunOutput output;
    StudyOutput study;
};

void reportStudy(const ReportArguments& arguments, const Invocation& call)
{
    if (!arguments.compare.empty())
        throw UsageError(phrase("--compare is for the runs of a project, but %1 is a study.", arguments.project));
    const std::string report = arguments.output.onlyReport();
    const Study study = readStudyFile(arguments.project);
    const StudyFocus focus = arguments.study.focus(study.plan);
    std::vector<std::filesystem::path> outputs(arguments.study.exports.begin(), arguments.study.exports.end());
    if (!report.empty())
        outputs.emplace_back(report);
    for (const std::filesystem::path& output : outputs) {
        for (const std::filesystem::path& dataset : study.plan.datasets)
            checkOutputPath(output, dataset, studyExportExtensions());
    }
    exportStudyTo(outputs, study, focus);
    printStudy(study, focus, {}, call);
}

/// The ids of the runs that "all" or a list such as "1,3" names.
std::vector<std::string> comparedRunIds(const std::string& text, const std::vector<RunPtr>& runs)
{
    std::vector<std::string> ids;
    if (text == "all") {
        std::ranges::transform(runs, std::back_inserter(ids), &Run::id);
        return ids;
    }
    std::istringstream words(text);
    for (std::string word; std::getline(words, word, ',');) {
        const double number = parseNumber(trimmed(word)).value_or(0);
        if (number < 1 || number > static_cast<double>(runs.size()) || number != std::floor(number))
            throw UsageError(
                phrase("--compare takes all, or run numbers from 1 to %1 with commas between.", runs.size()));
        ids.push_back(runs[static_cast<std::size_t>(number) - 1]->id);
    }
    return ids;
}

void runReport(const ReportArguments& arguments, const Invocation& call)
{
    if (extensionOf(arguments.project) == studyExtension)
        return reportStudy(arguments, call);
    if (arguments.study != StudyOutput())
        throw UsageError(
            phrase("--export, --rank-by and --reference are for a study, but %1 is a project.", arguments.project));
    const bool compares = !arguments.compare.empty();
    arguments.output.check(arguments.project, compares);
    Project project = readProjectFile(arguments.project);
    if (project.runs.empty())
        throw Error(phrase("%1 holds no finished run. Open it in the window and train first.", arguments.project));
    if (std::cmp_greater(arguments.run, project.runs.size()))
        throw UsageError(phrase("--run must be from 1 to %1 for %2.", project.runs.size(), arguments.project));
    const Run& run = arguments.run > 0 ? *project.runs[arguments.run - 1] : *project.runs.back();
    for (const RunPtr& any : project.runs)
        arguments.output.check(any->source.path.string(), compares);
    if (compares) {
        ResultOptions options = ResultOptions::of(project.settings);
        options.comparedRuns = comparedRunIds(arguments.compare, project.runs);
        options.storeIn(project.settings);
    }

    for (const std::string& warning : run.warnings)
        call.context().warn(warning);
    std::error_code absent;
    const std::vector<std::filesystem::path> files = run.source.files();
    if (const auto gone =
            std::ranges::find_if(files, [&](const auto& file) { return !std::filesystem::exists(file, absent); });
        gone != files.end())
        call.context().warn(phrase("The data is no longer at %1.", gone->string()));
    else if (run.source.hash(call.context()) != run.dataHash)
        call.context().warn(phrase("%1 has changed since this run.", run.source.path.string()));
    arguments.output.deliver({run, project.settings, project.runs, nullptr, compares}, {}, call);
}

} // namespace

void addReportCommand(const Command& program)
{
    const auto arguments = std::make_shared<ReportArguments>();
    const Command command =
        program.subcommand("report", phrase("Print or export a run saved in a project, or a study"));
    command.text("PROJECT", arguments->project, phrase("A .thymus or .thymus-study file"), Command::Need::Required);
    command.integer("--run", arguments->run, 1, 1'000'000, phrase("Which run; the latest unless given"));
    command.text("--compare", arguments->compare, phrase("Runs to put in one table, such as 1,3,4, or all"));
    arguments->output.addTo(command);
    arguments->study.addTo(command);
    command.onRun([arguments](const Invocation& call) { runReport(*arguments, call); });
}

} // namespace thymus
