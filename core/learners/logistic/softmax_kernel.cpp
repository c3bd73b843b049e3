#include "core/learners/logistic/softmax_kernel.h"

#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/logistic/softmax_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

double softmaxResidualLanes(float* scores, std::size_t rows, std::size_t classes, bool hasReference,
                            const float* labels, const float* weights)
{
    constexpr std::size_t sums = 16;
    const hn::CappedTag<float, sums> d;
    // Smaller results would make slow subnormal numbers in later products.
    const auto least = hn::Set(d, -50);
    std::array<float, sums> losses{};
    std::array<double, sums> totals{};
    for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
        const auto label = hn::LoadU(d, labels + row);
        const auto weight = hn::LoadU(d, weights + row);
        const auto isLabel = [&](std::size_t c) HWY_ATTR { return hn::Eq(label, hn::Set(d, static_cast<float>(c))); };
        auto top = hasReference ? hn::Zero(d) : hn::LoadU(d, scores + row);
        auto own = hn::Zero(d);
        for (std::size_t c = 0; c < classes; ++c) {
            const auto score = hn::LoadU(d, scores + c * rows + row);
            top = hn::Max(top, score);
            own = hn::IfThenElse(isLabel(c), score, own);
        }
        auto sum = hasReference ? hn::Exp(d, hn::Max(hn::Neg(top), least)) : hn::Zero(d);
        for (std::size_t c = 0; c < classes; ++c) {
            const auto power = hn::Exp(d, hn::Max(hn::Sub(hn::LoadU(d, scores + c * rows + row), top), least));
            hn::StoreU(power, d, scores + c * rows + row);
            sum = hn::Add(sum, power);
        }
        const auto scale = hn::Div(weight, sum);
        for (std::size_t c = 0; c < classes; ++c) {
            float* residuals = scores + c * rows + row;
            hn::StoreU(hn::MulSub(hn::LoadU(d, residuals), scale, hn::IfThenElseZero(isLabel(c), weight)), d,
                       residuals);
        }
        hn::StoreU(hn::Mul(weight, hn::Add(hn::Sub(top, own), hn::Log(d, sum))), d, &losses[row % sums]);
        for (std::size_t lane = 0; lane < sums && (row + hn::Lanes(d)) % sums == 0; ++lane)
            totals[lane] += losses[lane];
    }
    return std::accumulate(totals.begin(), totals.end(), 0.0);
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(softmaxResidualLanes);

double softmaxResiduals(float* scores, std::size_t rows, std::size_t classes, bool hasReference, const float* labels,
                        const float* weights)
{
    return HWY_DYNAMIC_DISPATCH(softmaxResidualLanes)(scores, rows, classes, hasReference, labels, weights);
}

} // namespace thymus
#endif
