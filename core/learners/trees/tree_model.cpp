#include "core/learners/trees/tree_model.h"

#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/math/information.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <queue>

namespace thymus {
namespace {

std::string labelListText(const std::vector<Code>& codes, const Attribute& attribute)
{
    std::vector<std::string> labels(codes.size());
    std::ranges::transform(codes, labels.begin(), [&](Code code) { return attribute.labels[code]; });
    return listedBriefly(labels, 6);
}

std::string branchText(const TreeNode& node, bool first, const Attribute& attribute)
{
    const std::string& name = attribute.name;
    if (!attribute.isNumeric()) {
        const std::string labels = labelListText(node.firstLabels, attribute);
        if (node.firstLabels.size() == 1)
            return name + (first ? " = " : " ≠ ") + labels;
        return first ? phrase("%1 is one of %2", name, labels) : phrase("%1 is none of %2", name, labels);
    }
    if (node.threshold == Tree::anyNumber)
        return first ? phrase("%1 is known", name) : phrase("%1 is missing", name);
    // Twelve digits keep a threshold apart from its neighbours and hide the rounding of a midpoint.
    const std::string bound = attribute.type == ColumnType::Date ? valueText(attribute.type, node.threshold)
                                                                 : formatSignificant(node.threshold, 12);
    return name + (first ? " ≤ " : " > ") + bound;
}

/// The tests from this node on, with `valueOf` a leaf at their ends.
Formula treeFormula(const Tree& tree, std::size_t index, const ModelFormulas& formulas,
                    const std::function<double(std::size_t)>& valueOf)
{
    const TreeNode& node = tree.nodes[index];
    if (node.isLeaf())
        return formulas.graph().constant(valueOf(index));
    const PredictorFormula& predictor = formulas.predictors[node.predictor];
    const auto goesFirst = [&](Code code) { return std::ranges::binary_search(node.firstLabels, code); };
    const Formula test = predictor.isNumber() ? predictor.atMost(node.threshold, node.missingGoesFirst)
                                              : predictor.labels.satisfies(goesFirst);
    const Formula first = treeFormula(tree, node.firstChild, formulas, valueOf);
    return branch(test, first, treeFormula(tree, node.firstChild + 1, formulas, valueOf));
}

class TreeModel : public Model {
public:
    TreeModel(GrownTree grown, std::shared_ptr<const Schema> schema)
        : m_tree(std::move(grown.tree)),
          m_counts(std::move(grown.counts)),
          m_weights(rowTotals(m_counts)),
          m_scores(m_counts.rows(), m_counts.columns(), 1 / static_cast<double>(m_counts.columns())),
          m_schema(std::move(schema))
    {
        // On arrival a node's row holds its parent's probabilities.
        for (std::size_t index = 0; index < m_tree.nodes.size(); ++index) {
            const TreeNode& node = m_tree.nodes[index];
            for (std::size_t c = 0; c < m_scores.columns(); ++c) {
                const double overall = index == 0 ? m_scores(0, c) : std::exp(m_scores(0, c));
                const double chance =
                    std::max(1e-12, (m_counts(index, c) + m_scores(index, c) + overall) / (m_weights[index] + 2));
                if (!node.isLeaf())
                    m_scores(node.firstChild, c) = m_scores(node.firstChild + 1, c) = chance;
                m_scores(index, c) = std::log(chance);
            }
        }
    }

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        auto out = scores.begin();
        for (const std::uint32_t leaf : m_tree.leavesOf(rows))
            out = std::ranges::copy(m_scores.row(leaf), out).out;
    }

    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override
    {
        Explanation explanation{{m_scores.row(0).begin(), m_scores.row(0).end()}, {}};
        std::vector<Contribution>& parts = explanation.contributions;
        for (std::size_t index = 0; !m_tree.nodes[index].isLeaf();) {
            const TreeNode& node = m_tree.nodes[index];
            const ColumnView cells = rows.predictor(node.predictor);
            const std::size_t child =
                cells.attribute().absent ? m_tree.childWithoutColumn(node) : Tree::childOf(node, cells, row);
            // A predictor that the path tests again stays one line.
            auto part = std::ranges::find(parts, node.predictor, [](const auto& known) { return known.predictors[0]; });
            if (part == parts.end()) {
                part = parts.insert(part, {cells.attribute().name,
                                           cells.cellText(row),
                                           {node.predictor},
                                           1,
                                           std::vector<double>(m_scores.columns())});
            }
            for (std::size_t c = 0; c < m_scores.columns(); ++c)
                part->evidence[c] += m_scores(child, c) - m_scores(index, c);
            index = child;
        }
        return explanation;
    }

    ModelSummary summary() const override
    {
        const std::size_t leaves = (m_tree.nodes.size() + 1) / 2;
        std::string note = leaves == 1 ? phrase("The tree is a single leaf: no test improved it enough.")
                                       : phrase("The tree has %1 leaves and a depth of %2.", leaves,
                                                std::ranges::max(m_tree.depths()));
        return {.notes = {std::move(note)}, .tree = outline()};
    }

    bool describe(ModelFormulas& formulas) const override
    {
        CodeFormula leaf;
        leaf.place = treeFormula(m_tree, 0, formulas, [&](std::size_t index) {
            leaf.codes.push_back(static_cast<Code>(index));
            return static_cast<double>(leaf.codes.size() - 1);
        });
        leaf.place.named(phrase("leaf"));
        formulas.addTable(phrase("leaf"), {leaf},
                          [this](std::span<const Code> node, std::size_t c) { return m_scores(node[0], c); });
        return true;
    }

    std::string kind() const override { return "tree"; }

    Json state() const override
    {
        return {{"nodes", m_tree.toJson()}, {"counts", std::vector(m_counts.cells().begin(), m_counts.cells().end())}};
    }

private:
    TreeOutline outlineOfNode(std::size_t index, std::string text, const std::vector<std::size_t>& below) const
    {
        TreeOutline shown{std::move(text), {}, m_weights[index], {}, below[index]};
        for (const double count : m_counts.row(index))
            shown.shares.push_back(shown.rows > 0 ? count / shown.rows : 0);
        return shown;
    }

    /// Opens the heaviest nodes first, up to a size that can be drawn.
    TreeOutline outline() const
    {
        constexpr std::size_t testLimit = 500;
        std::vector<std::size_t> below(m_tree.nodes.size());
        for (std::size_t index = below.size(); index-- > 0;) {
            if (const TreeNode& node = m_tree.nodes[index]; !node.isLeaf())
                below[index] = 2 + below[node.firstChild] + below[node.firstChild + 1];
        }
        TreeOutline root = outlineOfNode(0, phrase("All rows"), below);
        std::priority_queue<std::tuple<double, std::size_t, TreeOutline*>> closed;
        closed.emplace(root.rows, 0, &root);
        for (std::size_t opened = 0; opened < testLimit && !closed.empty();) {
            const auto [rows, index, shown] = closed.top();
            closed.pop();
            const TreeNode& node = m_tree.nodes[index];
            if (node.isLeaf())
                continue;
            const Attribute& attribute = *m_schema->predictors[node.predictor];
            shown->omitted = 0;
            shown->children = {outlineOfNode(node.firstChild, branchText(node, true, attribute), below),
                               outlineOfNode(node.firstChild + 1, branchText(node, false, attribute), below)};
            for (std::size_t side = 0; side < 2; ++side)
                closed.emplace(shown->children[side].rows, node.firstChild + side, &shown->children[side]);
            ++opened;
        }
        return root;
    }

    Tree m_tree;
    Matrix m_counts;
    std::vector<double> m_weights;
    Matrix m_scores;
    std::shared_ptr<const Schema> m_schema;
};

class VotingTree : public Model {
public:
    explicit VotingTree(Tree tree) : m_tree(std::move(tree)) {}

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        std::ranges::fill(scores, 0);
        const std::vector<std::uint32_t> leaves = m_tree.leavesOf(rows);
        for (std::size_t row = 0; row < leaves.size(); ++row)
            scores[row * rows.classCount() + m_tree.nodes[leaves[row]].label] = 1;
    }

    bool describe(ModelFormulas& formulas) const override
    {
        formulas.addVote(
            treeFormula(m_tree, 0, formulas, [this](std::size_t leaf) { return m_tree.nodes[leaf].label; }));
        return true;
    }

    std::string kind() const override { return "voting-tree"; }
    Json state() const override { return {{"nodes", m_tree.toJson()}}; }

private:
    Tree m_tree;
};

} // namespace

ModelPtr makeTreeModel(GrownTree grown, std::shared_ptr<const Schema> schema)
{
    return std::make_shared<TreeModel>(std::move(grown), std::move(schema));
}

ModelPtr makeVotingTree(Tree tree)
{
    return std::make_shared<VotingTree>(std::move(tree));
}

void addTreeLoaders(Catalogue& catalogue)
{
    catalogue.loaders["tree"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        Tree tree = Tree::fromJson(state.at("nodes"), *schema);
        const std::vector<double> stored = storedNumbers(state.at("counts"), tree.nodes.size() * schema->classCount());
        requireStored(std::ranges::all_of(stored, [](double count) { return count >= 0; }), "tree counts");
        Matrix counts(tree.nodes.size(), schema->classCount());
        std::ranges::copy(stored, counts.cells().begin());
        return makeTreeModel({std::move(tree), std::move(counts)}, schema);
    };
    catalogue.loaders["voting-tree"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        return makeVotingTree(Tree::fromJson(state.at("nodes"), *schema));
    };
}

} // namespace thymus
