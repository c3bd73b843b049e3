#include "core/learners/interaction/grid_counter.h"

#include "core/base/parallel.h"
#include "core/learners/interaction/constants.h"
#include "core/math/blur.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t gridBatchRows = 2048;

std::size_t paddedPoints(std::size_t count)
{
    return blockCount(count, 16) * 16;
}

/// The cells of counted rows [begin, end), padded with cell 0.
std::vector<Code> cellsOfRows(const GridPlan& plan, std::size_t begin, std::size_t end)
{
    std::vector<Code> cells(paddedPoints(end - begin));
    for (const auto& coded : plan.axes) {
        const auto size = static_cast<Code>(coded->axis->slotCount());
        const std::uint16_t* slotOfRow = coded->slotOfRow.data() + begin;
        for (std::size_t row = 0; row < end - begin; ++row)
            cells[row] = cells[row] * size + slotOfRow[row];
    }
    return cells;
}

float backOffOf(const GridPlan& plan)
{
    if (plan.axes.size() > 1)
        return interaction::jointBackOff;
    if (plan.detail == GridTerm::Detail::Fine)
        return interaction::fine.backOff;
    return plan.detail == GridTerm::Detail::Steps ? interaction::steps.backOff : interaction::plain.backOff;
}

} // namespace

std::size_t GridPlan::cellCount() const
{
    std::size_t cells = 1;
    for (const auto& coded : axes)
        cells *= coded->axis->slotCount();
    return cells;
}

std::vector<GridAxisPtr> GridPlan::plainAxes() const
{
    std::vector<GridAxisPtr> plain;
    plain.reserve(axes.size());
    for (const auto& coded : axes)
        plain.push_back(coded->axis);
    return plain;
}

GridPlan GridPlan::part(std::size_t begin, std::size_t end) const
{
    return {{axes.data() + begin, axes.data() + end}, detail};
}

// An odd number of cache lines, so that the classes do not compete for the same few sets.
GridCounter::Points::Points(std::size_t count)
    : count(count), stride(paddedPoints(count) | 16), labels(stride), ownWeights(stride)
{
}

GridCounter::GridCounter(DataView rows, std::size_t probes, const std::vector<double>& prior)
    : m_rows(std::move(rows)), m_probes(probes)
{
    for (const double share : prior)
        m_prior.push_back(static_cast<float>(std::max(share, 1e-7)));
    std::ranges::copy(m_rows.labels().first(probes), m_probes.labels.begin());
    std::ranges::copy(m_rows.weights().first(probes), m_probes.ownWeights.begin());
}

std::shared_ptr<const CodedAxis> GridCounter::code(GridAxisPtr axis, double blur) const
{
    Buffer<Code> slotOfRow(m_rows.rowCount());
    axis->findSlots(m_rows, slotOfRow);
    CodedAxis coded{std::move(axis), Buffer<std::uint16_t>(slotOfRow.size()), blur};
    // Only a row of weight 0 can lack a slot.
    std::ranges::transform(slotOfRow, coded.slotOfRow.begin(),
                           [](Code slot) { return static_cast<std::uint16_t>(std::max(slot, 0)); });
    return std::make_shared<const CodedAxis>(std::move(coded));
}

std::vector<float> GridCounter::count(const GridPlan& plan) const
{
    const std::size_t classes = m_prior.size();
    std::vector<float> counts(plan.cellCount() * classes);
    for (std::size_t begin = 0; begin < m_rows.rowCount(); begin += gridBatchRows) {
        const std::size_t end = std::min(m_rows.rowCount(), begin + gridBatchRows);
        const std::vector<Code> cells = cellsOfRows(plan, begin, end);
        const Code* labels = m_rows.labels().data() + begin;
        const double* weights = m_rows.weights().data() + begin;
        for (std::size_t row = 0; row < end - begin; ++row)
            counts[cells[row] * classes + labels[row]] += static_cast<float>(weights[row]);
    }
    // Each axis is blurred while it is outermost, which gives long loops, and then moves to the inside.
    std::vector<float> blurred(counts.size());
    for (const auto& coded : plan.axes) {
        const std::size_t size = coded->axis->slotCount();
        const std::size_t rest = counts.size() / size;
        blurRows<float>(counts, blurred, rest, coded->axis->orderedSlots(), coded->blur);
        for (std::size_t slot = 0; slot < size; ++slot) {
            for (std::size_t other = 0; other < rest; ++other)
                counts[other * size + slot] = blurred[slot * rest + other];
        }
    }
    return counts;
}

JointLookup GridCounter::lookup(const Table& table, const Points& points, std::size_t begin,
                                std::span<const Code> cells) const
{
    const bool joint = table.plan.axes.size() > 1;
    return {.classes = m_prior.size(),
            .counts = table.counts.data(),
            .cellCount = table.plan.cellCount(),
            .prior = m_prior.data(),
            .backOff = backOffOf(table.plan),
            .points = cells.size(),
            .cells = cells.data(),
            .labels = points.labels.data() + begin,
            .ownWeights = points.ownWeights.data() + begin,
            .firstLifts = joint ? table.firstLifts->data() + begin : nullptr,
            .secondLifts = joint ? table.secondLifts->data() + begin : nullptr,
            .liftStride = points.stride};
}

ClassValues GridCounter::liftsAt(const GridPlan& plan, std::size_t begin, std::size_t end, const Points& points,
                                 const CellFinder& cellsOf) const
{
    ClassValues first;
    ClassValues second;
    if (end - begin > 1) {
        first = liftsAt(plan, begin, end - 1, points, cellsOf);
        second = liftsAt(plan, end - 1, end, points, cellsOf);
    }
    const GridPlan part = plan.part(begin, end);
    ClassValues lifts(m_prior.size() * points.stride);
    jointLifts(lookup({part, count(part), &first, &second}, points, 0, cellsOf(begin, end)),
               end - begin > 1 ? 1 : interaction::singleLiftPower, lifts.data(), points.stride);
    return lifts;
}

ClassValues GridCounter::lifts(const GridPlan& plan) const
{
    return liftsAt(plan, 0, plan.axes.size(), m_probes, [&](std::size_t begin, std::size_t end) {
        return cellsOfRows(plan.part(begin, end), 0, m_probes.count);
    });
}

void GridCounter::writeEvidence(const Table& table, std::size_t begin, std::size_t end, float* evidence,
                                std::size_t stride) const
{
    jointEvidence(lookup(table, m_probes, begin, cellsOfRows(table.plan, begin, end)), evidence, stride);
}

Agreement GridCounter::agreement(const Table& table, const ClassValues& residuals) const
{
    const std::vector<Code> cells = cellsOfRows(table.plan, 0, m_probes.count);
    Buffer<float> byProbe(cells.size());
    jointAgreement(lookup(table, m_probes, 0, cells), residuals.data(), byProbe.data());
    double sum = 0;
    double squares = 1;
    for (std::size_t probe = 0; probe < m_probes.count; ++probe) {
        sum += byProbe[probe];
        squares += byProbe[probe] * byProbe[probe];
    }
    return {sum / std::sqrt(squares), std::sqrt(squares)};
}

TermPtr GridCounter::build(const GridPlan& plan) const
{
    const Points points(plan.cellCount());
    const std::size_t order = plan.axes.size();
    const CellFinder cellsOf = [&](std::size_t begin, std::size_t end) {
        const auto inner = static_cast<std::uint32_t>(plan.part(end, order).cellCount());
        const auto size = static_cast<std::uint32_t>(plan.part(begin, end).cellCount());
        std::vector<Code> cells(paddedPoints(points.count));
        for (std::uint32_t point = 0; point < points.count; ++point)
            cells[point] = static_cast<Code>(point / inner % size);
        return cells;
    };
    const ClassValues first = order > 1 ? liftsAt(plan, 0, order - 1, points, cellsOf) : ClassValues();
    const ClassValues second = order > 1 ? liftsAt(plan, order - 1, order, points, cellsOf) : ClassValues();
    const std::vector<float> counts = count(plan);
    const std::size_t classes = m_prior.size();
    ClassValues evidence(classes * points.stride);
    jointEvidence(lookup({plan, counts, &first, &second}, points, 0, cellsOf(0, order)), evidence.data(),
                  points.stride);

    std::vector<std::int16_t> steps(points.count * classes);
    for (std::size_t cell = 0; cell < points.count; ++cell) {
        float total = 0;
        for (std::size_t c = 0; c < classes; ++c)
            total += counts[c * points.count + cell];
        const float normaliser = std::log(1 + total / backOffOf(plan));
        for (std::size_t c = 0; c < classes; ++c)
            steps[cell * classes + c] = GridTerm::inSteps(evidence[c * points.stride + cell] - normaliser);
    }
    return std::make_shared<GridTerm>(plan.plainAxes(), plan.detail, std::move(steps));
}

} // namespace thymus
