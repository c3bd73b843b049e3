#include "core/network/inference.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/math/softmax.h"
#include "core/network/editing.h"
#include "core/network/propagation.h"
#include "core/network/sampling.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t inferenceBlockRows = 256;

/// Calls `work(propagation, batch)` for each batch of rows that fits the lanes.
template <class Work>
void forEachBatch(const JunctionTree& tree, std::span<const double> potentials, RowRange range,
                  const RunContext& context, Work work)
{
    const auto run = [&](auto propagation) {
        for (std::size_t begin = range.begin; begin < range.end; begin += propagation.laneCount) {
            context.throwIfStopped();
            work(propagation, RowRange{range.rows, begin, std::min(range.end, begin + propagation.laneCount)});
        }
    };
    // A large tree leaves the cache anyway, and lanes would only multiply its memory.
    constexpr std::size_t maxCellsForLanes = std::size_t{1} << 19;
    if (range.end - range.begin > 1 && tree.cellCount() <= maxCellsForLanes)
        run(Propagation<PossibleCells::maxRows>(tree, potentials));
    else
        run(Propagation<1>(tree, potentials));
}

/// A joint draw goes from the roots down.
template <std::size_t Lanes>
void drawRow(const JunctionTree& tree, Propagation<Lanes>& propagation, std::size_t lane, Random& random,
             Observations& rows, std::size_t row)
{
    for (std::size_t index = tree.cliques().size(); index-- > 0;) {
        const JunctionTree::Clique& clique = tree.cliques()[index];
        if (std::ranges::all_of(clique.ownNodes, [&](std::size_t node) { return rows.columns[node][row] >= 0; }))
            continue;
        std::size_t shared = 0;
        for (const std::size_t node : clique.separator)
            shared = shared * tree.place(node).states + rows.columns[node][row];
        const CliqueCell cell = propagation.draw(index, shared, lane, random);
        for (const std::size_t node : clique.ownNodes) {
            if (State& state = rows.columns[node][row]; state == unknownState)
                state = static_cast<State>(tree.place(node).toState.at(cell));
        }
    }
}

} // namespace

Inference::Inference(const Network& network) : Inference(std::make_shared<const JunctionTree>(network), network) {}

Inference::Inference(std::shared_ptr<const JunctionTree> tree, const Network& network)
    : m_tree(std::move(tree)), m_potentials(m_tree->cellCount(), 1.0)
{
    for (std::size_t node = 0; node < network.size(); ++node) {
        const JunctionTree::Home& home = m_tree->home(node);
        double* cells = &m_potentials[m_tree->cliques()[home.clique].offset];
        const double* table = network.nodes[node].table.data();
        home.toFamily.forEach([&](std::size_t cell, std::size_t entry) { cells[cell] *= table[entry]; });
    }
}

Beliefs Inference::beliefs(const NodeEvidence& evidence) const
{
    Observations row = Observations::unknown(evidence.size(), 1);
    for (std::size_t node = 0; node < evidence.size(); ++node)
        row.columns[node][0] = evidence[node];
    Propagation<1> propagation(*m_tree, m_potentials);
    Beliefs beliefs;
    beliefs.logEvidence = propagation.collect({row, 0, 1}).lanes[0];
    if (!std::isfinite(beliefs.logEvidence))
        throw Error(phrase("This evidence is impossible: the network gives it probability 0. Remove a part of it."));
    propagation.distribute({{1}});
    for (std::size_t node = 0; node < evidence.size(); ++node) {
        std::vector<double>& chances = beliefs.nodes.emplace_back();
        for (const auto& chance : propagation.marginal(node))
            chances.push_back(chance.lanes[0]);
        normalise(chances);
    }
    return beliefs;
}

std::vector<double> Inference::posteriors(RowRange range, std::span<const std::size_t> nodes, std::span<double> chances,
                                          const RunContext& context) const
{
    std::vector<double> logChances;
    forEachBatch(*m_tree, m_potentials, range, context, [&](auto& propagation, RowRange batch) {
        const std::size_t width = chances.size() / (range.end - range.begin);
        const std::size_t count = batch.end - batch.begin;
        auto pack = propagation.collect(batch);
        logChances.insert(logChances.end(), pack.lanes.begin(), pack.lanes.begin() + count);
        for (double& lane : pack.lanes)
            lane = std::isfinite(lane) ? 1 : 0;
        propagation.distribute(pack);
        std::size_t place = (batch.begin - range.begin) * width;
        for (const std::size_t node : nodes) {
            for (const auto& chance : propagation.marginal(node)) {
                for (std::size_t lane = 0; lane < count; ++lane)
                    chances[place + lane * width] = chance.lanes[lane];
                ++place;
            }
        }
    });
    return logChances;
}

double Inference::addExpectedCounts(RowRange range, FamilyCounts& counts, const RunContext& context) const
{
    // Sums by clique, so that the way down to the families is paid once and not for every row.
    std::vector<double> sums(m_tree->cellCount());
    double logLikelihood = 0;
    forEachBatch(*m_tree, m_potentials, range, context, [&](auto& propagation, RowRange batch) {
        const auto logChances = propagation.collect(batch);
        decltype(propagation.collect(batch)) weights{};
        for (std::size_t lane = 0; lane < batch.end - batch.begin; ++lane) {
            const double weight = batch.rows.weights[batch.begin + lane];
            logLikelihood += weight * logChances.lanes[lane];
            weights.lanes[lane] = std::isfinite(logChances.lanes[lane]) ? weight : 0;
        }
        propagation.distribute(weights);
        for (std::size_t index = 0; index < m_tree->cliques().size(); ++index) {
            const JunctionTree::Clique& clique = m_tree->cliques()[index];
            propagation.forEachCell(index, clique.toIndex,
                                    [cells = &sums[clique.offset]](auto value, std::size_t cell) {
                                        cells[cell] += std::reduce(value.lanes.begin(), value.lanes.end());
                                    });
        }
    });
    for (std::size_t node = 0; node < counts.size(); ++node) {
        const JunctionTree::Home& home = m_tree->home(node);
        const double* cells = &sums[m_tree->cliques()[home.clique].offset];
        home.toFamily.forEach([&](std::size_t cell, std::size_t entry) { counts[node][entry] += cells[cell]; });
    }
    return logLikelihood;
}

Observations Inference::drawCompletion(const Observations& rows, const RunContext& context) const
{
    Observations completed = rows;
    parallelBlocks(rows.rowCount(), inferenceBlockRows, [&](std::size_t begin, std::size_t end) {
        Random random(deriveSeed(context.seed(), begin));
        forEachBatch(*m_tree, m_potentials, {rows, begin, end}, context, [&](auto& propagation, RowRange batch) {
            propagation.collect(batch);
            for (std::size_t row = batch.begin; row < batch.end; ++row)
                drawRow(*m_tree, propagation, row - batch.begin, random, completed, row);
        });
    });
    return completed;
}

std::vector<double> queryNetwork(const Network& network, std::size_t target, const NodeEvidence& evidence)
{
    std::vector<std::size_t> asked{target};
    for (std::size_t node = 0; node < network.size(); ++node) {
        if (evidence[node] != unknownState)
            asked.push_back(node);
    }
    const Network part = ancestralPart(network, asked);
    NodeEvidence given(part.size(), unknownState);
    for (const std::size_t node : asked)
        given[part.nodeNamed(network.nodes[node].name)] = evidence[node];
    return Inference(part).beliefs(given).nodes[part.nodeNamed(network.nodes[target].name)];
}

InferredCells inferCells(const Network& network, const Observations& rows, const RunContext& context)
{
    const std::vector observed(rows.rowCount(), std::numeric_limits<float>::quiet_NaN());
    InferredCells inferred{rows, std::vector(network.size(), observed)};
    const std::vector<RowIndex> incomplete = rows.incompleteRows();
    if (incomplete.empty())
        return inferred;
    const Inference inference(network);
    const Observations open = rows.subset(incomplete);
    std::vector<std::size_t> nodes;
    std::size_t width = 0;
    for (std::size_t node = 0; node < network.size(); ++node) {
        if (std::ranges::count(open.columns[node], unknownState) > 0) {
            nodes.push_back(node);
            width += network.nodes[node].states.size();
        }
    }
    parallelBlocks(open.rowCount(), inferenceBlockRows, [&](std::size_t begin, std::size_t end) {
        std::vector<double> chances((end - begin) * width);
        inference.posteriors({open, begin, end}, nodes, chances, context);
        const double* next = chances.data();
        for (std::size_t row = begin; row < end; ++row) {
            for (const std::size_t node : nodes) {
                const std::span posterior(next, network.nodes[node].states.size());
                next += posterior.size();
                const std::size_t likeliest = argMax(posterior);
                if (open.columns[node][row] == unknownState && posterior[likeliest] > 0) {
                    inferred.rows.columns[node][incomplete[row]] = static_cast<State>(likeliest);
                    inferred.chances[node][incomplete[row]] = static_cast<float>(posterior[likeliest]);
                }
            }
        }
    });
    return inferred;
}

} // namespace thymus
