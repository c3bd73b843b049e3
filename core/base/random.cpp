#include "core/base/random.h"

#include <boost/random/normal_distribution.hpp>

namespace thymus {

std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t item)
{
    // The SplitMix64 finaliser.
    std::uint64_t mixed = seed * 0xD1342543DE82EF95 + (item + 1) * 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
}

double Random::normal()
{
    return boost::random::normal_distribution<double>()(m_engine);
}

} // namespace thymus
