#pragma once

#include <span>
#include <string>
#include <vector>

namespace thymus {

/// A user's limits for the weights of one column.
struct WeightLimit {
    std::string name;
    double lower = 0;
    double upper = 0;

    /// "gender=0; tenure=0.5..1". Throws `UsageError`.
    static std::vector<WeightLimit> parseList(const std::string& text);
};

/// Where a search may put each weight.
struct WeightBounds {
    /// Each from 0 to `maxWeight`.
    WeightBounds(std::size_t count, double maxWeight);

    std::vector<double> lower;
    std::vector<double> upper;
    /// The weights that can move, rising.
    std::vector<std::size_t> free;

    void limit(std::size_t term, const WeightLimit& limit);
    std::size_t size() const { return lower.size(); }
    double range(std::size_t term) const { return upper[term] - lower[term]; }
    void clamp(std::span<double> weights) const;
};

} // namespace thymus
