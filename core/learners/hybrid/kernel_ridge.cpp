#include "core/learners/hybrid/kernel_ridge.h"

#include "core/base/parallel.h"
#include "core/learners/hybrid/ridge_kernel.h"

#include <algorithm>
#include <array>

namespace thymus {
namespace {

static_assert(panelWidth == EncodedRows::tileRows);

/// G = U'U. Rows of the identity fill up the last panel.
class CholeskyFactor {
public:
    CholeskyFactor(const RowDistances& rows, SimilarityKernel kernel, std::span<const double> ridges,
                   const RunContext& context)
        : m_inversePivots(rows.rows().paddedRowCount()), m_panels(panelStart(size() / panelWidth))
    {
        const std::size_t count = rows.rows().rowCount();
        for (std::size_t first = 0; first < size(); first += panelWidth) {
            context.throwIfStopped();
            const std::size_t end = first + panelWidth;
            float* panel = &m_panels[panelStart(first / panelWidth)];
            rows.from(rows.rows(), 0, std::min(end, count), first, end, panel);
            similaritiesOf(panel, std::min(end, count) * panelWidth, kernel.rate, kernel.laplace, panel);
            for (std::size_t row = 0; row < end && end > count; ++row)
                std::fill(panel + row * panelWidth + (row < count ? count - first : 0), panel + (row + 1) * panelWidth,
                          0.0F);
            for (std::size_t row = first; row < end; ++row)
                panel[row * panelWidth + row - first] = 1 + (row < count ? static_cast<float>(ridges[row]) : 0);
            solve(panel, 0, end);
        }
    }

    std::size_t size() const { return m_inversePivots.size(); }

    void solve(float* panel, std::size_t begin, std::size_t end)
    {
        solvePanel(m_panels.data(), m_inversePivots.data(), panel, begin, end);
    }

private:
    std::vector<float> m_inversePivots;
    Buffer<float> m_panels;
};

} // namespace

RidgeSolution solveKernelRidge(const RowDistances& rows, SimilarityKernel kernel, std::span<const double> ridges,
                               const Matrix& targets, const RunContext& context)
{
    CholeskyFactor factor(rows, kernel, ridges, context);
    const std::size_t size = factor.size();
    const auto placeOf = [size](std::size_t row, std::size_t target) {
        return (target / panelWidth * size + row) * panelWidth + target % panelWidth;
    };
    // With M = U'⁻¹ and z = My: a = M'z, and (G⁻¹)_ii is the sum of squares of M's column i.
    std::vector<float> z(blockCount(targets.columns(), panelWidth) * panelWidth * size);
    for (std::size_t row = 0; row < targets.rows(); ++row) {
        for (std::size_t target = 0; target < targets.columns(); ++target)
            z[placeOf(row, target)] = static_cast<float>(targets(row, target));
    }
    for (std::size_t target = 0; target < targets.columns(); target += panelWidth)
        factor.solve(&z[placeOf(0, target)], 0, size);

    RidgeSolution solution{targets, targets};
    Buffer<float> inverse(size * panelWidth);
    for (std::size_t first = 0; first < size; first += panelWidth) {
        context.throwIfStopped();
        float* const top = &inverse[first * panelWidth];
        std::fill(top, inverse.data() + inverse.size(), 0.0F);
        for (std::size_t column = 0; column < panelWidth; ++column)
            top[column * panelWidth + column] = 1;
        factor.solve(inverse.data(), first, size);

        std::array<float, panelWidth> diagonal{};
        for (std::size_t cell = 0; cell < (size - first) * panelWidth; cell += panelWidth) {
            for (std::size_t column = 0; column < panelWidth; ++column)
                diagonal[column] += top[cell + column] * top[cell + column];
        }
        for (std::size_t target = 0; target < targets.columns(); ++target) {
            std::array<float, panelWidth> sums{};
            addPanelProducts(top, &z[placeOf(first, target)], panelWidth, size - first, sums.data());
            for (std::size_t row = first; row < std::min(first + panelWidth, targets.rows()); ++row) {
                solution.coefficients(row, target) = sums[row - first];
                solution.heldOut(row, target) -= sums[row - first] / diagonal[row - first];
            }
        }
    }
    return solution;
}

} // namespace thymus
