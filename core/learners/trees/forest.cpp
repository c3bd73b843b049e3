#include "core/learners/trees/forest.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/learners/trees/forest_tree.h"

#include <boost/random/discrete_distribution.hpp>

#include <atomic>
#include <numeric>

namespace thymus {
namespace {

struct ForestOptions {
    int trees = 100;
    /// 0 for the square root of the predictors.
    int columns = 0;
    int depth = 0;
    int leaf = 1;
    int rows = 100'000;
};

/// The probabilities are the trees' mean class shares, with one more tree that gives all classes the same share.
class ForestModel : public Model {
public:
    explicit ForestModel(std::vector<ForestTree> trees) : m_trees(std::move(trees)) {}

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        std::ranges::fill(scores, 1 / static_cast<double>(rows.classCount()));
        for (const ForestTree& tree : m_trees)
            tree.addVotes(rows, scores);
        for (double& score : scores)
            score = std::log(score / static_cast<double>(m_trees.size() + 1));
    }

    ModelSummary summary() const override
    {
        const std::size_t leaves = std::transform_reduce(m_trees.begin(), m_trees.end(), std::size_t{0}, std::plus(),
                                                         std::mem_fn(&ForestTree::leafCount));
        return {.notes = {phrase("Trees in the forest: %1. Mean number of leaves: %2.", m_trees.size(),
                                 (leaves + m_trees.size() / 2) / m_trees.size())}};
    }

    std::string kind() const override { return "forest"; }

    Json state() const override
    {
        Json::array_t trees(m_trees.size());
        parallelFor(trees.size(), [&](std::size_t index) { trees[index] = m_trees[index].toJson(); });
        Json json;
        json["trees"] = std::move(trees);
        return json;
    }

private:
    std::vector<ForestTree> m_trees;
};

/// Draws rows with replacement, each in proportion to its weight, so that a tree sees only whole counts.
class Bootstrap {
public:
    Bootstrap(const DataView& rows, std::size_t draws) : m_rows(rows.rowCount()), m_draws(std::min(draws, m_rows))
    {
        if (rows.isWeighted())
            m_byWeight.emplace(rows.weights().begin(), rows.weights().end());
    }

    std::vector<double> counts(std::uint64_t seed) const
    {
        std::vector<double> drawn(m_rows);
        std::mt19937_64 engine(seed);
        Random random(seed);
        for (std::size_t draw = 0; draw < m_draws; ++draw)
            ++drawn[m_byWeight ? (*m_byWeight)(engine) : random.below(m_rows)];
        return drawn;
    }

private:
    std::size_t m_rows;
    std::size_t m_draws;
    std::optional<boost::random::discrete_distribution<std::size_t>> m_byWeight;
};

class ForestLearner : public Learner {
public:
    explicit ForestLearner(ForestOptions options) : m_options(options) {}

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        const CodedTable table(training, context);
        const auto usual = static_cast<std::size_t>(std::max(1.0, std::sqrt(training.predictorCount())));
        const SplitRules rules{SplitCriterion::Gain, static_cast<double>(m_options.leaf),
                               m_options.columns > 0 ? static_cast<std::size_t>(m_options.columns) : usual};
        const Bootstrap bootstrap(training, m_options.rows);
        std::vector<ForestTree> trees(m_options.trees);
        std::atomic<int> grown = 0;
        parallelFor(trees.size(), [&](std::size_t index) {
            if (index > 0 && context.shouldWrapUp())
                return;
            const RunContext own = context.child(index);
            trees[index] =
                ForestTree(growTree(table, bootstrap.counts(own.seed()), {m_options.depth, rules, false}, own));
            context.reportProgress(++grown / static_cast<double>(m_options.trees));
        });
        std::erase_if(trees, [](const ForestTree& tree) { return tree.leafCount() == 0; });
        return std::make_shared<ForestModel>(std::move(trees));
    }

private:
    ForestOptions m_options;
};

LearnerPtr makeForestLearner(Parameters& parameters)
{
    ForestOptions options;
    parameters.integer(
        options.trees,
        {"trees", phrase("Trees"), phrase("More trees give more stable probabilities, and take longer.")}, 1, 2000);
    parameters.integer(
        options.columns,
        {"columns", phrase("Columns for each test"),
         phrase(
             "Each test is the best of this many random columns. 0 uses the square root of the number of predictors."),
         "mtry"},
        0, 100'000);
    parameters.integer(options.depth,
                       {"depth", phrase("Maximum depth"),
                        phrase("The maximum number of tests from the root to a leaf. 0 sets no limit.")},
                       0, maxTreeDepth);
    parameters.integer(
        options.leaf,
        {"leaf", phrase("Minimum rows in a leaf"), phrase("A test must send this many rows to each side.")}, 1,
        1'000'000);
    parameters.integer(options.rows,
                       {"rows", phrase("Maximum rows for each tree"),
                        phrase("Each tree's bootstrap sample has as many rows as the table, up to this number.")},
                       10, 10'000'000);
    return std::make_shared<ForestLearner>(options);
}

} // namespace

void addRandomForest(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "forest",
        .name = phrase("Random forest"),
        .family = Family::Trees,
        .summary = phrase("Averages many decision trees, each grown on random rows and columns."),
        .citation = Citation{{"Breiman, Leo"}, "Random forests", "Machine Learning 45(1), 5-32", 2001},
        .make = makeForestLearner,
    });
    catalogue.loaders["forest"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        const Json& stored = state.at("trees");
        requireStored(stored.is_array() && !stored.empty(), "forest");
        std::vector<ForestTree> trees(stored.size());
        parallelFor(trees.size(),
                    [&](std::size_t index) { trees[index] = ForestTree::fromJson(stored[index], *schema); });
        return std::make_shared<ForestModel>(std::move(trees));
    };
}

} // namespace thymus
