#include "core/learners/immune/weight_bounds.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace thymus {

std::vector<WeightLimit> WeightLimit::parseList(const std::string& text)
{
    constexpr double largestLimit = 10;
    std::vector<WeightLimit> limits;
    std::istringstream input(text);
    for (std::string part; std::getline(input, part, ';');) {
        if (trimmed(part).empty())
            continue;
        const std::size_t equals = part.rfind('=');
        const std::string range = equals == std::string::npos ? "" : part.substr(equals + 1);
        const std::size_t dots = range.find("..");
        const std::optional<double> lower = parseNumber(trimmed(range.substr(0, dots)));
        const std::optional<double> upper =
            dots == std::string::npos ? lower : parseNumber(trimmed(range.substr(dots + 2)));
        if (!lower || !upper || *lower < 0 || *lower > *upper || *upper > largestLimit) {
            throw UsageError(
                phrase("Write a fixed weight as column=0.5 and a bounded one as column=0.5..1, with numbers "
                       "from 0 to %1 and semicolons between columns, not as \"%2\".",
                       largestLimit, trimmed(part)));
        }
        limits.push_back({std::string(trimmed(part.substr(0, equals))), *lower, *upper});
    }
    return limits;
}

WeightBounds::WeightBounds(std::size_t count, double maxWeight) : lower(count), upper(count, maxWeight), free(count)
{
    std::iota(free.begin(), free.end(), 0);
}

void WeightBounds::limit(std::size_t term, const WeightLimit& limit)
{
    lower[term] = limit.lower;
    upper[term] = limit.upper;
    std::erase(free, term);
    if (range(term) > 0)
        free.insert(std::ranges::lower_bound(free, term), term);
}

void WeightBounds::clamp(std::span<double> weights) const
{
    for (std::size_t term = 0; term < weights.size(); ++term)
        weights[term] = std::clamp(weights[term], lower[term], upper[term]);
}

} // namespace thymus
