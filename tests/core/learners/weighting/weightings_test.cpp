#include "core/io/table_reader.h"
#include "core/learners/weighting/kernel_weighting.h"
#include "core/relevance/relief.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/letters.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numeric>

namespace thymus::test {

class WeightingsTest : public QObject {
    Q_OBJECT

    static std::vector<double> weightsOf(const std::string& spec, const DataView& rows,
                                         const RunContext& context = RunContext())
    {
        std::vector<double> weights;
        for (const TermWeight& term : makeLearner(Spec::parse(spec))->fit(rows, context)->summary().weights)
            weights.push_back(term.weight);
        return weights;
    }

    static void compareAll(std::span<const double> actual, const std::vector<double>& expected, double tolerance)
    {
        QCOMPARE(actual.size(), expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index)
            COMPARE_NEAR(actual[index], expected[index], tolerance);
    }

    /// The first two columns nearly repeat each other.
    static DataView letters()
    {
        return DataView(tableOf({letterColumn("a", "ppppqpqqqqrrrqrrpq"), letterColumn("b", "ppppqpqqqqrrrqrrqq"),
                                 letterColumn("c", "pqpqpqqqpqpqqqpqpp"), letterColumn("d", "ppqppqqqqpqqqqqpqp"),
                                 letterColumn("class", "aaaaaabbbbbccccccb")}));
    }

    /// Column 0 parts class a from the rest, column 1 then parts b from c, and column 2 is constant.
    static DataView twoSteps()
    {
        std::string first;
        std::string second;
        std::string classes;
        for (int copy = 0; copy < 200; ++copy) {
            first += "ppqq";
            second += "pqpq";
            classes += "aabc";
        }
        return DataView(
            tableOf({letterColumn("first", first), letterColumn("second", second),
                     letterColumn("flat", std::string(first.size(), 'p')), letterColumn("class", classes)}));
    }

    /// ReliefF as the paper states it, for tables with no missing cell.
    static std::vector<double> plainRelief(const DataView& rows, std::size_t neighbours)
    {
        const auto differences = [&](std::size_t a, std::size_t b) {
            std::vector<double> gaps;
            for (std::size_t column = 0; column < rows.predictorCount(); ++column) {
                const ColumnView cells = rows.predictor(column);
                if (!cells.isNumeric()) {
                    gaps.push_back(cells.code(a) != cells.code(b) ? 1 : 0);
                    continue;
                }
                const auto [low, high] = std::ranges::minmax(cells.column().numbers());
                gaps.push_back(std::abs(cells.number(a) - cells.number(b)) / (high - low));
            }
            return gaps;
        };
        const std::vector<double> sizes = rows.classWeights();
        const auto count = static_cast<double>(rows.rowCount());
        std::vector<double> weights(rows.predictorCount());
        for (std::size_t probe = 0; probe < rows.rowCount(); ++probe) {
            std::vector<std::multimap<double, std::size_t>> nearest(sizes.size());
            for (std::size_t row = 0; row < rows.rowCount(); ++row) {
                const std::vector<double> gaps = differences(probe, row);
                if (row != probe)
                    nearest[rows.labels()[row]].emplace(std::reduce(gaps.begin(), gaps.end()), row);
            }
            const std::size_t own = rows.labels()[probe];
            for (std::size_t c = 0; c < sizes.size(); ++c) {
                const double share = (c == own ? -1 : sizes[c] / (count - sizes[own])) / count;
                auto next = nearest[c].begin();
                for (std::size_t taken = 0; taken < neighbours; ++taken, ++next) {
                    const std::vector<double> gaps = differences(probe, next->second);
                    for (std::size_t column = 0; column < gaps.size(); ++column)
                        weights[column] += share * gaps[column] / static_cast<double>(neighbours);
                }
            }
        }
        return weights;
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    /// From scikit-learn's mutual_info_score, and SciPy's association, pearsonr and SLSQP.
    void weightsAgreeWithSciPy_data()
    {
        QTest::addColumn<std::vector<double>>("expected");
        QTest::newRow("miwnb:scale=raw") << std::vector{0.720984, 0.807185, 0.018311, 0.135207};
        QTest::newRow("grwnb:scale=raw") << std::vector{0.458775, 0.521899, 0.018476, 0.140245};
        QTest::newRow("cfw") << std::vector{0.455341, 0.497948, 0.506580, 0.540163};
        QTest::newRow("cfswnb") << std::vector{0.707107, 1.0, 0.5, 0.577350};
        QTest::newRow("nbawkde-awi") << std::vector{0.555638, 0.597938, 0.084501, 0.253401};
        QTest::newRow("nbawkde-awi:correlation=pearson") << std::vector{0.563401, 0.650785, 0.073909, 0.249559};
        QTest::newRow("nba-awi") << std::vector{1.490167, 1.603613, 0.226624, 0.679596};
    }

    void weightsAgreeWithSciPy()
    {
        QFETCH(std::vector<double>, expected);
        compareAll(weightsOf(QTest::currentDataTag(), letters()), expected, 1e-6);
    }

    void wanbiaClimbsFromPlainBayesToTheOptimumOfSciPy()
    {
        TraceRecorder recorder;
        compareAll(weightsOf("wanbia", letters(), RunContext().withTrace(&recorder)), {0.921858, 1, 1, 1}, 1e-3);
        const Trace trace = recorder.snapshot();
        // The fit keeps evidence in steps of 1/512.
        COMPARE_NEAR(trace.layout.reference.value(), -0.50389468, 2e-4);
        COMPARE_NEAR(trace.points.back().values[0], -0.50329019, 2e-4);
        QCOMPARE(trace.points.back().weights.size(), trace.weightNames.size());
    }

    void wanbiaSharesOneWeightAmongCopiesOfAColumn()
    {
        const Dataset table = randomTable({.rows = 3000, .numeric = 1, .nominal = 0});
        const ColumnPtr x = table.columns()[0];
        const auto weights = weightsOf("wanbia:numeric=gaussian", DataView(tableOf({x, x, x, table.columns()[1]})));
        compareAll(weights, std::vector(3, 1.0 / 3), 0.01);
    }

    void irisGivesTheKnownWeights()
    {
        const DataView iris(readTable(sourceFile("resources/samples/iris.csv"), {}, RunContext()).dataset);
        // Gain ratios by scikit-learn on the MDL cuts {5.55, 6.15}, {2.95, 3.35}, {2.45, 4.75} and {0.8, 1.75}.
        compareAll(weightsOf("grwnb:scale=raw", iris), {0.419646, 0.241826, 0.858494, 0.871369}, 1e-6);
        compareAll(weightsOf("refwnb:scale=raw", iris), {0.140, 0.122, 0.359, 0.376}, 2e-3);
    }

    void reliefAgreesWithThePlainAlgorithm()
    {
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const DataView rows(randomTable({.rows = 70 + seed, .seed = seed}));
            compareAll(reliefWeights(rows, {.neighbours = 4}, RunContext()), plainRelief(rows, 4), 1e-6);
        }
    }

    void aSampleOfProbesComesCloseToAllRows()
    {
        const DataView rows(randomTable({.rows = 3000}));
        compareAll(reliefWeights(rows, {.probes = 1000}, RunContext()), reliefWeights(rows, {}, RunContext()), 0.01);
    }

    void treesCreditColumnsByDepth()
    {
        compareAll(weightsOf("treewnb", twoSteps()), {1, std::sqrt(0.5), 0}, 1e-12);
        compareAll(weightsOf("sbc", twoSteps()), {1, 1, 0}, 0);
    }

    void withNothingToGoByAllWeightsAreOne()
    {
        const DataView rows(
            tableOf({letterColumn("x", "pqpq"), letterColumn("y", "pppp"), letterColumn("class", "aabb")}));
        for (const char* id : {"grwnb", "miwnb", "refwnb", "treewnb", "sbc", "nba-awi"})
            compareAll(weightsOf(id, rows), {1, 1}, 0);
        compareAll(weightsOf("miwnb:scale=sum", rows), {0.5, 0.5}, 0);
    }

    void randomWeightsAreUniformAndFollowTheSeed()
    {
        const DataView rows(randomTable({.rows = 10, .numeric = 1000}));
        const std::vector<double> weights = weightsOf("rmwnb", rows);
        QVERIFY(std::ranges::min(weights) > 0 && std::ranges::max(weights) <= 1);
        COMPARE_NEAR(std::reduce(weights.begin(), weights.end()) / 1002, 0.5, 0.03);
        QVERIFY(weights != weightsOf("rmwnb", rows, RunContext(2)));
    }

    void columnsOfManyLabelsAreCountedSparsely()
    {
        // Two columns that name each row share all 4 bits; the third shares 1 bit with each, as all do with the class.
        const DataView rows(
            tableOf({letterColumn("a", "abcdefghijklmnop"), letterColumn("b", "ponmlkjihgfedcba"),
                     letterColumn("c", "ppppppppqqqqqqqq"), letterColumn("class", "aaaaaaaabbbbbbbb")}));
        const auto logistic = [](double x) { return 1 / (1 + std::exp(-x)); };
        compareAll(weightsOf("cfw", rows), {logistic(1 - 1.25), logistic(1 - 1.25), logistic(1 - 0.5)}, 1e-12);
    }

    void kernelPosteriorsMatchTheFormula()
    {
        const auto posterior = [](const char* id) {
            const DataView rows = letters();
            return predictProbabilities(*makeLearner(Spec::parse(id))->fit(rows, RunContext()), rows, RunContext());
        };
        compareAll(posterior("nbawkde").row(4), {0.08393119, 0.86173179, 0.05433702}, 1e-7);
        compareAll(posterior("nbawkde-awi").row(4), {0.09111836, 0.86086202, 0.04801961}, 1e-7);
    }

    void crossValidatedLambdaIsClamped()
    {
        Matrix counts(3, 5);
        std::ranges::copy(std::vector{6, 2, 9, 1, 0, /**/ 3, 4, 0, 0, 0, /**/ 1, 3, 0, 0, 0}, counts.cells().begin());
        const std::vector expected{9.0 / 19, 1.0, 0.1, 1.0, 1.0};
        for (std::size_t c = 0; c < expected.size(); ++c)
            COMPARE_NEAR(crossValidatedLambda(counts, c), expected[c], 1e-12);
    }
};

THYMUS_TEST(WeightingsTest)

} // namespace thymus::test

#include "weightings_test.moc"
