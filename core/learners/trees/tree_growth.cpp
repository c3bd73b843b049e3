#include "core/learners/trees/tree_growth.h"

#include "core/base/parallel.h"
#include "core/base/random.h"

#include <boost/math/special_functions/erf.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

using ClassRuns = std::vector<ClassRun>;

double weightOfRuns(const ClassRuns& runs)
{
    return std::transform_reduce(runs.begin(), runs.end(), 0.0, std::plus(), std::mem_fn(&ClassRun::weight));
}

void appendRun(ClassRuns& runs, Code label, std::span<WeightedPlace> rows)
{
    double weight = 0;
    for (const WeightedPlace& row : rows)
        weight += row.weight;
    if (!rows.empty())
        runs.push_back({label, rows, weight});
}

/// Keeps the order within each side, so that cells are always read front to back.
std::array<ClassRuns, 2> partitionRuns(const CodedTable& table, const ClassRuns& runs, const Split& split)
{
    const std::span<const CodedTable::Cells> cells = table.group(split.column / CodedTable::groupWidth);
    const std::size_t lane = split.column % CodedTable::groupWidth;
    std::array<ClassRuns, 2> sides;
    Buffer<WeightedPlace> second;
    for (const ClassRun& run : runs) {
        second.resize(run.rows.size());
        std::size_t firstCount = 0;
        std::size_t secondCount = 0;
        for (const WeightedPlace row : run.rows) {
            const auto goesFirst = static_cast<std::size_t>(split.firstBins[cells[row.place][lane]]);
            run.rows[firstCount] = second[secondCount] = row;
            firstCount += goesFirst;
            secondCount += 1 - goesFirst;
        }
        std::copy_n(second.begin(), secondCount, run.rows.subspan(firstCount).begin());
        appendRun(sides[0], run.label, run.rows.first(firstCount));
        appendRun(sides[1], run.label, run.rows.subspan(firstCount));
    }
    return sides;
}

/// Halfway across the gap between the node's own values.
double thresholdOfSplit(const Split& split, const std::vector<double>& cuts)
{
    std::size_t above = 1;
    while (above < CodedTable::maxBins && !split.secondBins[above])
        ++above;
    if (above == CodedTable::maxBins)
        return Tree::anyNumber;
    std::size_t below = above - 1;
    while (below > 1 && !split.firstBins[below])
        --below;
    return std::midpoint(cuts[below - 1], cuts[above - 2]);
}

/// Writes the split into the node in terms of cells. Values that the node has not met go with its missing
/// cells or, if it has none, to the heavier side.
void describeSplit(TreeNode& node, Split& split, const CodedTable::Coding& coding, double weight)
{
    const bool missingFirst = split.firstBins[CodedTable::missingBin] ||
                              (!split.secondBins[CodedTable::missingBin] && 2 * split.firstWeight >= weight);
    node.predictor = static_cast<std::uint32_t>(split.column);
    const bool onlyMissingFirst = split.firstBins[CodedTable::missingBin] && split.firstBins.count() == 1;
    if (coding.numeric ? onlyMissingFirst : missingFirst)
        std::swap(split.firstBins, split.secondBins);
    if (coding.numeric) {
        node.threshold = thresholdOfSplit(split, coding.cuts);
        node.missingGoesFirst = missingFirst && !onlyMissingFirst;
        return;
    }
    for (std::size_t label = 0; label < coding.labels.size(); ++label) {
        if (split.firstBins[label + 1])
            node.firstLabels.push_back(coding.labels[label]);
    }
    std::ranges::sort(node.firstLabels);
}

/// Grows a level at a time, with the nodes of a level in parallel. A node with few rows is left for later, when one
/// thread grows its whole branch while those rows are in the cache.
class TreeGrower {
public:
    TreeGrower(const CodedTable& table, const TreeOptions& options, const RunContext& context)
        : m_table(table), m_options(options), m_context(context), m_pessimistic(options.confidence)
    {
    }

    GrownTree grow(std::span<const double> weights)
    {
        addRoot(weights);
        const std::size_t rows = rowCountOf(m_nodes[0].runs);
        // A forest's trees are small, and draw their columns by a node's place in its level.
        const std::size_t fewRows = m_options.rules.randomColumns > 0 ? 0 : std::min<std::size_t>(rows / 16, 2048);
        const std::vector<std::size_t> later = growLevels(m_nodes, fewRows, parallelFor);
        std::vector<std::vector<Node>> branches(later.size());
        parallelFor(later.size(), [&](std::size_t branch) {
            branches[branch].push_back(std::move(m_nodes[later[branch]]));
            growLevels(branches[branch], 0, [](std::size_t count, const auto& body) {
                for (std::size_t item = 0; item < count; ++item)
                    body(item);
            });
        });
        for (std::size_t branch = 0; branch < later.size(); ++branch)
            graft(later[branch], std::move(branches[branch]));
        if (m_options.prune)
            prune();
        return reachableNodes();
    }

private:
    struct Node {
        TreeNode test;
        ClassRuns runs;
        double weight = 0;
        /// Estimated for the node as a leaf and, once pruned, for what stays below it.
        double errors = 0;
        int depth = 0;
    };

    /// Grows from the first node, and returns the nodes that it left for having fewer rows than `fewRows`.
    template <class Loop>
    std::vector<std::size_t> growLevels(std::vector<Node>& nodes, std::size_t fewRows, const Loop& forEach) const
    {
        std::vector<std::size_t> left;
        for (std::size_t begin = 0; begin < nodes.size();) {
            std::vector<std::array<ClassRuns, 2>> children(nodes.size() - begin);
            const auto isLeft = [&](std::size_t index) { return rowCountOf(nodes[index].runs) < fewRows; };
            forEach(children.size(), [&](std::size_t item) {
                if (!isLeft(begin + item))
                    children[item] = divide(nodes[begin + item], deriveSeed(m_context.seed(), begin + item));
            });
            for (std::array<ClassRuns, 2>& pair : children) {
                if (!pair[0].empty()) {
                    nodes[begin].test.firstChild = static_cast<std::uint32_t>(nodes.size());
                    for (ClassRuns& runs : pair)
                        nodes.push_back(nodeOf(std::move(runs), nodes[begin].depth + 1));
                } else if (isLeft(begin)) {
                    left.push_back(begin);
                }
                ++begin;
            }
        }
        return left;
    }

    void graft(std::size_t root, std::vector<Node> branch)
    {
        for (Node& node : branch)
            node.test.firstChild += node.test.isLeaf() ? 0 : static_cast<std::uint32_t>(m_nodes.size() - 1);
        m_nodes[root] = std::move(branch.front());
        std::ranges::move(std::span(branch).subspan(1), std::back_inserter(m_nodes));
    }

    void addRoot(std::span<const double> weights)
    {
        m_places.resize(weights.size());
        ClassRuns runs;
        std::size_t used = 0;
        for (std::size_t label = 0, place = 0; label < m_table.classCount(); ++label) {
            const std::size_t begin = used;
            for (; place < m_table.classEnd(label); ++place) {
                m_places[used] = {static_cast<RowIndex>(place),
                                  static_cast<float>(weights[m_table.rowAtPlace()[place]])};
                used += m_places[used].weight > 1e-12F ? 1 : 0;
            }
            appendRun(runs, static_cast<Code>(label), std::span(m_places).subspan(begin, used - begin));
        }
        m_nodes.push_back(nodeOf(std::move(runs), 0));
    }

    Node nodeOf(ClassRuns runs, int depth) const
    {
        Node node;
        node.depth = depth;
        if (runs.empty())
            return node;
        const ClassRun heaviest = *std::ranges::max_element(runs, {}, &ClassRun::weight);
        node.test.label = heaviest.label;
        node.weight = weightOfRuns(runs);
        if (m_options.prune)
            node.errors = m_pessimistic(node.weight, std::max(0.0, node.weight - heaviest.weight));
        node.runs = std::move(runs);
        return node;
    }

    std::array<ClassRuns, 2> divide(Node& node, std::uint64_t seed) const
    {
        const double leaf = m_options.rules.leafWeight;
        if (node.runs.size() < 2 || node.weight < 2 * leaf ||
            node.depth == (m_options.depth > 0 ? m_options.depth : maxTreeDepth))
            return {};
        // Not even two faultless leaves would survive pruning.
        if (m_options.prune && !isWorthKeeping(node, m_pessimistic(leaf, 0) + m_pessimistic(node.weight - leaf, 0)))
            return {};
        std::optional<Split> split = findSplit(m_table, node.runs, m_options.rules, seed, m_context);
        if (!split)
            return {};
        describeSplit(node.test, *split, m_table.coding(split->column), node.weight);
        return partitionRuns(m_table, node.runs, *split);
    }

    static bool isWorthKeeping(const Node& node, double errorsBelow) { return errorsBelow + 0.1 < node.errors; }

    void prune()
    {
        for (std::size_t index = m_nodes.size(); index-- > 0;) {
            Node& node = m_nodes[index];
            if (node.test.isLeaf())
                continue;
            const double below = m_nodes[node.test.firstChild].errors + m_nodes[node.test.firstChild + 1].errors;
            if (isWorthKeeping(node, below))
                node.errors = below;
            else
                node.test = {.label = node.test.label};
        }
    }

    GrownTree reachableNodes()
    {
        std::vector<std::size_t> kept{0};
        GrownTree grown;
        for (std::size_t index = 0; index < kept.size(); ++index) {
            TreeNode& test = grown.tree.nodes.emplace_back(std::move(m_nodes[kept[index]].test));
            if (!test.isLeaf()) {
                const std::size_t child = std::exchange(test.firstChild, static_cast<std::uint32_t>(kept.size()));
                kept.insert(kept.end(), {child, child + 1});
            }
        }
        grown.counts = Matrix(kept.size(), m_table.classCount());
        for (std::size_t index = 0; index < kept.size(); ++index) {
            for (const ClassRun& run : m_nodes[kept[index]].runs)
                grown.counts(index, run.label) = run.weight;
        }
        if (m_options.keepsAnswers)
            grown.answers = answersOfRows(grown.tree, kept);
        return grown;
    }

    /// A node's runs still span its rows, since a partition stays within them.
    std::vector<Code> answersOfRows(const Tree& tree, std::span<const std::size_t> grownAs) const
    {
        std::vector<Code> answers(m_places.size(), missingCode);
        for (std::size_t index = 0; index < grownAs.size(); ++index) {
            if (!tree.nodes[index].isLeaf())
                continue;
            for (const ClassRun& run : m_nodes[grownAs[index]].runs) {
                for (const WeightedPlace& row : run.rows)
                    answers[m_table.rowAtPlace()[row.place]] = tree.nodes[index].label;
            }
        }
        return answers;
    }

    const CodedTable& m_table;
    const TreeOptions& m_options;
    const RunContext& m_context;
    PessimisticErrors m_pessimistic;
    Buffer<WeightedPlace> m_places;
    std::vector<Node> m_nodes;
};

} // namespace

GrownTree growTree(const CodedTable& table, std::span<const double> weights, const TreeOptions& options,
                   const RunContext& context)
{
    context.throwIfStopped();
    return TreeGrower(table, options, context).grow(weights);
}

PessimisticErrors::PessimisticErrors(double confidence)
    : m_confidence(confidence), m_z(std::numbers::sqrt2 * boost::math::erfc_inv(2 * confidence))
{
}

double PessimisticErrors::operator()(double weight, double errors) const
{
    // Wilson's limit with a continuity correction. Without errors the binomial limit is exact, and a fraction
    // of one error lies between the two.
    const double counted = std::max(errors, 1.0) + 0.5;
    const double zz = m_z * m_z;
    const double limit =
        counted >= weight
            ? weight
            : (counted + zz / 2 + m_z * std::sqrt(counted * (1 - counted / weight) + zz / 4)) / (1 + zz / weight);
    return errors >= 1 ? limit : std::lerp(weight * (1 - std::pow(m_confidence, 1 / weight)), limit, errors);
}

} // namespace thymus
