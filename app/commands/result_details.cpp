#include "app/commands/result_details.h"

#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/eval/clinical_use.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/diagnostic_tables.h"
#include "core/report/result_tables.h"
#include "core/report/score_tables.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <sstream>

namespace thymus {
namespace {

/// The places in `known` of the words between the commas, rising.
std::set<std::size_t> placesOfWords(const std::string& option, const std::string& text,
                                    const std::vector<std::string>& known)
{
    std::set<std::size_t> places;
    std::istringstream words(text);
    for (std::string word; std::getline(words, word, ',');)
        places.insert(std::ranges::find(known, trimmed(word)) - known.begin());
    if (places.empty() || places.contains(known.size()))
        throw UsageError(phrase("%1 takes one or more of these, with commas between: %2.", option, joined(known)));
    return places;
}

Json estimateJson(const Estimate& estimate)
{
    return {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
}

Json everyModelJson(const Evaluation& evaluation, std::size_t learner, Code positive)
{
    const LearnerResult& result = evaluation.results[learner];
    const CalibrationLine line =
        calibrationLine(evaluation.predictions(result), positive, result.sample.independentRows);
    Json json{{"calibration_slope", estimateJson(line.slope)},
              {"calibration_intercept", estimateJson(line.intercept)},
              {"net_benefit", netBenefits(evaluation.predictions(result), positive)},
              {"delong", Json::array()}};
    for (const AucComparison& pair : compareAucs(evaluation, learner)) {
        json["delong"].push_back({{"against", evaluation.results[pair.other].spec.text()},
                                  {"difference", pair.deLong.mean},
                                  {"low", pair.deLong.low},
                                  {"high", pair.deLong.high},
                                  {"p", pair.deLong.p},
                                  {"corrected_p", pair.corrected.p}});
    }
    return json;
}

Json subgroupsJson(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                   const Subgroups& subgroups)
{
    Json list = Json::array();
    for (const SubgroupScores& scores : scoreSubgroups(evaluation, result, decisions, subgroups)) {
        Json json = confusionJson(*evaluation.schema, scores.confusion);
        json.update({{"value", subgroups.names[list.size()]},
                     {"rows", scores.rows},
                     {"auc", scores.diagnostics.auc.value},
                     {"sensitivity", scores.diagnostics.sensitivity.value},
                     {"specificity", scores.diagnostics.specificity.value},
                     {"intervals", intervalsJson(scores.diagnostics)}});
        list.push_back(std::move(json));
    }
    return list;
}

} // namespace

std::string ResultDetails::text(const Run& run, const DecisionSettings& decisions, const ScoreChoice& choice) const
{
    const Evaluation& evaluation = run.evaluation;
    const std::vector<std::size_t> ranking = evaluation.ranking();
    std::string text;
    const auto add = [&text](const Table& table) { text += table.rows.empty() ? "" : '\n' + tableAsText(table); };
    if (everyModel) {
        add(averagesTable(evaluation, decisions, choice));
        add(diagnosticsOfModelsTable(evaluation, decisions));
        add(deLongTable(evaluation, ranking.front()));
    }
    for (const std::size_t learner : ranking) {
        const LearnerResult& result = evaluation.results[learner];
        if (isBaseline(result.spec) && learner != ranking.front())
            continue;
        if (everyModel && learner != ranking.front()) {
            const Confusion confusion = testConfusion(evaluation, result, decisions);
            add(confusionTable(*evaluation.schema, confusion, displayName(result.spec)));
            add(classTable(*evaluation.schema, confusion, result.metrics, displayName(result.spec)));
        }
        if (everyModel && hasFoldScores(evaluation))
            add(foldTable(evaluation, result, decisions, choice));
        if (subgroups)
            add(subgroupTable(evaluation, result, decisions, *subgroups));
    }
    if (learningCurve)
        add(learningCurveTable(evaluation, *learningCurve));
    return text;
}

void ResultDetails::addTo(Json& answer, const Run& run, const DecisionSettings& decisions) const
{
    const Evaluation& evaluation = run.evaluation;
    for (std::size_t learner = 0; learner < answer["results"].size(); ++learner) {
        const LearnerResult& result = evaluation.results[learner];
        Json& json = answer["results"][learner];
        if (everyModel)
            json.update(everyModelJson(evaluation, learner, decisions.decisionFor(evaluation, result.spec).positive));
        if (subgroups)
            json["subgroups"] = subgroupsJson(evaluation, result, decisions, *subgroups);
        for (std::size_t point = 0; learningCurve && point < learningCurve->rows.size(); ++point) {
            json["learning_curve"].push_back({{"rows", learningCurve->rows[point]},
                                              {"test", learningCurve->testScores(learner, point)},
                                              {"training", learningCurve->trainingScores(learner, point)}});
        }
    }
}

void ResultArguments::addTo(const Command& command)
{
    std::vector<std::string> keys;
    std::ranges::transform(scoreKinds(), std::back_inserter(keys), &ScoreKind::key);
    const auto takeScores = [this, keys](const std::string& text) {
        for (const std::size_t place : placesOfWords("--scores", text, keys))
            m_scores.push_back(keys[place]);
    };
    command.setting("--scores", takeScores, phrase("The scores in tables, from: %1", joined(keys)),
                    joined(ScoreChoice().keys, ","));
    const auto takeAverages = [this](const std::string& text) {
        for (const std::size_t place : placesOfWords("--average", text, averagingKeys()))
            m_averages.push_back(static_cast<Averaging>(place));
    };
    command.setting("--average", takeAverages,
                    phrase("For precision, recall and F1; one or more of: %1", joined(averagingKeys())), "macro");
    command.flag("--details", m_everyModel,
                 phrase("Also give each model's confusion matrix, diagnostic scores, DeLong tests and folds"));
    command.text("--by", m_by, phrase("Give the scores for each value or range of this column"));
    command.flag("--learning-curve", m_learningCurve, phrase("Also train on fewer rows, and give those scores"));
}

void ResultArguments::check(const Dataset& table) const
{
    if (!m_by.empty())
        subgroupColumnIndex(table, m_by);
}

ResultDetails ResultArguments::apply(const Run& run, const RunData* data, bool drawsLearningCurve, Settings& settings,
                                     const RunContext& context) const
{
    ResultOptions options = ResultOptions::of(settings);
    if (!m_scores.empty())
        options.scores.keys = m_scores;
    if (!m_averages.empty())
        options.scores.averages = m_averages;
    std::optional<RunData> reread;
    const auto rows = [&]() -> const RunData& {
        return data != nullptr ? *data : reread ? *reread : reread.emplace(readRunData(run, context));
    };
    ResultDetails details{m_everyModel};
    if (!m_by.empty()) {
        details.subgroups = subgroupsOf(run, rows(), m_by, context);
        options.subgroupsBy = details.subgroups->column;
    }
    if (m_learningCurve || drawsLearningCurve) {
        if (options.learningCurveOf(run) == nullptr)
            options.learningCurves[run.id] = learningCurveOf(run, rows(), context);
        details.learningCurve = *options.learningCurveOf(run);
    }
    options.storeIn(settings);
    return details;
}

} // namespace thymus
