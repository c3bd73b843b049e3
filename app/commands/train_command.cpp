#include "app/commands/commands.h"
#include "app/commands/decision_arguments.h"
#include "app/commands/learner_arguments.h"
#include "app/commands/model_printing.h"
#include "app/commands/preparation_arguments.h"
#include "app/commands/read_arguments.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/eval/stored_rows.h"
#include "core/eval/threshold_choice.h"
#include "core/eval/training.h"
#include "core/io/edits/edit_recipe.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/report/point_files.h"
#include "core/report/threshold_text.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct TrainArguments {
    std::string data;
    ReadOptions reading;
    PreparationArguments preparation;
    DecisionArguments decision;
    std::string learner = "aiswnb";
    std::vector<std::string> tunings;
    std::string output;
    std::string trace;
};

void printTrained(const TrainedModel& trained, const TrainArguments& arguments, const Invocation& call)
{
    const ModelSummary summary = trained.model->summary();
    if (call.wantsJson()) {
        Json answer{{"learner", arguments.learner}, {"classes", trained.schema->classes()}, {"notes", summary.notes}};
        for (const TermWeight& term : summary.weights)
            answer["weights"][term.name] = term.weight;
        if (trained.decision.threshold)
            answer["threshold"] = *trained.decision.threshold;
        if (summary.rounds)
            answer["rounds"] = *summary.rounds;
        ModelDetails{&trained}.addTo(answer);
        call.printJson(std::move(answer));
        return;
    }
    call.print(phrase("Saved %1 for \"%2\" to %3.", displayName(trained.spec), trained.schema->target->name,
                      arguments.output) +
               '\n');
    if (const Decision& decision = trained.decision; decision.threshold) {
        call.print(phrase("It predicts \"%1\" when its probability is at least %2.",
                          trained.schema->classes()[decision.positive], probabilityText(*decision.threshold)) +
                   '\n');
    }
    for (const std::string& note : summary.notes)
        call.print(note + '\n');
    call.print(ModelDetails{&trained}.text(trained.spec));
}

/// A model's name is free, so a slip could give it that of a table or a project.
void checkReplaceableByModel(const std::filesystem::path& path)
{
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent))
        return;
    const FileBytes bytes(path);
    const std::string_view text = trimmed(bytes.view());
    const bool isJson = text.starts_with('{') || text.starts_with('[');
    if (isJson ? text.find("\"thymus-model\"") == std::string_view::npos
               : !text.empty() && extensionOf(path) != ".json")
        throw UsageError(
            phrase("%1 is not a model, and writing to it would lose it. Choose another name.", path.string()));
}

void runTrain(const TrainArguments& arguments, const Invocation& call)
{
    const Spec spec = withTunings({Spec::parse(arguments.learner)}, arguments.tunings).front();
    const Preparation preparation = arguments.preparation.preparation();
    preparedLearner(preparation, spec);
    for (const std::string& output : {arguments.output, arguments.trace})
        checkOutputPath(output, arguments.data);
    checkReplaceableByModel(arguments.output);

    const DataSource source{arguments.data, arguments.reading};
    const auto [dataset, edited] = [&] {
        const LoadedTable table = readTable(source.path, source.options, call.context());
        return std::pair(table.dataset, table.edited);
    }();
    const DataView rows = tiedRows(dataset, source, call.context());
    const Decision decision = arguments.decision.decision(rows);
    TraceRecorder recorder;
    TrainedModel trained =
        trainModel(rows, preparation, spec, call.context().withTrace(arguments.trace.empty() ? nullptr : &recorder));
    trained.decision = decision;
    if (const std::optional<ThresholdRule>& rule = arguments.decision.rule(); rule && !isBaseline(spec))
        trained.decision.threshold =
            chooseThreshold(*preparedLearner(preparation, spec), rows, *rule, decision, call.context());
    trained.missingMarkers = source.options.missing;
    trained.edits = EditRecipe::of(edited.get(), rows.schema());

    if (const Trace trace = recorder.snapshot(); !trace.points.empty())
        writeTraceCsv(arguments.trace, trace);
    else if (!arguments.trace.empty())
        call.context().warn(phrase("%1 was fitted in one step, so there is no trace to write.", displayName(spec)));
    writeModelFile(arguments.output, trained);
    warnOfStoredRows({&trained, 1}, call.context());
    printTrained(trained, arguments, call);
}

} // namespace

void addTrainCommand(const Command& program)
{
    const auto arguments = std::make_shared<TrainArguments>();
    const Command command = program.subcommand("train", phrase("Fit a model on all rows and save it"));
    command.text("DATA", arguments->data, phrase("The table to learn from"), Command::Need::Required);
    command.text("--learner", arguments->learner, phrase("id or id:key=value,key=value; aiswnb unless given"));
    command.output("-o,--output", arguments->output, phrase("The model file to write"), Command::Need::Required);
    command.output("--trace", arguments->trace, phrase("Write each step of the search to this CSV file"));
    arguments->decision.addTo(command);
    addTuneOption(command, arguments->tunings);
    addPreparationOptions(command, arguments->preparation);
    addReadOptions(command, arguments->reading);
    command.onRun([arguments](const Invocation& call) { runTrain(*arguments, call); });
}

} // namespace thymus
