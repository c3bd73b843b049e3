#include "core/learners/hybrid/regions.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/row_sample.h"
#include "core/learners/hybrid/constants.h"
#include "core/learners/hybrid/ridge_kernel.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace thymus {
namespace {

/// Twice the sum of the features' variances, and 2 for each sparse predictor.
double meanSquaredDistanceOf(const EncodedRows& rows)
{
    const auto count = static_cast<double>(rows.rowCount());
    auto variance = static_cast<double>(rows.shape().sparsePredictors);
    for (std::size_t feature = 0; feature < rows.shape().denseWidth; ++feature) {
        double sum = 0;
        double squares = 0;
        for (std::size_t row = 0; row < rows.rowCount(); ++row) {
            sum += rows.at(row, feature);
            squares += rows.at(row, feature) * rows.at(row, feature);
        }
        variance += (squares - sum * sum / count) / count;
    }
    return std::max(2 * variance, 1e-6);
}

} // namespace

Regions::Regions(const EncodedRows& rows, std::vector<float> scales, std::uint64_t seed)
    : m_scales(std::move(scales)),
      m_thresholds(std::bit_ceil(blockCount(rows.rowCount(), hybrid::mostRegionRows)) - 1),
      m_order(rowNumbers(rows.rowCount()))
{
    const EncodedRows points = scaled(rows);
    m_meanSquaredDistance = meanSquaredDistanceOf(points);
    m_directions.resize(m_thresholds.size() * m_scales.size());
    for (std::size_t split = 0; split < m_thresholds.size(); ++split) {
        const std::size_t parts = std::bit_floor(split + 1);
        const std::span<const RowIndex> range = part(split + 1 - parts, parts);
        halve(points, split, std::span(m_order).subspan(range.data() - m_order.data(), range.size()),
              deriveSeed(seed, split));
    }
    gather(points);
}

Regions::Regions(const Json& state, const EncodedRows& rows)
    : m_scales(storedFloats(state.at("scales"), rows.shape().denseWidth, 1e3F)),
      m_thresholds(storedFloats(state.at("thresholds"), storedIndex(state.at("splits"), rows.rowCount()))),
      m_order(unpacked<RowIndex>(state.at("order")))
{
    m_directions = storedFloats(state.at("directions"), m_thresholds.size() * m_scales.size());
    requireStored(std::has_single_bit(m_thresholds.size() + 1) && m_thresholds.size() < m_order.size() &&
                      m_order.size() <= rows.rowCount() && std::ranges::max(m_order) < m_order.size(),
                  "regions");
    const EncodedRows points = scaled(rows.subset(rowNumbers(m_order.size())));
    m_meanSquaredDistance = meanSquaredDistanceOf(points);
    gather(points);
}

Json Regions::state() const
{
    return {{"scales", packed(m_scales)},
            {"splits", m_thresholds.size()},
            {"directions", packed(m_directions)},
            {"thresholds", packed(m_thresholds)},
            {"order", packed(m_order)}};
}

EncodedRows Regions::scaled(EncodedRows rows) const
{
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        for (std::size_t feature = 0; feature < m_scales.size(); ++feature)
            rows.at(row, feature) *= m_scales[feature];
    }
    return rows;
}

std::span<const RowIndex> Regions::part(std::size_t index, std::size_t parts) const
{
    const std::size_t begin = index * m_order.size() / parts;
    return std::span(m_order).subspan(begin, (index + 1) * m_order.size() / parts - begin);
}

float Regions::position(const EncodedRows& rows, std::size_t row, std::size_t split) const
{
    float sum = 0;
    for (std::size_t feature = 0; feature < m_scales.size(); ++feature)
        sum += rows.at(row, feature) * m_directions[split * m_scales.size() + feature];
    return sum;
}

/// A few steps of power iteration from a random start. Other seeds give other borders, so their errors average out.
void Regions::halve(const EncodedRows& rows, std::size_t split, std::span<RowIndex> members, std::uint64_t seed)
{
    constexpr int steps = 2;
    const std::span<float> direction = std::span(m_directions).subspan(split * m_scales.size(), m_scales.size());
    Random random(seed);
    std::ranges::generate(direction, [&] { return static_cast<float>(random.uniform(-1, 1)); });
    std::vector<std::pair<float, RowIndex>> placed(members.size());
    for (int step = 0;; ++step) {
        double mean = 0;
        for (std::size_t place = 0; place < members.size(); ++place) {
            placed[place] = {position(rows, members[place], split), members[place]};
            mean += placed[place].first / static_cast<double>(members.size());
        }
        if (step == steps)
            break;
        std::vector<double> next(direction.size());
        for (const auto& [along, row] : placed) {
            for (std::size_t feature = 0; feature < next.size(); ++feature)
                next[feature] += (along - mean) * rows.at(row, feature);
        }
        const double length = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 1e-30));
        std::ranges::transform(next, direction.begin(),
                               [&](double value) { return static_cast<float>(value / length); });
    }
    std::ranges::sort(placed);
    std::ranges::transform(placed, members.begin(), &std::pair<float, RowIndex>::second);
    m_thresholds[split] = placed[(placed.size() - 1) / 2].first;
}

void Regions::gather(const EncodedRows& rows)
{
    const std::size_t regions = m_thresholds.size() + 1;
    for (std::size_t region = 0; region < regions; ++region) {
        m_regions.emplace_back(rows.subset(part(region, regions)));
        m_stride = std::max(m_stride, m_regions.back().rows().paddedRowCount());
    }
}

void Regions::visit(EncodedRows rows,
                    const std::function<void(std::size_t, std::size_t, std::span<const float>)>& use) const
{
    const EncodedRows points = scaled(std::move(rows));
    std::vector<std::vector<RowIndex>> byRegion(count());
    for (RowIndex row = 0; row < points.rowCount(); ++row) {
        std::size_t node = 0;
        while (node < m_thresholds.size())
            node = 2 * node + (position(points, row, node) > m_thresholds[node] ? 2 : 1);
        byRegion[node - m_thresholds.size()].push_back(row);
    }
    constexpr std::size_t together = 4;
    Buffer<float> squares(together * m_stride);
    for (std::size_t region = 0; region < count(); ++region) {
        const EncodedRows probes = points.subset(byRegion[region]);
        const std::size_t length = m_regions[region].rows().paddedRowCount();
        for (std::size_t probe = 0; probe < probes.rowCount(); ++probe) {
            if (probe % together == 0)
                m_regions[region].from(probes, probe, std::min(together, probes.rowCount() - probe), squares.data());
            use(byRegion[region][probe], region, {&squares[probe % together * length], length});
        }
    }
}

void Regions::addScores(const EncodedRows& rows, std::span<const KernelSum> sums, double weight,
                        std::span<double> scores) const
{
    Buffer<float> similarities(m_stride);
    visit(rows, [&](std::size_t row, std::size_t region, std::span<const float> squares) {
        for (const auto& [kernel, coefficients] : sums) {
            const std::size_t classes = coefficients.size() / slotCount();
            similaritiesOf(squares.data(), squares.size(), kernel.rate, kernel.laplace, similarities.data());
            for (std::size_t c = 0; c < classes; ++c) {
                scores[row * classes + c] +=
                    weight *
                    dotProduct(similarities.data(), &coefficients[c * slotCount() + firstSlot(region)], squares.size());
            }
        }
    });
}

} // namespace thymus
