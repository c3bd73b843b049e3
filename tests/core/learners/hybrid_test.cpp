#include "core/base/random.h"
#include "core/data/row_ties.h"
#include "core/explain/similar_rows.h"
#include "core/learners/catalogue.h"
#include "core/learners/encoding/encoder.h"
#include "core/learners/hybrid/kernel_ridge.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace thymus::test {

class KernelRidgeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void solvesItsEquationsAndLeavesRowsOut()
    {
        // Three panels of rows, the last not full, and two of targets.
        const DataView rows(randomTable({.rows = 70}));
        const EncodedRows cells = Encoder::fit(rows, {}, RunContext()).encode(rows);
        Random random(1);
        Matrix targets(70, 33);
        std::ranges::generate(targets.cells(), [&] { return random.normal(); });
        std::vector<double> ridges(70);
        std::ranges::generate(ridges, [&] { return random.uniform(0.1, 1); });
        for (const bool laplace : {false, true}) {
            const auto predicted = [&](const RidgeSolution& fit, std::size_t row, std::size_t target) {
                double sum = 0;
                for (std::size_t other = 0; other < fit.coefficients.rows(); ++other) {
                    double square = 0;
                    for (std::size_t feature = 0; feature < cells.shape().denseWidth; ++feature)
                        square += 0.25 * std::pow(cells.at(row, feature) - cells.at(other, feature), 2);
                    sum += std::exp(laplace ? -std::sqrt(square) : -square) * fit.coefficients(other, target);
                }
                return sum;
            };
            const auto fitFirst = [&](std::size_t count) {
                Matrix first(count, 33);
                std::ranges::copy(targets.cells().first(count * 33), first.cells().begin());
                return solveKernelRidge(RowDistances(cells.subset(rowNumbers(count))), {laplace, 0.25F}, ridges, first,
                                        RunContext());
            };
            const RidgeSolution all = fitFirst(70);
            for (const std::size_t target : {0, 32}) {
                for (std::size_t row = 0; row < 70; ++row) {
                    COMPARE_NEAR(predicted(all, row, target) + ridges[row] * all.coefficients(row, target),
                                 targets(row, target), 1e-3);
                }
                COMPARE_NEAR(all.heldOut(69, target), predicted(fitFirst(69), 69, target), 1e-3);
            }
        }
    }
};

class HybridTest : public QObject {
    Q_OBJECT

    /// Normal columns, and a class that a rule gives. Each `copies` rows in turn are nearly the same.
    static DataView ruledRows(std::size_t count, std::size_t width,
                              const std::function<bool(std::span<const double>)>& rule, std::size_t copies = 1)
    {
        Random random(3);
        std::vector<std::vector<double>> values(width);
        std::vector<std::string> classes;
        for (std::vector<double> point(width); classes.size() < count;) {
            std::ranges::generate(point, [&] { return random.normal(); });
            classes.insert(classes.end(), copies, rule(point) ? "yes" : "no");
            for (std::size_t cell = 0; cell < width * copies; ++cell)
                values[cell % width].push_back(point[cell % width] + (copies > 1 ? 0.01 * random.normal() : 0));
        }
        std::vector<ColumnPtr> columns;
        columns.reserve(values.size() + 1);
        for (const std::vector<double>& column : values)
            columns.push_back(numericColumn("x" + std::to_string(columns.size()), column));
        columns.push_back(nominalColumn("class", classes));
        return DataView(tableOf(columns));
    }

    static bool isInSlantedBand(std::span<const double> point)
    {
        return std::abs(std::accumulate(point.begin(), point.end(), 0.0)) < 1.9;
    }

    static ModelPtr fitted(const char* spec, const DataView& rows)
    {
        return makeLearner(Spec::parse(spec))->fit(rows, RunContext());
    }

    /// On the rows after the training rows.
    static double logLoss(const char* spec, const DataView& rows, std::size_t training)
    {
        const DataView test = rows.slice(training, rows.rowCount());
        const Matrix chances = predictProbabilities(*fitted(spec, rows.slice(0, training)), test, RunContext());
        double sum = 0;
        for (std::size_t row = 0; row < test.rowCount(); ++row)
            sum -= std::log(chances(row, test.labels()[row]));
        return sum / static_cast<double>(test.rowCount());
    }

private slots:
    void winsWhereManyNumbersActTogether()
    {
        const DataView rows = ruledRows(1600, 8, isInSlantedBand);
        QCOMPARE_LT(logLoss("hybrid", rows, 600), 0.75 * logLoss("interaction", rows, 600));
    }

    void findsANarrowClassBetweenTwoOthers()
    {
        // The class is the sign of a×b - c×d, for whole numbers from 1 to 6. It is 0 in one row of 15.
        Random random(5);
        std::vector<std::vector<double>> values(4);
        std::vector<std::string> signs(1500);
        for (std::string& sign : signs) {
            for (std::vector<double>& column : values)
                column.push_back(1.0 + static_cast<double>(random.below(6)));
            const double difference = values[0].back() * values[1].back() - values[2].back() * values[3].back();
            sign = difference == 0 ? "zero" : difference > 0 ? "plus" : "minus";
        }
        const DataView rows(
            tableOf({numericColumn("a", values[0]), numericColumn("b", values[1]), numericColumn("c", values[2]),
                     numericColumn("d", values[3]), nominalColumn("sign", signs)}));
        QCOMPARE_LT(logLoss("hybrid", rows, 700), 0.5 * logLoss("interaction", rows, 700));
    }

    void doesNotLoseWhereSimilarityIsNoise()
    {
        Random random(4);
        const DataView rows =
            ruledRows(2300, 80, [&](auto point) { return std::abs(point[0]) + 0.3 * random.normal() > 0.7; });
        QCOMPARE_LT(logLoss("hybrid", rows, 300), logLoss("interaction", rows, 300) + 0.01);
    }

    void rowsOfOneGroupDoNotVouchForEachOther()
    {
        Random random(4);
        const DataView rows = ruledRows(3000, 6, [&](auto point) { return point[0] + random.normal() > 0; }, 5);
        RowTies ties{{.group = "patient"}};
        for (RowIndex row = 0; row < rows.rowCount(); ++row)
            ties.groups.push_back(row - row % 5);
        const DataView tied = rows.withTies(std::make_shared<const RowTies>(ties));
        // With only 120 groups, the blend may cost a little by chance.
        QCOMPARE_LT(logLoss("hybrid", tied, 600), logLoss("interaction", tied, 600) + 0.03);
    }

    void severalRegionsScoreAndAreSaved()
    {
        const DataView rows = ruledRows(5000, 8, isInSlantedBand);
        QCOMPARE_LT(logLoss("hybrid:order=1", rows, 4200), 0.2);
        const ModelPtr model = fitted("hybrid:order=1", rows.slice(0, 2100));
        const ModelPtr loaded = loadModel(Json::parse(jsonText(saveModel(*model))), rows.sharedSchema());
        QVERIFY(predictProbabilities(*loaded, rows, RunContext()) == predictProbabilities(*model, rows, RunContext()));
    }

    void listedRowsAddUpToTheirLine()
    {
        const DataView rows = ruledRows(320, 8, isInSlantedBand).slice(20, 320);
        const ModelPtr model = fitted("hybrid", rows);
        const Contrast contrast{1, 0};
        const auto constantOf = [&](std::size_t row) {
            double rest = contrast.pointsOf(model->explain(rows, row)->contributions.back());
            for (const SimilarRow& one : model->similarRows(rows, row))
                rest -= pointsOf(one, contrast);
            return rest;
        };
        QCOMPARE(model->explain(rows, 0)->contributions.back().name, "Similar rows");
        COMPARE_NEAR(constantOf(1), constantOf(0), 1e-3);
        const std::vector<SimilarRow> all = model->similarRows(rows, 7);
        QCOMPARE(all.size(), 300U);
        const SimilarRow nearest = nearestRows(*model, rows, 7).front();
        QCOMPARE(nearest.source, 27U);
        QCOMPARE(nearest.similarity, 1.0);
    }
};

THYMUS_TEST(KernelRidgeTest)
THYMUS_TEST(HybridTest)

} // namespace thymus::test

#include "hybrid_test.moc"
