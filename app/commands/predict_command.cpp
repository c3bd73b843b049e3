#include "app/commands/commands.h"
#include "app/commands/new_rows_arguments.h"
#include "app/commands/run_printing.h"
#include "core/predict/file_prediction.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct PredictArguments {
    NewRowsArguments input;
    std::string output;
    int reasons = 0;
};

Json columnMatchJson(const ColumnMatches& matches, const ColumnMatch& match)
{
    return {{"name", match.name},
            {"column", match.fileColumn ? Json(matches.fileColumns[*match.fileColumn]) : Json()},
            {"unseen", match.unseenCells},
            {"unseen_examples", match.unseenLabels}};
}

Json predictionSummaryJson(const Answers& answers, const ColumnMatches& matches)
{
    const Schema& schema = *answers.model.schema;
    Json json{{"rows", answers.probabilities.rows()},
              {"classes", schema.classes()},
              {"predictors", Json::array()},
              {"class", columnMatchJson(matches, matches.target)},
              {"unused", matches.unusedColumns()}};
    const std::vector<std::size_t> counts = answers.counts();
    for (std::size_t label = 0; label < counts.size(); ++label)
        json["counts"][schema.classes()[label]] = counts[label];
    for (const ColumnMatch& match : matches.predictors)
        json["predictors"].push_back(columnMatchJson(matches, match));
    if (const Decision& decision = answers.model.decision; decision.threshold)
        json.update({{"threshold", *decision.threshold}, {"positive", schema.classes()[decision.positive]}});
    if (const std::optional<Metrics> scores = answers.scores()) {
        json["scores"] = confusionJson(schema, scores->confusion);
        json["scores"].update({{"auc", scores->auc}, {"log_loss", scores->logLoss}, {"brier", scores->brier}});
    }
    return json;
}

Json predictionRowsJson(const PredictedFile& file, std::size_t reasons)
{
    Json rows = Json::array();
    for (std::size_t row = 0; row < file.probabilities.rows(); ++row) {
        rows.push_back({{"predicted", file.model.schema->classes()[file.predicted(row)]},
                        {"probabilities", file.probabilities.row(row)}});
        if (reasons > 0)
            rows.back()["reasons"] = file.reasons(row, reasons);
    }
    return rows;
}

std::string predictionSummaryText(const Answers& answers, const ColumnMatches& matches, const std::string& output)
{
    std::string text =
        phrase("Wrote %1 predictions to %2.", answers.probabilities.rows(), output) + '\n' + matches.summary() + '\n';
    for (const std::string& line : {answers.countsText(), answers.thresholdText(), answers.scoresText()})
        text += line.empty() ? "" : line + '\n';
    return text;
}

void printPredictions(const TrainedModel& model, const PredictArguments& arguments, const Invocation& call)
{
    const RunContext& context = call.context();
    const PredictedFile file = predictRows(model, arguments.input.read(model, context), context);
    file.checkReasons(arguments.reasons, context);
    if (!call.wantsJson()) {
        writePredictionsAsCsv([&](std::string_view text) { call.print(text); }, file, arguments.reasons, context);
        return;
    }
    Json answer = predictionSummaryJson(file, file.input);
    answer["predictions"] = predictionRowsJson(file, arguments.reasons);
    call.printJson(std::move(answer));
}

void runPredict(const PredictArguments& arguments, const Invocation& call)
{
    const NewRowsArguments& input = arguments.input;
    for (const std::string& path : {input.model, input.data})
        checkOutputPath(arguments.output, path, {".csv", ".xlsx"});
    const TrainedModel model = readModelFile(input.model);
    if (arguments.output.empty()) {
        printPredictions(model, arguments, call);
        return;
    }
    Json json;
    std::string text;
    const auto summarise = [&](const Answers& answers, const ColumnMatches& matches) {
        if (call.wantsJson())
            json = predictionSummaryJson(answers, matches);
        else
            text = predictionSummaryText(answers, matches, arguments.output);
    };
    predictFile(model,
                {input.data, input.reading, input.matching, arguments.output,
                 static_cast<std::size_t>(arguments.reasons), summarise},
                call.context());
    if (call.wantsJson())
        call.printJson(std::move(json));
    else
        call.print(text);
}

} // namespace

void addPredictCommand(const Command& program)
{
    const auto arguments = std::make_shared<PredictArguments>();
    const Command command = program.subcommand("predict", phrase("Apply a saved model to a table"));
    command.output("-o,--output", arguments->output,
                   phrase("The .csv or .xlsx file to write; CSV on standard output unless given"));
    command.integer("--reasons", arguments->reasons, 0, 100, phrase("Add each row's main reasons, this many at most"));
    arguments->input.addTo(command, Command::Need::Required);
    command.onRun([arguments](const Invocation& call) { runPredict(*arguments, call); });
}

} // namespace thymus
