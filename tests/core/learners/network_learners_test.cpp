#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/network/columns.h"
#include "core/network/files/network_file.h"
#include "core/network/sampling.h"
#include "tests/support/networks.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

class NetworkLearnersTest : public QObject {
    Q_OBJECT

    static Matrix chancesOf(const std::string& spec, const DataView& training, const DataView& rows)
    {
        return predictProbabilities(*makeLearner(Spec::parse(spec))->fit(training, RunContext()), rows, RunContext());
    }

    /// The first node is the class, and never missing.
    static DataView rowsOf(const Network& network, Observations rows)
    {
        std::vector roles(network.size(), Role::Predictor);
        roles[0] = Role::Class;
        std::ranges::replace(rows.columns[0], unknownState, State{0});
        return DataView(tableOfRows(network, rows).withRoles(roles));
    }

    /// The largest gap between a learner's posterior and the true one, on rows with half their cells missing.
    static double gapToTruth(const std::string& spec, const Network& truth)
    {
        Observations asked = sampleRows(truth, 80, 0.5, RunContext(2));
        const Matrix chances =
            chancesOf(spec, rowsOf(truth, sampleRows(truth, 60'000, 0, RunContext())), rowsOf(truth, asked));
        double gap = 0;
        for (std::size_t row = 0; row < asked.rowCount(); ++row) {
            NodeEvidence evidence{unknownState};
            for (std::size_t node = 1; node < truth.size(); ++node)
                evidence.push_back(asked.columns[node][row]);
            gap = std::max(gap, std::abs(chances(row, 0) - enumeratedBeliefs(truth, evidence).nodes[0][0]));
        }
        return gap;
    }

private slots:
    void treeAndNetworkFindATreeThatNaiveBayesMisses()
    {
        Network truth;
        for (const char* name : {"class", "a", "b", "c", "d", "e"})
            truth.nodes.push_back({name, {"no", "yes"}});
        truth = truth.withArcs({{}, {0}, {0, 1}, {0, 2}, {0, 2}, {0, 4}});
        truth.nodes[1].table = {0.7, 0.3, 0.4, 0.6};
        for (std::size_t node = 2; node < truth.size(); ++node)
            truth.nodes[node].table = {0.9, 0.1, 0.3, 0.7, 0.75, 0.25, 0.1, 0.9};
        COMPARE_NEAR(gapToTruth("tan", truth), 0, 0.02);
        COMPARE_NEAR(gapToTruth("network", truth), 0, 0.02);
        COMPARE_NEAR(gapToTruth("network:structure=free,parents=4", truth), 0, 0.02);
        QVERIFY(gapToTruth("nb", truth) > 0.1);
    }

    void aFileGivesItsOwnPosterior()
    {
        const Spec spec = Spec{"network", {}}.with("file", sourceFile("resources/samples/sinus.bif").string());
        COMPARE_NEAR(gapToTruth(spec.with("keep", "true").text(), sinusNetwork()), 0, 1e-12);
        COMPARE_NEAR(gapToTruth(spec.text(), sinusNetwork()), 0, 0.02);
        VERIFY_CONTAINS(refusalOf([&] { makeLearner(spec)->fit(DataView(randomTable({})), RunContext()); }), "no node");
    }

    void unlabelledRowsMoveTheBoundary()
    {
        // Two clumps, at 0 and at 10. The labelled rows alone put the boundary near 8.
        std::vector<double> values{1, 5, 11, 15, 6.5};
        std::vector<std::string> labels{"low", "low", "high", "high", ""};
        Random random(1);
        for (int row = 0; row < 400; ++row) {
            values.push_back(10 * (row % 2) + 1.5 * random.normal());
            labels.emplace_back();
        }
        const DataView rows(tableOf({numericColumn("x", values), nominalColumn("class", labels)}));
        const Matrix plain = chancesOf("nb", rows.labelledRows(), rows);
        QVERIFY(plain(4, 0) < 0.1);
        QVERIFY(chancesOf("em-nb", rows, rows)(4, 0) > 0.95);
        QVERIFY(chancesOf("em-nb", rows.labelledRows(), rows) == plain);
    }

    void emImputesFromTheOtherCells()
    {
        std::vector<double> x;
        std::vector<double> y;
        std::vector<std::string> sides;
        for (int row = 0; row < 1000; ++row) {
            x.push_back(row);
            y.push_back(row % 7 == 0 ? missingNumber : 2 * row);
            sides.emplace_back(row % 5 == 0 ? "" : row < 300 ? "left" : "right");
        }
        const DataView rows(tableOf({numericColumn("x", x), numericColumn("y", y), nominalColumn("side", sides),
                                     nominalColumn("class", std::vector<std::string>(1000, "c"))}));
        DataView filled = rows;
        const auto fitted = FittedPreparation::fit({Spec::parse("impute:method=em")}, filled, RunContext());
        auto schema = rows.sharedSchema();
        const DataView again = FittedPreparation::fromJson(Json::parse(jsonText(fitted.toJson())), schema).apply(rows);
        for (std::size_t row = 0; row < 1000; ++row) {
            COMPARE_NEAR(filled.predictor(1).number(row), 2.0 * static_cast<double>(row), row % 7 == 0 ? 130 : 0);
            QCOMPARE(again.predictor(1).number(row), filled.predictor(1).number(row));
            if (row < 200 || row > 400)
                QCOMPARE(filled.predictor(2).cellText(row), row < 300 ? "left" : "right");
        }
    }
};

THYMUS_TEST(NetworkLearnersTest)

} // namespace thymus::test

#include "network_learners_test.moc"
