#include "core/network/structure.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/math/information.h"
#include "core/network/em.h"
#include "core/network/hill_climbing.h"
#include "core/network/inference.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// Rows with gaps need inference in every round of the search, so it takes fewer of them.
constexpr std::size_t maxGappyRows = 25'000;
/// A pair whose joint table would be larger is taken to be independent.
constexpr std::size_t maxPairCells = std::size_t{1} << 20;

/// I(A; B | C) in bits, from counts laid out as [c][a][1 + b], where slot 0 holds the rows that lack b.
double conditionalInformation(std::span<const double> counts, std::size_t statesA, std::size_t statesB)
{
    const XLog2x bitsOf;
    double sum = 0;
    double total = 0;
    std::vector<double> byB(statesB);
    for (std::size_t start = 0; start < counts.size(); start += statesA * (statesB + 1)) {
        std::ranges::fill(byB, 0);
        double inGroup = 0;
        for (std::size_t a = 0; a < statesA; ++a) {
            const auto row = counts.subspan(start + a * (statesB + 1) + 1, statesB);
            double inRow = 0;
            for (std::size_t b = 0; b < statesB; ++b) {
                if (row[b] > 0) {
                    sum += bitsOf(row[b]);
                    byB[b] += row[b];
                    inRow += row[b];
                }
            }
            sum -= bitsOf(inRow);
            inGroup += inRow;
        }
        for (const double count : byB)
            sum -= bitsOf(count);
        sum += bitsOf(inGroup);
        total += inGroup;
    }
    return total > 0 ? sum / total : 0;
}

Matrix pairInformation(const Observations& rows, std::span<const std::size_t> stateCounts,
                       std::optional<std::size_t> given, const RunContext& context)
{
    Matrix information(stateCounts.size(), stateCounts.size());
    parallelFor(stateCounts.size(), [&](std::size_t a) {
        if (a == given)
            return;
        const std::size_t groups = stateCounts[a] * (given ? stateCounts[*given] : 1);
        const auto group = tableCells(rows, given ? std::vector{*given, a} : std::vector{a}, stateCounts);
        std::vector<double> counts;
        for (std::size_t b = 0; b < a; ++b) {
            context.throwIfStopped();
            const std::size_t width = stateCounts[b] + 1;
            if (b == given || groups * width > maxPairCells)
                continue;
            // Unknown cells land in a spare row and column, which spares the loop a branch.
            counts.assign((groups + 1) * width, 0);
            double* origin = &counts[width + 1];
            const State* states = rows.columns[b].data();
            for (std::size_t row = 0; row < group.size(); ++row)
                origin[group[row] * static_cast<std::ptrdiff_t>(width) + states[row]] += rows.weights[row];
            information(a, b) =
                conditionalInformation(std::span(counts).subspan(width), stateCounts[a], stateCounts[b]);
            information(b, a) = information(a, b);
        }
    });
    return information;
}

Network counted(const Network& nodes, const Arcs& arcs, const Observations& rows)
{
    Network network = nodes.withArcs(arcs);
    estimateTables(network, countFamilies(network, rows), 0.1);
    return network;
}

Arcs withSpanningTree(Arcs arcs, const Observations& rows, std::span<const std::size_t> stateCounts,
                      std::optional<std::size_t> given, const RunContext& context)
{
    const auto parents = spanningTree(rows, stateCounts, given, given == 0 ? 1 : 0, context);
    for (std::size_t node = 0; node < arcs.size(); ++node) {
        if (parents[node])
            arcs[node].push_back(*parents[node]);
    }
    return arcs;
}

/// Structural EM (Friedman, 1997) with drawn completions: BIC needs whole rows, and filling the gaps with the mode
/// would invent arcs between columns that are missing together. Equal rows must not be merged: each needs its own draw.
Arcs climbWithGaps(const Network& nodes, const Arcs& fixed, const Observations& rows, const StructureOptions& options,
                   const RunContext& context)
{
    const std::vector<std::size_t> stateCounts = nodes.stateCounts();
    const auto given = options.structure == Structure::Free ? std::nullopt : options.classNode;
    Arcs arcs = withSpanningTree(fixed, rows, stateCounts, given, context);
    if (!JunctionTree::fits(arcs, stateCounts, options.maxCliqueCells))
        arcs = fixed;
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
        const RunContext step = context.child(round);
        const EmOptions brief{.restarts = 1, .iterations = 2};
        const Network network = learnTables(counted(nodes, arcs, rows), rows, brief, step).network;
        arcs = climbHill(Inference(network).drawCompletion(rows, step).merged(), stateCounts, fixed, options, step);
        if (context.shouldWrapUp())
            break;
    }
    return arcs;
}

} // namespace

std::vector<std::optional<std::size_t>> spanningTree(const Observations& rows, std::span<const std::size_t> stateCounts,
                                                     std::optional<std::size_t> given, std::size_t root,
                                                     const RunContext& context)
{
    const std::size_t count = stateCounts.size();
    const Matrix information = pairInformation(rows, stateCounts, given, context);
    std::vector<std::optional<std::size_t>> parents(count);
    std::vector<std::size_t> outside(count);
    std::iota(outside.begin(), outside.end(), std::size_t{0});
    std::erase_if(outside, [&](std::size_t node) { return node == given || node == root; });

    // Prim's algorithm. A node that shares nothing with the tree joins it without an arc.
    std::vector<double> strongest(count, 1e-12);
    for (std::size_t latest = root; !outside.empty(); std::erase(outside, latest)) {
        for (const std::size_t node : outside) {
            if (information(latest, node) > strongest[node]) {
                strongest[node] = information(latest, node);
                parents[node] = latest;
            }
        }
        latest = std::ranges::max(outside, {}, [&](std::size_t node) { return strongest[node]; });
    }
    return parents;
}

Network learnStructure(const Network& nodes, const Observations& rows, const StructureOptions& options,
                       const RunContext& context)
{
    Arcs arcs(nodes.size());
    if (options.structure == Structure::None)
        return counted(nodes, arcs, rows);
    if (options.structure != Structure::Free) {
        if (!options.classNode)
            throw Error(phrase("This structure is built around the class. Choose a column to predict."));
        std::ranges::fill(arcs, std::vector{*options.classNode});
        arcs[*options.classNode].clear();
    }
    if (options.structure == Structure::NaiveBayes)
        return counted(nodes, arcs, rows);
    if (nodes.size() > maxSearchNodes) {
        throw Error(phrase("A structure can be learned over %1 columns at most, not %2. Ignore some of them.",
                           maxSearchNodes, nodes.size()));
    }
    const auto sample = [&](std::size_t limit) {
        return rows.subset(sampleOfRowNumbers(rows.rowCount(), limit, context.seed()));
    };
    const Observations some = sample(maxSearchRows);
    if (options.structure == Structure::Tan)
        arcs = withSpanningTree(std::move(arcs), some, nodes.stateCounts(), options.classNode, context);
    else if (const std::size_t gappy = some.incompleteRows().size(); gappy == 0)
        arcs = climbHill(some.merged(), nodes.stateCounts(), arcs, options, context);
    else
        arcs = climbWithGaps(nodes, arcs, gappy > maxGappyRows ? sample(maxGappyRows) : some, options, context);
    return counted(nodes, arcs, rows);
}

} // namespace thymus
