#include "core/eval/metrics.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/math/softmax.h"
#include "tests/support/letters.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

class AdaBoostTest : public QObject {
    Q_OBJECT

    static ModelPtr fit(const std::string& spec, const DataView& rows, const RunContext& context = RunContext())
    {
        return makeLearner(Spec::parse(spec))->fit(rows, context);
    }

    static DataView iris()
    {
        return DataView(readTable(sourceFile("resources/samples/iris.csv"), {}, RunContext()).dataset);
    }

    static Trace traceOf(const std::string& spec, const DataView& rows)
    {
        TraceRecorder recorder;
        fit(spec, rows, RunContext().withTrace(&recorder));
        return recorder.snapshot();
    }

private slots:
    void sammeOverStumpsAgreesWithScikitLearn()
    {
        // AdaBoostClassifier(DecisionTreeClassifier(max_depth=1, criterion="entropy")) on iris.
        const std::vector errors{0.33333333, 0.18, 0.11412225, 0.23700484, 0.16042775};
        const std::vector votes{1.38629436, 2.20949467, 2.74245588, 1.86231829, 2.34819602};
        const Trace trace = traceOf("adaboost:base.depth=1,base.criterion=gain,base.prune=false,rounds=5", iris());
        QCOMPARE(trace.points.size(), errors.size());
        for (std::size_t round = 0; round < errors.size(); ++round) {
            COMPARE_NEAR(trace.points[round].values.at(1), errors[round], 1e-7);
            COMPARE_NEAR(trace.points[round].values.at(2), votes[round], 1e-7);
        }
        QVERIFY(trace.points.back().values[0] < trace.points.front().values[0]);
    }

    void m1LeavesOutTheClassTermAndIsChosenForAStrongLearner()
    {
        COMPARE_NEAR(traceOf("adaboost:base.depth=1,variant=m1", iris()).points.at(0).values[2], std::log(2), 1e-12);
        // Two levels get 6 of the 150 rows wrong.
        COMPARE_NEAR(traceOf("adaboost:base.depth=2", iris()).points.at(0).values[2], std::log(144.0 / 6), 1e-12);
    }

    void faultlessBaseStopsAndGivesItsOwnProbabilities()
    {
        const DataView rows(tableOf({numericColumn("x", {1, 2, 3, 4, 11, 12, 13, 14}), letterColumn("y", "aaaabbbb")}));
        const ModelPtr boosted = fit("adaboost:base=nb", rows);
        QCOMPARE(boosted->summary().rounds, 1);
        VERIFY_CONTAINS(boosted->summary().notes.at(0).c_str(), "no error");
        QVERIFY(predictProbabilities(*boosted, rows, RunContext()) ==
                predictProbabilities(*fit("nb", rows), rows, RunContext()));
        QVERIFY(boosted->explain(rows, 0).has_value());
    }

    void baseAtChanceStopsAndIsDroppedUnlessFirst()
    {
        for (const std::string classes : {"aaaabbbb", "aaaaaabb"}) {
            const DataView rows(tableOf({letterColumn("flat", "pppppppp"), letterColumn("y", classes)}));
            const ModelSummary summary = fit("adaboost", rows)->summary();
            QCOMPARE(summary.rounds, 1);
            VERIFY_CONTAINS(summary.notes.at(0).c_str(), "too high");
        }
    }

    void wrapUpKeepsTheRoundsSoFar()
    {
        std::stop_source wrapUp;
        const RunContext context = RunContext(1, {}, wrapUp.get_token()).withProgress([&](double done) {
            if (done > 0.05)
                wrapUp.request_stop();
        });
        const DataView rows(randomTable({}));
        const ModelPtr model = fit("adaboost", rows, context);
        QCOMPARE(model->summary().rounds, 3);
        VERIFY_CONTAINS(model->summary().notes.at(0).c_str(), "was stopped");
        QVERIFY(predictProbabilities(*model, rows, RunContext()) ==
                predictProbabilities(*fit("adaboost:rounds=3", rows), rows, RunContext()));
    }

    void confidenceMatchesAccuracyOnNewRows_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<int>("trainingRows");
        QTest::newRow("deep trees") << "adaboost:rounds=30" << 1000;
        QTest::newRow("stumps") << "adaboost:rounds=30,base.depth=1" << 1000;
        QTest::newRow("a large table") << "adaboost:rounds=10,base.depth=2" << 12'000;
    }

    void confidenceMatchesAccuracyOnNewRows()
    {
        QFETCH(QString, spec);
        QFETCH(int, trainingRows);
        const std::size_t split = trainingRows;
        const DataView rows(randomTable({.rows = split + 3000, .signal = 0.7}));
        const DataView test = rows.slice(split, rows.rowCount());
        const Matrix chances = predictProbabilities(*fit(spec.toStdString(), rows.slice(0, split)), test, RunContext());
        double confidence = 0;
        for (std::size_t row = 0; row < chances.rows(); ++row)
            confidence += std::ranges::max(chances.row(row)) / static_cast<double>(chances.rows());
        COMPARE_NEAR(confidence, Confusion({test.labels(), {}, chances}).accuracy(), 0.06);
    }

    void damagedModelsAreRefused()
    {
        const DataView rows(randomTable({}));
        const Json whole = saveModel(*fit("adaboost:rounds=2", rows));
        for (const char* patch : {R"({"votes": [1]})", R"({"votes": [1, -1]})", R"({"end": 4})",
                                  R"({"calibration": [1, 0]})", R"({"members": [], "votes": []})"}) {
            Json damaged = whole;
            damaged.merge_patch(Json::parse(patch));
            QVERIFY2(!refusalOf([&] { loadModel(damaged, rows.sharedSchema()); }).isEmpty(), patch);
        }
    }
};

THYMUS_TEST(AdaBoostTest)

} // namespace thymus::test

#include "adaboost_test.moc"
