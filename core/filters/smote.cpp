#include "core/filters/smote.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/filters/step_settings.h"
#include "core/relevance/neighbours.h"

#include <algorithm>

namespace thymus {
namespace {

/// A larger class is dealt into pools of about this size, so that time grows in proportion to its rows.
constexpr std::size_t smotePoolRows = 10'000;

/// For each of the first `count` rows of one class, its nearest other rows.
void findSmoteNeighbours(const DataView& training, std::span<const RowIndex> rows, std::size_t count,
                         std::size_t neighbours, std::vector<std::vector<RowIndex>>& found, const RunContext& context)
{
    const DataView compared = training.selectPredictors(predictorsWhere(training, std::not_fn(&Attribute::isText)));
    const std::size_t pools = blockCount(rows.size(), smotePoolRows);
    for (std::size_t number = 0; number < pools && number * rows.size() / pools < count; ++number) {
        const std::size_t first = number * rows.size() / pools;
        const std::span<const RowIndex> members = rows.subspan(first, (number + 1) * rows.size() / pools - first);
        const NeighbourPool pool(compared.subset(members), context);
        const auto label = static_cast<std::size_t>(pool.rows().labels().front());
        const std::vector<RowIndex> probes = rowNumbers(std::min(members.size(), count - first));
        parallelBlocks(probes.size(), distanceProbes, [&](std::size_t begin, std::size_t end) {
            context.throwIfStopped();
            const auto nearest = pool.nearestTo(std::span(probes).subspan(begin, end - begin), neighbours);
            for (std::size_t probe = begin; probe < end; ++probe) {
                for (const auto& near : nearest[(probe - begin) * training.classCount() + label].found())
                    found[members[probe]].push_back(members[near.second]);
            }
        });
    }
}

/// A new row lies `share` of the way from `parent` to `neighbour`.
struct SmoteDraw {
    RowIndex parent = 0;
    RowIndex neighbour = 0;
    double share = 0;
};

/// The most common label of a row and its neighbours; the nearest on a tie. A gap stays a gap.
Code votedLabel(const ColumnView& cells, RowIndex parent, std::span<const RowIndex> neighbours)
{
    Code best = cells.code(parent);
    const auto votes = [&](Code label) {
        return std::ranges::count(neighbours, label, [&](RowIndex row) { return cells.code(row); }) +
               (label == cells.code(parent) ? 1 : 0);
    };
    for (const RowIndex row : neighbours) {
        if (const Code label = cells.code(row);
            best != missingCode && label != missingCode && label != best && votes(label) > votes(best))
            best = label;
    }
    return best;
}

ColumnPtr smoteColumn(const ColumnView& cells, const std::vector<SmoteDraw>& draws,
                      const std::vector<std::vector<RowIndex>>& neighbours)
{
    const std::size_t count = cells.size();
    if (cells.isNumeric()) {
        Buffer<double> numbers(count + draws.size());
        for (std::size_t row = 0; row < count; ++row)
            numbers[row] = cells.number(row);
        std::ranges::transform(draws, numbers.begin() + static_cast<std::ptrdiff_t>(count), [&](const SmoteDraw& draw) {
            const double from = numbers[draw.parent];
            const double to = numbers[draw.neighbour];
            return std::isnan(from) || std::isnan(to) ? from : std::lerp(from, to, draw.share);
        });
        return std::make_shared<const Column>(cells.column().sharedAttribute(), std::move(numbers));
    }
    Buffer<Code> codes(count + draws.size());
    Buffer<Code> voted(count);
    for (RowIndex row = 0; row < count; ++row) {
        codes[row] = cells.code(row);
        voted[row] = votedLabel(cells, row, neighbours[row]);
    }
    std::ranges::transform(draws, codes.begin() + static_cast<std::ptrdiff_t>(count),
                           [&](const SmoteDraw& draw) { return voted[draw.parent]; });
    return std::make_shared<const Column>(cells.column().sharedAttribute(), std::move(codes));
}

} // namespace

DataView withSmoteRows(const DataView& training, const std::vector<std::vector<RowIndex>>& classes, std::size_t target,
                       std::size_t neighbours, const RunContext& context)
{
    Random random(context.seed());
    std::vector<std::vector<RowIndex>> nearest(training.rowCount());
    std::vector<SmoteDraw> draws;
    std::vector<RowIndex> picked = rowNumbers(training.rowCount());
    for (std::vector<RowIndex> rows : classes) {
        const std::size_t wanted = target - rows.size();
        random.shuffle(rows);
        findSmoteNeighbours(training, rows, std::min(wanted, rows.size()), neighbours, nearest, context);
        for (std::size_t draw = 0; draw < wanted; ++draw) {
            const RowIndex parent = picked.emplace_back(rows[draw % rows.size()]);
            const std::vector<RowIndex>& near = nearest[parent];
            draws.push_back({parent, near.empty() ? parent : near[random.below(near.size())], random.uniform()});
        }
    }
    std::vector<ColumnPtr> columns(training.predictorCount());
    parallelFor(columns.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        if (const ColumnView cells = training.predictor(predictor); !cells.attribute().isText())
            columns[predictor] = smoteColumn(cells, draws, nearest);
    });
    return training.subset(picked).withPredictors(columns);
}

} // namespace thymus
