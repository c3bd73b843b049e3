#include "app/commands/commands.h"
#include "app/commands/explain_views.h"
#include "app/commands/model_printing.h"
#include "app/commands/new_rows_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/eval/training.h"
#include "core/explain/calculation.h"
#include "core/explain/similar_rows.h"
#include "core/explain/textbook.h"
#include "core/explain/tree_text.h"
#include "core/explain/word_ranking.h"
#include "core/explain/word_shares.h"
#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/report/model_tables.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

struct ExplainArguments {
    NewRowsArguments input;
    int row = 0;
    bool importance = false;
    bool tables = false;
    std::vector<std::string> texts;
    std::string favoured;
    std::string rival;
    ExplainViewArguments view;
};

Json rankedWordsJson(const std::vector<RankedWord>& words)
{
    Json list = Json::array();
    for (const RankedWord& word : words)
        list.push_back({{"text", word.text}, {"log_odds", word.logOdds}, {"occurrences", word.occurrences}});
    return list;
}

void explainModel(const TrainedModel& trained, const ExplainArguments& arguments, const Invocation& call)
{
    TermEffects effects;
    Importance importance;
    WordRanking words;
    if (!arguments.input.data.empty()) {
        const DataView rows = arguments.input.read(trained, call.context()).rows;
        effects = termEffects(*trained.model, rows, call.context());
        words = rankWords(*trained.model, rows, call.context());
        if (arguments.importance)
            importance = permutationImportance(*trained.model, rows, call.context());
    }
    const ModelDetails details{&trained, arguments.importance ? &importance : nullptr};
    ModelSummary summary = trained.model->summary();
    summary.weights = rankedTerms(std::move(summary.weights), effects);
    if (call.wantsJson()) {
        Json answer{{"learner", trained.spec.text()}, {"classes", trained.schema->classes()}, {"notes", summary.notes}};
        for (const TermWeight& term : summary.weights)
            answer["weights"][term.name] = term.weight;
        for (const auto& [name, effect] : effects)
            answer["effects"][name] = effect.points;
        for (std::size_t c = 0; c < words.words.size(); ++c) {
            const std::string& label = trained.schema->classes()[c];
            answer["words"][label] = rankedWordsJson(words.words[c]);
            answer["phrases"][label] = rankedWordsJson(words.phrases[c]);
        }
        if (summary.rounds)
            answer["rounds"] = *summary.rounds;
        if (summary.tree)
            answer["tree"] = outlineJson(*summary.tree);
        details.addTo(answer);
        call.printJson(std::move(answer));
        return;
    }
    call.print(phrase("%1, predicting \"%2\"", displayName(trained.spec), trained.schema->target->name) + '\n');
    for (const Spec& step : trained.preparation)
        call.print(stepText(step) + '\n');
    if (!summary.coefficients.empty())
        call.print('\n' + tableAsText(oddsRatioTable(*trained.schema, summary)));
    else if (!summary.notes.empty())
        call.print(joined(summary.notes, "\n") + '\n');
    if (summary.tree)
        call.print('\n' + treeText(*trained.schema, *summary.tree));
    constexpr std::size_t printedWords = 10;
    if (!words.empty())
        call.print('\n' + tableAsText(words.table(*trained.schema, printedWords)));
    else if (arguments.input.data.empty() && !textPredictors(*trained.schema).empty())
        call.print(phrase("Give DATA to rank the words, or --text to see how the model scores a text.") + '\n');
    Table weights{phrase("Weights"), {phrase("Term"), phrase("Weight")}};
    for (const TermWeight& term : summary.weights)
        weights.rows.push_back({term.name, formatFixed(term.weight, 4)});
    addEffectColumn(weights, effects);
    if (!weights.rows.empty())
        call.print('\n' + tableAsText(weights));
    else if (!summary.tree && summary.coefficients.empty() && !arguments.importance &&
             textPredictors(*trained.schema).empty())
        call.print(phrase("This model has no weights. Give DATA and --importance to see which columns it uses.") +
                   '\n');
    call.print(details.text(trained.spec));
}

void printProbabilityTables(const TrainedModel& trained, const std::string& output, const Invocation& call)
{
    const auto tables = trained.model->probabilityTables();
    if (!tables) {
        throw Error(phrase("%1 has no probability tables. Naive Bayes with Gaussians or bins has them.",
                           displayName(trained.spec)));
    }
    if (!output.empty())
        writeTableFile(output, probabilityTable(*trained.schema, *tables));
    if (!call.wantsJson()) {
        call.print(tableAsText(probabilityTable(*trained.schema, *tables)));
        return;
    }
    const auto byClass = [&](std::span<const double> numbers) {
        Json json;
        for (std::size_t c = 0; c < numbers.size(); ++c)
            json[trained.schema->classes()[c]] = std::abs(numbers[c]) < shownAsZero ? 0 : numbers[c];
        return json;
    };
    Json answer{{"priors", byClass(tables->priors)}, {"likelihoods", Json::object()}};
    if (!tables->classCounts.empty())
        answer["class_counts"] = byClass(tables->classCounts);
    for (const Likelihoods& one : tables->predictors) {
        for (std::size_t value = 0; value < one.values.size(); ++value)
            answer["likelihoods"][one.predictor][one.values[value]] = byClass(one.probabilities.row(value));
        for (std::size_t value = 0; value < one.counts.rows(); ++value)
            answer["counts"][one.predictor][one.values[value]] = byClass(one.counts.row(value));
        if (!one.means.empty())
            answer["gaussians"][one.predictor] = {{"mean", byClass(one.means)}, {"deviation", byClass(one.deviations)}};
    }
    call.printJson(std::move(answer));
}

Json calculationJson(const Schema& schema, const Calculation& calculation)
{
    Json terms = Json::array();
    for (const Contribution& part : calculation.explanation.contributions) {
        terms.push_back({{"name", part.name},
                         {"value", part.value},
                         {"weight", part.weight},
                         {"evidence", part.evidence},
                         {"points", calculation.contrast.pointsOf(part)}});
    }
    return {{"classes", schema.classes()},
            {"for", schema.classes()[calculation.contrast.favoured]},
            {"against", schema.classes()[calculation.contrast.rival]},
            {"prior", calculation.explanation.prior},
            {"terms", std::move(terms)},
            {"scores", calculation.scores},
            {"probabilities", calculation.probabilities}};
}

void explainRow(const TrainedModel& trained, const ExplainArguments& arguments, const Invocation& call)
{
    const Schema& schema = *trained.schema;
    const bool typed = !arguments.texts.empty();
    if (typed && arguments.texts.size() != textPredictors(schema).size())
        throw UsageError(
            phrase("Give --text once for each text column of the model, which has %1.", textPredictors(schema).size()));
    const DataView rows =
        typed ? rowOfTexts(trained.schema, arguments.texts) : arguments.input.read(trained, call.context()).rows;
    const auto row = static_cast<std::size_t>(typed ? 0 : arguments.row - 1);
    if (row >= rows.rowCount())
        throw UsageError(
            phrase("%1 has %2 rows, so there is no row %3.", arguments.input.data, rows.rowCount(), arguments.row));

    const std::vector<double> probabilities = rowProbabilities(*trained.model, rows, row);
    const Code predicted = trained.decision.decide(probabilities);
    Contrast contrast = Contrast::of(
        arguments.favoured.empty() ? predicted : classCode(*schema.target, arguments.favoured), probabilities);
    if (!arguments.rival.empty())
        contrast.rival = classCode(*schema.target, arguments.rival);
    const std::optional<Calculation> calculation = calculate(*trained.model, rows, row, contrast);
    if (!calculation)
        throw Error(phrase("%1 does not score rows term by term, so there is no calculation to show. Use predict for "
                           "its probabilities.",
                           displayName(trained.spec)));
    const std::vector<SimilarRow> similar = nearestRows(*trained.model, rows, row);
    if (call.wantsJson()) {
        Json answer = calculationJson(schema, *calculation);
        for (const SimilarRow& one : similar) {
            answer["similar_rows"].push_back({{"row", one.source + 1},
                                              {"class", schema.classes()[one.label]},
                                              {"similarity", one.similarity},
                                              {"points", pointsOf(one, contrast)}});
        }
        answer.update({{"row", row + 1}, {"predicted", schema.classes()[predicted]}});
        call.printJson(std::move(answer));
        return;
    }
    call.print(phrase("Row %1 is predicted as %2, with probability %3.", row + 1, schema.classes()[predicted],
                      formatFixed(probabilities[predicted], 4)) +
               "\n\n" + tableAsText(calculationTable(schema, *calculation)) + '\n' +
               tableAsText(posteriorTable(schema, *calculation)));
    if (const auto tables = trained.model->probabilityTables())
        call.print('\n' + tableAsText(productTable(schema, *tables, *trained.model->explain(rows, row))));
    if (!similar.empty())
        call.print('\n' + tableAsText(similarRowsTable(schema, similar)));
}

} // namespace

void addExplainCommand(const Command& program)
{
    const auto arguments = std::make_shared<ExplainArguments>();
    const Command command = program.subcommand(
        "explain", phrase("Show a model's weights, tables or figures, or its calculation for one row"));
    command.integer("--row", arguments->row, 1, std::numeric_limits<int>::max(),
                    phrase("The row of DATA to explain, from 1"));
    command.list("--text", arguments->texts, phrase("A text to classify and explain, in place of DATA and --row"));
    command.text("--for", arguments->favoured, phrase("The class to explain; the predicted one unless given"));
    command.text("--against", arguments->rival,
                 phrase("The class to compare it with; the likeliest other one unless given"));
    command.flag("--importance", arguments->importance, phrase("Measure permutation importance on the rows of DATA"));
    command.flag("--tables", arguments->tables, phrase("Show the priors and conditional probabilities of naive Bayes"));
    arguments->view.addTo(command);
    command.exclude("--importance", "--row");
    command.exclude("--tables", "--view");
    for (const char* other : {"--importance", "--row", "--text"}) {
        command.exclude("--tables", other);
        command.exclude("--view", other);
    }
    arguments->input.addTo(command, Command::Need::Optional);
    command.onRun([arguments](const Invocation& call) {
        if (arguments->input.data.empty() && arguments->row > 0)
            throw UsageError(phrase("--row needs DATA, the table to take the row from."));
        if (!arguments->input.data.empty() && !arguments->texts.empty())
            throw UsageError(phrase("Give either DATA or --text, not both."));
        if (arguments->input.data.empty() && arguments->importance)
            throw UsageError(phrase("--importance needs DATA, a table with the class column."));
        const std::string& output = arguments->view.output;
        if (!output.empty() && !arguments->tables && arguments->view.name.empty())
            throw UsageError(phrase("-o writes what --view or --tables shows. Give one of them."));
        for (const std::string& input : {arguments->input.model, arguments->input.data})
            checkOutputPath(output, input);
        const TrainedModel trained = readModelFile(arguments->input.model);
        if (arguments->tables)
            printProbabilityTables(trained, output, call);
        else if (!arguments->view.name.empty())
            showExplainView(trained, arguments->input, arguments->view, arguments->favoured, call);
        else if (arguments->row == 0 && arguments->texts.empty())
            explainModel(trained, *arguments, call);
        else
            explainRow(trained, *arguments, call);
    });
}

} // namespace thymus
