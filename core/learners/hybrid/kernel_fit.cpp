#include "core/learners/hybrid/kernel_fit.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/learners/hybrid/constants.h"
#include "core/learners/hybrid/regression.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace hybrid {
namespace {

/// One regression for each setting, over the same regions.
struct Regressions {
    Regions regions;
    std::vector<Regression> each = {};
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
    std::vector<double> centres(classes);
    std::ranges::transform(totals, centres.begin(), [&](double weight) { return usualSlope * weight / total; });
    for (const Setting& setting : settings) {
        const SimilarityKernel kernel{laplace, static_cast<float>(setting.rate / fit.regions.meanSquaredDistance())};
        fit.each.push_back({{kernel, std::vector<float>(classes * slotCount)}, centres, Matrix(probes, classes)});
    }
    parallelFor(settings.size() * fit.regions.count(), [&](std::size_t item) {
        const std::size_t setting = item % settings.size();
        const std::size_t region = item / settings.size();
        const std::span<const RowIndex> members = fit.regions.members(region);
        Matrix targets(members.size(), classes);
        std::vector<double> ridges(members.size());
        for (std::size_t place = 0; place < members.size(); ++place) {
            std::ranges::transform(centres, targets.row(place).begin(), std::negate());
            targets(place, rows.labels()[members[place]]) += usualSlope;
            // Single precision needs a ridge of some size.
            ridges[place] = std::max(settings[setting].ridge / (rows.weights()[members[place]] + 1e-9), 0.005);
        }
        KernelSum& sum = fit.each[setting].sum;
        const RidgeSolution solution =
            solveKernelRidge(fit.regions.distances(region), sum.kernel, ridges, targets, context);
        for (std::size_t place = 0; place < members.size(); ++place) {
            for (std::size_t c = 0; c < classes; ++c) {
                sum.coefficients[c * slotCount + fit.regions.firstSlot(region) + place] =
                    static_cast<float>(solution.coefficients(place, c));
            }
            if (members[place] < probes)
                std::ranges::transform(solution.heldOut.row(place), centres,
                                       fit.each[setting].heldOut.row(members[place]).begin(), std::plus());
        }
    });
    return fit;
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
            testOn(fold, whole.each);
        calibrate(whole.each, probes);
        return whole;
    }

private:
    Regressions regressOn(std::span<const RowIndex> rows, std::size_t probes) const
    {
        return regress(m_task.rows.subset(rows), Regions(m_task.cells.subset(rows), m_scales, m_context.seed()),
                       m_laplace, m_settings, probes, m_context);
    }

    void calibrate(std::vector<Regression>& regressions, std::size_t probes) const
    {
        parallelFor(regressions.size(), [&](std::size_t setting) {
            m_context.throwIfStopped();
            regressions[setting].calibrate(m_task.rows.labels(), m_task.probeWeights.first(probes));
        });
    }

    void dropWeakSettings()
    {
        const std::size_t probes = std::min(trialRows, m_task.probeWeights.size());
        Regressions trial = regressOn(rowNumbers(trialRows), probes);
        calibrate(trial.each, probes);
        const std::vector<double> shares = sharesOf(trial.each);
        std::vector<Setting> kept;
        for (std::size_t setting = 0; setting < m_settings.size(); ++setting) {
            if (shares[setting] >= leastShare)
                kept.push_back(m_settings[setting]);
        }
        m_settings = std::move(kept);
    }

    void testOn(const Fold& fold, std::vector<Regression>& regressions) const
    {
        const Regressions inner = regressOn(fold.trainingRows(), 0);
        std::vector<RowIndex> tested = fold.testRows;
        std::erase_if(tested, [&](RowIndex row) { return row >= m_task.probeWeights.size(); });
        const EncodedRows cells = m_task.cells.subset(tested);
        parallelFor(regressions.size(), [&](std::size_t setting) {
            m_context.throwIfStopped();
            Matrix scores(tested.size(), m_task.rows.classCount());
            inner.regions.addScores(cells, {&inner.each[setting].sum, 1}, 1, scores.cells());
            for (std::size_t place = 0; place < tested.size(); ++place)
                std::ranges::transform(scores.row(place), regressions[setting].constant,
                                       regressions[setting].heldOut.row(tested[place]).begin(), std::plus());
        });
    }

    const KernelTask& m_task;
    bool m_laplace;
    const std::vector<float>& m_scales;
    const RunContext& m_context;
    std::vector<Setting> m_settings;
};

} // namespace
} // namespace hybrid

KernelFit fitKernel(const KernelTask& task, bool laplace, const std::vector<float>& scales, const RunContext& context)
{
    hybrid::Regressions parts = hybrid::KernelFitter(task, laplace, scales, context).fit();
    return hybrid::averaged(std::move(parts.regions), parts.each);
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
