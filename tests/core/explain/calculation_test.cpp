#include "core/explain/calculation.h"
#include "core/explain/distribution.h"
#include "core/explain/what_if.h"
#include "core/learners/catalogue.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

namespace thymus::test {

class CalculationTest : public QObject {
    Q_OBJECT

    static ModelPtr fitted(const char* spec, const DataView& rows)
    {
        return makeLearner(Spec::parse(spec))->fit(rows, RunContext());
    }

    /// By hand: P(yes) = 4/7, P(red | yes) = 4/5, P(red | no) = 1/4, P(low | yes) = 3/5, P(low | no) = 1/2.
    static DataView small()
    {
        return DataView(tableOf({nominalColumn("grade", {"low", "low", "top", "low", "top"}),
                                 nominalColumn("colour", {"red", "red", "red", "blue", "blue"}),
                                 nominalColumn("class", {"yes", "yes", "yes", "no", "no"})}));
    }

private slots:
    void aRowCanBeCheckedByHand()
    {
        const Calculation calculation = calculate(*fitted("nb", small()), small(), 0, {1, 0}).value();
        const Table table = calculationTable(small().schema(), calculation);
        QCOMPARE(table.rows.at(0),
                 (std::vector<std::string>{"Prior", "", "1.0000", "-0.5596", "-0.8473", "+0.2877", "0.2877"}));
        QCOMPARE(table.rows.at(1),
                 (std::vector<std::string>{"colour", "red", "1.0000", "-0.2231", "-1.3863", "+1.1631", "1.4508"}));
        QCOMPARE(table.rows.back().back(), "1.6332");
        QCOMPARE(posteriorTable(small().schema(), calculation).rows.at(1).back(), "0.8366");
    }

    void printedPointsAddUpToTheLastDigit()
    {
        const DataView rows(randomTable({.rows = 60, .numeric = 30, .nominal = 10, .missingShare = 0.1}));
        const ModelPtr model = fitted("grwnb", rows);
        for (std::size_t row = 0; row < 20; ++row) {
            const std::vector<double> chances = rowProbabilities(*model, rows, row);
            const Contrast contrast = Contrast::of(2, chances);
            QCOMPARE(chances[contrast.rival], std::max(chances[0], chances[1]));
            const Table table = calculationTable(rows.schema(), calculate(*model, rows, row, contrast).value());
            long sum = 0;
            for (std::size_t line = 0; line + 1 < table.rows.size(); ++line)
                sum += QString::fromStdString(table.rows[line][5]).remove('.').toLong();
            QCOMPARE(sum, QString::fromStdString(table.rows.back()[5]).remove('.').toLong());
            COMPARE_NEAR(static_cast<double>(sum) / 1e4, std::log(chances[2] / chances[contrast.rival]), 5.1e-5);
        }
    }

    void termsOfOneColumnArePooled()
    {
        const std::vector<Contribution> pooled = pooledByPredictors(small().schema(),
                                                                    {{"grade (fine)", "low", {0}, 0.5, {0, 2}},
                                                                     {"colour", "red", {1}, 1, {0, 1.5}},
                                                                     {"grade (steps)", "low", {0}, 2, {1, 1.5}}},
                                                                    {1, 0});
        QCOMPARE(pooled.size(), 2U);
        QCOMPARE(contributionText(pooled[0]), "grade = low");
        QCOMPARE((Contrast{1, 0}.pointsOf(pooled[0])), 2.0);
    }

    void effectIsTheMeanSizeOfThePoints()
    {
        COMPARE_NEAR(termEffects(*fitted("nb", small()), small(), RunContext()).at("colour").points,
                     (3 * std::log(16.0 / 5) + 2 * std::log(15.0 / 4)) / 5, 1e-12);
    }

    void nomogramMeasuresFromTheTypicalValue()
    {
        const DataView rows = small();
        const ModelPtr model = fitted("nb", rows);
        const std::vector<WhatIfScale> scales = whatIfScales(rows, RunContext());
        QCOMPARE(mostInfluentialPredictors(*model, rows, scales, 1, 5, RunContext()), (std::vector<std::size_t>{1, 0}));
        const Nomogram nomogram =
            nomogramOf(*model, rows.sharedSchema(), scales, {1}, situationOf(rows, 3), 1, RunContext());
        // Blue has the odds 4/15, and red, the mode, 16/5.
        COMPARE_NEAR(nomogram.axes[0].points[0], -std::log(12.0), 1e-12);
        COMPARE_NEAR(nomogram.axes[0].points[1], 0, 1e-12);
        COMPARE_NEAR(nomogram.axes[0].current, -std::log(12.0), 1e-12);
        COMPARE_NEAR(nomogram.probabilities[1], 32.0 / 107, 1e-12);
    }

    void aWideTableStillFindsItsTellingPredictor()
    {
        const Dataset noise = randomTable({.rows = 40, .numeric = 0, .nominal = 120, .classes = 2, .signal = 0});
        std::vector<ColumnPtr> columns = noise.columns();
        columns.push_back(columns.back());
        const DataView rows(tableOf(columns));
        QCOMPARE(
            mostInfluentialPredictors(*fitted("nb", rows), rows, whatIfScales(rows, RunContext()), 0, 1, RunContext()),
            std::vector<std::size_t>{120});
    }

    void everyEstimateIsADensity()
    {
        const DataView rows(randomTable({.rows = 600, .classes = 2, .signal = 2, .missingShare = 0.1}));
        const Distribution distribution = distributionOf(rows, 0, Spec::parse("nb:numeric=width,bins=4"), RunContext());
        QCOMPARE(distribution.binEdges.size(), 5U);
        for (const Matrix& heights : {distribution.gaussian, distribution.kernel}) {
            double area = 0;
            for (std::size_t point = 0; point < heights.rows(); ++point)
                area += heights(point, 1) * (distribution.grid[1] - distribution.grid[0]);
            COMPARE_NEAR(area, 1, 0.02);
        }
        double area = 0;
        for (std::size_t bin = 0; bin < 4; ++bin)
            area += distribution.bins(bin, 1) * (distribution.binEdges[bin + 1] - distribution.binEdges[bin]);
        COMPARE_NEAR(area, 1, 1e-12);
    }
};

THYMUS_TEST(CalculationTest)

} // namespace thymus::test

#include "calculation_test.moc"
