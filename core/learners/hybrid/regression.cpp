#include "core/learners/hybrid/regression.h"

#include "core/learners/encoding/calibration.h"
#include "core/learners/hybrid/constants.h"
#include "core/math/softmax.h"

#include <algorithm>

namespace thymus::hybrid {
namespace {

template <class Number>
void addMultiple(std::span<Number> sums, double factor, std::span<const Number> values)
{
    for (std::size_t place = 0; place < sums.size(); ++place)
        sums[place] += static_cast<Number>(factor * values[place]);
}

} // namespace

void Regression::calibrate(std::span<const Code> labels, std::span<const double> weights)
{
    const Calibration calibration = Calibration::fit(heldOut, labels.first(weights.size()), weights);
    for (std::size_t row = 0; row < heldOut.rows(); ++row)
        calibration.apply(heldOut.row(row));
    calibration.apply(constant);
    for (float& coefficient : sum.coefficients)
        coefficient *= static_cast<float>(calibration.slope);
    loss = summedLogLoss(heldOut, labels, weights);
}

std::vector<double> sharesOf(std::span<const Regression> regressions)
{
    std::vector<double> shares(regressions.size());
    std::ranges::transform(regressions, shares.begin(), [](const Regression& one) { return -one.loss / temperature; });
    softmax(shares);
    return shares;
}

KernelFit averaged(Regions regions, std::span<const Regression> regressions)
{
    const Matrix& shape = regressions.front().heldOut;
    KernelFit fit{
        {std::move(regions), {}}, std::vector<double>(shape.columns()), Matrix(shape.rows(), shape.columns())};
    const std::vector<double> shares = sharesOf(regressions);
    std::vector<KernelSum>& sums = fit.metric.sums;
    for (std::size_t index = 0; index < regressions.size(); ++index) {
        if (shares[index] < 1e-3)
            continue;
        // Regressions that differ only in their ridge add up to one.
        const Regression& part = regressions[index];
        if (sums.empty() || sums.back().kernel != part.sum.kernel)
            sums.push_back({part.sum.kernel, std::vector<float>(part.sum.coefficients.size())});
        addMultiple<float>(sums.back().coefficients, shares[index], part.sum.coefficients);
        addMultiple<double>(fit.constant, shares[index], part.constant);
        addMultiple<double>(fit.heldOut.cells(), shares[index], part.heldOut.cells());
    }
    return fit;
}

} // namespace thymus::hybrid
