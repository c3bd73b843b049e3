#include "core/eval/decision.h"

#include "core/math/softmax.h"

#include <nlohmann/json.hpp>

namespace thymus {

Code Decision::decide(std::span<const double> probabilities) const
{
    if (!threshold)
        return static_cast<Code>(argMax(probabilities));
    if (probabilities[positive] >= *threshold)
        return positive;
    Code best = positive;
    for (Code other = 0; other < std::ssize(probabilities); ++other) {
        if (other != positive && (best == positive || probabilities[other] > probabilities[best]))
            best = other;
    }
    return best;
}

Json Decision::toJson() const
{
    return {{"positive", positive},
            {"threshold", threshold ? Json(*threshold) : Json()},
            {"costs", Json::array({falsePositiveCost, falseNegativeCost})}};
}

Decision Decision::fromJson(const Json& json, std::size_t classCount)
{
    const std::vector<double> costs = storedNumbers(json.at("costs"), 2);
    Decision decision{static_cast<Code>(storedIndex(json.at("positive"), classCount)), {}, costs[0], costs[1]};
    if (!json.at("threshold").is_null())
        decision.threshold = json.at("threshold").get<double>();
    requireStored(costs[0] > 0 && costs[1] > 0, "costs");
    return decision;
}

} // namespace thymus
