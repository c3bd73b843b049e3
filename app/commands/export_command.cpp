#include "app/commands/commands.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/eval/trained_model.h"
#include "core/export/model_export.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct ModelExportArguments {
    std::string model;
    std::string output;
    ModelExportOptions options;
};

void runModelExport(const ModelExportArguments& arguments, const Invocation& call)
{
    checkOutputPath(arguments.output, arguments.model, {".sql", ".py", ".xlsx"});
    const std::vector<std::string> columns =
        exportModel(readModelFile(arguments.model), arguments.output, arguments.options);
    if (call.wantsJson()) {
        call.printJson({{"columns", columns}});
        return;
    }
    const std::string needs =
        columns.empty() ? "" : ' ' + phrase("It reads these columns: %1.", listedBriefly(columns, 30));
    call.print(printable(phrase("Wrote %1.", arguments.output) + needs) + '\n');
}

} // namespace

void addExportCommand(const Command& program)
{
    const auto arguments = std::make_shared<ModelExportArguments>();
    const Command command =
        program.subcommand("export", phrase("Write a saved model as an SQL query, a Python module or a workbook"));
    command.text("MODEL", arguments->model, phrase("The model file"), Command::Need::Required);
    command.output("-o,--output", arguments->output, phrase("The .sql, .py or .xlsx file to write"),
                   Command::Need::Required);
    command.choice("--dialect", arguments->options.dialect, {"sqlite", "postgresql", "mysql"},
                   phrase("The database that runs the query; mysql is also for MariaDB"));
    command.text("--table", arguments->options.table, phrase("The table or view that the query reads"));
    command.integer("--rows", arguments->options.rows, 0, 100'000,
                    phrase("How many rows the workbook has formulas for; 0 gives up to 1,000"));
    command.onRun([arguments](const Invocation& call) { runModelExport(*arguments, call); });
}

} // namespace thymus
