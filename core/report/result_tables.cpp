#include "core/report/result_tables.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/score_tables.h"
#include "core/report/threshold_text.h"

#include <algorithm>
#include <map>
#include <set>

namespace thymus {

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
        phrase("The test is the two-sided %1. Holm's method adjusts the comparisons of the verdict (*) together, and "
               "each other one for the number of all pairs. The intervals are not adjusted.",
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
    // Long names would make the columns too wide, so those are numbered.
    constexpr std::size_t widestHeader = 48;
    std::size_t letters = 0;
    for (const std::string& name : schema.classes())
        letters += std::max<std::size_t>(name.size(), 4);
    const bool numbered = letters > std::max(widestHeader, 4 * schema.classCount());
    Table table{phrase("Confusion matrix of %1", model), {phrase("True class")}};
    table.note = phrase("Rows are true classes and columns are predicted classes.");
    for (std::size_t truth = 0; truth < schema.classCount(); ++truth) {
        const std::string& name = schema.classes()[truth];
        table.header.push_back(numbered ? phrase("(%1)", truth + 1) : name);
        table.rows.push_back({numbered ? phrase("(%1) %2", truth + 1, name) : name});
        for (const double count : confusion.counts().row(truth))
            table.rows.back().push_back(rowWeightText(count));
    }
    return table;
}

Table classTable(const Schema& schema, const Confusion& confusion, const Metrics& metrics, const std::string& model)
{
    Table table{phrase("Scores of %1 by class", model),
                {phrase("Class"), phrase("Rows"), phrase("Precision"), phrase("Recall"), phrase("F1"), phrase("AUC")}};
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        if (confusion.support(label) == 0)
            continue;
        table.rows.push_back({schema.classes()[label], rowWeightText(confusion.support(label)),
                              fourDecimals(confusion.precision(label)), fourDecimals(confusion.recall(label)),
                              fourDecimals(confusion.f1(label)), fourDecimals(metrics.curves[label].auc)});
    }
    double aucSum = 0;
    double aucCount = 0;
    for (const ClassCurve& curve : metrics.curves) {
        aucSum += std::isnan(curve.auc) ? 0 : curve.auc;
        aucCount += std::isnan(curve.auc) ? 0 : 1;
    }
    for (const Confusion::Average kind : {Confusion::Average::Macro, Confusion::Average::Weighted}) {
        const bool macro = kind == Confusion::Average::Macro;
        table.rows.push_back({macro ? phrase("Macro average") : phrase("Weighted average"),
                              rowWeightText(confusion.total()),
                              fourDecimals(confusion.average(&Confusion::precision, kind)),
                              fourDecimals(confusion.average(&Confusion::recall, kind)),
                              fourDecimals(confusion.average(&Confusion::f1, kind)),
                              fourDecimals(macro ? aucSum / aucCount : metrics.auc)});
    }
    return table;
}

Table cellRowsTable(const Evaluation& evaluation, std::size_t learner, const DecisionSettings& decisions, Code truth,
                    Code predicted, const Dataset* data)
{
    constexpr std::size_t mostRows = 500;
    constexpr std::size_t mostColumns = 100;
    const Predictions predictions = evaluation.predictions(evaluation.results[learner]);
    const std::vector<Code> answers = testAnswers(evaluation, evaluation.results[learner], decisions);
    std::vector<std::size_t> found;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        if (predictions.truth[row] == truth && answers[row] == predicted)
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
                phrase("%1 of %2 predictions, highest probability first.", shown, found.size())};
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
    const auto isVariant = [&](const TermWeight& term) {
        return term.predictors.size() == 1 &&
               term.name.starts_with(run.evaluation.schema->predictors[term.predictors[0]]->name + " (");
    };
    if (std::ranges::any_of(weights, isVariant))
        table.note += ' ' + phrase("A word in brackets marks a further term of the same column.");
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

std::string decisionText(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                         const Confusion& confusion)
{
    const auto percent = [](double share) { return formatFixed(100 * share, 1) + '%'; };
    const Decision decision = decisions.decisionFor(evaluation, result.spec);
    const std::string positive = quotedBriefly(evaluation.schema->classes()[decision.positive]);
    std::vector<std::string> sentences{
        confusion.predicted(decision.positive) > 0
            ? phrase("The model finds %1 of the %2 rows, and %3 of its %2 predictions are correct.",
                     percent(confusion.recall(decision.positive)), positive,
                     percent(confusion.precision(decision.positive)))
            : phrase("The model never predicts %1.", positive)};
    if (decision.falsePositiveCost != 1 || decision.falseNegativeCost != 1) {
        const double cost = confusion.cost(decision);
        sentences.push_back(evaluation.plan.repeats > 1 ? phrase("The errors of all %1 repeats cost %2.",
                                                                 evaluation.plan.repeats, rowWeightText(cost))
                                                        : phrase("The errors cost %1.", rowWeightText(cost)));
    }
    if (decision.threshold && decisions.foldThresholds.contains(result.spec.text())) {
        sentences.push_back(phrase("The threshold was chosen inside the training rows: %1.",
                                   thresholdCell(evaluation, result.spec, decisions)));
        if (!evaluation.plan.usesTestFile())
            sentences.push_back(phrase("The model fitted on all rows uses %1.", probabilityText(*decision.threshold)));
    }
    return joined(sentences, " ");
}

} // namespace thymus
