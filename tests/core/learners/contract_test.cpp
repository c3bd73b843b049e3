#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/learners/catalogue.h"
#include "core/learners/pipeline.h"
#include "core/math/softmax.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <atomic>
#include <numeric>

namespace thymus::test {

/// What every learner promises, with its defaults, bare and inside a pipeline, and with each value of its choices.
class ContractTest : public QObject {
    Q_OBJECT

    static Spec currentSpec()
    {
        QFETCH_GLOBAL(QString, spec);
        return Spec::parse(spec.toStdString());
    }

    static Capabilities capabilities() { return learnerEntry(currentSpec().id).capabilities; }

    static ModelPtr fitCurrent(const DataView& rows, const RunContext& context = RunContext())
    {
        QFETCH_GLOBAL(bool, prepared);
        const Preparation steps{Spec::parse("impute"), Spec::parse("balance:method=weights")};
        return makePipeline(prepared ? steps : Preparation(), currentSpec())->fit(rows, context);
    }

    static Matrix chances(const ModelPtr& model, const DataView& rows)
    {
        return predictProbabilities(*model, rows, RunContext());
    }

    static bool areDistributions(const Matrix& probabilities)
    {
        for (std::size_t row = 0; row < probabilities.rows(); ++row) {
            const auto cells = probabilities.row(row);
            if (!(std::abs(std::accumulate(cells.begin(), cells.end(), 0.0) - 1) < 1e-9))
                return false;
        }
        return true;
    }

    static DataView gappyRows() { return DataView(randomTable({.rows = 90, .missingShare = 0.1})); }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<bool>("prepared");
        const auto add = [](const Spec& spec) { QTest::newRow(spec.text().c_str()) << spec.text().c_str() << false; };
        for (const LearnerEntry& entry : catalogue().learners) {
            const Spec plain{entry.id, {}};
            add(plain);
            QTest::addRow("%s in a pipeline", entry.id.c_str()) << entry.id.c_str() << true;
            for (const ParameterInfo& parameter : describeParameters(plain)) {
                for (const ParameterChoice& choice : parameter.choices) {
                    if (choice.key != parameter.defaultValue)
                        add(plain.with(parameter.text.key, choice.key));
                }
            }
        }
    }

    void savedModelGivesTheSameProbabilities()
    {
        const DataView rows = gappyRows();
        const ModelPtr model = fitCurrent(rows);
        const ModelPtr loaded = loadModel(Json::parse(jsonText(saveModel(*model))), rows.sharedSchema());
        QVERIFY(areDistributions(chances(model, rows)));
        QVERIFY(chances(loaded, rows) == chances(model, rows));
        QVERIFY(loaded->summary().weights == model->summary().weights);
    }

    void beatsTheBaselineWhateverRowsWeigh()
    {
        // Always answering one class gets a third right; the best possible is about 90%.
        const DataView rows(randomTable({.rows = 600, .signal = 1.2, .missingShare = 0.05}));
        const DataView test = rows.slice(300, 600);
        const auto correctWith = [&](double weight) {
            const Matrix p = chances(fitCurrent(rows.slice(0, 300).withWeights(std::vector(300, weight))), test);
            int correct = 0;
            for (std::size_t row = 0; row < test.rowCount(); ++row)
                correct += static_cast<Code>(argMax(p.row(row))) == test.labels()[row] ? 1 : 0;
            return correct;
        };
        const int correct = correctWith(1);
        QVERIFY2(capabilities().baseline ? correct == 100 : correct > 180, qPrintable(QString::number(correct)));
        COMPARE_NEAR(correctWith(1000), correct, 9);
        COMPARE_NEAR(correctWith(0.001), correct, 9);
    }

    void aWeightedModelCanDropItsWeights()
    {
        const ModelPtr plain = fitCurrent(gappyRows())->withUnitWeights();
        QCOMPARE(plain != nullptr, capabilities().weightsAttributes);
        for (const TermWeight& term : plain ? plain->summary().weights : std::vector<TermWeight>())
            QCOMPARE(term.weight, 1.0);
    }

    void threadsChangeNothing()
    {
        // More than one of every kind of block; the variants share their loops with the defaults.
        const DataView rows(
            randomTable({.rows = currentSpec().parameters.empty() ? 2200U : 300U, .missingShare = 0.1}));
        const Matrix together = chances(fitCurrent(rows), rows);
        const ThreadLimit alone(1);
        QVERIFY(chances(fitCurrent(rows), rows) == together);
    }

    void explanationAddsUpToTheScores()
    {
        const DataView rows = gappyRows().slice(10, 70);
        const ModelPtr model = fitCurrent(rows);
        const Matrix probabilities = chances(model, rows);
        for (std::size_t row = 0; row < 12; ++row) {
            const std::optional<Explanation> explanation = model->explain(rows, row);
            if (!explanation)
                continue;
            std::vector<double> scores = explanation->prior;
            for (const Contribution& part : explanation->contributions) {
                for (std::size_t c = 0; c < scores.size(); ++c)
                    scores[c] += part.weight * part.evidence.at(c);
            }
            softmax(scores);
            for (std::size_t c = 0; c < scores.size(); ++c)
                COMPARE_NEAR(scores[c], probabilities(row, c), 1e-9);
        }
    }

    void rowsOutsideTheViewChangeNothing()
    {
        const auto fittedBeside = [](double number, const std::string& word, const std::string& label) {
            const DataView rows(tableOf({numericColumn("x", {1, 2, 3, 4, 5, 6, 7, 8, number}),
                                         nominalColumn("w", {"p", "p", "q", "p", "q", "q", "p", "q", word}),
                                         nominalColumn("class", {"a", "a", "a", "b", "a", "b", "b", "b", label})}));
            return chances(fitCurrent(rows.slice(0, 8)), rows.slice(0, 8));
        };
        QVERIFY(fittedBeside(4.2, "p", "a") == fittedBeside(-1e6, "unseen", "b"));
    }

    void survivesAwkwardRows()
    {
        const double gap = missingNumber;
        const DataView rows(
            tableOf({numericColumn("huge", {1e150, -3e150, 2e150, gap, 5e150, 1e300}),
                     numericColumn("tiny", {1e-150, 3e-150, 2e-150, 7e-150, gap, -1e300}),
                     numericColumn("flat", {2, 2, 2, 2, 2, 9}), numericColumn("empty", {gap, gap, gap, gap, gap, 1}),
                     nominalColumn("word", {"p", "q", "", "p", "q", "unseen"}),
                     nominalColumn("blank", {"", "", "", "", "", "unseen"}),
                     nominalColumn("class", {"a", "a", "b", "b", "single", "absent"})}));
        QVERIFY(areDistributions(chances(fitCurrent(rows.slice(0, 5)), rows)));
        const Matrix oneClass = chances(fitCurrent(rows.slice(0, 2)), rows);
        QVERIFY(areDistributions(oneClass));
        QCOMPARE(argMax(oneClass.row(0)), 0U);
        QVERIFY(areDistributions(chances(fitCurrent(rows.slice(2, 3)), rows)));
    }

    void stopsWhenAsked()
    {
        const DataView rows = gappyRows();
        std::atomic<int> polls = 0;
        fitCurrent(rows, RunContext().withPollHook([&] { ++polls; }));
        // It must look more than once: at least once for each predictor.
        QVERIFY(polls >= (capabilities().baseline ? 1 : 5));
        for (const int last : {1, (polls + 1) / 2, polls.load()}) {
            std::stop_source stop;
            polls = 0;
            const RunContext context = RunContext(1, stop.get_token()).withPollHook([&] {
                if (++polls >= last)
                    stop.request_stop();
            });
            QVERIFY_THROWS_EXCEPTION(Stopped, fitCurrent(rows, context));
        }
    }

    void keepsAModelWhenToldToWrapUp()
    {
        std::stop_source wrapUp;
        wrapUp.request_stop();
        const DataView rows = gappyRows();
        QVERIFY(areDistributions(chances(fitCurrent(rows, RunContext(1, {}, wrapUp.get_token())), rows)));
    }
};

THYMUS_TEST(ContractTest)

} // namespace thymus::test

#include "contract_test.moc"
