#include "core/base/random.h"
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
        const DataView rows(randomTable({.rows = 4, .classes = 2}));
        const auto scaled = [&](std::vector<double> given) {
            return weightsOf(withUsualScale(rows.withWeights(std::move(given))));
        };
        QCOMPARE(scaled({1, 2, 600, 0}), (std::vector<double>{1, 2, 600, 0}));
        QCOMPARE(scaled({8, 17, 512, 89}), (std::vector<double>{8, 17, 512, 89}));
        QCOMPARE(scaled({0.001, 0.001, 0.001, 0}), (std::vector<double>{1, 1, 1, 0}));
        QCOMPARE(scaled({1000, 3000, 2000, 2000}), (std::vector<double>{0.5, 1.5, 1, 1}));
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
