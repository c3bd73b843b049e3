#include "core/explain/search_plane.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr int closestZoom = 6;

double dotOf(std::span<const double> a, std::span<const double> b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The leading eigenvector of the sum of x x' that is at right angles to `other`, by power iteration.
std::vector<double> mainDirection(const std::vector<std::vector<double>>& offsets, const std::vector<double>& other,
                                  const RunContext& context)
{
    constexpr int rounds = 30;
    Random random(1);
    std::vector<double> next(other.size());
    std::ranges::generate(next, [&random] { return random.uniform(0.1, 1); });
    std::vector<double> direction(other.size());
    for (int round = 0; round < rounds; ++round) {
        context.throwIfStopped();
        const double along = dotOf(next, other);
        std::ranges::transform(next, other, next.begin(),
                               [along](double own, double its) { return own - along * its; });
        const double length = std::sqrt(dotOf(next, next));
        if (!(length > 1e-9))
            break;
        std::ranges::transform(next, direction.begin(), [length](double value) { return value / length; });
        std::ranges::fill(next, 0);
        for (const std::vector<double>& offset : offsets) {
            const double share = dotOf(offset, direction);
            std::ranges::transform(next, offset, next.begin(),
                                   [share](double sum, double value) { return sum + share * value; });
        }
    }
    return direction;
}

} // namespace

SearchPlane::SearchPlane(const SearchRecord& record, std::array<std::size_t, 2> terms)
    : m_record(&record), m_best(record.steps.back().population.front().weights)
{
    for (std::size_t axis = 0; axis < 2; ++axis) {
        m_axes[axis].resize(m_best.size());
        m_axes[axis][terms[axis]] = 1;
        m_centre[axis] = m_best[terms[axis]];
    }
    m_whole = wholeExtent();
}

SearchPlane::SearchPlane(const SearchRecord& record, const RunContext& context)
    : m_record(&record), m_best(record.steps.back().population.front().weights)
{
    constexpr std::size_t mostMembers = 1000;
    const std::size_t size = record.steps.front().population.size();
    const std::size_t members = record.steps.size() * size;
    std::vector<std::vector<double>> offsets;
    for (std::size_t index = 0; index < members; index += members / mostMembers + 1) {
        std::vector<double>& offset = offsets.emplace_back(m_best.size());
        std::ranges::transform(record.steps[index / size].population[index % size].weights, m_best, offset.begin(),
                               std::minus());
    }
    m_axes[0] = mainDirection(offsets, std::vector<double>(m_best.size()), context);
    m_axes[1] = mainDirection(offsets, m_axes[0], context);
    m_whole = wholeExtent();
}

SearchPlane::Point SearchPlane::project(std::span<const float> weights) const
{
    Point point = m_centre;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (std::size_t term = 0; term < weights.size(); ++term)
            point[axis] += m_axes[axis][term] * (weights[term] - m_best[term]);
    }
    return point;
}

SearchPlane::Window SearchPlane::extentOf(std::span<const SearchRecord::Step> steps) const
{
    Window extent{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    for (const SearchRecord::Step& step : steps) {
        for (const SearchRecord::Member& member : step.population) {
            const Point point = project(member.weights);
            std::ranges::transform(extent.low, point, extent.low.begin(), std::ranges::min);
            std::ranges::transform(extent.high, point, extent.high.begin(), std::ranges::max);
        }
    }
    return extent;
}

SearchPlane::Window SearchPlane::wholeExtent() const
{
    Window shown = extentOf(m_record->steps);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double margin = 0.06 * std::max(0.1, shown.high[axis] - shown.low[axis]);
        shown.low[axis] -= margin;
        shown.high[axis] += margin;
    }
    return shown;
}

SearchPlane::Window SearchPlane::windowAround(std::size_t step) const
{
    // Each side is halved while it has twice the room needed, and moves in quarters of its length.
    const Window extent = extentOf({&m_record->steps[step], 1});
    Window shown = m_whole;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        double side = m_whole.high[axis] - m_whole.low[axis];
        for (int zoom = 0; zoom < closestZoom && side >= 4 * (extent.high[axis] - extent.low[axis]); ++zoom) {
            side /= 2;
            const double middle = std::round(2 * (extent.low[axis] + extent.high[axis]) / side) * side / 4;
            shown.low[axis] = middle - side / 2;
            shown.high[axis] = middle + side / 2;
        }
    }
    return shown;
}

Matrix SearchPlane::landscape(const Window& window, std::size_t cells, const RunContext& context) const
{
    const auto offset = [&](std::size_t axis, std::size_t cell) {
        return std::lerp(window.low[axis], window.high[axis],
                         (static_cast<double>(cell) + 0.5) / static_cast<double>(cells)) -
               m_centre[axis];
    };
    Matrix affinities(cells, cells);
    for (std::size_t y = 0; y < cells; ++y) {
        std::vector<Antibody> line(cells);
        for (std::size_t x = 0; x < cells; ++x) {
            for (std::size_t term = 0; term < m_best.size(); ++term)
                line[x].weights.push_back(m_best[term] + offset(0, x) * m_axes[0][term] +
                                          offset(1, y) * m_axes[1][term]);
            m_record->bounds.clamp(line[x].weights);
        }
        std::ranges::copy(m_record->affinities(std::move(line), context), affinities.row(y).begin());
    }
    return affinities;
}

} // namespace thymus
