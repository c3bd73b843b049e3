#include "app/commands/commands.h"
#include "app/commands/drawing_support.h"
#include "app/commands/new_rows_arguments.h"
#include "app/commands/run_printing.h"
#include "core/data/table_limits.h"
#include "core/eval/training.h"
#include "core/predict/drift.h"
#include "core/predict/file_prediction.h"
#include "core/predict/single_case.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/prediction_figures.h"
#include "widgets/report/manager_summary.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct PredictArguments {
    NewRowsArguments input;
    std::string output;
    int reasons = 0;
    CaseValues typedCase;
    /// Each of these four is negative unless given.
    int top = -1;
    double leastProbability = -1;
    double falsePositiveCost = -1;
    double falseNegativeCost = -1;
    std::string positive;
    bool drift = false;
    std::string profit;
    std::string summary;

    std::optional<CallList> list() const
    {
        if (top < 0 && leastProbability < 0)
            return std::nullopt;
        return CallList{top < 0 ? std::nullopt : std::optional<std::size_t>(top), std::max(0.0, leastProbability)};
    }
};

Json columnMatchJson(const ColumnMatches& matches, const ColumnMatch& match)
{
    return {
        {"name", match.name},
        {"column", match.fileColumn ? Json(matches.fileColumns[*match.fileColumn]) : Json()},
        {"unseen", match.unseenCells},
        {"unseen_examples", std::span(match.unseenLabels).first(std::min<std::size_t>(5, match.unseenLabels.size()))}};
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

Json predictionRowsJson(const PredictedFile& file, const std::optional<std::vector<RowIndex>>& listed,
                        std::size_t reasons)
{
    const auto favoured = listed ? std::optional(file.model.decision.positive) : std::nullopt;
    Json rows = Json::array();
    for (const RowIndex row : listed ? *listed : rowNumbers(file.probabilities.rows())) {
        rows.push_back({{"predicted", file.model.schema->classes()[file.predicted(row)]},
                        {"probabilities", file.probabilities.row(row)}});
        if (listed)
            rows.back()["row"] = row + 1;
        if (reasons > 0)
            rows.back()["reasons"] = file.reasons(row, reasons, favoured);
    }
    return rows;
}

std::string predictionSummaryText(const Answers& answers, const ColumnMatches& matches, const std::string& output,
                                  std::optional<std::size_t> listed = {})
{
    const std::size_t rows = answers.probabilities.rows();
    std::string text = listed
                           ? phrase("Wrote a call list of %1 of %2 rows to %3, by falling probability of %4.", *listed,
                                    rows, output, answers.model.schema->classes()[answers.model.decision.positive])
                           : phrase("Wrote %1 predictions to %2.", rows, output);
    text += '\n' + matches.summary() + '\n';
    for (const std::string& line : {answers.countsText(), answers.thresholdText(), answers.scoresText()})
        text += line.empty() ? "" : line + '\n';
    return text;
}

/// What a call prints besides the predictions.
struct PredictExtras {
    Json json = Json::object();
    std::string text = {};

    void addDrift(const PredictedFile& file, const RunContext& context)
    {
        const Schema& schema = *file.model.schema;
        const Drift drift = Drift::of(file.model, file.input.rows, context);
        if (const std::string warning = drift.obstacle + drift.warning(schema); !warning.empty())
            context.warn(warning);
        json["drift"] = Json::array();
        for (const ColumnDrift& column : drift.columns)
            json["drift"].push_back({{"name", schema.predictors[column.predictor]->name},
                                     {"psi", column.index},
                                     {"level", column.levelKey()}});
        text += drift.columns.empty() ? "" : '\n' + tableAsText(drift.table(schema));
    }

    void addProfit(const ModelUse& use, const PredictArguments& arguments, const RunContext& context)
    {
        const std::optional<Worth> worth = Worth::of(use);
        if (!worth)
            throw Error(Worth::obstacle(use));
        const std::shared_ptr<void> drawing = enableDrawing();
        if (!arguments.profit.empty())
            writeFigure(arguments.profit, profitFigure(use, *worth));
        if (!arguments.summary.empty())
            writeManagerSummary(arguments.summary, use, context);
        const auto outcomeJson = [](const CallOutcome& outcome) {
            return Json{{"calls", outcome.calls}, {"positives", outcome.positives}, {"profit", outcome.profit}};
        };
        json["profit"] = {{"list", worth->listed ? outcomeJson(*worth->listed) : Json()},
                          {"break_even", outcomeJson(worth->breakEven)},
                          {"everybody", outcomeJson(worth->curve.everybody())}};
        text += '\n' + tableAsText(worth->table(use));
    }
};

void predictInMemory(const TrainedModel& model, const PredictArguments& arguments, const Invocation& call)
{
    const RunContext& context = call.context();
    const auto file = std::make_shared<const PredictedFile>(
        arguments.typedCase.empty()
            ? predictRows(model, arguments.input.read(model, context), context)
            : predictCase(model, arguments.typedCase, arguments.input.matching(model).mapping, context));
    file->checkReasons(arguments.reasons, context);
    const ModelUse use{.model = model, .file = file, .filePath = arguments.input.data, .list = arguments.list()};
    PredictExtras extras;
    if (arguments.drift)
        extras.addDrift(*file, context);
    if (!arguments.profit.empty() || !arguments.summary.empty())
        extras.addProfit(use, arguments, context);

    const auto listed = use.list ? std::optional(use.list->rowsAmong(*file)) : std::nullopt;
    const std::string& output = arguments.output;
    if (!output.empty() && listed)
        writeCallListFile(output, *file, *listed, arguments.reasons, context);
    else if (!output.empty())
        writePredictionFile(output, *file, arguments.reasons, context);

    const auto print = [&](std::string_view text) { call.print(text); };
    if (call.wantsJson()) {
        Json answer = predictionSummaryJson(*file, file->input);
        answer.update(extras.json);
        if (listed)
            answer["listed"] = listed->size();
        if (output.empty())
            answer["predictions"] = predictionRowsJson(*file, listed, arguments.reasons);
        call.printJson(std::move(answer));
    } else if (!output.empty()) {
        print(predictionSummaryText(*file, file->input, output, listed ? std::optional(listed->size()) : std::nullopt) +
              extras.text);
    } else if (arguments.drift || !extras.text.empty()) {
        print(file->input.summary() + '\n' + extras.text);
    } else if (listed) {
        writeCallListAsCsv(print, *file, *listed, arguments.reasons, context);
    } else {
        writePredictionsAsCsv(print, *file, arguments.reasons, context);
    }
}

TrainedModel requestedModel(const PredictArguments& arguments)
{
    TrainedModel model = readModelFile(arguments.input.model);
    Decision& decision = model.decision;
    if (!arguments.positive.empty())
        decision = withPositive(decision, classCode(*model.schema->target, arguments.positive));
    if (arguments.falsePositiveCost > 0 || arguments.falseNegativeCost > 0)
        decision = withCosts(
            decision, arguments.falsePositiveCost > 0 ? arguments.falsePositiveCost : decision.falsePositiveCost,
            arguments.falseNegativeCost > 0 ? arguments.falseNegativeCost : decision.falseNegativeCost);
    return model;
}

void runPredict(const PredictArguments& arguments, const Invocation& call)
{
    const NewRowsArguments& input = arguments.input;
    if (input.data.empty() == arguments.typedCase.empty())
        throw UsageError(phrase("Give either DATA, or the values of one case with --case."));
    for (const std::string& path : {input.model, input.data}) {
        checkOutputPath(arguments.output, path, {".csv", ".xlsx"});
        checkOutputPath(arguments.profit, path, {".png", ".svg", ".pdf", ".csv"});
        checkOutputPath(arguments.summary, path, {".pdf", ".docx", ".html"});
    }
    const TrainedModel model = requestedModel(arguments);
    if (arguments.output.empty() || input.data.empty() || arguments.list() || arguments.drift ||
        !arguments.profit.empty() || !arguments.summary.empty()) {
        predictInMemory(model, arguments, call);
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
                {input.data, input.reading, input.matching(model), arguments.output,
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
    command.integer("--top", arguments->top, 1, maxTableRows,
                    phrase("List this many rows, by falling probability of the positive class"));
    command.real("--min-probability", arguments->leastProbability, 0, 1,
                 phrase("List the rows whose probability of the positive class is at least this"));
    command.each(
        "--case",
        [arguments](const std::string& text) {
            const std::size_t equals = text.find('=');
            if (equals == std::string::npos)
                throw UsageError(phrase("--case takes COLUMN=VALUE."));
            arguments->typedCase[text.substr(0, equals)] = text.substr(equals + 1);
        },
        phrase("COLUMN=VALUE: a value of one case, in place of DATA; other columns are unknown (repeatable)"));
    command.flag("--drift", arguments->drift, phrase("Show how far each column has drifted from the training rows"));
    command.output("--profit", arguments->profit,
                   phrase("Write the profit curve of a table with known classes as .png, .svg, .pdf or .csv"));
    command.output("--summary", arguments->summary,
                   phrase("Write a one-page summary, from a table with known classes, as .pdf, .docx or .html"));
    command.text("--positive", arguments->positive, phrase("The positive class; the model's unless given"));
    command.real("--false-positive-cost", arguments->falsePositiveCost, 0.01, 1e9,
                 phrase("Cost of a call to a row of another class; unequal costs set the threshold"));
    command.real("--false-negative-cost", arguments->falseNegativeCost, 0.01, 1e9,
                 phrase("Gain from a call to a positive row"));
    arguments->input.addTo(command, Command::Need::Optional);
    command.onRun([arguments](const Invocation& call) { runPredict(*arguments, call); });
}

} // namespace thymus
