#include "app/commands/commands.h"
#include "app/commands/new_rows_arguments.h"
#include "app/commands/run_printing.h"
#include "core/io/prediction_file.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct PredictArguments {
    NewRowsArguments input;
    std::string output;
    int reasons = 0;
};

Json columnMatchJson(const PredictedFile& file, const ColumnMatch& match)
{
    const Dataset& table = file.input.table.dataset;
    return {{"name", match.name},
            {"column", match.fileColumn ? Json(table.column(*match.fileColumn).name()) : Json()},
            {"unseen", match.unseenCells},
            {"unseen_examples", match.unseenLabels}};
}

Json predictionSummaryJson(const PredictedFile& file)
{
    const Schema& schema = *file.model.schema;
    Json json{{"rows", file.probabilities.rows()},
              {"classes", schema.classes()},
              {"predictors", Json::array()},
              {"class", columnMatchJson(file, file.input.target)},
              {"unused", file.input.unusedColumns()}};
    const std::vector<std::size_t> counts = file.counts();
    for (std::size_t label = 0; label < counts.size(); ++label)
        json["counts"][schema.classes()[label]] = counts[label];
    for (const ColumnMatch& match : file.input.predictors)
        json["predictors"].push_back(columnMatchJson(file, match));
    if (const Decision& decision = file.model.decision; decision.threshold)
        json.update({{"threshold", *decision.threshold}, {"positive", schema.classes()[decision.positive]}});
    if (const std::optional<Metrics> scores = file.scores()) {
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

std::string predictionSummaryText(const PredictedFile& file, const std::string& output)
{
    std::string text =
        phrase("Wrote %1 predictions to %2.", file.probabilities.rows(), output) + '\n' + file.input.summary() + '\n';
    for (const std::string& line : {file.countsText(), file.thresholdText(), file.scoresText()})
        text += line.empty() ? "" : line + '\n';
    return text;
}

void runPredict(const PredictArguments& arguments, const Invocation& call)
{
    const RunContext& context = call.context();
    for (const std::string& input : {arguments.input.model, arguments.input.data})
        checkOutputPath(arguments.output, input, {".csv", ".xlsx"});
    TrainedModel model = readModelFile(arguments.input.model);
    MatchedRows rows = arguments.input.read(model, context);
    const PredictedFile file = predictRows(std::move(model), std::move(rows), context);
    const auto reasons = static_cast<std::size_t>(arguments.reasons);
    if (reasons > 0 && !file.hasReasons())
        context.warn(
            phrase("%1 does not score rows term by term, so it gives no reasons.", displayName(file.model.spec)));

    if (!arguments.output.empty())
        writePredictionFile(arguments.output, file, reasons, context);
    if (call.wantsJson()) {
        Json answer = predictionSummaryJson(file);
        if (arguments.output.empty())
            answer["predictions"] = predictionRowsJson(file, reasons);
        call.printJson(std::move(answer));
    } else if (arguments.output.empty()) {
        writePredictionsAsCsv([&](std::string_view text) { call.print(text); }, file, reasons, context);
    } else {
        call.print(predictionSummaryText(file, arguments.output));
    }
}

} // namespace

void addPredictCommand(const Command& program)
{
    const auto arguments = std::make_shared<PredictArguments>();
    const Command command = program.subcommand("predict", phrase("Apply a saved model to a table"));
    command.text("-o,--output", arguments->output,
                 phrase("The .csv or .xlsx file to write; CSV on standard output unless given"));
    command.integer("--reasons", arguments->reasons, 0, 100, phrase("Add each row's main reasons, this many at most"));
    arguments->input.addTo(command, Command::Need::Required);
    command.onRun([arguments](const Invocation& call) { runPredict(*arguments, call); });
}

} // namespace thymus
