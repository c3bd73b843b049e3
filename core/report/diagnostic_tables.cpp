#include "core/report/diagnostic_tables.h"

#include "core/base/text.h"
#include "core/eval/clinical_use.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/score_tables.h"

namespace thymus {
namespace {

/// Such as "0.81 (0.75–0.86)".
std::string estimateText(const Estimate& estimate, int decimals)
{
    if (std::isnan(estimate.value))
        return "–";
    std::string value = formatFixed(estimate.value, decimals);
    if (std::isnan(estimate.low))
        return value;
    const std::string low = formatFixed(estimate.low, decimals);
    const std::string high = formatFixed(estimate.high, decimals);
    return estimate.low < 0 ? phrase("%1 (%2 to %3)", value, low, high) : phrase("%1 (%2–%3)", value, low, high);
}

std::string positiveClassNote(const Schema& schema, Code positive)
{
    const std::string name = quotedBriefly(schema.classes()[positive]);
    return schema.classCount() == 2
               ? phrase("The positive class is %1.", name)
               : phrase("The positive class is %1, against all others. Accuracy and AUC are over all classes.", name);
}

std::vector<std::pair<std::string, Estimate>> namedEstimates(const Evaluation& evaluation, const LearnerResult& result,
                                                             const DecisionSettings& decisions)
{
    const Code positive = decisions.decisionFor(evaluation, result.spec).positive;
    const Diagnostics found = diagnose(result, testConfusion(evaluation, result, decisions), positive);
    std::vector<std::pair<std::string, Estimate>> estimates{
        {phrase("Sensitivity"), found.sensitivity},
        {phrase("Specificity"), found.specificity},
        {phrase("Positive predictive value"), found.positivePredictiveValue},
        {phrase("Negative predictive value"), found.negativePredictiveValue},
        {phrase("Positive likelihood ratio"), found.positiveLikelihoodRatio},
        {phrase("Negative likelihood ratio"), found.negativeLikelihoodRatio},
        {phrase("Accuracy"), found.accuracy},
        {phrase("AUC"), found.auc}};
    if (result.probabilities.rows() > 0) {
        const CalibrationLine line =
            calibrationLine(evaluation.predictions(result), positive, result.sample.independentRows);
        estimates.emplace_back(phrase("Calibration slope"), line.slope);
        estimates.emplace_back(phrase("Calibration intercept"), line.intercept);
    }
    return estimates;
}

} // namespace

Table diagnosticTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions)
{
    const Code positive = decisions.decisionFor(evaluation, result.spec).positive;
    Table table{phrase("Diagnostic scores of %1", displayName(result.spec)),
                {phrase("Score"), phrase("Value"), phrase("95% from"), phrase("to")}};
    table.note = phrase("%1 The intervals are Wilson's for proportions, Simel's for likelihood ratios and DeLong's for "
                        "AUC, with n = %2.",
                        positiveClassNote(*evaluation.schema, positive), result.sample.independentRows);
    if (result.probabilities.rows() > 0)
        table.note += ' ' + phrase("Well calibrated probabilities have slope 1 and intercept 0.");
    for (const auto& [name, estimate] : namedEstimates(evaluation, result, decisions))
        table.rows.push_back(
            {name, fourDecimals(estimate.value), fourDecimals(estimate.low), fourDecimals(estimate.high)});
    return table;
}

Table diagnosticsOfModelsTable(const Evaluation& evaluation, const DecisionSettings& decisions)
{
    const bool thresholds = hasThresholds(evaluation, decisions);
    const Code positive = decisions.decisionFor(evaluation, evaluation.results.front().spec).positive;
    Table table{phrase("Diagnostic scores of the models"), {phrase("Score")}};
    table.note =
        phrase("%1 Brackets hold 95% intervals: Wilson's for proportions, Simel's for likelihood ratios and DeLong's "
               "for AUC, with n = %2.",
               positiveClassNote(*evaluation.schema, positive), evaluation.results.front().sample.independentRows);
    for (const std::size_t place : evaluation.ranking()) {
        const LearnerResult& result = evaluation.results[place];
        if (isBaseline(result.spec))
            continue;
        table.header.push_back(displayName(result.spec));
        std::size_t row = 0;
        const auto add = [&](const std::string& name, const std::string& cell) {
            if (row == table.rows.size())
                table.rows.push_back({name});
            table.rows[row++].push_back(cell);
        };
        if (thresholds)
            add(phrase("Threshold"), thresholdCell(evaluation, result.spec, decisions));
        for (const auto& [name, estimate] : namedEstimates(evaluation, result, decisions))
            add(name, estimateText(estimate, 3));
    }
    return table;
}

Table deLongTable(const Evaluation& evaluation, std::size_t learner)
{
    const bool resampled = evaluation.rows.foldCount() > 1;
    Table table{phrase("DeLong's test of the AUC of %1", displayName(evaluation.results[learner].spec)),
                {phrase("Against"), phrase("Difference"), phrase("95% from"), phrase("to"), phrase("p")}};
    table.note = phrase("Two-sided, and not adjusted for the number of comparisons.");
    if (resampled) {
        table.header.push_back(phrase("Corrected p"));
        table.note += ' ' + phrase("DeLong's test treats all folds as one test set, so its p can be too small. The "
                                   "corrected p also allows for the variation of training.");
    }
    for (const AucComparison& pair : compareAucs(evaluation, learner)) {
        table.rows.push_back({displayName(evaluation.results[pair.other].spec), fourDecimals(pair.deLong.mean),
                              fourDecimals(pair.deLong.low), fourDecimals(pair.deLong.high),
                              pValueText(pair.deLong.p)});
        if (resampled)
            table.rows.back().push_back(pValueText(pair.corrected.p));
    }
    return table;
}

Table subgroupTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                    const Subgroups& subgroups)
{
    const bool twoClasses = evaluation.schema->classCount() == 2;
    Table table{phrase("Scores of %1 by %2", displayName(result.spec), subgroups.column),
                {subgroups.column, phrase("Rows"), phrase("Accuracy")}};
    if (twoClasses)
        table.header.insert(table.header.end(), {phrase("Sensitivity"), phrase("Specificity"), phrase("AUC")});
    else
        table.header.insert(table.header.end(), {phrase("Macro F1"), phrase("AUC")});
    table.note = phrase("Brackets hold 95% intervals. The model and its threshold are the same for all subgroups.");
    const std::vector<SubgroupScores> scores = scoreSubgroups(evaluation, result, decisions, subgroups);
    for (std::size_t group = 0; group < scores.size(); ++group) {
        const Diagnostics& found = scores[group].diagnostics;
        std::vector<std::string> row{subgroups.names[group], std::to_string(scores[group].rows)};
        const Estimate f1{scores[group].confusion.average(&Confusion::f1, Confusion::Average::Macro)};
        for (const Estimate& estimate :
             twoClasses ? std::vector{Estimate{found.accuracy.value}, found.sensitivity, found.specificity, found.auc}
                        : std::vector{found.accuracy, f1, found.auc})
            row.push_back(estimateText(estimate, 2));
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace thymus
