#include "app/commands/commands.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/filters/prepared_table.h"
#include "core/io/table_reader.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct PrepareArguments {
    std::string data;
    ReadOptions reading;
    PreparationArguments preparation;
    std::string output;
};

void runPrepare(const PrepareArguments& arguments, const Invocation& call)
{
    const Preparation preparation = arguments.preparation.preparation();
    checkOutputPath(arguments.output, arguments.data, {".csv", ".arff", ".xlsx"});
    const Dataset dataset = readTable(arguments.data, arguments.reading, call.context()).dataset;
    const PreparedTable table = prepareTable(dataset, preparation, call.context());
    writePreparedTable(arguments.output, table, call.context());

    const std::size_t predictors = table.after.predictorCount();
    if (!call.wantsJson()) {
        for (const StepReport& report : table.log.reports)
            call.print(tableAsText(report.table) + '\n');
        call.print(
            phrase("Wrote %1 rows and %2 predictors to %3.", table.after.rowCount(), predictors, arguments.output) +
            '\n');
        return;
    }
    Json cuts = Json::object();
    for (std::size_t predictor = 0; predictor < predictors; ++predictor) {
        if (const auto points = table.fitted.cuts(predictor))
            cuts[table.after.schema().predictors[predictor]->name] = *points;
    }
    Json rankings = Json::object();
    for (const StepReport& report : table.log.reports) {
        for (const RankedColumn& column : report.ranking)
            rankings[report.step].push_back({{"name", column.name}, {"score", column.score}, {"kept", column.kept}});
    }
    call.printJson({{"rankings", std::move(rankings)},
                    {"rows", table.after.rowCount()},
                    {"predictors", predictors},
                    {"cuts", std::move(cuts)}});
}

} // namespace

void addPrepareCommand(const Command& program)
{
    const auto arguments = std::make_shared<PrepareArguments>();
    const Command command = program.subcommand(
        "prepare", phrase("Write a table with its gaps filled, its numbers cut into ranges, and so on"));
    command.text("DATA", arguments->data, phrase("The table to prepare"), Command::Need::Required);
    command.output("-o,--output", arguments->output, phrase("The .csv, .arff or .xlsx file to write"),
                   Command::Need::Required);
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runPrepare(*arguments, call); });
}

} // namespace thymus
