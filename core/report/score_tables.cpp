#include "core/report/score_tables.h"

#include "core/base/text.h"
#include "core/eval/learning_curve.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/threshold_text.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t mostFoldsListed = 100;

void addSentence(std::string& note, const std::string& sentence)
{
    note.append(note.empty() || sentence.empty() ? "" : " ").append(sentence);
}

Code positiveOf(const Evaluation& evaluation, const DecisionSettings& decisions)
{
    return decisions.decisionFor(evaluation, evaluation.results.front().spec).positive;
}

std::string choiceNote(const Evaluation& evaluation, const DecisionSettings& decisions, const ScoreChoice& choice)
{
    return choice.note(quotedBriefly(evaluation.schema->classes()[positiveOf(evaluation, decisions)]));
}

/// By the criterion. Only accuracy depends on a threshold.
std::vector<double> criterionByFold(const Evaluation& evaluation, const LearnerResult& result,
                                    const DecisionSettings& decisions)
{
    std::vector<double> scores(result.folds.size());
    std::ranges::transform(result.folds, scores.begin(),
                           [&](const Scores& fold) { return fold.by(evaluation.criterion()); });
    if (evaluation.criterion() != Criterion::Accuracy || !decisions.decisionFor(evaluation, result.spec).threshold)
        return scores;
    const std::vector<Code> answers = testAnswers(evaluation, result, decisions);
    for (std::size_t fold = 0; fold < scores.size(); ++fold)
        scores[fold] = foldConfusion(evaluation, result, answers, fold).accuracy();
    return scores;
}

/// The mean and the standard deviation of those that are defined.
std::pair<double, double> meanAndSpreadOf(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return {std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
            std::sqrt(sampleVariance(values))};
}

/// With the folds' names alone; `addFoldColumn` fills it.
Table emptyFoldTable(const std::string& title, const Evaluation& evaluation)
{
    const std::size_t folds = evaluation.rows.foldCount();
    const std::size_t perRepeat = std::max<std::size_t>(1, folds / evaluation.plan.repeats);
    Table table{title, {phrase("Fold")}};
    for (std::size_t fold = 0; fold < std::min(folds, mostFoldsListed); ++fold) {
        table.rows.push_back({perRepeat == folds ? std::to_string(fold + 1)
                              : perRepeat == 1
                                  ? phrase("Repeat %1", fold + 1)
                                  : phrase("Repeat %1, fold %2", fold / perRepeat + 1, fold % perRepeat + 1)});
    }
    table.rows.insert(table.rows.end(), {{phrase("Mean")}, {phrase("Standard deviation")}});
    table.note = phrase("The mean over folds can differ from the score of all test rows together.");
    if (folds > mostFoldsListed)
        addSentence(table.note, phrase("The first %1 of %2 folds are listed.", mostFoldsListed, folds));
    return table;
}

template <class Format>
void addFoldColumn(Table& table, const std::string& header, const std::vector<double>& values, Format format)
{
    table.header.push_back(header);
    const std::size_t listed = table.rows.size() - 2;
    for (std::size_t fold = 0; fold < listed; ++fold)
        table.rows[fold].push_back(format(values[fold]));
    const auto [mean, spread] = meanAndSpreadOf(values);
    table.rows[listed].push_back(format(mean));
    table.rows[listed + 1].push_back(format(spread));
}

Table scoresOfModels(const std::string& title, const Evaluation& evaluation, const DecisionSettings& decisions,
                     const ScoreChoice& choice)
{
    const std::vector<ScoreColumn> columns = choice.columns();
    const Code positive = positiveOf(evaluation, decisions);
    Table table{title, {phrase("Model")}, {}, 1, choiceNote(evaluation, decisions, choice)};
    std::ranges::transform(columns, std::back_inserter(table.header), &ScoreColumn::header);
    for (const std::size_t place : evaluation.ranking()) {
        const Metrics metrics = testMetrics(evaluation, evaluation.results[place], decisions);
        table.rows.push_back({displayName(evaluation.results[place].spec)});
        for (const ScoreColumn& column : columns)
            table.rows.back().push_back(column.text(column.of(metrics, positive)));
    }
    return table;
}

} // namespace

Table leaderboardTable(const Evaluation& evaluation, const DecisionSettings& decisions, const ScoreChoice& choice)
{
    const Criterion criterion = evaluation.criterion();
    const ScoreChoice shown = choice.with(criterion);
    Table table = scoresOfModels(phrase("Scores of the models"), evaluation, decisions, shown);
    const std::vector<std::size_t> ranking = evaluation.ranking();
    const auto insertColumn = [&](std::ptrdiff_t place, const std::string& header, auto cellOf) {
        table.header.insert(table.header.begin() + place, header);
        for (std::size_t row = 0; row < ranking.size(); ++row)
            table.rows[row].insert(table.rows[row].begin() + place, cellOf(evaluation.results[ranking[row]]));
    };
    addSentence(table.note, phrase("Scores are over all test rows of %1.", evaluation.plan.description()));
    if (hasFoldScores(evaluation)) {
        const std::vector<ScoreColumn> columns = shown.columns();
        const auto ranks = std::ranges::find(columns, shown.keys.back(), [](const auto& one) { return one.kind->key; });
        insertColumn(ranks - columns.begin() + 2, "±", [&](const LearnerResult& result) {
            return differenceText(criterion, meanAndSpreadOf(criterionByFold(evaluation, result, decisions)).second);
        });
        addSentence(table.note, phrase("± is the standard deviation over folds."));
    }
    if (hasThresholds(evaluation, decisions)) {
        if (!decisions.rule) {
            insertColumn(std::ssize(table.header), phrase("Threshold"), [&](const LearnerResult& result) {
                return thresholdCell(evaluation, result.spec, decisions);
            });
        }
        addSentence(table.note, criterion == Criterion::Accuracy
                                    ? phrase("The scores use each model's threshold; the order and the verdict do not.")
                                    : phrase("The scores use each model's threshold."));
    }
    return table;
}

Table averagesTable(const Evaluation& evaluation, const DecisionSettings& decisions, const ScoreChoice& shown)
{
    ScoreChoice both{{"precision", "recall", "f1"}, {Averaging::Macro, Averaging::Weighted}};
    const bool isShown =
        std::ranges::all_of(both.keys, [&](const auto& key) { return std::ranges::count(shown.keys, key) > 0; }) &&
        std::ranges::includes(shown.averages, both.averages);
    if (isShown)
        return {};
    Table table = scoresOfModels(phrase("Macro and weighted averages"), evaluation, decisions, both);
    table.note = phrase("A macro average counts each class once. A weighted average counts each class by its rows.");
    return table;
}

bool hasFoldScores(const Evaluation& evaluation)
{
    return evaluation.rows.foldCount() > 1 && evaluation.rows.foldCount() < evaluation.rows.truth.size();
}

Table foldTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                const ScoreChoice& choice)
{
    const TestRows& rows = evaluation.rows;
    const std::vector<ScoreColumn> columns = choice.with(evaluation.criterion()).columns();
    const std::vector<Code> answers = testAnswers(evaluation, result, decisions);
    const Code positive = positiveOf(evaluation, decisions);
    std::vector<std::vector<double>> values(columns.size());
    for (std::size_t fold = 0; fold < rows.foldCount(); ++fold) {
        Metrics metrics =
            measure(evaluation.predictions(result).slice(rows.foldStarts[fold], rows.foldStarts[fold + 1]));
        metrics.confusion = foldConfusion(evaluation, result, answers, fold);
        for (std::size_t column = 0; column < columns.size(); ++column)
            values[column].push_back(columns[column].of(metrics, positive));
    }
    Table table = emptyFoldTable(phrase("Scores of %1 by fold", displayName(result.spec)), evaluation);
    for (std::size_t column = 0; column < columns.size(); ++column)
        addFoldColumn(table, columns[column].header(), values[column],
                      [&](double value) { return columns[column].text(value); });
    if (const auto chosen = decisions.foldThresholds.find(result.spec.text());
        chosen != decisions.foldThresholds.end()) {
        addFoldColumn(table, phrase("Threshold"), chosen->second, [](double threshold) {
            return std::min(threshold, 1 - threshold) < 0.001 ? probabilityText(threshold) : fourDecimals(threshold);
        });
    }
    addSentence(table.note, choiceNote(evaluation, decisions, choice));
    return table;
}

Table foldsOfModelsTable(const Evaluation& evaluation, const DecisionSettings& decisions)
{
    const ScoreColumn score = ScoreChoice{.keys = {}}.with(evaluation.criterion()).columns().front();
    Table table = emptyFoldTable(phrase("%1 of each model by fold", score.header()), evaluation);
    for (const std::size_t place : evaluation.ranking()) {
        const LearnerResult& result = evaluation.results[place];
        addFoldColumn(table, displayName(result.spec), criterionByFold(evaluation, result, decisions),
                      [&](double value) { return score.text(value); });
    }
    return table;
}

Table learningCurveTable(const Evaluation& evaluation, const LearningCurve& curve)
{
    const ScoreColumn score = ScoreChoice{.keys = {}}.with(evaluation.criterion()).columns().front();
    Table table{phrase("%1 by the number of training rows", score.header()), {phrase("Training rows")}};
    table.note = phrase("On the test rows of %1, without a threshold.", curve.evaluation);
    for (const double rows : curve.rows)
        table.rows.push_back({formatFixed(rows, 0)});
    for (const std::size_t place : evaluation.ranking()) {
        if (isBaseline(evaluation.results[place].spec))
            continue;
        table.header.push_back(displayName(evaluation.results[place].spec));
        for (std::size_t point = 0; point < curve.rows.size(); ++point)
            table.rows[point].push_back(score.text(curve.testScores(place, point)));
    }
    return table;
}

std::string thresholdCell(const Evaluation& evaluation, const Spec& learner, const DecisionSettings& decisions)
{
    const std::optional<double> threshold = decisions.decisionFor(evaluation, learner).threshold;
    const auto byFold = decisions.foldThresholds.find(learner.text());
    if (!threshold || byFold == decisions.foldThresholds.end())
        return threshold ? probabilityText(*threshold) : phrase("none");
    const auto [lowest, highest] = std::ranges::minmax(byFold->second);
    return lowest == highest ? probabilityText(lowest)
                             : phrase("%1 to %2", probabilityText(lowest), probabilityText(highest));
}

bool hasThresholds(const Evaluation& evaluation, const DecisionSettings& decisions)
{
    return std::ranges::any_of(evaluation.results, [&](const LearnerResult& result) {
        return decisions.decisionFor(evaluation, result.spec).threshold.has_value();
    });
}

} // namespace thymus
