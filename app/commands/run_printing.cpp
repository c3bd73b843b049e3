#include "app/commands/run_printing.h"

#include "app/commands/terminal.h"
#include "core/base/text.h"
#include "core/eval/diagnostics.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/diagnostic_tables.h"
#include "core/report/preparation_tables.h"
#include "core/report/result_tables.h"
#include "core/report/score_tables.h"
#include "core/report/threshold_text.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

Json countJson(double count)
{
    return count == std::floor(count) && count < 0x1p53 ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

Json learnerResultJson(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions)
{
    const Decision decision = decisions.decisionFor(evaluation, result.spec);
    const Schema& schema = *evaluation.schema;
    const Metrics& metrics = result.metrics;
    Json json = confusionJson(schema, metrics.confusion);
    json.update({{"name", displayName(result.spec)},
                 {"auc", metrics.auc},
                 {"log_loss", metrics.logLoss},
                 {"brier", metrics.brier},
                 {"intervals", intervalsJson(diagnose(result, metrics.confusion, decision.positive))}});
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        json["by_class"][schema.classes()[label]].update(
            {{"auc", metrics.curves[label].auc}, {"average_precision", metrics.curves[label].averagePrecision}});
    }
    for (const Scores& fold : result.folds)
        json["folds"].push_back({{"accuracy", fold.accuracy}, {"auc", fold.auc}, {"log_loss", fold.logLoss}});
    if (decision.threshold) {
        const Confusion confusion = testConfusion(evaluation, result, decisions);
        json["at_threshold"] = confusionJson(schema, confusion);
        json["at_threshold"].update({{"threshold", *decision.threshold},
                                     {"positive", schema.classes()[decision.positive]},
                                     {"intervals", intervalsJson(diagnose(result, confusion, decision.positive))},
                                     {"cost", confusion.cost(decision)}});
        if (const auto byFold = decisions.foldThresholds.find(result.spec.text());
            byFold != decisions.foldThresholds.end())
            json["at_threshold"]["fold_thresholds"] = byFold->second;
    }
    return json;
}

} // namespace

Json intervalsJson(const Diagnostics& found)
{
    const auto interval = [](const Estimate& estimate) { return Json::array({estimate.low, estimate.high}); };
    return {{"accuracy", interval(found.accuracy)},           {"auc", interval(found.auc)},
            {"sensitivity", interval(found.sensitivity)},     {"specificity", interval(found.specificity)},
            {"ppv", interval(found.positivePredictiveValue)}, {"npv", interval(found.negativePredictiveValue)}};
}

Json confusionJson(const Schema& schema, const Confusion& confusion)
{
    Json json{{"correct", countJson(confusion.correct())},
              {"accuracy", confusion.accuracy()},
              {"macro_f1", confusion.average(&Confusion::f1, Confusion::Average::Macro)},
              {"kappa", confusion.kappa()},
              {"mcc", confusion.mcc()}};
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        for (const double count : confusion.counts().row(label))
            json["confusion"][label].push_back(countJson(count));
        json["by_class"][schema.classes()[label]] = {{"rows", countJson(confusion.support(label))},
                                                     {"precision", confusion.precision(label)},
                                                     {"recall", confusion.recall(label)},
                                                     {"f1", confusion.f1(label)}};
    }
    return json;
}

Json runAsJson(const Run& run, const DecisionSettings& decisions, const std::vector<std::string>& typed)
{
    const Evaluation& evaluation = run.evaluation;
    const FoldsBy& by = evaluation.plan.foldsBy;
    const auto nameOrNull = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    Json json{
        {"class", evaluation.schema->target->name},
        {"classes", evaluation.schema->classes()},
        {"positive",
         evaluation.schema->classes()[decisions.decisionFor(evaluation, evaluation.results.front().spec).positive]},
        {"evaluation", evaluation.plan.description()},
        {"folds_by",
         {{"group", nameOrNull(by.group)},
          {"time", nameOrNull(by.rowOrder ? "(row order)" : by.time)},
          {"copies", by.copies}}},
        {"rank_by", criterionKeys()[static_cast<std::size_t>(evaluation.criterion())]},
        {"verdict", joined(verdictLines(run, decisions), " ")},
        {"weighting", nullptr},
        {"comparisons", Json::array()}};
    const auto label = [&](std::size_t place) {
        return place < typed.size() ? typed[place] : evaluation.results[place].spec.text();
    };
    for (std::size_t place = 0; place < (typed.empty() ? evaluation.results.size() : typed.size()); ++place) {
        const LearnerResult& result = evaluation.results[place];
        json["results"].push_back(learnerResultJson(evaluation, result, decisions));
        json["results"].back()["learner"] = label(place);
    }
    const auto comparisonJson = [&](const Comparison& pair) {
        return Json{{"learner", label(pair.first)},
                    {"difference", pair.test.mean},
                    {"low", pair.test.low},
                    {"high", pair.test.high},
                    {"t", pair.test.t},
                    {"p", pair.test.p},
                    {"adjusted_p", pair.adjustedP}};
    };
    for (const auto& [name, tally] : tallyByColumn(evaluation.foldRankings))
        json["selection"][name] = {
            {"folds_kept", tally.kept}, {"mean_rank", tally.meanRank()}, {"mean_score", tally.meanScore()}};
    for (const Comparison& pair : run.comparisons) {
        json["comparisons"].push_back(comparisonJson(pair));
        json["comparisons"].back()["against"] = label(pair.second);
    }
    if (const std::optional<Comparison> weighting = compareWeighting(evaluation))
        json["weighting"] = comparisonJson(*weighting);
    return json;
}

std::string tableAsText(const Table& table)
{
    std::vector<std::vector<std::string>> rows{table.header};
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    return table.title + '\n' + alignedTable(rows, table.textColumns) + (table.note.empty() ? "" : table.note + '\n');
}

std::string runAsText(const Run& run, const DecisionSettings& decisions, const ScoreChoice& choice)
{
    constexpr std::size_t widestMatrix = 15;
    const Evaluation& evaluation = run.evaluation;
    const Schema& schema = *evaluation.schema;
    const LearnerResult& best = evaluation.results[evaluation.ranking().front()];
    const Confusion confusion = testConfusion(evaluation, best, decisions);

    std::string task = phrase("Predicting \"%1\" from %2 predictors and %3 rows.", schema.target->name,
                              schema.predictors.size(), run.rowCount);
    if (!run.ignoredColumns.empty())
        task += ' ' + phrase("Set aside: %1.", listedBriefly(run.ignoredColumns));
    std::vector<std::string> parts{task + '\n', joined(verdictLines(run, decisions), "\n") + '\n',
                                   tableAsText(leaderboardTable(evaluation, decisions, choice))};
    if (std::ranges::any_of(run.comparisons, &Comparison::inVerdict)) {
        Table tests = comparisonTable(run);
        tests.rows.resize(std::ranges::count_if(run.comparisons, &Comparison::inVerdict) +
                          (compareWeighting(evaluation) ? 1 : 0));
        parts.push_back(tableAsText(tests));
    }
    if (hasThresholds(evaluation, decisions))
        parts.push_back(thresholdText(run, decisions) + '\n');
    if (schema.classCount() <= widestMatrix)
        parts.push_back(tableAsText(confusionTable(schema, confusion, displayName(best.spec))));
    if (hasThresholds(evaluation, decisions))
        parts.push_back(decisionText(evaluation, best, decisions, confusion) + '\n');
    parts.push_back(tableAsText(classTable(schema, confusion, best.metrics, displayName(best.spec))));
    if (schema.classCount() == 2)
        parts.push_back(tableAsText(diagnosticTable(evaluation, best, decisions)));
    if (!evaluation.foldRankings.empty())
        parts.push_back(tableAsText(foldSelectionTable(evaluation.foldRankings, run.experiment.preparation)));
    return joined(parts, "\n");
}

} // namespace thymus
