#include "core/learners/bayes/gaussian_kernel.h"

#include "core/math/kernel_estimate.h"

#include <cmath>

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/bayes/gaussian_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A lane for each class, from `first` on while they fill a vector. Returns the first class that is left.
template <std::size_t MostLanes>
std::size_t addBellLanes(const BellTerms& bells, std::size_t first, std::span<const double> values, double weight,
                         double* scores)
{
    const hn::CappedTag<double, MostLanes> d;
    const std::size_t classes = bells.classes;
    for (; first + hn::Lanes(d) <= classes; first += hn::Lanes(d)) {
        const auto mean = hn::LoadU(d, bells.means + first);
        const auto inverse = hn::LoadU(d, bells.inverseDeviations + first);
        const auto peak = hn::LoadU(d, bells.logPeaks + first);
        for (std::size_t row = 0; row < values.size(); ++row) {
            const auto value = hn::Set(d, values[row]);
            const auto z = hn::Mul(hn::Sub(value, mean), inverse);
            const auto evidence = hn::MulAdd(hn::Min(hn::Mul(z, z), hn::Set(d, widestSquare)), hn::Set(d, -0.5), peak);
            double* sums = scores + row * classes + first;
            const auto known = hn::IfThenElseZero(hn::Eq(value, value), evidence);
            hn::StoreU(hn::MulAdd(known, hn::Set(d, weight), hn::LoadU(d, sums)), d, sums);
        }
    }
    return first;
}

void addBellClasses(const BellTerms& bells, std::span<const double> values, double weight, double* scores)
{
    std::size_t done = addBellLanes<4>(bells, 0, values, weight, scores);
    done = addBellLanes<2>(bells, done, values, weight, scores);
    addBellLanes<1>(bells, done, values, weight, scores);
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(addBellClasses);

void addBellEvidence(const BellTerms& bells, std::span<const double> values, double weight, double* scores)
{
    HWY_DYNAMIC_DISPATCH(addBellClasses)(bells, values, weight, scores);
}

} // namespace thymus
#endif
