#include "core/report/result_options.h"

#include "core/base/error.h"
#include "core/base/json_lists.h"

namespace thymus {

const LearningCurve* ResultOptions::learningCurveOf(const Run& run) const
{
    const auto found = learningCurves.find(run.id);
    return found != learningCurves.end() && found->second.testScores.rows() == run.experiment.learners.size()
               ? &found->second
               : nullptr;
}

ResultOptions ResultOptions::of(const Settings& settings)
{
    const Json state = settings.pageState("results");
    if (state.is_null())
        return {};
    try {
        const auto averaging = [](const Json& index) {
            return static_cast<Averaging>(storedIndex(index, averagingKeys().size()));
        };
        ResultOptions options;
        state.at("scores").get_to(options.scores.keys);
        options.scores.averages = fromList(state.at("averages"), averaging);
        requireStored(!options.scores.averages.empty(), "averages");
        state.at("subgroups_by").get_to(options.subgroupsBy);
        state.at("compared_score").get_to(options.comparedScore);
        state.at("compared_runs").get_to(options.comparedRuns);
        state.at("run_names").get_to(options.runNames);
        for (const auto& [id, curve] : state.value("learning_curves", Json::object_t()))
            options.learningCurves[id] = LearningCurve::fromJson(curve);
        return options;
    } catch (const Json::exception&) {
        return {};
    } catch (const Error&) {
        return {};
    }
}

void ResultOptions::storeIn(Settings& settings) const
{
    Json state{{"scores", scores.keys},           {"averages", scores.averages},   {"subgroups_by", subgroupsBy},
               {"compared_score", comparedScore}, {"compared_runs", comparedRuns}, {"run_names", runNames}};
    for (const auto& [id, curve] : learningCurves)
        state["learning_curves"][id] = curve.toJson();
    settings.pages["results"] = jsonText(state);
}

} // namespace thymus
