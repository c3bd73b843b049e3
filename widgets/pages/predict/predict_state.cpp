#include "widgets/pages/predict/predict_state.h"

#include "core/data/table_limits.h"
#include "widgets/workspace/workspace.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

std::optional<CallList> PredictState::ranking() const
{
    if (rows == Rows::InFileOrder)
        return std::nullopt;
    return CallList{rows == Rows::Top ? std::optional(top) : std::nullopt,
                    rows == Rows::FromProbability ? leastProbability : 0};
}

PredictState PredictState::of(const Workspace& workspace)
{
    const Json json = workspace.pageState("predict");
    const auto number = [&](const char* key, double usual, double least, double most) {
        return json.contains(key) && json[key].is_number() ? std::clamp(json[key].get<double>(), least, most) : usual;
    };
    PredictState state;
    if (json.contains("mapping"))
        state.mapping = Mapping::fromJson(json["mapping"]);
    state.rows = static_cast<Rows>(static_cast<int>(number("rows", 0, 0, static_cast<int>(Rows::FromProbability))));
    state.top = static_cast<std::size_t>(number("top", static_cast<double>(state.top), 1, maxTableRows));
    state.leastProbability = number("least_probability", state.leastProbability, 0, 1);
    return state;
}

void PredictState::storeIn(Workspace& workspace, const QString& description) const
{
    workspace.setPageState(
        "predict",
        {{"mapping", mapping.toJson()}, {"rows", rows}, {"top", top}, {"least_probability", leastProbability}},
        description);
}

} // namespace thymus
