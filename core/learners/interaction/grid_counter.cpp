#include "core/learners/interaction/grid_counter.h"

#include "core/base/parallel.h"
#include "core/learners/bayes/table_density.h"
#include "core/learners/interaction/constants.h"
#include "core/math/blur.h"
#include "core/math/information.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t gridBatchRows = 256;

std::size_t paddedPoints(std::size_t count)
{
    return blockCount(count, tileRows) * tileRows;
}

std::vector<Digits> digitsOf(const GridPlan& plan)
{
    std::vector<Digits> digits;
    digits.reserve(plan.axes.size() + 1);
    for (const auto& coded : plan.axes)
        digits.push_back({coded->slotOfRow.data(), coded->axis->slotCount()});
    return digits;
}

/// The cells of counted rows [begin, end), and of those up to the end of the tile.
Buffer<Code> cellsOfRows(const GridPlan& plan, std::size_t begin, std::size_t end)
{
    Buffer<Code> cells(paddedPoints(end - begin));
    joinDigits(digitsOf(plan), begin, cells);
    return cells;
}

/// With the cuts of all the rules, so that each of its bins lies within one bin of any rule.
Binning finestBinning(std::span<const AxisRule> rules)
{
    std::vector<double> cuts;
    for (const AxisRule& rule : rules)
        cuts.insert(cuts.end(), rule.cuts.begin(), rule.cuts.end());
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    return Binning::atCuts(std::move(cuts), true);
}

std::vector<Code> coarserBins(const Binning& finest, const Binning& coarser)
{
    std::vector<Code> bins(finest.cuts().size());
    std::ranges::transform(finest.cuts(), bins.begin(), [&](double cut) { return coarser.binOfNumber(cut); });
    bins.insert(bins.end(), {static_cast<Code>(coarser.cuts().size()), coarser.missingBin()});
    return bins;
}

/// As [cell][class], with `countsPadding`.
template <class Sum, class WeightOf>
std::vector<Sum> sumByCell(const GridPlan& plan, const DataView& rows, const std::uint16_t* labels, WeightOf weightOf)
{
    std::vector<Sum> sums(plan.cellCount() * rows.classCount() + countsPadding);
    std::vector<Digits> digits = digitsOf(plan);
    digits.push_back({labels, rows.classCount()});
    Buffer<Code> places(gridBatchRows);
    for (std::size_t begin = 0; begin < rows.rowCount(); begin += gridBatchRows) {
        const std::size_t count = std::min(rows.rowCount() - begin, gridBatchRows);
        joinDigits(digits, begin, std::span(places).first(paddedPoints(count)));
#pragma GCC unroll 4
        for (std::size_t row = 0; row < count; ++row)
            sums[places[row]] += weightOf(begin + row);
    }
    return sums;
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

GridCounter::Points::Points(std::size_t count) : count(count), labels(paddedPoints(count)), ownWeights(labels.size()) {}

GridCounter::GridCounter(DataView rows, std::size_t probes, const std::vector<double>& prior)
    : m_rows(std::move(rows)),
      m_totalWeight(std::accumulate(m_rows.weights().begin(), m_rows.weights().end(), 0.0)),
      m_labels(m_rows.labels().begin(), m_rows.labels().end()),
      m_probes(probes)
{
    m_labels.resize(paddedPoints(m_labels.size()), 0);
    for (const double share : prior)
        m_prior.push_back(static_cast<float>(std::max(share, 1e-7)));
    std::ranges::copy(m_rows.labels().first(probes), m_probes.labels.begin());
    std::ranges::copy(m_rows.weights().first(probes), m_probes.ownWeights.begin());
}

std::vector<CodedAxisPtr> GridCounter::code(std::size_t predictor, std::span<const AxisRule> rules) const
{
    const ColumnView cells = m_rows.predictor(predictor);
    const Binning finest = cells.isNumeric()
                               ? finestBinning(rules)
                               : Binning::fit(m_rows, predictor, {.missing = BinningOptions::Missing::OwnBin});
    Buffer<Code> finestOfRow(m_rows.rowCount());
    finest.apply(cells, finestOfRow);
    const std::vector<double> finestWeights = rowTotals(countByClass(finestOfRow, finest.binCount(), m_rows));

    std::vector<CodedAxisPtr> axes;
    for (const AxisRule& rule : rules) {
        Binning binning = cells.isNumeric() ? Binning::atCuts(rule.cuts, true) : finest;
        std::vector<Code> bins(finest.binCount());
        if (cells.isNumeric())
            bins = coarserBins(finest, binning);
        else
            std::iota(bins.begin(), bins.end(), 0);
        std::vector<double> weights(binning.binCount());
        for (std::size_t bin = 0; bin < bins.size(); ++bin)
            weights[bins[bin]] += finestWeights[bin];
        auto axis =
            std::make_shared<const GridAxis>(m_rows.schema(), predictor, std::move(binning), weights, rule.mostSlots);

        // Only a row of weight 0 can lack a bin or a slot. It gets slot 0.
        std::vector<std::uint16_t> narrowSlots(bins.size() + 1);
        for (std::size_t bin = 0; bin < bins.size(); ++bin)
            narrowSlots[bin + 1] = static_cast<std::uint16_t>(std::max(axis->slotOf(bins[bin]), 0));
        Buffer<std::uint16_t> slotOfRow(m_labels.size());
        const auto padding =
            std::ranges::transform(finestOfRow, slotOfRow.begin(), [table = &narrowSlots[1]](Code bin) {
                return table[bin];
            }).out;
        std::fill(padding, slotOfRow.end(), 0);
        const double width = rule.blur * blurWidth(m_totalWeight, axis->orderedSlots());
        axes.push_back(std::make_shared<const CodedAxis>(CodedAxis{std::move(axis), std::move(slotOfRow), width}));
    }
    return axes;
}

GridCounts GridCounter::count(const GridPlan& plan) const
{
    std::vector<float> counts;
    if (m_rows.isWeighted()) {
        counts = sumByCell<float>(plan, m_rows, m_labels.data(), [weights = m_rows.weights()](std::size_t row) {
            return static_cast<float>(weights[row]);
        });
    } else {
        const std::vector<int> whole = sumByCell<int>(plan, m_rows, m_labels.data(), [](std::size_t) { return 1; });
        counts.assign(whole.begin(), whole.end());
    }
    const std::size_t size = counts.size() - countsPadding;
    std::vector<float> blurred(counts.size());
    std::size_t outer = 1;
    for (const auto& coded : plan.axes) {
        const std::size_t inner = size / outer / coded->axis->slotCount();
        blurRows<float>(std::span(counts).first(size), blurred, inner, coded->axis->orderedSlots(), coded->blur, outer);
        std::swap(counts, blurred);
        outer *= coded->axis->slotCount();
    }
    return std::make_shared<const std::vector<float>>(std::move(counts));
}

GridCounts GridCounter::countAndKeep(const GridPlan& plan) const
{
    if (plan.cellCount() * m_prior.size() > m_rows.rowCount() / 4)
        return count(plan);
    std::unique_lock lock(m_keptMutex);
    if (const auto kept = m_kept.find(plan.axes); kept != m_kept.end())
        return kept->second;
    lock.unlock();
    GridCounts counts = count(plan);
    lock.lock();
    return m_kept[plan.axes] = std::move(counts);
}

JointLookup GridCounter::lookup(const Table& table, const Points& points, std::size_t begin,
                                std::span<const Code> cells) const
{
    const bool joint = table.plan.axes.size() > 1;
    return {.classes = m_prior.size(),
            .counts = table.counts->data(),
            .prior = m_prior.data(),
            .backOff = backOffOf(table.plan),
            .points = cells.size(),
            .cells = cells.data(),
            .labels = points.labels.data() + begin,
            .ownWeights = points.ownWeights.data() + begin,
            .firstLifts = joint ? table.firstLifts->data() + begin * m_prior.size() : nullptr,
            .secondLifts = joint ? table.secondLifts->data() + begin * m_prior.size() : nullptr};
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
    ClassValues lifts(m_prior.size() * points.labels.size());
    jointLifts(lookup({part, countAndKeep(part), &first, &second}, points, 0, cellsOf(begin, end)),
               end - begin > 1 ? 1 : interaction::singleLiftPower, lifts.data());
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
    const DotSums dots =
        jointAgreement(lookup(table, m_probes, 0, cellsOfRows(table.plan, 0, m_probes.count)), residuals.data());
    const double noise = std::sqrt(dots.squares + 1);
    return {dots.sum / noise, noise};
}

TermPtr GridCounter::build(const GridPlan& plan) const
{
    const Points points(plan.cellCount());
    const std::size_t order = plan.axes.size();
    const CellFinder cellsOf = [&](std::size_t begin, std::size_t end) {
        const std::size_t inner = plan.part(end, order).cellCount();
        const auto size = static_cast<Code>(plan.part(begin, end).cellCount());
        Buffer<Code> cells(points.labels.size(), 0);
        Code cell = 0;
        for (std::size_t point = 0; point < points.count; point += inner, cell = cell + 1 < size ? cell + 1 : 0)
            std::fill_n(&cells[point], inner, cell);
        return cells;
    };
    const ClassValues first = order > 1 ? liftsAt(plan, 0, order - 1, points, cellsOf) : ClassValues();
    const ClassValues second = order > 1 ? liftsAt(plan, order - 1, order, points, cellsOf) : ClassValues();
    const GridCounts counts = countAndKeep(plan);
    const std::size_t classes = m_prior.size();
    // An odd number of cache lines, so that the classes do not compete for the same few sets.
    const std::size_t stride = points.labels.size() | tileRows;
    Buffer<float> evidence(classes * stride);
    jointEvidence(lookup({plan, counts, &first, &second}, points, 0, cellsOf(0, order)), evidence.data(), stride);

    std::vector<std::int16_t> steps(points.count * classes);
    for (std::size_t cell = 0; cell < points.count; ++cell) {
        float total = 0;
        for (std::size_t c = 0; c < classes; ++c)
            total += (*counts)[cell * classes + c];
        const float normaliser = std::log(1 + total / backOffOf(plan));
        for (std::size_t c = 0; c < classes; ++c)
            steps[cell * classes + c] = GridTerm::inSteps(evidence[c * stride + cell] - normaliser);
    }
    return std::make_shared<GridTerm>(plan.plainAxes(), plan.detail, std::move(steps));
}

} // namespace thymus
