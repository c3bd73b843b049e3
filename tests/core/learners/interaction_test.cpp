#include "core/base/random.h"
#include "core/learners/catalogue.h"
#include "core/learners/interaction/grid_counter.h"
#include "core/math/softmax.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class InteractionTest : public QObject {
    Q_OBJECT

    /// Six standard normal columns, and a class that is "yes" with the chance that `rule` gives.
    static DataView problem(std::size_t rows, const std::function<double(std::span<const double>)>& rule)
    {
        Random random(11);
        std::vector<std::vector<double>> cells(6);
        std::vector<std::string> labels;
        for (std::size_t row = 0; row < rows; ++row) {
            std::vector<double> values;
            for (std::vector<double>& column : cells)
                column.push_back(values.emplace_back(random.normal()));
            labels.emplace_back(random.uniform() < rule(values) ? "yes" : "no");
        }
        std::vector<ColumnPtr> columns;
        columns.reserve(cells.size() + 1);
        for (const std::vector<double>& column : cells)
            columns.push_back(numericColumn("x" + std::to_string(columns.size()), column));
        columns.push_back(nominalColumn("class", labels));
        return DataView(tableOf(columns));
    }

    static DataView exclusiveOr()
    {
        return problem(3000, [](auto x) { return x[1] * x[4] > 0 ? 1 : 0; });
    }

    /// Fitted to the first 1,000 rows.
    static ModelPtr fitted(const char* spec, const DataView& rows, const RunContext& context = RunContext())
    {
        return makeLearner(Spec::parse(spec))->fit(rows.slice(0, 1000), context);
    }

    /// The mean of `score(probabilities, class)` over the other rows.
    static double testMean(const char* spec, const DataView& rows,
                           const std::function<double(std::span<const double>, std::size_t)>& score)
    {
        const DataView rest = rows.slice(1000, rows.rowCount());
        const Matrix probabilities = predictProbabilities(*fitted(spec, rows), rest, RunContext());
        double sum = 0;
        for (std::size_t row = 0; row < rest.rowCount(); ++row)
            sum += score(probabilities.row(row), rest.labels()[row]);
        return sum / static_cast<double>(rest.rowCount());
    }

    static double isRight(std::span<const double> p, std::size_t label) { return argMax(p) == label ? 1 : 0; }
    static double logLoss(std::span<const double> p, std::size_t label) { return -std::log(p[label]); }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void pairEvidenceByHand()
    {
        const DataView rows(tableOf({nominalColumn("u", {"p", "p", "p", "p", "q", "q"}),
                                     nominalColumn("v", {"r", "r", "r", "s", "r", "s"}),
                                     nominalColumn("class", {"a", "a", "b", "b", "b", "a"})}));
        const GridCounter counter(rows, 6, {0.5, 0.5});
        GridPlan plan;
        for (const std::size_t predictor : {0, 1})
            plan.axes.push_back(counter.code(predictor, std::vector<AxisRule>{{{}, 0, 9}})[0]);
        // For the first row's class against the other, from the counts in its u, its v and its cell.
        const auto margin = [](double own) {
            const double odds = std::pow((2 - own + 1) / (2 + 1), 2 * 0.7);
            const double q = odds / (1 + odds);
            return std::log((2 - own + 6 * q) / q) - std::log((1 + 6 * (1 - q)) / (1 - q));
        };

        std::vector<double> scores(2);
        counter.build(plan)->addEvidence(rows.slice(0, 1), 1, scores);
        COMPARE_NEAR(scores[0], std::log((2 + 6 * 0.5) / 9 / 0.5), 0.001);
        COMPARE_NEAR(scores[0] - scores[1], margin(0), 0.002);

        const ClassValues first = counter.lifts(plan.part(0, 1));
        const ClassValues second = counter.lifts(plan.part(1, 2));
        std::vector<float> heldOut(32);
        counter.writeEvidence({plan, counter.count(plan), &first, &second}, 0, 6, heldOut.data(), 16);
        COMPARE_NEAR(heldOut[0] - heldOut[16], margin(1), 0.001);
    }

    void findsAndNamesAnExclusiveOr()
    {
        const DataView rows = exclusiveOr();
        QVERIFY(testMean("interaction:order=1", rows, isRight) < 0.56);
        QVERIFY(testMean("interaction", rows, isRight) > 0.95);
        QVERIFY(testMean("interaction:fit=immune", rows, isRight) > 0.95);
        TermWeight top = std::ranges::max(fitted("interaction", rows)->summary().weights, {}, &TermWeight::weight);
        std::ranges::sort(top.predictors);
        QCOMPARE(top.predictors, (std::vector<std::size_t>{1, 4}));
        QVERIFY(top.name == "x1 × x4" || top.name == "x4 × x1");
    }

    void findsAThreeWayParity()
    {
        QVERIFY(testMean("interaction", problem(3000, [](auto x) { return x[0] * x[2] * x[5] > 0 ? 1 : 0; }), isRight) >
                0.85);
    }

    void staysCalibratedWithoutInteractions()
    {
        const auto chance = [](auto x) { return 1 / (1 + std::exp(x[1] - x[0] - 0.5 * x[2])); };
        const DataView rows = problem(6000, chance);
        const double loss = testMean("interaction", rows, logLoss);
        QVERIFY(loss < testMean("interaction:order=1", rows, logLoss) + 0.01);
        COMPARE_NEAR(testMean("interaction", rows, [](auto p, std::size_t) { return p[argMax(p)]; }),
                     testMean("interaction", rows, isRight), 0.03);
        COMPARE_NEAR(testMean("interaction", problem(3000, [](auto) { return 0.5; }), logLoss), std::log(2.0), 0.02);
    }

    void termsEnterTheTrace()
    {
        TraceRecorder recorder;
        fitted("interaction", exclusiveOr(), RunContext().withTrace(&recorder));
        const Trace trace = recorder.snapshot();
        QVERIFY(trace.points.front().weights.size() < trace.points.back().weights.size());
        QCOMPARE(trace.points.back().weights.size(), trace.weightNames.size());
        QVERIFY(trace.points.front().values[0] < 0.55 && trace.points.back().values[0] > 0.8);
    }

    void rareLabelsShareASlot()
    {
        const DataView rows(tableOf({nominalColumn("u", {"p", "q", "q", "r", "s", "new"}),
                                     nominalColumn("class", {"a", "a", "b", "b", "b", "a"})}));
        const GridAxis axis(rows.schema(), 0, Binning::fit(rows.slice(0, 5), 0, {}), std::vector{1.0, 2.0, 1.0, 1.0},
                            2);
        std::vector<Code> found(6);
        axis.findSlots(rows, found);
        QCOMPARE(found, (std::vector<Code>{1, 0, 0, 1, 1, missingCode}));
    }

    void axesMadeTogetherEqualThoseMadeAlone()
    {
        const DataView rows(randomTable({.rows = 500, .missingShare = 0.1}));
        const GridCounter counter(rows, 16, {0.3, 0.3, 0.4});
        const double onACut = std::isnan(rows.predictor(0).number(0)) ? 0.1 : rows.predictor(0).number(0);
        const std::vector<AxisRule> rules{{{-1, 0, 1}, 0, 2}, {{}, 0, 9}, {{onACut}, 0, 3}, {{0, 0.5, 99}, 0, 1}};
        for (const std::size_t predictor : {0, 3}) {
            for (const CodedAxisPtr& coded : counter.code(predictor, rules)) {
                std::vector<Code> alone(rows.rowCount());
                coded->axis->findSlots(rows, alone);
                QVERIFY(std::ranges::equal(alone, std::span(coded->slotOfRow).first(alone.size())));
            }
        }
    }

    void jointTermsChosenByChanceDoLittleHarm()
    {
        // The columns are independent within each class, so every joint term is noise.
        double harm = 0;
        for (const std::uint64_t seed : {1, 2, 3}) {
            const DataView rows(
                randomTable({.rows = 2300, .numeric = 0, .nominal = 20, .classes = 6, .signal = 0.15, .seed = seed}));
            const DataView test = rows.slice(300, 2300);
            for (const auto& [spec, sign] : {std::pair("interaction", -1), std::pair("interaction:order=1", 1)}) {
                const ModelPtr model = makeLearner(Spec::parse(spec))->fit(rows.slice(0, 300), RunContext());
                const Matrix chances = predictProbabilities(*model, test, RunContext());
                for (std::size_t row = 0; row < test.rowCount(); ++row)
                    harm += sign * std::log(chances(row, test.labels()[row])) / 6000;
            }
        }
        QCOMPARE_LT(harm, 0.01);
    }
};

THYMUS_TEST(InteractionTest)

} // namespace thymus::test

#include "interaction_test.moc"
