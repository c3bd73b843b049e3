#include "core/learners/svm/smo.h"

#include "core/base/text.h"
#include "core/learners/encoding/tile_kernel.h"
#include "core/learners/svm/smo_kernel.h"

#include <algorithm>
#include <cmath>
#include <list>

namespace thymus {
namespace {

/// The rows of the kernel matrix that were used last.
class KernelCache {
public:
    KernelCache(const RowDistances& rows, const SvmKernel& kernel)
        : m_rows(rows), m_kernel(kernel), m_places(rows.rows().rowCount(), m_recent.end())
    {
    }

    /// Valid until the call after the next.
    const float* row(std::size_t index)
    {
        constexpr std::size_t cachedNumbers = 32 << 20;
        const std::size_t length = m_rows.rows().paddedRowCount();
        if (m_places[index] == m_recent.end()) {
            if (m_recent.size() < 2 + cachedNumbers / length)
                m_recent.push_back({index, Buffer<float>(length)});
            Entry& oldest = m_recent.back();
            m_places[oldest.row] = m_recent.end();
            m_places[index] = std::prev(m_recent.end());
            oldest.row = index;
            m_rows.from(m_rows.rows(), index, 1, oldest.values.data());
            oldest.values[index] = 0;
            m_kernel.ofDistances(oldest.values);
        }
        m_recent.splice(m_recent.begin(), m_recent, m_places[index]);
        return m_recent.front().values.data();
    }

private:
    struct Entry {
        std::size_t row;
        Buffer<float> values;
    };

    const RowDistances& m_rows;
    SvmKernel m_kernel;
    std::list<Entry> m_recent;
    std::vector<std::list<Entry>::iterator> m_places;
};

/// The slope of the rows that can move either way, or else the middle of the range that the others leave.
double biasOfMachine(const SmoArrays& arrays)
{
    double sum = 0;
    double free = 0;
    double low = -std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t row = 0; row < arrays.count; ++row) {
        if (arrays.canRise[row] == 0 && arrays.canFall[row] == 0) {
            sum += arrays.slopes[row];
            ++free;
        }
        low = std::max(low, arrays.slopes[row] + arrays.canRise[row]);
        high = std::min(high, arrays.slopes[row] - arrays.canFall[row]);
    }
    const double bias = free > 0 ? sum / free : (low + high) / 2;
    return std::isfinite(bias) ? bias : 0;
}

} // namespace

void SvmKernel::ofDistances(std::span<float> values) const
{
    if (gamma > 0) {
        exponentials(values.data(), values.size(), static_cast<float>(-gamma));
        return;
    }
    for (float& value : values)
        value *= -0.5F;
}

TwoClassMachine solveMachine(const RowDistances& rows, std::span<const double> limits, const SvmKernel& kernel,
                             const RunContext& context)
{
    // Maximises sum y b - b'Kb / 2 with sum b = 0. Its slope along b_t is y_t - (Kb)_t. Each step raises one
    // coefficient and lowers another.
    constexpr double tolerance = 1e-3;
    constexpr float never = -std::numeric_limits<float>::infinity();
    const std::size_t maxSteps = 1'000'000 + 100 * limits.size();
    const std::size_t padded = rows.rows().paddedRowCount();
    std::vector<double> coefficients(limits.size());
    std::vector<double> slopes(padded);
    std::vector<float> canRise(padded, never);
    std::vector<float> canFall(padded, never);
    const auto roomAbove = [&](std::size_t row) { return std::max(limits[row], 0.0) - coefficients[row]; };
    const auto roomBelow = [&](std::size_t row) { return coefficients[row] - std::min(limits[row], 0.0); };
    const auto move = [&](std::size_t row, double step) {
        coefficients[row] += step;
        const double rounding = 1e-12 * std::abs(limits[row]);
        canRise[row] = roomAbove(row) > rounding ? 0 : never;
        canFall[row] = roomBelow(row) > rounding ? 0 : never;
    };
    for (std::size_t row = 0; row < limits.size(); ++row) {
        slopes[row] = limits[row] > 0 ? 1 : -1;
        move(row, 0);
    }

    const SmoArrays arrays{padded, slopes.data(), canRise.data(), canFall.data()};
    KernelCache cache(rows, kernel);
    SmoChoice rising = stepAndChooseRising(arrays, 0, cache.row(0), cache.row(0));
    for (std::size_t steps = 0; std::isfinite(rising.value); ++steps) {
        context.throwIfStopped();
        const float* ofRising = cache.row(rising.row);
        const auto [falling, widestGap] = chooseFalling(arrays, rising.value, ofRising, kernel.diagonal());
        if (widestGap < tolerance || (steps >= limits.size() && context.shouldWrapUp()))
            break;
        if (steps == maxSteps) {
            context.warn(phrase("The support vector machine did not converge. A lower cost C converges sooner."));
            break;
        }
        const double curvature = 2 * std::max(kernel.diagonal() - ofRising[falling], leastCurvature);
        const double step =
            std::min({(rising.value - slopes[falling]) / curvature, roomAbove(rising.row), roomBelow(falling)});
        move(rising.row, step);
        move(falling, -step);
        rising = stepAndChooseRising(arrays, step, ofRising, cache.row(falling));
    }
    return {std::move(coefficients), biasOfMachine(arrays)};
}

} // namespace thymus
