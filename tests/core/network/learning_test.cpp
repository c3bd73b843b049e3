#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/network/columns.h"
#include "core/network/em.h"
#include "core/network/order_search.h"
#include "core/network/sampling.h"
#include "tests/support/networks.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <set>

namespace thymus::test {

class NetworkLearningTest : public QObject {
    Q_OBJECT

    static Network rainAndWet()
    {
        return Network{"", {{"rain", {"no", "yes"}}, {"wet", {"no", "yes"}}}}.withArcs({{}, {0}});
    }

    static Observations withoutSinus(std::size_t count)
    {
        Observations rows = sampleRows(sinusNetwork(), count, 0, RunContext());
        std::ranges::fill(rows.columns[2], unknownState);
        return rows;
    }

    static std::set<std::pair<std::size_t, std::size_t>> skeleton(const Network& network)
    {
        std::set<std::pair<std::size_t, std::size_t>> edges;
        for (std::size_t node = 0; node < network.size(); ++node) {
            for (const std::size_t parent : network.nodes[node].parents)
                edges.insert(std::minmax(node, parent));
        }
        return edges;
    }

private slots:
    void oneStepByHand()
    {
        // The last row is shared 1 : 1 between no rain and rain.
        const Observations rows{{{0, 0, 1, unknownState}, {0, 1, 1, 1}}, {1, 1, 1, 1}};
        const EmResult result =
            learnTables(rainAndWet(), rows, {.restarts = 1, .iterations = 1, .alpha = 0}, RunContext());
        QCOMPARE(result.network.nodes[0].table, (std::vector{0.625, 0.375}));
        QCOMPARE(result.network.nodes[1].table, (std::vector{0.4, 0.6, 0.0, 1.0}));
        COMPARE_NEAR(result.logLikelihood, std::log(0.25 * 0.375 * 0.375 * 0.75), 1e-12);
    }

    void completeRowsAreCounted()
    {
        const EmResult result = learnTables(rainAndWet(), {{{0, 0, 1}, {0, 1, 1}}, {1, 2, 1}}, {}, RunContext());
        QCOMPARE(result.iterations, 1);
        QCOMPARE(result.network.nodes[1].table, (std::vector{0.4, 0.6, 1.0 / 3, 2.0 / 3}));
    }

    void likelihoodNeverFalls()
    {
        for (std::uint64_t seed = 1; seed <= 12; ++seed) {
            const Network network = randomNetwork(8, 0.4, seed);
            Observations rows = sampleRows(network, 150, 0.3, RunContext(seed));
            std::ranges::fill(rows.columns[seed % 8], unknownState);
            TraceRecorder recorder;
            learnTables(network, rows, {3, 40, 0, 0}, RunContext(seed).withTrace(&recorder));
            const Trace trace = recorder.snapshot();
            QCOMPARE(trace.points.size(), 41U);
            QCOMPARE(trace.layout.series.size(), 4U);
            for (std::size_t step = 1; step < trace.points.size(); ++step) {
                for (std::size_t start = 0; start < 4; ++start)
                    QVERIFY(trace.points[step].values[start] >= trace.points[step - 1].values[start] - 1e-9);
            }
        }
    }

    void recoversTablesWithAFifthMissing()
    {
        const Network truth = sinusNetwork();
        const Observations rows = sampleRows(truth, 50'000, 0.2, RunContext());
        COMPARE_NEAR(largestTableGap(learnTables(truth.withArcs(truth.arcs()), rows, {}, RunContext()).network, truth),
                     0, 0.015);
    }

    void recoversAHiddenNodeUnderItsOwnNames()
    {
        const Network truth = sinusNetwork();
        const Observations rows = withoutSinus(200'000);
        Network hint = truth.withArcs(truth.arcs());
        const double stuck = learnTables(hint, rows, {.restarts = 1}, RunContext()).logLikelihood;
        hint.nodes[3].table = {0.5001, 0.4999, 0.4999, 0.5001};
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            const EmResult result = learnTables(hint, rows, {.restarts = 3, .tolerance = 1e-8}, RunContext(seed));
            QVERIFY(result.logLikelihood > stuck + 1000);
            COMPARE_NEAR(largestTableGap(result.network, truth), 0, 0.03);
        }
    }

    void threadsChangeNothingAndStopsAreHeard()
    {
        const Network network = randomNetwork(12, 0.3, 5);
        const Observations rows = sampleRows(network, 1500, 0.2, RunContext());
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Stopped, learnTables(network, rows, {}, RunContext(1, stop.get_token())));
        QCOMPARE(learnTables(network, rows, {}, RunContext(1, {}, stop.get_token())).iterations, 1);
        const Network together = learnTables(network, rows, {.iterations = 5}, RunContext()).network;
        const ThreadLimit alone(1);
        QVERIFY(learnTables(network, rows, {.iterations = 5}, RunContext()).network == together);
    }

    void reportsAnImpossibleRowAndLearnsFromIt()
    {
        Network network = rainAndWet();
        network.nodes[1].table = {1, 0, 1, 0};
        const Observations rows{{{0, 1, unknownState}, {0, 0, 1}}, {1, 1, 1}};
        const RunContext context;
        QVERIFY(std::isfinite(learnTables(network, rows, {.restarts = 1, .alpha = 0}, context).logLikelihood));
        VERIFY_CONTAINS(QString::fromStdString(context.warnings().at(0)), "Row 3");
        VERIFY_CONTAINS(refusalOf([&] { learnTables(network, rows, {.iterations = 0}, context); }), "Row 3");
    }

    void infersTheLikeliestCells()
    {
        const Network network = sinusNetwork();
        const Observations rows{{{1}, {0}, {unknownState}, {1}, {1}}, {1}};
        const InferredCells cells = inferCells(network, rows, RunContext());
        QCOMPARE(cells.rows.columns[2][0], 1);
        COMPARE_NEAR(cells.chances[2][0], enumeratedBeliefs(network, {1, 0, unknownState, 1, 1}).nodes[2][1], 1e-6);
        QVERIFY(std::isnan(cells.chances[0][0]));
    }

    void hillClimbingFindsTheArcs()
    {
        const Network truth = sinusNetwork();
        for (const double missing : {0.0, 0.2}) {
            const Network found =
                learnStructure(truth, sampleRows(truth, 8000, missing, RunContext()), {}, RunContext());
            QCOMPARE(skeleton(found), skeleton(truth));
            QCOMPARE(found.nodes[2].parents.size(), 2U);
        }
    }

    void familyScoresAreBicByHand()
    {
        // Rain : dry is 3 : 5. Wet is 1 of 5 when dry, and 2.5 of 3 in rain.
        const Observations rows{{{0, 0, 1, 1}, {0, 1, 0, 1}}, {4, 1, 0.5, 2.5}};
        const std::vector<std::size_t> states{2, 2};
        const StructureOptions options;
        const RunContext context;
        FamilyScores scores(rows, states, options, context);
        const double wanted =
            4 * std::log(0.8) + std::log(0.2) + 0.5 * std::log(1.0 / 6) + 2.5 * std::log(5.0 / 6) - std::log(8.0);
        COMPARE_NEAR(scores.of(0, {}), 5 * std::log(5.0 / 8) + 3 * std::log(3.0 / 8) - std::log(8.0) / 2, 1e-12);
        COMPARE_NEAR(scores.of(1, {0}), wanted, 1e-12);
        COMPARE_NEAR(scores.withEach(1, {}, {0})[0], wanted, 1e-12);
        QCOMPARE(scores.withEach(1, {0}, {0, 1}), std::vector(2, FamilyScores::forbidden));
    }

    void movingNodesFindsAColliderThatWasLearnedBackwards()
    {
        const Network truth = sinusNetwork();
        const Observations rows = sampleRows(truth, 8000, 0, RunContext());
        const std::vector<std::size_t> states = truth.stateCounts();
        const StructureOptions options;
        const RunContext context;
        FamilyScores scores(rows, states, options, context);
        Arcs arcs = improveOrder(scores, {{2}, {0, 2}, {3, 4}, {4}, {}}, context);
        std::ranges::sort(arcs[2]);
        QCOMPARE(arcs, truth.arcs());
    }

    void randomStartsAreLeftOutWhereRowsFixTheTables()
    {
        const auto starts = [](const Observations& rows) {
            return learnTables(sinusNetwork(), rows, {}, RunContext()).logLikelihoods.size();
        };
        QCOMPARE(starts(sampleRows(sinusNetwork(), 2000, 0.3, RunContext())), 1U);
        QCOMPARE(starts(sampleRows(sinusNetwork(), 50, 0.3, RunContext())), 3U);
        QCOMPARE(starts(withoutSinus(50)), 10U);
    }

    void aLearnedStructureAllowsInference()
    {
        const Network truth = randomNetwork(25, 0.3, 2);
        const Observations rows = sampleRows(truth, 3000, 0, RunContext());
        QVERIFY(!JunctionTree::fits(learnStructure(truth, rows, {}, RunContext()).arcs(), truth.stateCounts(), 150));
        const Network thin = learnStructure(truth, rows, {.maxCliqueCells = 150}, RunContext());
        QVERIFY(thin.arcCount() > 5 && JunctionTree(thin).cellCount() <= 150);
    }

    void cellsFindTheirStates()
    {
        Network network{"",
                        {{"Age", {"<5", "5-12", "12+"}},
                         {"sick", {"TRUE", "FALSE"}},
                         {"size", {"small", "large"}},
                         {"word", {"a", "b"}},
                         {"ghost", {"x"}}}};
        const auto table = [](const std::string& word) {
            return networkRows(
                tableOf({numericColumn(" age", {4.9, 5, 12, 30}), numericColumn("sick", {1, 0, missingNumber, 1}),
                         numericColumn("size", {40, 10, 30, 20}), nominalColumn("word", {"A", "b", "", word})}));
        };
        const RunContext context;
        const ObservedNetwork observed = observe(network, table("a"), context);
        const std::vector<std::vector<State>> wanted{
            {0, 1, 1, 2}, {0, 1, -1, 0}, {1, 0, 1, 0}, {0, 1, -1, 0}, {-1, -1, -1, -1}};
        QCOMPARE(observed.rows.columns, wanted);
        QCOMPARE(observed.network.nodes[2].cuts, std::vector{25.0});
        QCOMPARE(context.warnings().size(), 1U);
        QCOMPARE(hiddenNodes(observed), std::vector<std::string>{"ghost"});
        VERIFY_CONTAINS(refusalOf([&] { observe(network, table("c"), context); }), "Row 4 has \"c\" for word");
        const DataView asLabels = networkRows(tableOf({nominalColumn("Age", {"3", "40"})}));
        QCOMPARE(observe(network, asLabels, context).rows.columns[0], (std::vector<State>{0, 2}));
        QCOMPARE(cutsInNames({"(-inf, -2.5]", "(-2.5, 1e+06]", "(1e+06, inf)"}), (std::vector{-2.5, 1e6}));
    }
};

THYMUS_TEST(NetworkLearningTest)

} // namespace thymus::test

#include "learning_test.moc"
