#include "app/commands/commands.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/filters/prepared_table.h"
#include "core/filters/words.h"
#include "core/io/table_reader.h"
#include "core/text/text_stages.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

struct PrepareArguments {
    std::string data;
    ReadOptions reading;
    PreparationArguments preparation;
    std::string output;
    std::string stages;
    int row = 1;
};

/// Of the first text column.
Table stagesOfRow(const DataView& rows, const Preparation& preparation, std::size_t row, const RunContext& context)
{
    const auto& predictors = rows.schema().predictors;
    const auto text = std::ranges::find_if(predictors, &Attribute::isText);
    if (text == predictors.end())
        throw Error(phrase("No predictor has the type text, so there are no stages to write."));
    if (row > rows.rowCount())
        throw UsageError(phrase("The table has %1 rows, so there is no row %2.", rows.rowCount(), row));
    return textStages(rows.predictor(text - predictors.begin()).cellText(row - 1),
                      wordOptionsFor(preparation, (*text)->name), context);
}

void runPrepare(const PrepareArguments& arguments, const Invocation& call)
{
    const Preparation preparation = arguments.preparation.preparation();
    checkOutputPath(arguments.output, arguments.data, {".csv", ".arff", ".xlsx"});
    checkOutputPath(arguments.stages, arguments.data, {".csv", ".xlsx", ".tex", ".md", ".html"});
    const Dataset dataset = readTable(arguments.data, arguments.reading, call.context()).dataset;
    const PreparedTable table = prepareTable(dataset, preparation, call.context());
    if (!arguments.stages.empty())
        writeTableFile(arguments.stages, stagesOfRow(table.before, preparation, arguments.row, call.context()));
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
    command.output("--stages", arguments->stages, phrase("Also write one text after each stage of the Words step"));
    command.integer("--row", arguments->row, 1, std::numeric_limits<int>::max(),
                    phrase("The row for --stages, from 1"));
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runPrepare(*arguments, call); });
}

} // namespace thymus
