#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/project/project.h"

#include <QByteArray>
#include <QtEndian>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

FileFormat projectFormat()
{
    return {"thymus-project", 1, phrase("project")};
}

/// Long arrays are stored as little-endian bytes in Base64: exact, compact, and able to hold NaN.
template <class Range>
Json packed(const Range& values)
{
    using Value = std::ranges::range_value_t<Range>;
    QByteArray bytes(std::ssize(values) * static_cast<qsizetype>(sizeof(Value)), Qt::Uninitialized);
    if (!values.empty())
        qToLittleEndian<Value>(values.data(), std::ssize(values), bytes.data());
    return bytes.toBase64().toStdString();
}

template <class Value>
std::vector<Value> unpacked(const Json& json)
{
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(json.get_ref<const std::string&>()));
    std::vector<Value> values(static_cast<std::size_t>(bytes.size()) / sizeof(Value));
    if (!values.empty())
        qFromLittleEndian<Value>(bytes.constData(), std::ssize(values), values.data());
    return values;
}

template <class Range, class Convert>
Json listOf(const Range& items, Convert convert)
{
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(std::invoke(convert, item));
    return list;
}

template <class Convert>
auto fromList(const Json& list, Convert convert)
{
    std::vector<decltype(convert(list))> items;
    for (const Json& item : list)
        items.push_back(convert(item));
    return items;
}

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
    layout.series = fromList(json.at("series"), [](const Json& series) {
        const std::size_t style =
            storedIndex(series.at(2), static_cast<std::size_t>(TraceSeries::Style::Secondary) + 1);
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

Json resultJson(const LearnerResult& result)
{
    const auto weightsJson = [](const std::vector<TermWeight>& weights) {
        return listOf(weights,
                      [](const TermWeight& term) { return Json::array({term.name, term.weight, term.predictors}); });
    };
    return {{"learner", result.spec.text()},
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
    makeLearner(result.spec);
    result.probabilities = Matrix(rows, evaluation.schema->classCount());
    std::ranges::copy(cells, result.probabilities.cells().begin());
    const auto predictor = [&](const Json& index) { return storedIndex(index, evaluation.schema->predictors.size()); };
    result.foldWeights = fromList(json.at("fold_weights"), [&](const Json& weights) {
        return fromList(weights, [&](const Json& term) {
            return TermWeight{term.at(0), term.at(1), fromList(term.at(2), predictor)};
        });
    });
    json.at("seconds").get_to(result.seconds);
    scoreResult(evaluation, result, CurveDetail::Drawing);
    return result;
}

Json evaluationJson(const Evaluation& evaluation)
{
    const TestRows& rows = evaluation.rows;
    return {{"plan", evaluation.plan.toJson()},
            {"schema", evaluation.schema->toJson()},
            {"rows", packed(rows.sourceRows)},
            {"truth", packed(rows.truth)},
            {"weights", packed(rows.weights)},
            {"fold_starts", rows.foldStarts},
            {"test_to_training", rows.testToTrainingRatio},
            {"results", listOf(evaluation.results, resultJson)}};
}

Evaluation storedEvaluation(const Json& json)
{
    Evaluation evaluation{EvaluationPlan::fromJson(json.at("plan")),
                          std::make_shared<const Schema>(Schema::fromJson(json.at("schema"))),
                          {unpacked<RowIndex>(json.at("rows")), unpacked<Code>(json.at("truth")),
                           unpacked<double>(json.at("weights")), json.at("fold_starts").get<std::vector<std::size_t>>(),
                           json.at("test_to_training")},
                          {}};
    const TestRows& rows = evaluation.rows;
    const std::size_t count = rows.truth.size();
    const auto isClass = [&](Code label) {
        return label >= 0 && std::cmp_less(label, evaluation.schema->classCount());
    };
    const auto isWeight = [](double weight) { return weight >= 0 && std::isfinite(weight); };
    requireStored(rows.sourceRows.size() == count && (rows.weights.empty() || rows.weights.size() == count) &&
                      std::ranges::all_of(rows.truth, isClass) && std::ranges::all_of(rows.weights, isWeight),
                  "test rows");
    requireStored(rows.foldStarts.size() > 1 && rows.foldStarts.back() == count &&
                      std::ranges::adjacent_find(rows.foldStarts, std::greater_equal()) == rows.foldStarts.end(),
                  "folds");
    evaluation.results =
        fromList(json.at("results"), [&](const Json& result) { return storedResult(result, evaluation); });
    return evaluation;
}

/// Stores a path both whole and from the project's folder, so that the two can move together.
class PathKeeper {
public:
    explicit PathKeeper(const std::filesystem::path& project)
        : m_folder(std::filesystem::absolute(project).parent_path())
    {
    }

    Json store(const std::filesystem::path& path) const
    {
        const std::filesystem::path whole = path.empty() ? path : std::filesystem::absolute(path).lexically_normal();
        return {{"absolute", whole.generic_string()},
                {"relative", whole.lexically_relative(m_folder).generic_string()}};
    }

    std::filesystem::path restore(const Json& json) const
    {
        const std::string relative = json.at("relative");
        const std::filesystem::path beside = (m_folder / relative).lexically_normal();
        std::error_code unreadable;
        return !relative.empty() && std::filesystem::exists(beside, unreadable)
                   ? beside.string()
                   : json.at("absolute").get<std::string>();
    }

    Json storeInputs(const DataSource& source, const EvaluationPlan& plan) const
    {
        return {{"data", store(source.path)}, {"options", source.options.toJson()}, {"test", store(plan.testFile)}};
    }

    void restoreInputs(const Json& json, DataSource& source, EvaluationPlan& plan) const
    {
        source = {restore(json.at("data")), ReadOptions::fromJson(json.at("options"))};
        plan.testFile = restore(json.at("test")).string();
    }

private:
    std::filesystem::path m_folder;
};

Json effectsJson(const TermEffects& effects)
{
    Json json = Json::object();
    for (const auto& [name, effect] : effects)
        json[name] = Json::array({effect.points, effect.predictors});
    return json;
}

TermEffects storedEffects(const Json& json, const Schema& schema)
{
    TermEffects effects;
    const auto predictor = [&](const Json& index) { return storedIndex(index, schema.predictors.size()); };
    for (const auto& [name, effect] : json.get_ref<const Json::object_t&>())
        effects[name] = {effect.at(0), fromList(effect.at(1), predictor)};
    return effects;
}

Json runJson(const Run& run, const PathKeeper& paths)
{
    return {{"inputs", paths.storeInputs(run.source, run.experiment.plan)},
            {"data_hash", run.dataHash},
            {"row_count", run.rowCount},
            {"ignored", run.ignoredColumns},
            {"experiment", run.experiment.toJson()},
            {"evaluation", evaluationJson(run.evaluation)},
            {"models", listOf(run.models, &TrainedModel::toJson)},
            {"traces", listOf(run.traces, [](const std::vector<Trace>& folds) { return listOf(folds, traceJson); })},
            {"effects", listOf(run.effects, effectsJson)},
            {"warnings", run.warnings},
            {"finished_at", run.finishedAt},
            {"wrapped_up", run.wrappedUp}};
}

RunPtr storedRun(const Json& json, const PathKeeper& paths)
{
    auto run = std::make_shared<Run>();
    run->experiment = Experiment::fromJson(json.at("experiment"));
    paths.restoreInputs(json.at("inputs"), run->source, run->experiment.plan);
    json.at("data_hash").get_to(run->dataHash);
    json.at("row_count").get_to(run->rowCount);
    json.at("ignored").get_to(run->ignoredColumns);
    json.at("warnings").get_to(run->warnings);
    json.at("finished_at").get_to(run->finishedAt);
    json.at("wrapped_up").get_to(run->wrappedUp);
    run->evaluation = storedEvaluation(json.at("evaluation"));
    run->models = fromList(json.at("models"), TrainedModel::fromJson);
    run->effects =
        fromList(json.at("effects"), [&](const Json& one) { return storedEffects(one, *run->evaluation.schema); });
    run->traces = fromList(json.at("traces"), [](const Json& folds) { return fromList(folds, storedTrace); });

    const std::vector<LearnerResult>& results = run->evaluation.results;
    const std::vector<Spec>& learners = run->experiment.learners;
    const Json schema = run->evaluation.schema->toJson();
    requireStored(!learners.empty() && std::ranges::equal(results, learners, {}, &LearnerResult::spec) &&
                      std::ranges::equal(run->models, learners, {}, &TrainedModel::spec) &&
                      std::ranges::all_of(
                          run->models, [&](const TrainedModel& model) { return model.schema->toJson() == schema; }) &&
                      run->effects.size() == learners.size() && run->traces.size() == learners.size(),
                  "run");
    run->comparisons = compareModels(run->evaluation);
    return run;
}

Json settingsJson(const Settings& settings, const PathKeeper& paths)
{
    const DecisionSettings& decision = settings.decision;
    const auto cardJson = [](const ModelChoice& card) {
        return Json{{"learner", card.spec.text()}, {"ticked", card.ticked}};
    };
    return {{"inputs", paths.storeInputs(settings.source, settings.plan)},
            {"preparation", specsToJson(settings.preparation)},
            {"models", listOf(settings.models, cardJson)},
            {"plan", settings.plan.toJson()},
            {"positive", decision.positive},
            {"costs", Json::array({decision.falsePositiveCost, decision.falseNegativeCost})},
            {"thresholds", decision.thresholds},
            {"pages", settings.pages}};
}

Settings storedSettings(const Json& json, const PathKeeper& paths)
{
    Settings settings;
    settings.plan = EvaluationPlan::fromJson(json.at("plan"));
    paths.restoreInputs(json.at("inputs"), settings.source, settings.plan);
    settings.preparation = specsFromJson(json.at("preparation"));
    makeFilters(settings.preparation);
    settings.models = fromList(json.at("models"), [](const Json& card) {
        ModelChoice choice{Spec::parse(card.at("learner").get<std::string>()), card.at("ticked")};
        makeLearner(choice.spec);
        return choice;
    });
    // Learners that came after the project was saved get their cards too.
    for (const LearnerEntry& entry : catalogue().learners) {
        if (std::ranges::none_of(settings.models, [&](const ModelChoice& card) { return card.spec.id == entry.id; }))
            settings.models.push_back({{entry.id, {}}, false});
    }
    const std::vector<double> costs = storedNumbers(json.at("costs"), 2);
    requireStored(costs[0] > 0 && costs[1] > 0, "costs");
    settings.decision = {json.at("positive"), costs[0], costs[1],
                         json.at("thresholds").get<std::map<std::string, double>>()};
    json.at("pages").get_to(settings.pages);
    return settings;
}

} // namespace

void writeProjectFile(const std::filesystem::path& path, const Project& project)
{
    const PathKeeper paths(path);
    Json body{{"settings", settingsJson(project.settings, paths)}, {"data_hash", project.dataHash}};
    body["runs"] = listOf(project.runs, [&](const RunPtr& run) { return runJson(*run, paths); });
    writeDocument(path, projectFormat(), std::move(body));
}

Project readProjectFile(const std::filesystem::path& path)
{
    const PathKeeper paths(path);
    Project project;
    readDocument(path, projectFormat(), [&](const Json& json) {
        project = {storedSettings(json.at("settings"), paths), json.at("data_hash"),
                   fromList(json.at("runs"), [&](const Json& run) { return storedRun(run, paths); })};
    });
    return project;
}

} // namespace thymus
