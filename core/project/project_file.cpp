#include "core/base/error.h"
#include "core/base/json_lists.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/filters/preparation.h"
#include "core/io/edits/edit_text.h"
#include "core/learners/catalogue.h"
#include "core/project/project.h"
#include "core/project/stored_results.h"

#include <QLockFile>

#include <algorithm>

namespace thymus {
namespace {

FileFormat projectFormat()
{
    return {"thymus-project", 2, phrase("project")};
}

/// Stores a path both whole and from the project's folder, so that the two can move together.
class PathKeeper {
public:
    explicit PathKeeper(const std::filesystem::path& project) : m_folder(absolutePath(project).parent_path()) {}

    Json store(const std::filesystem::path& path) const
    {
        const std::filesystem::path whole = normalPath(absolutePath(path));
        return {{"absolute", portableText(whole)}, {"relative", portableText(whole.lexically_relative(m_folder))}};
    }

    std::filesystem::path restore(const Json& json) const
    {
        const std::string relative = json.at("relative");
        const std::filesystem::path beside = normalPath(m_folder / relative);
        std::error_code unreadable;
        return !relative.empty() && std::filesystem::exists(beside, unreadable)
                   ? beside.string()
                   : json.at("absolute").get<std::string>();
    }

    Json storeInputs(const DataSource& source, const EvaluationPlan& plan) const
    {
        Json json{{"data", store(source.path)}, {"options", source.options.toJson()}, {"test", store(plan.testFile)}};
        for (const TableEdit& edit : source.options.edits) {
            if (namesFile(edit))
                json["edit_files"].push_back(store(edit.subject));
        }
        return json;
    }

    void restoreInputs(const Json& json, DataSource& source, EvaluationPlan& plan) const
    {
        source = {restore(json.at("data")), ReadOptions::fromJson(json.at("options"))};
        std::size_t file = 0;
        for (TableEdit& edit : source.options.edits) {
            if (namesFile(edit))
                edit.subject = restore(json.at("edit_files").at(file++)).string();
        }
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

Json decisionSettingsJson(const DecisionSettings& decision)
{
    return {{"positive", decision.positive},
            {"costs", Json::array({decision.falsePositiveCost, decision.falseNegativeCost})},
            {"thresholds", decision.thresholds},
            {"threshold_rule", decision.rule ? decision.rule->text() : ""},
            {"fold_thresholds", decision.foldThresholds},
            {"rarest_is_positive", decision.rarestIsPositive}};
}

DecisionSettings storedDecisionSettings(const Json& json)
{
    const std::vector<double> costs = storedNumbers(json.at("costs"), 2);
    requireStored(costs[0] > 0 && costs[1] > 0, "costs");
    return {json.at("positive"),
            costs[0],
            costs[1],
            json.at("thresholds").get<std::map<std::string, double>>(),
            ThresholdRule::parse(json.value("threshold_rule", "")),
            json.value("fold_thresholds", std::map<std::string, std::vector<double>>()),
            json.value("rarest_is_positive", true)};
}

Json runJson(const Run& run, const PathKeeper& paths)
{
    return {{"id", run.id},
            {"name", run.name},
            {"decision", decisionSettingsJson(run.decision)},
            {"inputs", paths.storeInputs(run.source, run.experiment.plan)},
            {"data_hash", run.dataHash},
            {"row_count", run.rowCount},
            {"ignored", run.ignoredColumns},
            {"edits", run.edits},
            {"experiment", run.experiment.toJson()},
            {"evaluation", evaluationJson(run.evaluation)},
            {"models", listOf(run.models, &TrainedModel::toJson)},
            {"traces", listOf(run.traces, [](const std::vector<Trace>& folds) { return listOf(folds, traceJson); })},
            {"effects", listOf(run.effects, effectsJson)},
            {"warnings", run.warnings},
            {"finished_at", run.finishedAt},
            {"wrapped_up", run.wrappedUp}};
}

std::shared_ptr<Run> storedRun(const Json& json, const PathKeeper& paths)
{
    auto run = std::make_shared<Run>();
    run->experiment = Experiment::fromJson(json.at("experiment"));
    paths.restoreInputs(json.at("inputs"), run->source, run->experiment.plan);
    run->name = json.value("name", "");
    json.at("data_hash").get_to(run->dataHash);
    run->rowCount = storedIndex(json.at("row_count"), maxTableRows + 1);
    json.at("ignored").get_to(run->ignoredColumns);
    run->edits = json.value("edits", std::vector<std::string>());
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
    const auto cardJson = [](const ModelChoice& card) {
        return Json{{"learner", card.spec.text()}, {"ticked", card.ticked}};
    };
    Json json{{"inputs", paths.storeInputs(settings.source, settings.plan)},
              {"preparation", specsToJson(settings.preparation)},
              {"models", listOf(settings.models, cardJson)},
              {"plan", settings.plan.toJson()},
              {"pages", settings.pages}};
    json.update(decisionSettingsJson(settings.decision));
    for (const auto& [id, decision] : settings.runDecisions)
        json["run_decisions"][id] = decisionSettingsJson(decision);
    return json;
}

Settings storedSettings(const Json& json, const PathKeeper& paths)
{
    Settings settings;
    settings.plan = EvaluationPlan::fromJson(json.at("plan"));
    paths.restoreInputs(json.at("inputs"), settings.source, settings.plan);
    settings.preparation = specsFromJson(json.at("preparation"));
    checkPreparation(settings.preparation);
    settings.models = fromList(json.at("models"), [](const Json& card) {
        ModelChoice choice{Spec::parse(card.at("learner").get<std::string>()), card.at("ticked")};
        checkLearner(choice.spec);
        return choice;
    });
    // Learners that came after the project was saved get their cards too.
    for (const LearnerEntry& entry : catalogue().learners) {
        if (std::ranges::none_of(settings.models, [&](const ModelChoice& card) { return card.spec.id == entry.id; }))
            settings.models.push_back({{entry.id, {}}, false});
    }
    settings.decision = storedDecisionSettings(json);
    for (const auto& [id, decision] : json.value("run_decisions", Json::object_t()))
        settings.runDecisions[id] = storedDecisionSettings(decision);
    json.at("pages").get_to(settings.pages);
    return settings;
}

} // namespace

void writeProjectFile(const std::filesystem::path& path, const Project& project)
{
    const PathKeeper paths(path);
    Json body{{"settings", settingsJson(project.settings, paths)}, {"data_hash", project.dataHash}};
    body["runs"] = listOf(project.runs, [&](const RunPtr& run) { return runJson(*run, paths); });
    if (project.study)
        body["study"] = *project.study;
    writeDocument(path, projectFormat(), std::move(body));
}

Project readProjectFile(const std::filesystem::path& path)
{
    const PathKeeper paths(path);
    Project project;
    readDocument(path, projectFormat(), [&](const Json& json) {
        project = {storedSettings(json.at("settings"), paths), json.at("data_hash"), {}};
        if (json.contains("study"))
            project.study = std::make_shared<const std::string>(json.at("study").get<std::string>());
        for (const Json& stored : json.at("runs").get_ref<const Json::array_t&>()) {
            const std::shared_ptr<Run> run = storedRun(stored, paths);
            // In version 1, runs had no ids, and the project's decision settings applied to all of them.
            run->id = stored.value("id", run->finishedAt + '#' + std::to_string(project.runs.size()));
            run->decision = storedDecisionSettings(stored.value("decision", json.at("settings")));
            run->decision = project.settings.decisionOf(*run);
            for (const auto& [learner, thresholds] : run->decision.foldThresholds)
                requireStored(thresholds.size() == run->evaluation.rows.foldCount(), "thresholds");
            project.settings.runDecisions.erase(run->id);
            project.runs.push_back(run);
        }
    });
    return project;
}

void updateProjectFile(const std::filesystem::path& path, const std::function<Project(std::optional<Project>)>& update)
{
    // Where no lock can be made, the project cannot be written either, and that error says why.
    QLockFile lock(QString::fromStdString(path.string() + ".lock"));
    lock.setStaleLockTime(std::chrono::minutes(5));
    lock.lock();
    std::error_code absent;
    const bool holdsWork = std::filesystem::is_regular_file(path, absent) && !std::filesystem::is_empty(path, absent);
    writeProjectFile(path, update(holdsWork ? std::optional(readProjectFile(path)) : std::nullopt));
}

} // namespace thymus
