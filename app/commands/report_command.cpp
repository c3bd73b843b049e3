#include "app/commands/commands.h"
#include "app/commands/run_output.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <utility>

namespace thymus {
namespace {

struct ReportArguments {
    std::string project;
    /// From 1; 0 for the latest.
    int run = 0;
    RunOutput output;
};

void runReport(const ReportArguments& arguments, const Invocation& call)
{
    arguments.output.check(arguments.project);
    const Project project = readProjectFile(arguments.project);
    if (project.runs.empty())
        throw Error(phrase("%1 holds no finished run. Open it in the window and train first.", arguments.project));
    if (std::cmp_greater(arguments.run, project.runs.size()))
        throw UsageError(phrase("--run must be from 1 to %1 for %2.", project.runs.size(), arguments.project));
    const Run& run = arguments.run > 0 ? *project.runs[arguments.run - 1] : *project.runs.back();
    arguments.output.check(run.source.path.string());

    for (const std::string& warning : run.warnings)
        call.context().warn(warning);
    std::error_code absent;
    if (!std::filesystem::exists(run.source.path, absent))
        call.context().warn(phrase("The data is no longer at %1.", run.source.path.string()));
    else if (fileHash(run.source.path) != run.dataHash)
        call.context().warn(phrase("%1 has changed since this run.", run.source.path.string()));
    arguments.output.deliver(run, project.settings, {}, call);
}

} // namespace

void addReportCommand(const Command& program)
{
    const auto arguments = std::make_shared<ReportArguments>();
    const Command command = program.subcommand("report", phrase("Print or export a run saved in a project"));
    command.text("PROJECT", arguments->project, phrase("A .thymus file"), Command::Need::Required);
    command.integer("--run", arguments->run, 1, 1'000'000, phrase("Which run; the latest unless given"));
    arguments->output.addTo(command);
    command.onRun([arguments](const Invocation& call) { runReport(*arguments, call); });
}

} // namespace thymus
