#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/learners/catalogue.h"
#include "core/learners/trees/tree_growth.h"
#include "core/math/information.h"
#include "core/math/softmax.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/letters.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <random>

namespace thymus::test {

class TreeTest : public QObject {
    Q_OBJECT

    static ModelPtr fit(const std::string& spec, const DataView& rows)
    {
        return makeLearner(Spec::parse(spec))->fit(rows, RunContext());
    }

    static std::string answers(const ModelPtr& model, const DataView& rows)
    {
        const Matrix chances = predictProbabilities(*model, rows, RunContext());
        std::string text;
        for (std::size_t row = 0; row < chances.rows(); ++row)
            text += rows.schema().classes()[argMax(chances.row(row))];
        return text;
    }

    /// Six rows of a below 10 and four of b above 20.
    static DataView twoGroups()
    {
        return DataView(tableOf({numericColumn("x", {1, 2, 3, 4, 5, 10, 20, 21, 22, 23}),
                                 letterColumn("noise", "pqpqpqpqpq"), letterColumn("class", "aaaaaabbbb")}));
    }

    /// The class entropy, summed over both sides, after parting the rows at a value.
    static double bitsAfterCut(const DataView& rows, double threshold)
    {
        Matrix counts(2, rows.classCount());
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            counts(rows.predictor(0).number(row) <= threshold ? 0 : 1, rows.labels()[row]) += rows.weights()[row];
        return rowTotals(counts)[0] * entropy(counts.row(0)) + rowTotals(counts)[1] * entropy(counts.row(1));
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void outlineAndProbabilitiesMatchACalculationByHand()
    {
        const DataView rows = twoGroups();
        const ModelPtr model = fit("tree", rows);
        const TreeOutline root = model->summary().tree.value();
        QCOMPARE(root.rows, 10.0);
        QCOMPARE(root.shares, std::vector({0.6, 0.4}));
        QCOMPARE(root.children.at(0).text, "x ≤ 15");
        QCOMPARE(root.children.at(1).text, "x > 15");
        QCOMPARE(root.children.at(1).rows, 4.0);
        QVERIFY(root.children[0].children.empty());

        const double rootChance = (4 + 1.0) / 12;
        const double leafChance = (4 + 2 * rootChance) / 6;
        COMPARE_NEAR(predictProbabilities(*model, rows, RunContext())(9, 1), leafChance, 1e-12);
        const Explanation explanation = model->explain(rows, 9).value();
        QCOMPARE(explanation.contributions.size(), 1U);
        QCOMPARE(explanation.contributions[0].value, "23");
        COMPARE_NEAR(explanation.contributions[0].evidence[1], std::log(leafChance / rootChance), 1e-12);
    }

    void stumpFindsTheThresholdOfAnExhaustiveSearch()
    {
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            const DataView plain(randomTable({.rows = 80, .numeric = 1, .nominal = 0, .signal = 3, .seed = seed}));
            Random random(seed);
            std::vector<double> weights(plain.rowCount());
            std::ranges::generate(weights, [&] { return random.uniform(0.5, 1.5); });
            const DataView rows = plain.withWeights(weights);
            double least = HUGE_VAL;
            for (std::size_t row = 0; row < rows.rowCount(); ++row)
                least = std::min(least, bitsAfterCut(rows, rows.predictor(0).number(row)));
            const Tree tree =
                growTree(CodedTable(rows, RunContext()), weights, {.depth = 1, .prune = false}, RunContext()).tree;
            QCOMPARE(tree.nodes.size(), 3U);
            COMPARE_NEAR(bitsAfterCut(rows, tree.nodes[0].threshold), least, 1e-3);
        }
    }

    void roughRankingStillFindsTheBestThresholdOfTheChosenColumn()
    {
        for (std::size_t boundary = 20; boundary < 180; boundary += 7) {
            std::vector<double> rising(200);
            std::iota(rising.begin(), rising.end(), 0);
            std::vector<double> mixed = rising;
            std::ranges::shuffle(mixed, std::mt19937(boundary));
            const std::string classes = std::string(boundary, 'a') + std::string(rising.size() - boundary, 'b');
            const DataView rows(
                tableOf({numericColumn("mixed", mixed), numericColumn("rising", rising), letterColumn("y", classes)}));
            const Tree tree = growTree(CodedTable(rows, RunContext()), rows.weights(),
                                       {.rules = {.ranksRoughly = true}}, RunContext())
                                  .tree;
            QCOMPARE(tree.nodes.size(), 3U);
            QCOMPARE(tree.nodes[0].predictor, 1U);
            QCOMPARE(tree.nodes[0].threshold, static_cast<double>(boundary) - 0.5);
        }
    }

    void gainRatioPrefersTheLopsidedTest()
    {
        // Gains of 0.278 and 0.236 bits a row, over split entropies of 1 and 0.722.
        const DataView rows(
            tableOf({letterColumn("even", "ppppppppqqqqqqqqqqpp"), letterColumn("lopsided", "ppppqqqqqqqqqqqqqqqq"),
                     letterColumn("weak", "ppppppqqqqppppqqqqqq"), letterColumn("class", "aaaaaaaaaabbbbbbbbbb")}));
        QVERIFY(fit("tree:depth=1", rows)->summary().tree->children.at(0).text.starts_with("lopsided"));
        QVERIFY(fit("tree:depth=1,criterion=gain", rows)->summary().tree->children.at(0).text.starts_with("even"));
    }

    void everyLeafHoldsTheRowsThatAreSentToIt()
    {
        for (std::uint64_t seed = 1; seed <= 8; ++seed) {
            const DataView rows(
                randomTable({.rows = 600, .numeric = 5, .nominal = 5, .missingShare = 0.2, .seed = seed}));
            const GrownTree grown =
                growTree(CodedTable(rows, RunContext()), rows.weights(), {.prune = false}, RunContext());
            QVERIFY(grown.tree.nodes.size() > 20);
            Matrix counts = grown.counts;
            const std::vector<std::uint32_t> leaves = grown.tree.leavesOf(rows);
            for (std::size_t row = 0; row < leaves.size(); ++row)
                counts(leaves[row], rows.labels()[row]) -= 1;
            for (const std::uint32_t leaf : leaves)
                QVERIFY(std::ranges::all_of(counts.row(leaf), [](double count) { return count == 0; }));
        }
    }

    void growingGivesTheAnswersOfTheFinishedTree()
    {
        const DataView rows(randomTable({.rows = 3000, .classes = 6, .missingShare = 0.1}));
        Random random(4);
        std::vector<double> weights(rows.rowCount());
        std::ranges::generate(weights, [&] { return random.below(5) == 0 ? 0 : std::exp(2 * random.normal()); });
        const GrownTree grown = growTree(CodedTable(rows, RunContext()), weights, {.keepsAnswers = true}, RunContext());
        const std::vector<std::uint32_t> leaves = grown.tree.leavesOf(rows);
        QCOMPARE_GT(grown.tree.nodes.size(), 100U);
        for (std::size_t row = 0; row < leaves.size(); ++row)
            QCOMPARE(grown.answers[row], weights[row] > 0 ? grown.tree.nodes[leaves[row]].label : missingCode);
    }

    void missingCellsGoWhereTheyHelp()
    {
        const double gap = missingNumber;
        const auto learned = [&](const std::string& classes) {
            const DataView rows(tableOf(
                {numericColumn("x", {1, 2, 3, 4, 5, 6, 7, 8, gap, gap, gap, gap}), letterColumn("class", classes)}));
            return answers(fit("tree:depth=1", rows), rows);
        };
        for (const std::string classes : {"aaaabbbbaaaa", "aaaabbbbbbbb", "aaaaaaaabbbb"})
            QCOMPARE(learned(classes), classes);
    }

    void unmetValuesGoToTheHeavierSide()
    {
        const DataView words(tableOf({letterColumn("w", "pppppqqqz "), letterColumn("class", "bbbbbaaaaa")}));
        QCOMPARE(answers(fit("tree", words.slice(0, 8)), words), "bbbbbaaabb");
        const DataView numbers(
            tableOf({numericColumn("x", {1, 2, 3, 4, 5, 6, 7, 8, missingNumber}), letterColumn("class", "aaabbbbba")}));
        QCOMPARE(answers(fit("tree", numbers.slice(0, 8)), numbers), "aaabbbbbb");
    }

    void oneTestCanPartLabelsIntoTwoSets()
    {
        const std::string classes = "ababababababababababab";
        const DataView rows(tableOf({letterColumn("w", "pqrstupqrstupqrstupqrs"), letterColumn("class", classes)}));
        const ModelPtr model = fit("tree:depth=1", rows);
        QCOMPARE(answers(model, rows), classes);
        VERIFY_CONTAINS(model->summary().tree->children.at(0).text.c_str(), "w is one of");
    }

    void aWeightCountsAsRepeatedRows()
    {
        const DataView rows(randomTable({.rows = 100}));
        std::vector<double> weights(rows.rowCount());
        std::vector<RowIndex> repeated;
        for (RowIndex row = 0; row < weights.size(); ++row) {
            weights[row] = row % 3;
            repeated.insert(repeated.end(), row % 3, row);
        }
        QVERIFY(saveModel(*fit("tree", rows.withWeights(weights))) == saveModel(*fit("tree", rows.subset(repeated))));
    }

    void pessimisticErrorsFollowTheBinomialLimit()
    {
        const PessimisticErrors estimate(0.25);
        // Quinlan's example: U(0, 6) = 0.206, U(0, 9) = 0.143 and U(0, 1) = 0.750.
        COMPARE_NEAR(estimate(6, 0) / 6, 0.206, 1e-3);
        COMPARE_NEAR(estimate(9, 0) / 9, 0.143, 1e-3);
        COMPARE_NEAR(estimate(1, 0), 0.75, 1e-12);
        // The exact limit, scipy.stats.beta.ppf(0.75, 21, 80), is 0.2340.
        COMPARE_NEAR(estimate(100, 20) / 100, 0.2340, 1e-3);
    }

    void pruningShrinksATreeOfNoise()
    {
        const DataView rows(randomTable({.rows = 400, .numeric = 0, .nominal = 6, .classes = 2, .signal = 0}));
        const auto size = [&](const std::string& spec) { return saveModel(*fit(spec, rows)).at("nodes").size(); };
        QVERIFY(size("tree") < size("tree:prune=false"));
        QVERIFY(size("tree:confidence=0.001") < size("tree"));
    }

    void largeTreeIsTheSameOnOneThreadAndItsOutlineIsCut()
    {
        const DataView rows(randomTable({.rows = 8000, .numeric = 4, .nominal = 8, .classes = 4, .signal = 0.3}));
        const ModelPtr model = fit("tree:prune=false", rows);
        std::size_t shown = 0;
        std::size_t omitted = 0;
        const std::function<void(const TreeOutline&)> count = [&](const TreeOutline& node) {
            ++shown;
            omitted += node.omitted;
            std::ranges::for_each(node.children, count);
        };
        count(model->summary().tree.value());
        QCOMPARE(shown, 1001U);
        QCOMPARE(shown + omitted, saveModel(*model).at("nodes").size());
        const ThreadLimit alone(1);
        QVERIFY(saveModel(*fit("tree:prune=false", rows)) == saveModel(*model));
    }

    void damagedTreesAreRefused()
    {
        const DataView rows = twoGroups();
        for (const char* nodes : {"[]", "[0, 1]", "[[0, 0, 15, true], 0]", "[[0, 2, 15, true], 0, 1]", "[2]",
                                  "[[0, 1, [1, 0]], 0, 1]", "[[0, 1, [2]], 0, 1]", "[0, [0, 0, 15, true], 0]"}) {
            QVERIFY2(!refusalOf([&] { Tree::fromJson(Json::parse(nodes), rows.schema()); }).isEmpty(), nodes);
        }
    }
};

THYMUS_TEST(TreeTest)

} // namespace thymus::test

#include "tree_test.moc"
