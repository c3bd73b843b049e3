#include "core/project/stored_results.h"

#include "core/base/json_lists.h"
#include "core/data/table_limits.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

Json rankingJson(const ColumnRanking& ranking)
{
    return listOf(ranking,
                  [](const RankedColumn& column) { return Json::array({column.name, column.score, column.kept}); });
}

ColumnRanking storedRanking(const Json& json)
{
    return fromList(json, [](const Json& column) { return RankedColumn{column.at(0), column.at(1), column.at(2)}; });
}

Json resultJson(const LearnerResult& result)
{
    const auto weightsJson = [](const std::vector<TermWeight>& weights) {
        return listOf(weights,
                      [](const TermWeight& term) { return Json::array({term.name, term.weight, term.predictors}); });
    };
    const std::optional<PairedTest>& test = result.weighting;
    const auto weighting =
        test ? std::vector{test->mean, test->low, test->high, test->t, test->p} : std::vector<double>();
    return {{"learner", result.spec.text()},
            {"weighting", packed(weighting)},
            {"probabilities", packed(result.probabilities.cells())},
            {"fold_weights", listOf(result.foldWeights, weightsJson)},
            {"seconds", result.seconds}};
}

LearnerResult storedResult(const Json& json, const Evaluation& evaluation)
{
    const std::size_t rows = evaluation.rows.truth.size();
    const std::vector<double> cells = unpacked<double>(json.at("probabilities"));
    requireStored(cells.size() == rows * evaluation.schema->classCount() &&
                      std::ranges::all_of(cells, [](double p) { return p >= 0 && p <= 1; }),
                  "probabilities");
    LearnerResult result;
    result.spec = Spec::parse(json.at("learner").get<std::string>());
    checkLearner(result.spec);
    result.probabilities = Matrix(rows, evaluation.schema->classCount());
    std::ranges::copy(cells, result.probabilities.cells().begin());
    const auto predictor = [&](const Json& index) { return storedIndex(index, evaluation.schema->predictors.size()); };
    result.foldWeights = fromList(json.at("fold_weights"), [&](const Json& weights) {
        return fromList(weights, [&](const Json& term) {
            return TermWeight{term.at(0), term.at(1), fromList(term.at(2), predictor)};
        });
    });
    json.at("seconds").get_to(result.seconds);
    if (const auto test = json.contains("weighting") ? unpacked<double>(json.at("weighting")) : std::vector<double>();
        test.size() == 5)
        result.weighting = {test[0], test[1], test[2], test[3], test[4]};
    scoreResult(evaluation, result, CurveDetail::Drawing);
    return result;
}

} // namespace

Json traceJson(const Trace& trace)
{
    const TraceLayout& layout = trace.layout;
    const auto seriesJson = [](const TraceSeries& series) {
        return Json::array({series.key, series.label, series.style, series.exported});
    };
    const auto pointJson = [](const TracePoint& point) {
        return Json::array(
            {point.step, packed(point.values), packed(point.weights), packed(point.low), packed(point.high)});
    };
    return {{"step_key", layout.stepKey},
            {"step_label", layout.stepLabel},
            {"value_label", layout.valueLabel},
            {"hint", layout.hint},
            {"series", listOf(layout.series, seriesJson)},
            {"reference", layout.reference ? Json(*layout.reference) : Json()},
            {"reference_label", layout.referenceLabel},
            {"ceiling", layout.ceiling ? Json(*layout.ceiling) : Json()},
            {"unit_effects", packed(layout.unitEffects)},
            {"weight_names", trace.weightNames},
            {"points", listOf(trace.points, pointJson)}};
}

Trace storedTrace(const Json& json)
{
    Trace trace;
    TraceLayout& layout = trace.layout;
    json.at("step_key").get_to(layout.stepKey);
    json.at("step_label").get_to(layout.stepLabel);
    json.at("value_label").get_to(layout.valueLabel);
    json.at("hint").get_to(layout.hint);
    json.at("reference_label").get_to(layout.referenceLabel);
    json.at("weight_names").get_to(trace.weightNames);
    if (!json.at("reference").is_null())
        layout.reference = json.at("reference").get<double>();
    if (!json.value("ceiling", Json()).is_null())
        layout.ceiling = json.at("ceiling").get<double>();
    if (json.contains("unit_effects"))
        layout.unitEffects = unpacked<float>(json.at("unit_effects"));
    layout.series = fromList(json.at("series"), [](const Json& series) {
        const std::size_t style = storedIndex(series.at(2), static_cast<std::size_t>(TraceSeries::Style::Aside) + 1);
        return TraceSeries{series.at(0), series.at(1), static_cast<TraceSeries::Style>(style), series.at(3)};
    });
    trace.points = fromList(json.at("points"), [&](const Json& item) {
        TracePoint point{static_cast<int>(storedIndex(item.at(0), std::numeric_limits<int>::max())),
                         unpacked<double>(item.at(1)), unpacked<float>(item.at(2)), unpacked<float>(item.at(3)),
                         unpacked<float>(item.at(4))};
        requireStored(point.values.size() == layout.series.size() && point.weights.size() <= trace.weightNames.size() &&
                          point.low.size() == point.high.size() && point.low.size() <= point.weights.size(),
                      "trace");
        return point;
    });
    return trace;
}

Json evaluationJson(const Evaluation& evaluation)
{
    const TestRows& rows = evaluation.rows;
    return {{"plan", evaluation.plan.toJson()},
            {"schema", evaluation.schema->toJson()},
            {"rows", packed(rows.sourceRows)},
            {"truth", packed(rows.truth)},
            {"weights", packed(rows.weights)},
            {"clusters", packed(rows.clusters)},
            {"fold_starts", rows.foldStarts},
            {"test_to_training", rows.testToTrainingRatio},
            {"fold_rankings", listOf(evaluation.foldRankings, rankingJson)},
            {"results", listOf(evaluation.results, resultJson)}};
}

Evaluation storedEvaluation(const Json& json)
{
    Evaluation evaluation{
        EvaluationPlan::fromJson(json.at("plan")),
        std::make_shared<const Schema>(Schema::fromJson(json.at("schema"))),
        {unpacked<RowIndex>(json.at("rows")), unpacked<Code>(json.at("truth")), unpacked<double>(json.at("weights")),
         fromList(json.at("fold_starts"), [](const Json& start) { return storedIndex(start, maxTableRows); }),
         json.at("test_to_training")},
        {}};
    if (json.contains("clusters"))
        evaluation.rows.clusters = unpacked<RowIndex>(json.at("clusters"));
    const TestRows& rows = evaluation.rows;
    const std::size_t count = rows.truth.size();
    const auto isClass = [&](Code label) {
        return label >= 0 && std::cmp_less(label, evaluation.schema->classCount());
    };
    const auto isWeight = [](double weight) { return weight >= 0 && std::isfinite(weight); };
    requireStored(rows.sourceRows.size() == count && (rows.weights.empty() || rows.weights.size() == count) &&
                      std::ranges::all_of(rows.truth, isClass) && std::ranges::all_of(rows.weights, isWeight),
                  "test rows");
    requireStored(rows.clusters.empty() || (rows.clusters.size() == count && std::ranges::max(rows.clusters) < count),
                  "groups");
    requireStored(rows.foldStarts.size() > 1 && rows.foldStarts.back() == count &&
                      std::ranges::adjacent_find(rows.foldStarts, std::greater_equal()) == rows.foldStarts.end(),
                  "folds");
    evaluation.results =
        fromList(json.at("results"), [&](const Json& result) { return storedResult(result, evaluation); });
    evaluation.foldRankings = fromList(json.value("fold_rankings", Json::array()), storedRanking);
    return evaluation;
}

} // namespace thymus
