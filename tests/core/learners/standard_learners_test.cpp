#include "core/base/random.h"
#include "core/eval/metrics.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/learners/encoding/encoder.h"
#include "core/learners/neighbours/neighbour_search.h"
#include "core/learners/svm/smo.h"
#include "core/math/softmax.h"
#include "core/report/model_tables.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace thymus::test {

/// Logistic regression, nearest neighbours, the support vector machine and the forest, with their encoder.
class StandardLearnersTest : public QObject {
    Q_OBJECT

    static DataView sample(const std::string& name)
    {
        return DataView(readTable(sourceFile("resources/samples/" + name + ".csv"), {}, RunContext()).dataset);
    }

    static ModelPtr fit(const std::string& spec, const DataView& rows, const RunContext& context = RunContext())
    {
        return makeLearner(Spec::parse(spec))->fit(rows, context);
    }

    static Matrix chances(const ModelPtr& model, const DataView& rows)
    {
        return predictProbabilities(*model, rows, RunContext());
    }

    /// A number and a column of 40 labels, which is encoded sparsely. Even labels favour class "a".
    static DataView manyLabels(std::size_t count, std::uint64_t seed)
    {
        Random random(seed);
        std::vector<double> numbers;
        std::vector<std::string> words;
        std::vector<std::string> classes;
        for (std::size_t row = 0; row < count; ++row) {
            numbers.push_back(random.normal());
            words.push_back("w" + std::to_string(row % 40));
            classes.emplace_back((row % 2 == 0) == (random.uniform() < 0.9) ? "a" : "b");
        }
        return DataView(
            tableOf({numericColumn("x", numbers), nominalColumn("w", words), nominalColumn("class", classes)}));
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void encodesFromTheTrainingRowsAlone()
    {
        const DataView rows(
            tableOf({numericColumn("x", {1, 3, missingNumber, 100}), numericColumn("flat", {7, 7, 7, 8}),
                     nominalColumn("w", {"p", "q", "", "new"}), nominalColumn("class", {"a", "b", "a", "b"})}));
        const Encoder encoder = Encoder::fit(rows.slice(0, 3), {.clip = 8}, RunContext());
        const EncodedRows encoded = encoder.encode(rows);
        const std::vector<std::vector<float>> wanted{{-1, 1, 0, 0}, {1, 0, 1, 0}, {0, 0, 0, 1}, {8, 0, 0, 0}};
        QCOMPARE(encoder.shape().width(), 4U);
        for (std::size_t row = 0; row < 4; ++row) {
            for (std::size_t feature = 0; feature < 4; ++feature)
                QCOMPARE(encoded.at(row, feature), wanted[row][feature]);
        }
        COMPARE_NEAR(encoder.meanSquaredDistance(), 2 + 4.0 / 3, 1e-12);
    }

    void findsTheNeighboursThatSortingFinds()
    {
        const DataView rows = manyLabels(4500, 3);
        const Encoder encoder = Encoder::fit(rows, {}, RunContext());
        QCOMPARE(encoder.shape().sparseWidth, 40U);
        const RowDistances distances(encoder.encode(rows.slice(10, 4500)));
        const auto found = nearestRows(distances, encoder.encode(rows), 3, 6, 150);
        for (std::size_t probe = 3; probe < 9; ++probe) {
            std::vector<double> all;
            for (std::size_t row = 10; row < 4500; ++row) {
                const double gap =
                    (rows.predictor(0).number(row) - rows.predictor(0).number(probe)) / encoder.parts()[0].spread;
                all.push_back(gap * gap + (row % 40 == probe ? 0 : 2));
            }
            std::vector<double> sorted = all;
            std::ranges::sort(sorted);
            QVERIFY(found[probe - 3].size() >= 150);
            for (const auto [squared, row] : found[probe - 3]) {
                COMPARE_NEAR(squared, all[row], 1e-5);
                QVERIFY(all[row] <= sorted[149] + 1e-4);
            }
        }
    }

    void neighboursVoteByWeightAndTiesAllVote()
    {
        const DataView rows(tableOf({numericColumn("x", {0, 0, 0, 5, 6, 9, 0.1, 5.1}),
                                     nominalColumn("class", {"b", "a", "a", "a", "b", "b", "", ""})}));
        const auto answer = [&](const std::string& spec, const DataView& training, std::size_t row) {
            return argMax(chances(fit(spec, training), rows).row(row));
        };
        const DataView training = rows.slice(0, 6);
        QCOMPARE(answer("knn:k=1", training, 6), 0U);
        QCOMPARE(answer("knn:k=1", training.withWeights({3, 1, 1, 1, 1, 1}), 6), 1U);
        QCOMPARE(answer("knn:k=2", training, 7), 0U);
        QCOMPARE(answer("knn:k=3", training, 7), 1U);
        QCOMPARE(answer("knn:k=3,votes=distance", training, 7), 0U);
        QCOMPARE(answer("knn:k=1", training.withWeights({1, 1, 1, 0, 1, 1}), 7), 1U);
    }

    /// statsmodels' `Logit` on the same file.
    void oddsRatiosMatchStatsmodels()
    {
        const std::array values{-8.4046964, 0.1231823, 0.0351637, -0.0132955, 0.000619,
                                -0.0011917, 0.089701,  0.9451797, 0.014869};
        const std::array errors{0.7166361, 0.0320776, 0.0037087, 0.0052336, 0.0068994,
                                0.0009012, 0.0150876, 0.2991475, 0.0093348};
        const DataView rows = sample("diabetes");
        const std::vector<Coefficient> lines = fit("logistic:ridge=0", rows)->summary().coefficients;
        QCOMPARE(lines.size(), values.size());
        for (std::size_t term = 0; term < lines.size(); ++term) {
            COMPARE_NEAR(lines[term].value, values[term], 2e-4 * errors[term]);
            COMPARE_NEAR(lines[term].standardError, errors[term], 2e-4 * errors[term]);
        }
        QCOMPARE(rows.schema().classes()[lines[2].label], "tested_positive");
        COMPARE_NEAR(OddsRatio(lines[2]).low, 1.0282875, 1e-6);
        COMPARE_NEAR(OddsRatio(lines[2]).high, 1.0433458, 1e-6);
        COMPARE_NEAR(OddsRatio(lines[3]).p, 0.0110721, 1e-5);
    }

    /// With one nominal predictor, each odds ratio is that of a 2 × 2 table, and its error is Woolf's.
    void oddsRatiosOfACountedTable()
    {
        const std::vector<std::string> words{"p", "p", "p", "q", "q", "q"};
        const DataView cells(tableOf({nominalColumn("w", words), nominalColumn("copy", words),
                                      nominalColumn("class", {"a", "b", "c", "a", "b", "c"})}));
        std::vector<RowIndex> repeated;
        for (const auto& [row, count] : {std::pair(0U, 10), {1U, 4}, {2U, 30}, {3U, 20}, {4U, 9}, {5U, 15}})
            repeated.insert(repeated.end(), count, row);
        for (const DataView& rows : {cells.subset(repeated), cells.withWeights({10, 4, 30, 20, 9, 15})}) {
            const ModelSummary summary = fit("logistic:ridge=0", rows)->summary();
            QCOMPARE(summary.coefficients.size(), 4U);
            QCOMPARE(summary.coefficients[1].term, "w: q vs p");
            COMPARE_NEAR(std::exp(summary.coefficients[0].value), 10.0 / 30, 1e-5);
            COMPARE_NEAR(std::exp(summary.coefficients[1].value), (20.0 / 15) / (10.0 / 30), 1e-4);
            COMPARE_NEAR(summary.coefficients[3].standardError, std::sqrt(1 / 4.0 + 1 / 30.0 + 1 / 9.0 + 1 / 15.0),
                         1e-4);
            VERIFY_CONTAINS(summary.notes.at(0).c_str(), "follow from earlier terms: copy: q vs p");
        }
    }

    void weightedRowsPutTheIntervalsInDoubt()
    {
        const RunContext context;
        const DataView rows(randomTable({.rows = 60, .classes = 2}));
        fit("logistic:ridge=0", rows, context);
        QVERIFY(context.warnings().empty());
        std::vector<double> weights(60, 1);
        weights[0] = 5;
        fit("logistic:ridge=0", rows.withWeights(weights), context);
        VERIFY_CONTAINS(context.warnings().at(0).c_str(), "assume independent rows");
    }

    void separatedRowsGetNoInterval()
    {
        const DataView rows(tableOf({nominalColumn("w", {"p", "p", "p", "p", "q", "q", "q", "r", "r"}),
                                     nominalColumn("class", {"a", "b", "a", "b", "a", "a", "b", "a", "a"})}));
        const ModelSummary summary = fit("logistic:ridge=0", rows)->summary();
        COMPARE_NEAR(summary.coefficients.at(1).standardError, std::sqrt(2.5), 1e-3);
        QVERIFY(std::isnan(summary.coefficients.at(2).standardError));
        VERIFY_CONTAINS(summary.notes.at(0).c_str(), "separated without error: w: r vs p.");
    }

    /// scikit-learn's `LogisticRegression` on standardised columns.
    void ridgeMatchesScikitLearn()
    {
        const DataView rows = sample("iris");
        const Matrix found = chances(fit("logistic", rows), rows);
        COMPARE_NEAR(found(0, 0), 0.9850403, 2e-4);
        COMPARE_NEAR(found(70, 1), 0.440955, 5e-4);
        COMPARE_NEAR(found(133, 2), 0.4144866, 5e-4);
    }

    /// At the optimum, the residuals of each label's rows sum to its coefficient times the ridge, here 0.
    void largeTablesReachTheOptimum()
    {
        const DataView rows = manyLabels(36'000, 5);
        const Matrix found = chances(fit("logistic:ridge=0.000001", rows), rows);
        std::vector<double> residuals(40);
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            residuals[row % 40] += (found(row, 1) - rows.labels()[row]) / 900;
        for (const double residual : residuals)
            COMPARE_NEAR(residual, 0, 5e-4);
    }

    /// scikit-learn's `SVC.decision_function` on standardised columns.
    void machinesMatchLibsvm()
    {
        const DataView rows = sample("diabetes");
        const RowDistances distances(Encoder::fit(rows, {}, RunContext()).encode(rows));
        std::vector<double> limits;
        for (const Code label : rows.labels())
            limits.push_back(rows.schema().classes()[label] == "tested_positive" ? 1 : -1);
        for (const auto& [gamma, wanted] : {std::pair(1.0 / 8, std::array{0.8442035, -1.1959407, 1.0000002, -1.387876}),
                                            std::pair(0.0, std::array{0.5632036, -2.5325299, 1.2155509, -2.5108812})}) {
            const TwoClassMachine machine = solveMachine(distances, limits, {gamma}, RunContext());
            std::vector<float> kernels(distances.rows().paddedRowCount());
            for (std::size_t row = 0; row < wanted.size(); ++row) {
                distances.from(distances.rows(), row, 1, kernels.data());
                SvmKernel{gamma}.ofDistances(kernels);
                COMPARE_NEAR(std::inner_product(machine.coefficients.begin(), machine.coefficients.end(),
                                                kernels.begin(), machine.bias),
                             wanted[row], 3e-3);
            }
        }
    }

    void svmSaysWhenItSamples()
    {
        const RunContext context;
        const ModelPtr model = fit("svm:rows=100", sample("diabetes"), context);
        VERIFY_CONTAINS(context.warnings().at(0).c_str(), "random sample of 100 training rows");
    }

    void forestLearnsWhatNoSingleColumnShows()
    {
        Random random(2);
        std::vector<double> x;
        std::vector<double> y;
        std::vector<std::string> classes;
        for (int row = 0; row < 900; ++row) {
            x.push_back(random.uniform(-1, 1));
            y.push_back(random.uniform(-1, 1));
            classes.emplace_back(x.back() * y.back() > 0 ? "same" : "other");
        }
        const DataView rows(tableOf({numericColumn("x", x), numericColumn("y", y), nominalColumn("class", classes)}));
        const DataView tested = rows.slice(600, 900);
        const Matrix found = chances(fit("forest:trees=30", rows.slice(0, 600)), tested);
        QVERIFY(measure({tested.labels(), {}, found}).accuracy > 0.95);
        QVERIFY(chances(fit("forest:trees=30", rows.slice(0, 600), RunContext(2)), tested) != found);
    }

    /// The best possible log loss is the entropy of 0.9, which is 0.325.
    void probabilitiesAreSound()
    {
        const DataView rows = manyLabels(2400, 1);
        const DataView tested = rows.slice(1200, 2400);
        for (const char* spec : {"logistic", "knn", "svm", "svm:kernel=linear", "forest:trees=30,leaf=5"}) {
            const ModelPtr model = fit(spec, rows.slice(0, 1200));
            const Matrix found =
                chances(loadModel(Json::parse(jsonText(saveModel(*model))), rows.sharedSchema()), tested);
            QVERIFY(found == chances(model, tested));
            const double loss = measure({tested.labels(), {}, found}).logLoss;
            QVERIFY2(loss < 0.4, qPrintable(QString("%1: %2").arg(spec).arg(loss)));
        }
    }

    void savedModelsTreatAnAbsentColumnAlike()
    {
        const DataView rows(randomTable({.rows = 150, .missingShare = 0.1}));
        std::vector<ColumnPtr> gone(rows.predictorCount());
        for (const std::size_t predictor : {std::size_t{0}, gone.size() - 1}) {
            Attribute attribute = rows.predictor(predictor).attribute();
            attribute.absent = true;
            gone[predictor] = attribute.isNumeric()
                                  ? std::make_shared<Column>(attribute, Buffer<double>(150, missingNumber))
                                  : std::make_shared<Column>(attribute, Buffer<Code>(150, missingCode));
        }
        for (const char* spec : {"logistic", "knn", "svm", "forest:trees=10,leaf=3"}) {
            const ModelPtr model = fit(spec, rows);
            const ModelPtr loaded = loadModel(Json::parse(jsonText(saveModel(*model))), rows.sharedSchema());
            QVERIFY(chances(loaded, rows.withPredictors(gone)) == chances(model, rows.withPredictors(gone)));
        }
    }

    void rowWeightsMoveTheAnswer()
    {
        const DataView rows(randomTable({.rows = 300, .classes = 2, .signal = 0.2}));
        std::vector<double> weights;
        for (const Code label : rows.labels().first(200))
            weights.push_back(label == 1 ? 1.8 : 0.2);
        for (const char* spec : {"logistic", "knn", "svm", "forest:trees=30"}) {
            const Matrix plain = chances(fit(spec, rows.slice(0, 200)), rows.slice(200, 300));
            const Matrix leaning = chances(fit(spec, rows.slice(0, 200).withWeights(weights)), rows.slice(200, 300));
            double shift = 0;
            for (std::size_t row = 0; row < 100; ++row)
                shift += (leaning(row, 1) - plain(row, 1)) / 100;
            QVERIFY2(shift > 0.15, qPrintable(QString("%1: %2").arg(spec).arg(shift)));
        }
    }
};

THYMUS_TEST(StandardLearnersTest)

} // namespace thymus::test

#include "standard_learners_test.moc"
