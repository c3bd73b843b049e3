#include "core/base/random.h"
#include "core/data/row_ties.h"
#include "core/learners/catalogue.h"
#include "core/learners/pipeline.h"
#include "core/learners/row_weights.h"
#include "core/math/softmax.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <numeric>

namespace thymus::test {

/// Heavy rows, rare classes and tiny classes.
class RowWeightsTest : public QObject {
    Q_OBJECT

    /// Six normal columns around a centre for each class. Each half of the rows has `sizes` rows of each class.
    static DataView blobs(const std::vector<int>& sizes, double spread)
    {
        Random random(5);
        Matrix centres(sizes.size(), 6);
        std::ranges::generate(centres.cells(), [&] { return spread * random.normal(); });
        std::vector<std::vector<double>> values(6);
        std::vector<std::string> classes;
        for (std::size_t run = 0; run < 2 * sizes.size(); ++run) {
            const std::size_t c = run % sizes.size();
            classes.insert(classes.end(), sizes[c], "c" + std::to_string(100 + c));
            for (std::size_t column = 0; column < 6; ++column)
                std::generate_n(std::back_inserter(values[column]), sizes[c],
                                [&] { return centres(c, column) + random.normal(); });
        }
        std::vector<ColumnPtr> columns;
        columns.reserve(values.size() + 1);
        for (const std::vector<double>& column : values)
            columns.push_back(numericColumn("x" + std::to_string(columns.size()), column));
        columns.push_back(nominalColumn("class", classes));
        return DataView(tableOf(columns));
    }

    /// For each class, how many of its rows in the second half are found after learning from the first.
    static std::vector<int> found(const Learner& learner, const DataView& rows)
    {
        const DataView test = rows.slice(rows.rowCount() / 2, rows.rowCount());
        const ModelPtr model = learner.fit(rows.slice(0, rows.rowCount() / 2), RunContext());
        const Matrix probabilities = predictProbabilities(*model, test, RunContext());
        std::vector<int> counts(rows.classCount());
        for (std::size_t row = 0; row < test.rowCount(); ++row)
            counts[test.labels()[row]] += std::cmp_equal(argMax(probabilities.row(row)), test.labels()[row]) ? 1 : 0;
        return counts;
    }

    static std::vector<double> weightsOf(const DataView& rows)
    {
        return {rows.weights().begin(), rows.weights().end()};
    }

private slots:
    void countsStayAndOtherWeightsGetAMeanOfOne()
    {
        const DataView measured(randomTable({.rows = 4, .classes = 2}));
        const DataView cells(
            tableOf({nominalColumn("sex", {"f", "f", "m", "m"}), nominalColumn("class", {"a", "b", "a", "b"})}));
        const auto scaled = [](const DataView& rows, std::vector<double> given) {
            return weightsOf(withUsualScale(rows.withWeights(std::move(given))));
        };
        QCOMPARE(scaled(measured, {1, 2, 3, 0}), (std::vector<double>{1, 2, 3, 0}));
        QCOMPARE(scaled(cells, {89, 17, 512, 313}), (std::vector<double>{89, 17, 512, 313}));
        QCOMPARE(scaled(measured, {1, 7, 88, 160}), (std::vector<double>{1 / 64.0, 7 / 64.0, 88 / 64.0, 2.5}));
        QCOMPARE(scaled(cells, {0.001, 0.001, 0.001, 0}), (std::vector<double>{1, 1, 1, 0}));
    }

    void surveyWeightsDoNotCountAsCopies()
    {
        const DataView rows = blobs({400, 400}, 0.5);
        Random random(1);
        std::vector<double> weights(rows.rowCount());
        std::ranges::generate(weights, [&] { return static_cast<double>(1 + random.below(300)); });
        for (const char* spec : {"aiswnb", "interaction", "tan", "network", "grwnb", "tree"}) {
            const LearnerPtr learner = makeLearner(Spec::parse(spec));
            const std::vector<int> plain = found(*learner, rows);
            const std::vector<int> weighted = found(*learner, rows.withWeights(weights));
            QVERIFY2(weighted[0] + weighted[1] > plain[0] + plain[1] - 32, spec);
        }
    }

    void nearCopiesInAGroupCountOnce()
    {
        const DataView rows(tableOf({numericColumn("x", {1, 1.01, 9, 5, 5, 5, 1}),
                                     nominalColumn("class", {"a", "a", "a", "b", "b", "a", "a"})}));
        QCOMPARE(distinctRows(rows).rowCount(), 7U);
        const RowTies ties{{.group = "patient"}, {0, 0, 0, 3, 3, 3, 6}};
        QCOMPARE(weightsOf(distinctRows(rows.withTies(std::make_shared<const RowTies>(ties)))),
                 (std::vector<double>{2, 1, 2, 1, 1}));
    }

    void aHeavierClassMovesOnlyThePrior()
    {
        const ScaledClasses scaled(DataView(randomTable({.rows = 4, .classes = 2})).withWeights({1, 99, 1, 99}));
        QVERIFY(!scaled.rows().isWeighted());
        const std::vector<double> prior = scaled.restored({std::log(0.5), std::log(0.5)});
        COMPARE_NEAR(prior[0], std::log(0.01), 1e-12);
        COMPARE_NEAR(prior[1], std::log(0.99), 1e-12);
    }

    void balancingFindsTheRareClass()
    {
        const DataView rows = blobs({6000, 20}, 1.5);
        for (const char* step : {"balance:method=weights", "balance:method=oversample"}) {
            for (const char* spec : {"aiswnb", "interaction", "tan", "network", "wanbia", "nb:numeric=mdl"}) {
                const std::vector<int> counts = found(*makePipeline({Spec::parse(step)}, Spec::parse(spec)), rows);
                QVERIFY2(counts[0] > 5000 && counts[1] >= 12,
                         qPrintable(QString("%1 %2: %3 %4").arg(spec, step).arg(counts[0]).arg(counts[1])));
            }
        }
    }

    void tinyClassesDoNotDefeatTheSearch()
    {
        std::vector<int> sizes{700, 300};
        for (int tiny = 0; tiny < 100; ++tiny)
            sizes.push_back(1 + tiny % 3);
        const DataView rows = blobs(sizes, 1);
        const auto correct = [&](const char* spec) {
            const std::vector<int> counts = found(*makeLearner(Spec::parse(spec)), rows);
            return std::accumulate(counts.begin(), counts.end(), 0);
        };
        const int plain = correct("nb:numeric=smooth");
        for (const char* spec : {"aiswnb", "interaction"})
            QVERIFY2(correct(spec) > plain - 15,
                     qPrintable(QString("%1: %2 %3").arg(spec).arg(correct(spec)).arg(plain)));
    }
};

THYMUS_TEST(RowWeightsTest)

} // namespace thymus::test

#include "row_weights_test.moc"
