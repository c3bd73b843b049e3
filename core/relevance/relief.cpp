#include "core/relevance/relief.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/math/information.h"
#include "core/relevance/neighbours.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

struct ReliefSample {
    /// Rows of the training view, sorted by class.
    std::vector<RowIndex> pool;
    /// Places in the pool.
    std::vector<RowIndex> probes;
};

/// Ten rows for each probe, and at least 50,000, bound the cost. A rare class still gets its neighbours.
ReliefSample sampleForRelief(const DataView& training, const ReliefOptions& options, std::uint64_t seed)
{
    const auto probeLimit = static_cast<std::size_t>(options.probes);
    const std::size_t poolLimit = std::max<std::size_t>(50'000, 10 * probeLimit);
    const std::span<const Code> labels = training.labels();
    const std::vector<RowIndex> shuffled = shuffledRows(labels.size(), seed);
    std::vector<int> taken(training.classCount());
    std::vector<bool> probed(labels.size());
    ReliefSample sample;
    for (std::size_t draw = 0; draw < shuffled.size(); ++draw) {
        probed[shuffled[draw]] = draw < probeLimit;
        if (taken[labels[shuffled[draw]]]++ <= options.neighbours || draw < poolLimit)
            sample.pool.push_back(shuffled[draw]);
    }
    std::ranges::sort(sample.pool, {}, [&](RowIndex row) { return std::pair(labels[row], row); });
    for (RowIndex place = 0; place < sample.pool.size(); ++place) {
        if (probed[sample.pool[place]])
            sample.probes.push_back(place);
    }
    return sample;
}

} // namespace

std::vector<double> reliefWeights(const DataView& training, const ReliefOptions& options, const RunContext& context)
{
    const ReliefSample sample = sampleForRelief(training, options, context.seed());
    const NeighbourPool pool(training.subset(sample.pool), context);
    const std::vector<double> classWeights = training.classWeights();
    const double total = std::accumulate(classWeights.begin(), classWeights.end(), 0.0);
    double probeWeight = 0;
    for (const RowIndex probe : sample.probes)
        probeWeight += pool.rows().weights()[probe];

    const std::size_t blockSize = distanceProbes * blockCount(sample.probes.size(), 64 * distanceProbes);
    Matrix sums(blockCount(sample.probes.size(), blockSize), training.predictorCount());
    parallelBlocks(sample.probes.size(), blockSize, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += distanceProbes) {
            context.throwIfStopped();
            const auto probes = std::span(sample.probes).subspan(first, std::min(distanceProbes, end - first));
            const std::vector<NearestRows> nearest = pool.nearestTo(probes, options.neighbours);
            for (std::size_t index = 0; index < nearest.size(); ++index) {
                const RowIndex probe = probes[index / classWeights.size()];
                const std::size_t c = index % classWeights.size();
                const auto own = static_cast<std::size_t>(pool.rows().labels()[probe]);
                const double share = c == own ? -1 : classWeights[c] / (total - classWeights[own]);
                const double factor = share * pool.rows().weights()[probe] / probeWeight;
                if (std::isfinite(factor))
                    pool.addDifferences(probe, nearest[index], factor, sums.row(begin / blockSize));
            }
        }
    });
    return pool.byPredictor(columnTotals(sums));
}

} // namespace thymus
