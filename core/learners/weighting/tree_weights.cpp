#include "core/learners/weighting/tree_weights.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/row_sample.h"
#include "core/learners/trees/tree_growth.h"
#include "core/math/information.h"

namespace thymus {
namespace {

/// Which of `count` rows a tree sees; they may repeat.
using RowDraw = std::function<std::vector<RowIndex>(std::size_t count, std::uint64_t seed)>;

/// For each predictor, the mean over the trees of `credit(least depth of a test of it, from 1)`, or of 0.
std::vector<double> meanTreeCredit(const DataView& training, int trees, const TreeOptions& options, const RowDraw& draw,
                                   double (*credit)(int depth), const RunContext& context)
{
    // The top of a tree, which decides the weights, has long settled at this size.
    constexpr std::size_t rowLimit = 200'000;
    const DataView rows = sampleOfRows(training, rowLimit, context.seed());
    const CodedTable table(rows, context);
    Matrix credits(static_cast<std::size_t>(trees), rows.predictorCount());
    parallelFor(credits.rows(), [&](std::size_t item) {
        std::vector<double> weights(rows.rowCount());
        for (const RowIndex row : draw(rows.rowCount(), context.child(item).seed()))
            weights[row] += rows.weights()[row];
        const Tree tree = growTree(table, weights, options, context).tree;
        const std::vector<int> depths = tree.depths();
        for (std::size_t index = 0; index < depths.size(); ++index) {
            if (const TreeNode& node = tree.nodes[index]; !node.isLeaf())
                credits(item, node.predictor) =
                    std::max(credits(item, node.predictor), credit(depths[index] + 1) / trees);
        }
    });
    return columnTotals(credits);
}

std::vector<RowIndex> bootstrapOfHalf(std::size_t count, std::uint64_t seed)
{
    Random random(seed);
    std::vector<RowIndex> rows(blockCount(count, 2));
    for (RowIndex& row : rows)
        row = static_cast<RowIndex>(random.below(count));
    return rows;
}

std::vector<RowIndex> tenthOfRows(std::size_t count, std::uint64_t seed)
{
    std::vector<RowIndex> rows = shuffledRows(count, seed);
    rows.resize(blockCount(count, 10));
    return rows;
}

} // namespace

std::vector<double> treeDepthWeights(const DataView& training, int trees, const RunContext& context)
{
    const auto credit = [](int depth) { return 1 / std::sqrt(depth); };
    return meanTreeCredit(training, trees, {.prune = false}, bootstrapOfHalf, credit, context);
}

std::vector<double> treeSelectionWeights(const DataView& training, int trees, const RunContext& context)
{
    const auto credit = [](int depth) { return depth <= 3 ? 1.0 : 0.0; };
    std::vector<double> weights = meanTreeCredit(training, trees, {}, tenthOfRows, credit, context);
    for (double& weight : weights)
        weight = weight > 0 ? 1 : 0;
    return weights;
}

} // namespace thymus
