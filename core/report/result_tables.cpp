#include "core/report/result_tables.h"

#include "core/base/text.h"
#include "core/eval/diagnostics.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <map>
#include <set>

namespace thymus {
namespace {

std::string fourDecimals(double value)
{
    return std::isnan(value) ? "–" : formatFixed(value, 4);
}

/// Sums of row weights are whole unless the file weights its rows.
std::string countText(double count)
{
    return formatFixed(count, count == std::floor(count) ? 0 : 2);
}

} // namespace

Table leaderboardTable(const Evaluation& evaluation)
{
    const Criterion criterion = evaluation.criterion();
    // The spread stands after the score that ranks the models.
    const auto spreadPlace = static_cast<std::ptrdiff_t>(criterion) + 2;
    Table table{phrase("Scores of the models"),
                {phrase("Model"), phrase("Accuracy (%)"), phrase("AUC"), phrase("Log loss"), phrase("Brier"),
                 phrase("Kappa"), phrase("MCC")}};
    table.header.insert(table.header.begin() + spreadPlace, "±");
    table.note = phrase("Over the pooled test predictions of %1; ± is the standard deviation over folds.",
                        evaluation.plan.description());
    for (const std::size_t place : evaluation.ranking()) {
        const LearnerResult& result = evaluation.results[place];
        const Metrics& metrics = result.metrics;
        std::vector<std::string> row{displayName(result.spec),
                                     differenceText(Criterion::Accuracy, metrics.accuracy),
                                     fourDecimals(metrics.auc),
                                     fourDecimals(metrics.logLoss),
                                     formatFixed(metrics.brier, 3),
                                     formatFixed(metrics.confusion.kappa(), 3),
                                     formatFixed(metrics.confusion.mcc(), 3)};
        row.insert(row.begin() + spreadPlace, differenceText(criterion, result.spread(criterion)));
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table comparisonTable(const Run& run)
{
    const Evaluation& evaluation = run.evaluation;
    const Criterion criterion = evaluation.criterion();
    Table table{phrase("Differences in %1", criterionName(criterion)),
                {phrase("Model"), phrase("Against"), phrase("Difference"), phrase("95% from"), phrase("to"),
                 phrase("p"), phrase("Adjusted p")},
                {},
                2};
    table.note =
        phrase("The %1, two-sided. Holm's adjustment is over the comparisons of the verdict (*) for those, and over "
               "all pairs for the others. The intervals are not adjusted.",
               testName(evaluation));
    if (criterion == Criterion::Accuracy)
        table.note += ' ' + phrase("Differences are in percentage points.");
    std::vector<Comparison> pairs = run.comparisons;
    if (const std::optional<Comparison> weighting = compareWeighting(evaluation))
        pairs.push_back(*weighting);
    std::ranges::stable_partition(pairs, &Comparison::inVerdict);
    for (const Comparison& pair : pairs) {
        table.rows.push_back(
            {displayName(evaluation.results[pair.first].spec) + (pair.inVerdict ? " *" : ""),
             pair.first == pair.second ? phrase("All weights 1") : displayName(evaluation.results[pair.second].spec),
             differenceText(criterion, pair.test.mean), differenceText(criterion, pair.test.low),
             differenceText(criterion, pair.test.high), pValueText(pair.test.p), pValueText(pair.adjustedP)});
    }
    return table;
}

Table confusionTable(const Schema& schema, const Confusion& confusion, const std::string& model)
{
    Table table{phrase("Confusion matrix of %1", model), {phrase("True class")}};
    table.note = phrase("A row for each true class and a column for each predicted class.");
    for (std::size_t truth = 0; truth < schema.classCount(); ++truth) {
        table.header.push_back(schema.classes()[truth]);
        table.rows.push_back({schema.classes()[truth]});
        for (const double count : confusion.counts().row(truth))
            table.rows.back().push_back(countText(count));
    }
    return table;
}

Table classTable(const Schema& schema, const Confusion& confusion, const Metrics& metrics, const std::string& model)
{
    Table table{phrase("Scores of %1 by class", model),
                {phrase("Class"), phrase("Rows"), phrase("Precision"), phrase("Recall"), phrase("F1"), phrase("AUC")}};
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        table.rows.push_back({schema.classes()[label], countText(confusion.support(label)),
                              fourDecimals(confusion.precision(label)), fourDecimals(confusion.recall(label)),
                              fourDecimals(confusion.f1(label)), fourDecimals(metrics.curves[label].auc)});
    }
    for (const Confusion::Average kind : {Confusion::Average::Macro, Confusion::Average::Weighted}) {
        const bool macro = kind == Confusion::Average::Macro;
        table.rows.push_back(
            {macro ? phrase("Macro average") : phrase("Weighted average"), countText(confusion.total()),
             fourDecimals(confusion.average(&Confusion::precision, kind)),
             fourDecimals(confusion.average(&Confusion::recall, kind)),
             fourDecimals(confusion.average(&Confusion::f1, kind)), fourDecimals(macro ? missingNumber : metrics.auc)});
    }
    return table;
}

Table diagnosticTable(const Evaluation& evaluation, const LearnerResult& result, const Confusion& confusion,
                      Code positive)
{
    Table table{phrase("Diagnostic scores of %1", displayName(result.spec)),
                {phrase("Score"), phrase("Value"), phrase("95% from"), phrase("to")}};
    table.note =
        phrase("The positive class is \"%1\". Intervals are Wilson's for shares and DeLong's for AUC, with n = %2.",
               evaluation.schema->classes()[positive], result.sample.independentRows);
    const Diagnostics found = diagnose(result, confusion, positive);
    for (const auto& [name, estimate] : {std::pair(phrase("Sensitivity"), found.sensitivity),
                                         {phrase("Specificity"), found.specificity},
                                         {phrase("Positive predictive value"), found.positivePredictiveValue},
                                         {phrase("Negative predictive value"), found.negativePredictiveValue},
                                         {phrase("Positive likelihood ratio"), found.positiveLikelihoodRatio},
                                         {phrase("Negative likelihood ratio"), found.negativeLikelihoodRatio},
                                         {phrase("Accuracy"), found.accuracy},
                                         {phrase("AUC"), found.auc}})
        table.rows.push_back(
            {name, fourDecimals(estimate.value), fourDecimals(estimate.low), fourDecimals(estimate.high)});
    return table;
}

Table cellRowsTable(const Evaluation& evaluation, std::size_t learner, const Decision& decision, Code truth,
                    Code predicted, const Dataset* data)
{
    constexpr std::size_t mostRows = 500;
    constexpr std::size_t mostColumns = 100;
    const Predictions predictions = evaluation.predictions(evaluation.results[learner]);
    std::vector<std::size_t> found;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (predictions.truth[row] == truth && decision.decide(predictions.row(row)) == predicted)
            found.push_back(row);
    }
    const std::size_t shown = std::min(found.size(), mostRows);
    std::ranges::partial_sort(found, found.begin() + static_cast<std::ptrdiff_t>(shown), {},
                              [&](std::size_t row) { return std::pair(-predictions.row(row)[predicted], row); });

    const std::vector<std::string>& classes = evaluation.schema->classes();
    Table table{phrase("\"%1\" predicted as \"%2\"", classes[truth], classes[predicted]),
                {phrase("Row"), "p(" + classes[predicted] + ')'},
                {},
                0,
                phrase("%1 of %2 predictions, surest first.", shown, found.size())};
    const std::size_t columns = data ? std::min(data->columnCount(), mostColumns) : 0;
    for (std::size_t column = 0; column < columns; ++column)
        table.header.push_back(data->column(column).name());
    for (const std::size_t row : std::span(found).first(shown)) {
        const RowIndex source = evaluation.rows.sourceRows[row];
        table.rows.push_back({std::to_string(source + 1), fourDecimals(predictions.row(row)[predicted])});
        for (std::size_t column = 0; column < columns; ++column)
            table.rows.back().push_back(source < data->rowCount() ? data->column(column).cellText(source) : "");
    }
    return table;
}

std::string termKey(const TermWeight& term)
{
    // The same term, with its columns in any order, has the same predictors and the same characters in its name.
    std::string key = term.name;
    std::ranges::sort(key);
    for (const std::size_t predictor : std::set(term.predictors.begin(), term.predictors.end()))
        key += '\n' + std::to_string(predictor);
    return key;
}

Table weightTable(const Run& run, std::size_t learner, std::size_t limit)
{
    std::vector<TermWeight> weights = rankedTerms(run.models[learner].model->summary().weights, run.effects[learner]);
    const auto& folds = run.evaluation.results[learner].foldWeights;
    std::map<std::string, std::vector<double>> byName;
    for (const std::vector<TermWeight>& fold : folds) {
        for (const TermWeight& term : fold)
            byName[termKey(term)].push_back(term.weight);
    }

    Table table{phrase("Weights of %1", displayName(run.models[learner].spec)),
                {phrase("Term"), phrase("Weight"), phrase("Lowest"), phrase("Highest")}};
    table.note = phrase("The weight is fitted on all rows; the lowest and highest are over the folds.");
    if (weights.size() > limit) {
        table.note += ' ' + phrase("These are the %1 of %2 with the most effect.", limit, weights.size());
        weights.resize(limit);
    }
    for (const TermWeight& term : weights) {
        // A fold that did not choose the term gave it no weight.
        std::vector<double> values = byName[termKey(term)];
        values.resize(std::max<std::size_t>({values.size(), folds.size(), 1}));
        const auto [lowest, highest] = std::ranges::minmax(values);
        table.rows.push_back({term.name, formatFixed(term.weight, 3), formatFixed(lowest, 3), formatFixed(highest, 3)});
    }
    addEffectColumn(table, run.effects[learner]);
    return table;
}

Table settingsTable(const Experiment& experiment)
{
    Table table{phrase("Settings of the models"), {phrase("Model"), phrase("Settings")}, {}, 2};
    for (const Spec& spec : experiment.learners) {
        std::vector<std::string> settings;
        for (const ParameterInfo& parameter : describeParameters(spec))
            settings.push_back(parameter.text.key + '=' + parameter.value);
        if (!settings.empty())
            table.rows.push_back({displayName(spec), joined(settings)});
    }
    return table;
}

std::string decisionText(const Schema& schema, const Confusion& confusion, const Decision& decision)
{
    const auto percent = [](double share) { return formatFixed(100 * share, 1) + '%'; };
    const std::string& positive = schema.classes()[decision.positive];
    const std::string rule = decision.threshold ? phrase("Answering \"%1\" from a probability of %2", positive,
                                                         formatSignificant(*decision.threshold, 3))
                                                : phrase("Answering the likeliest class");
    return phrase("%1 finds %2 of the \"%3\" rows, with a precision of %4. Accuracy is %5, and the errors cost %6.",
                  rule, percent(confusion.recall(decision.positive)), positive,
                  percent(confusion.precision(decision.positive)), scoreText(Criterion::Accuracy, confusion.accuracy()),
                  countText(confusion.cost(decision)));
}

} // namespace thymus
