#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>

namespace thymus {

/// A seed for one work item, unrelated to those of its neighbours.
std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t item);

/// Random numbers that are the same on every platform, which the standard distributions are not.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_engine(seed) {}

    /// In [0, 1).
    double uniform() { return static_cast<double>(m_engine() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// In [0, bound).
    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(uniform() * static_cast<double>(bound)); }
    double normal();

    template <class Range>
    void shuffle(Range& items)
    {
        for (std::size_t count = items.size(); count > 1; --count)
            std::swap(items[count - 1], items[below(count)]);
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace thymus
