#include "core/learners/hybrid/ridge_kernel.h"

#include <algorithm>
#include <cmath>

// Arrays of vectors need a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/hybrid/ridge_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

constexpr std::size_t lanes = hn::MaxLanes(df);
/// Two vectors by this many rows fill half of the registers.
constexpr std::size_t blockRows = lanes == 16 ? 8 : 4;

/// Takes U[k][row] × X[k] from each of a block's rows, for every k from `begin` up to the block.
HWY_INLINE void subtractEarlierRows(const float* columns, float* strip, std::size_t begin, std::size_t first)
{
    Floats left[blockRows];
    Floats right[blockRows];
#pragma GCC unroll 8
    for (std::size_t row = 0; row < blockRows; ++row) {
        left[row] = hn::LoadU(df, strip + (first + row) * panelWidth);
        right[row] = hn::LoadU(df, strip + (first + row) * panelWidth + lanes);
    }
    for (std::size_t k = begin; k < first; ++k) {
        const Floats solvedLeft = hn::LoadU(df, strip + k * panelWidth);
        const Floats solvedRight = hn::LoadU(df, strip + k * panelWidth + lanes);
#pragma GCC unroll 8
        for (std::size_t row = 0; row < blockRows; ++row) {
            const Floats entry = hn::Set(df, columns[k * panelWidth + row]);
            left[row] = hn::NegMulAdd(entry, solvedLeft, left[row]);
            right[row] = hn::NegMulAdd(entry, solvedRight, right[row]);
        }
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < blockRows; ++row) {
        hn::StoreU(left[row], df, strip + (first + row) * panelWidth);
        hn::StoreU(right[row], df, strip + (first + row) * panelWidth + lanes);
    }
}

} // namespace

void solvePanelLanes(const float* factor, float* inversePivots, float* panel, std::size_t begin, std::size_t end)
{
    // Below any ridge, so that only rounding can reach it.
    constexpr float leastPivot = 1e-3F;
    for (std::size_t first = begin; first < end; first += blockRows) {
        const float* source = factor + panelStart(first / panelWidth);
        const float* columns = source + first % panelWidth;
        for (std::size_t column = 0; column < panelWidth; column += 2 * lanes)
            subtractEarlierRows(columns, panel + column, begin, first);
        for (std::size_t row = first; row < first + blockRows; ++row) {
            float* cells = panel + row * panelWidth;
            for (std::size_t column = 0; column < panelWidth; column += lanes) {
                Floats rest = hn::LoadU(df, cells + column);
                for (std::size_t k = first; k < row; ++k) {
                    rest = hn::NegMulAdd(hn::Set(df, columns[k * panelWidth + row - first]),
                                         hn::LoadU(df, panel + k * panelWidth + column), rest);
                }
                hn::StoreU(rest, df, cells + column);
            }
            if (source == panel)
                inversePivots[row] = 1 / std::sqrt(std::max(cells[row % panelWidth], leastPivot));
            for (std::size_t column = 0; column < panelWidth; column += lanes)
                hn::StoreU(hn::LoadU(df, cells + column) * hn::Set(df, inversePivots[row]), df, cells + column);
        }
    }
}

void similarityLanes(const float* squaredDistances, std::size_t count, float rate, bool root, float* similarities)
{
    // The floor keeps later products out of the slow subnormal range.
    const Floats farthest = hn::Set(df, 20);
    for (std::size_t place = 0; place < count; place += lanes) {
        const Floats scaled = hn::LoadU(df, squaredDistances + place) * hn::Set(df, rate);
        hn::StoreU(boundedExp(hn::Neg(hn::Min(root ? hn::Sqrt(scaled) : scaled, farthest))), df, similarities + place);
    }
}

float dotProductLanes(const float* first, const float* second, std::size_t count)
{
    float parts[sumParts];
    for (std::size_t part = 0; part < sumParts; part += lanes) {
        Floats sum = hn::Zero(df);
        for (std::size_t place = part; place < count; place += sumParts)
            sum += hn::LoadU(df, first + place) * hn::LoadU(df, second + place);
        hn::StoreU(sum, df, parts + part);
    }
    return sumOfParts(parts);
}

void addPanelProductLanes(const float* panel, const float* factors, std::size_t stride, std::size_t rows, float* sums)
{
    for (std::size_t column = 0; column < panelWidth; column += lanes) {
        Floats sum = hn::LoadU(df, sums + column);
        for (std::size_t row = 0; row < rows; ++row)
            sum += hn::LoadU(df, panel + row * panelWidth + column) * hn::Set(df, factors[row * stride]);
        hn::StoreU(sum, df, sums + column);
    }
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(solvePanelLanes);
HWY_EXPORT(similarityLanes);
HWY_EXPORT(dotProductLanes);
HWY_EXPORT(addPanelProductLanes);

void solvePanel(const float* factor, float* inversePivots, float* panel, std::size_t begin, std::size_t end)
{
    HWY_DYNAMIC_DISPATCH(solvePanelLanes)(factor, inversePivots, panel, begin, end);
}

void similaritiesOf(const float* squaredDistances, std::size_t count, float rate, bool root, float* similarities)
{
    HWY_DYNAMIC_DISPATCH(similarityLanes)(squaredDistances, count, rate, root, similarities);
}

float dotProduct(const float* first, const float* second, std::size_t count)
{
    return HWY_DYNAMIC_DISPATCH(dotProductLanes)(first, second, count);
}

void addPanelProducts(const float* panel, const float* factors, std::size_t stride, std::size_t rows, float* sums)
{
    HWY_DYNAMIC_DISPATCH(addPanelProductLanes)(panel, factors, stride, rows, sums);
}

} // namespace thymus
#endif
