#include "core/learners/hybrid/kernel_fit.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/learners/encoding/calibration.h"
#include "core/learners/hybrid/constants.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace hybrid {
namespace {

/// One regression for each setting, over the same regions.
struct Regressions {
    Regions regions;
    /// What was taken from the targets.
    std::vector<double> centres = {};
    std::vector<KernelSum> sums = {};
    /// For the probes.
    std::vector<Matrix> heldOut = {};
    std::vector<Calibration> calibrations = {};
    std::vector<double> shares = {};
};

/// A row's target is `usualSlope` × (its class indicator less the class shares), and its ridge is divided by its
/// weight.
Regressions regress(const DataView& rows, Regions regions, bool laplace, std::span<const Setting> settings,
                    std::size_t probes, const RunContext& context)
{
    const std::size_t classes = rows.classCount();
    const std::vector<double> totals = rows.classWeights();
    const double total = std::accumulate(totals.begin(), totals.end(), 1e-300);
    const std::size_t slotCount = regions.slotCount();
    Regressions fit{std::move(regions)};
    for (const double weight : totals)
        fit.centres.push_back(usualSlope * weight / total);
    for (const Setting& setting : settings) {
        fit.sums.push_back({{laplace, static_cast<float>(setting.rate / fit.regions.meanSquaredDistance())},
                            std::vector<float>(classes * slotCount)});
        fit.heldOut.emplace_back(probes, classes);
    }
    parallelFor(settings.size() * fit.regions.count(), [&](std::size_t item) {
        const std::size_t setting = item % settings.size();
        const std::size_t region = item / settings.size();
        const std::span<const RowIndex> members = fit.regions.members(region);
        Matrix targets(members.size(), classes);
        std::vector<double> ridges(members.size());
        for (std::size_t place = 0; place < members.size(); ++place) {
            std::ranges::transform(fit.centres, targets.row(place).begin(), std::negate());
            targets(place, rows.labels()[members[place]]) += usualSlope;
            // Single precision needs a ridge of some size.
            ridges[place] = std::max(settings[setting].ridge / (rows.weights()[members[place]] + 1e-9), 0.005);
        }
        KernelSum& sum = fit.sums[setting];
        const RidgeSolution solution =
            solveKernelRidge(fit.regions.distances(region), sum.kernel, ridges, targets, context);
        for (std::size_t place = 0; place < members.size(); ++place) {
            for (std::size_t c = 0; c < classes; ++c) {
                sum.coefficients[c * slotCount + fit.regions.firstSlot(region) + place] =
                    static_cast<float>(solution.coefficients(place, c));
            }
            if (members[place] < probes)
                std::ranges::copy(solution.heldOut.row(place), fit.heldOut[setting].row(members[place]).begin());
        }
    });
    return fit;
}

/// Calibrates the held-out scores in place, and gives each regression its share.
void judge(Regressions& fit, std::span<const Code> labels, std::span<const double> weights, const RunContext& context)
{
    fit.calibrations.resize(fit.sums.size());
    fit.shares.resize(fit.sums.size());
    parallelFor(fit.sums.size(), [&](std::size_t setting) {
        context.throwIfStopped();
        Matrix& scores = fit.heldOut[setting];
        for (std::size_t row = 0; row < scores.rows(); ++row)
            std::ranges::transform(scores.row(row), fit.centres, scores.row(row).begin(), std::plus());
        Calibration& calibration = fit.calibrations[setting];
        calibration = Calibration::fit(scores, labels.first(weights.size()), weights);
        for (std::size_t row = 0; row < scores.rows(); ++row)
            calibration.apply(scores.row(row));
        for (std::size_t c = 0; c < fit.centres.size(); ++c)
            calibration.biases[c] += calibration.slope * fit.centres[c];
        fit.shares[setting] = -summedLogLoss(scores, labels, weights) / temperature;
    });
    softmax(fit.shares);
}

class KernelFitter {
public:
    KernelFitter(const KernelTask& task, bool laplace, const std::vector<float>& scales, const RunContext& context)
        : m_task(task), m_laplace(laplace), m_scales(scales), m_context(context)
    {
        if (laplace)
            m_settings.assign(std::begin(laplaceSettings), std::end(laplaceSettings));
        else
            m_settings.assign(std::begin(gaussianSettings), std::end(gaussianSettings));
    }

    Regressions fit()
    {
        const std::size_t probes = m_task.probeWeights.size();
        if (m_task.rows.rowCount() > trialRows && m_task.folds.empty())
            dropWeakSettings();
        Regressions whole = regressOn(rowNumbers(m_task.rows.rowCount()), probes);
        for (const Fold& fold : m_task.folds)
            testOn(fold, whole.heldOut);
        judge(whole, m_task.rows.labels(), m_task.probeWeights, m_context);
        return whole;
    }

private:
    Regressions regressOn(std::span<const RowIndex> rows, std::size_t probes) const
    {
        return regress(m_task.rows.subset(rows), Regions(m_task.cells.subset(rows), m_scales, m_context.seed()),
                       m_laplace, m_settings, probes, m_context);
    }

    void dropWeakSettings()
    {
        const std::size_t probes = std::min(trialRows, m_task.probeWeights.size());
        Regressions trial = regressOn(rowNumbers(trialRows), probes);
        judge(trial, m_task.rows.labels(), m_task.probeWeights.first(probes), m_context);
        std::vector<Setting> kept;
        for (std::size_t setting = 0; setting < m_settings.size(); ++setting) {
            if (trial.shares[setting] >= leastShare)
                kept.push_back(m_settings[setting]);
        }
        m_settings = std::move(kept);
    }

    void testOn(const Fold& fold, std::vector<Matrix>& heldOut) const
    {
        const Regressions inner = regressOn(fold.trainingRows(), 0);
        std::vector<RowIndex> tested = fold.testRows;
        std::erase_if(tested, [&](RowIndex row) { return row >= m_task.probeWeights.size(); });
        const EncodedRows cells = m_task.cells.subset(tested);
        parallelFor(heldOut.size(), [&](std::size_t setting) {
            m_context.throwIfStopped();
            Matrix scores(tested.size(), m_task.rows.classCount());
            inner.regions.addScores(cells, {&inner.sums[setting], 1}, 1, scores.cells());
            for (std::size_t place = 0; place < tested.size(); ++place)
                std::ranges::copy(scores.row(place), heldOut[setting].row(tested[place]).begin());
        });
    }

    const KernelTask& m_task;
    bool m_laplace;
    const std::vector<float>& m_scales;
    const RunContext& m_context;
    std::vector<Setting> m_settings;
};

template <class Number>
void addMultiple(std::span<Number> sums, double factor, std::span<const Number> values)
{
    for (std::size_t place = 0; place < sums.size(); ++place)
        sums[place] += static_cast<Number>(factor * values[place]);
}

} // namespace
} // namespace hybrid

KernelFit fitKernel(const KernelTask& task, bool laplace, const std::vector<float>& scales, const RunContext& context)
{
    hybrid::Regressions parts = hybrid::KernelFitter(task, laplace, scales, context).fit();
    const std::size_t classes = task.rows.classCount();
    KernelFit fit{
        {std::move(parts.regions), {}}, std::vector<double>(classes), Matrix(task.probeWeights.size(), classes)};
    std::vector<KernelSum>& sums = fit.metric.sums;
    for (std::size_t setting = 0; setting < parts.sums.size(); ++setting) {
        const double share = parts.shares[setting];
        if (share < 1e-3)
            continue;
        // Regressions that differ only in their ridge add up to one.
        const KernelSum& part = parts.sums[setting];
        if (sums.empty() || sums.back().kernel != part.kernel)
            sums.push_back({part.kernel, std::vector<float>(part.coefficients.size())});
        hybrid::addMultiple<float>(sums.back().coefficients, share * parts.calibrations[setting].slope,
                                   part.coefficients);
        hybrid::addMultiple<double>(fit.constant, share, parts.calibrations[setting].biases);
        hybrid::addMultiple<double>(fit.heldOut.cells(), share, parts.heldOut[setting].cells());
    }
    return fit;
}

double summedLogLoss(const Matrix& scores, std::span<const Code> labels, std::span<const double> weights)
{
    double loss = 0;
    std::vector<double> shares(scores.columns());
    for (std::size_t row = 0; row < weights.size(); ++row) {
        std::ranges::copy(scores.row(row), shares.begin());
        loss += weights[row] * (softmax(shares) - scores(row, labels[row]));
    }
    return loss;
}

} // namespace thymus
