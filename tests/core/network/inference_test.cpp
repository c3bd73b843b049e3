#include "core/network/editing.h"
#include "core/network/sampling.h"
#include "tests/support/networks.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <array>

namespace thymus::test {

class InferenceTest : public QObject {
    Q_OBJECT

    static NodeEvidence evidenceOf(const Observations& rows, std::size_t row)
    {
        NodeEvidence evidence;
        for (const std::vector<State>& column : rows.columns)
            evidence.push_back(column[row]);
        return evidence;
    }

    static Network binaryNodes(const Arcs& arcs)
    {
        Network network;
        for (std::size_t node = 0; node < arcs.size(); ++node)
            network.nodes.push_back({"n" + std::to_string(node), {"no", "yes"}});
        return network.withArcs(arcs);
    }

    /// Each node has the ten before it as parents, so three cliques have 2,048 cells each.
    static Network denseNetwork()
    {
        Arcs arcs(13);
        for (std::size_t node = 0; node < arcs.size(); ++node) {
            for (std::size_t parent = node > 10 ? node - 10 : 0; parent < node; ++parent)
                arcs[node].push_back(parent);
        }
        Network network = binaryNodes(arcs);
        Random random(1);
        randomiseTables(network, random);
        return network;
    }

private slots:
    void agreesWithEnumeration()
    {
        for (std::uint64_t seed = 1; seed <= 60; ++seed) {
            const Network network = randomNetwork(1 + seed % 9, 0.15 + 0.1 * static_cast<double>(seed % 5), seed);
            const Observations rows = sampleRows(network, 11, 0.6, RunContext(seed));
            const Inference inference(network);
            const std::size_t target = seed % network.size();
            const std::size_t states = network.nodes[target].states.size();
            std::vector<double> batch(rows.rowCount() * states);
            const auto logChances = inference.posteriors({rows, 0, 11}, std::array{target}, batch, RunContext());
            for (std::size_t row = 0; row < rows.rowCount(); ++row) {
                const NodeEvidence evidence = evidenceOf(rows, row);
                const Beliefs wanted = enumeratedBeliefs(network, evidence);
                const Beliefs got = inference.beliefs(evidence);
                COMPARE_NEAR(got.logEvidence, wanted.logEvidence, 1e-10);
                COMPARE_NEAR(logChances[row], wanted.logEvidence, 1e-10);
                COMPARE_NEAR(batch[row * states], wanted.nodes[target][0], 1e-12);
                COMPARE_NEAR(queryNetwork(network, target, evidence)[0], wanted.nodes[target][0], 1e-12);
                for (std::size_t node = 0; node < network.size(); ++node)
                    COMPARE_NEAR(got.nodes[node].back(), wanted.nodes[node].back(), 1e-12);
            }
        }
    }

    void expectedCountsAgreeWithEnumeration_data()
    {
        QTest::addColumn<bool>("dense");
        QTest::addColumn<double>("missing");
        QTest::newRow("small cliques") << false << 0.5;
        QTest::newRow("large cliques, few gaps") << true << 0.1;
        QTest::newRow("large cliques, many gaps") << true << 0.7;
    }

    void expectedCountsAgreeWithEnumeration()
    {
        QFETCH(const bool, dense);
        QFETCH(const double, missing);
        const Network network = dense ? denseNetwork() : randomNetwork(7, 0.5, 3);
        Observations rows = sampleRows(network, 13, missing, RunContext());
        rows.weights[4] = 2.5;
        Observations completions = Observations::unknown(network.size(), 0);
        for (std::size_t row = 0; row < rows.rowCount(); ++row) {
            const double total = std::exp(enumeratedBeliefs(network, evidenceOf(rows, row)).logEvidence);
            enumerate(network, evidenceOf(rows, row), [&](const std::vector<State>& states, double chance) {
                for (std::size_t node = 0; node < states.size(); ++node)
                    completions.columns[node].push_back(states[node]);
                completions.weights.push_back(rows.weights[row] * chance / total);
            });
        }
        const FamilyCounts wanted = countFamilies(network, completions);
        FamilyCounts got = countFamilies(network, Observations::unknown(network.size(), 0));
        Inference(network).addExpectedCounts({rows, 0, 13}, got, RunContext());
        for (std::size_t node = 0; node < network.size(); ++node) {
            for (std::size_t cell = 0; cell < got[node].size(); ++cell)
                COMPARE_NEAR(got[node][cell], wanted[node][cell], 1e-10);
        }
    }

    void samplesAndCompletionsFollowTheTables()
    {
        const Network network = sinusNetwork();
        const Observations gappy = sampleRows(network, 60'000, 0.5, RunContext());
        COMPARE_NEAR(static_cast<double>(std::ranges::count(gappy.columns[2], unknownState)), 30'000, 500);
        for (const Observations& rows :
             {sampleRows(network, 60'000, 0, RunContext()), Inference(network).drawCompletion(gappy, RunContext(2))}) {
            QVERIFY(rows.incompleteRows().empty());
            Network counted = network;
            estimateTables(counted, countFamilies(network, rows), 0);
            COMPARE_NEAR(largestTableGap(counted, network), 0, 0.012);
        }
    }

    void thousandsOfFindingsDoNotUnderflow()
    {
        Arcs arcs(3001, {0});
        arcs[0].clear();
        Network network = binaryNodes(arcs);
        NodeEvidence evidence{unknownState};
        for (std::size_t node = 1; node < network.size(); ++node) {
            network.nodes[node].table = {0.9, 0.1, 0.1, 0.9};
            evidence.push_back(static_cast<State>(node % 2));
        }
        evidence[2] = unknownState;
        const Beliefs beliefs = Inference(network).beliefs(evidence);
        COMPARE_NEAR(beliefs.nodes[0][1], 0.9, 1e-9);
        COMPARE_NEAR(beliefs.logEvidence, 1499 * std::log(0.09) + std::log(0.5), 1e-6);
    }

    void refusesImpossibleEvidence()
    {
        Network network = binaryNodes({{}, {0}});
        network.nodes[1].table = {1, 0, 0.5, 0.5};
        VERIFY_CONTAINS(refusalOf([&] { Inference(network).beliefs({0, 1}); }), "impossible");
    }

    void refusesADenseNetworkButAnswersWhatNeedsOnlyAPart()
    {
        constexpr std::size_t side = 40;
        Arcs grid(side * side);
        for (std::size_t node = 0; node < grid.size(); ++node) {
            if (node % side > 0)
                grid[node].push_back(node - 1);
            if (node >= side)
                grid[node].push_back(node - side);
        }
        const Network network = binaryNodes(grid);
        VERIFY_CONTAINS(refusalOf([&] { Inference{network}; }), "too dense");
        COMPARE_NEAR(queryNetwork(network, side + 1, NodeEvidence(grid.size(), unknownState))[0], 0.5, 1e-12);
    }

    void editsKeepWhatTheTablesSay()
    {
        const Network sinus = sinusNetwork();
        const NodeEvidence headache{unknownState, unknownState, unknownState, 1, unknownState};
        const double flu = queryNetwork(sinus, 0, headache)[1];
        const Network joined = withArc(sinus, 0, 3);
        COMPARE_NEAR(queryNetwork(joined, 0, headache)[1], flu, 1e-12);
        COMPARE_NEAR(largestTableGap(withoutArc(joined, 0, 3), sinus), 0, 1e-15);
        COMPARE_NEAR(queryNetwork(withStates(sinus, 0, {"yes", "no"}, {1, 0}), 0, headache)[0], flu, 1e-12);
        for (const Network& edited : {withStates(sinus, 1, {"no", "mild", "yes"}, {0, unknownState, 1}),
                                      withStates(sinus, 2, {"yes"}, {1}), withoutNode(sinus, 1)})
            QCOMPARE(refusalOf([&] { edited.check(); }), "");
        QCOMPARE(withoutNode(sinus, 1).arcs(), (Arcs{{}, {0}, {1}, {1}}));
        VERIFY_CONTAINS(refusalOf([&] { withArc(sinus, 4, 0); }), "Flu → Sinus → Nose → Flu");
        VERIFY_CONTAINS(refusalOf([&] { withArc(sinus, 0, 0); }), "cycle");
        VERIFY_CONTAINS(refusalOf([&] { withNode(sinus, {"Flu", {"a"}}); }), "Two nodes");
    }

    void aRowCanBeTypedFromLeftToRight()
    {
        Network network = withNode({}, {"x", {"a", "b", "c"}});
        network = withProbability(withProbability(network, 0, 0, 0, 0.7), 0, 0, 1, 0.2);
        QCOMPARE(network.nodes[0].table[0], 0.7);
        COMPARE_NEAR(network.nodes[0].table[2], 0.1, 1e-12);
        COMPARE_NEAR(withProbability(network, 0, 0, 2, 0.55).nodes[0].table[0], 0.35, 1e-12);
    }
};

THYMUS_TEST(InferenceTest)

} // namespace thymus::test

#include "inference_test.moc"
