#include "app/commands/commands.h"
#include "app/commands/drawing_support.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "widgets/plots/exploration.h"
#include "widgets/plots/figure_export.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct ExploreArguments {
    std::string data;
    ReadOptions reading;
    std::string view = "statistics";
    std::string figure;
    std::string table;
};

void runExplore(const ExploreArguments& arguments, const Invocation& call)
{
    const Spec view = Spec::parse(arguments.view);
    exploreViewOf(view);
    checkOutputPath(arguments.figure, arguments.data, {".png", ".svg", ".pdf", ".csv"});
    checkOutputPath(arguments.table, arguments.data, {".csv", ".xlsx", ".tex", ".md", ".html"});
    const Dataset dataset = readTable(arguments.data, arguments.reading, call.context()).dataset;
    const Exploration found = explore(dataset, view, call.context());
    if (!arguments.figure.empty()) {
        if (!found.figure)
            throw Error(phrase("The view \"%1\" has no figure for this table. Leave out --figure.", view.id));
        const std::shared_ptr<void> drawing = enableDrawing();
        writeFigure(arguments.figure, found.figure->figure);
    }
    const Table& table = found.table;
    if (!arguments.table.empty())
        writeTableFile(arguments.table, table);
    if (call.wantsJson())
        call.printJson({{"title", table.title}, {"header", table.header}, {"rows", table.rows}, {"note", table.note}});
    else
        call.print(tableAsText(table));
}

} // namespace

void addExploreCommand(const Command& program)
{
    const auto arguments = std::make_shared<ExploreArguments>();
    const Command command = program.subcommand(
        "explore", phrase("Show statistics, box plots, associations, cross-tabulations, missing cells or outliers"));
    command.text("DATA", arguments->data, phrase("The table to explore"), Command::Need::Required);
    command.text("--view", arguments->view,
                 phrase("statistics (the default), box, crosstab, associations, missing or outliers. The first three "
                        "take by=NAME, and box and crosstab take column=NAME, as in box:column=age,by=sex"));
    command.output("--figure", arguments->figure,
                   phrase("Write the figure as .png, .svg or .pdf, or its points as .csv"));
    command.output("--table", arguments->table, phrase("Write the table as .csv, .xlsx, .tex, .md or .html"));
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runExplore(*arguments, call); });
}

} // namespace thymus
