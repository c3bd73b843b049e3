#include "core/base/random.h"
#include "core/filters/binning.h"
#include "core/io/table_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus::test {

class BinningTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static DataView oneClass(const Numbers& values)
    {
        return DataView(tableOf(
            {numericColumn("x", values), nominalColumn("class", std::vector<std::string>(values.size(), "a"))}));
    }

private slots:
    void mdlFindsThePublishedCutsOfIris()
    {
        const DataView iris(readTable(sourceFile("resources/samples/iris.csv"), {}, RunContext()).dataset);
        const std::vector<Numbers> wanted{{5.55, 6.15}, {2.95, 3.35}, {2.45, 4.75}, {0.8, 1.75}};
        for (std::size_t column = 0; column < wanted.size(); ++column) {
            const Numbers cuts = findCuts(iris, column, CutMethod::Mdl, 0);
            QCOMPARE(cuts.size(), 2U);
            COMPARE_NEAR(cuts[0], wanted[column][0], 1e-12);
            COMPARE_NEAR(cuts[1], wanted[column][1], 1e-12);
        }
    }

    void mdlLeavesNoiseUncut()
    {
        QVERIFY(findCuts(DataView(randomTable({.signal = 0})), 0, CutMethod::Mdl, 0).empty());
    }

    void aWeightCountsAsRepeatedRows()
    {
        const DataView rows(randomTable({.signal = 2, .missingShare = 0.1}));
        std::vector<RowIndex> repeated;
        Numbers weights;
        for (RowIndex row = 0; row < rows.rowCount(); ++row) {
            weights.push_back(row % 3);
            repeated.insert(repeated.end(), row % 3, row);
        }
        for (const CutMethod method : {CutMethod::Mdl, CutMethod::Frequency}) {
            const Numbers cuts = findCuts(rows.withWeights(weights), 0, method, 5, 0.25);
            QVERIFY(!cuts.empty());
            QCOMPARE(cuts, findCuts(rows.subset(repeated), 0, method, 5, 0.25));
        }
    }

    void aFewRowsOfALongColumnAreCutAsIfAlone()
    {
        const DataView few = DataView(randomTable({.rows = 1000, .signal = 2, .missingShare = 0.1})).slice(0, 150);
        Numbers values;
        for (std::size_t row = 0; row < few.rowCount(); ++row)
            values.push_back(few.predictor(0).number(row));
        const DataView alone = few.withPredictors({numericColumn("x", values)});
        for (const CutMethod method : {CutMethod::Mdl, CutMethod::Frequency}) {
            QCOMPARE(findCuts(few, 0, method, 5), findCuts(alone, 0, method, 5));
            QCOMPARE(findCuts(few, 0, method, 5, 0.5), findCuts(alone, 0, method, 5, 0.5));
        }
    }

    void widthAndFrequencyCuts()
    {
        QCOMPARE(findCuts(oneClass({0, 1, 8, missingNumber}), 0, CutMethod::Width, 4), (Numbers{2, 4, 6}));
        QCOMPARE(findCuts(oneClass({1, 2, 3, 4, 5, 6}), 0, CutMethod::Frequency, 3), (Numbers{2.5, 4.5}));
        QCOMPARE(findCuts(oneClass({1, 2, 5, 5, 5, 5, 5, 5, 8, 9}), 0, CutMethod::Frequency, 3), (Numbers{3.5, 6.5}));
        QVERIFY(findCuts(oneClass({3, 3, 3}), 0, CutMethod::Width, 4).empty());
        QVERIFY(findCuts(oneClass({missingNumber}), 0, CutMethod::Frequency, 4).empty());
    }

    void aValueOnACutGoesToTheLowerBin()
    {
        for (int bins = 2; bins < 12; ++bins) {
            const Binning binning = Binning::fit(oneClass({0, 1.0 * bins}), 0, {CutMethod::Width, bins});
            for (int cut = 1; cut < bins; ++cut) {
                QCOMPARE(binning.binOfNumber(cut), cut - 1);
                QCOMPARE(binning.binOfNumber(cut + 0.001), cut);
            }
            QCOMPARE(binning.binOfNumber(-1e300), 0);
            QCOMPARE(binning.binOfNumber(1e300), bins - 1);
        }
    }

    void missingCellsAreSkippedFilledOrCounted()
    {
        using Missing = BinningOptions::Missing;
        const DataView rows = oneClass({0, 9, 10, missingNumber});
        const auto counts = [&](Missing missing) {
            const Matrix table = Binning::fit(rows, 0, {CutMethod::Width, 2, missing}).countByClass(rows, 0);
            return Numbers(table.cells().begin(), table.cells().end());
        };
        QCOMPARE(counts(Missing::Skip), (Numbers{1, 2}));
        QCOMPARE(counts(Missing::Impute), (Numbers{1, 3}));
        QCOMPARE(counts(Missing::OwnBin), (Numbers{1, 2, 1}));
    }

    void storedCutsMustRise()
    {
        const DataView rows = oneClass({0, 9});
        Json state = Binning::fit(rows, 0, {CutMethod::Width, 3}).toJson();
        QCOMPARE(Binning::fromJson(state, rows.predictor(0).attribute()).cuts(), (Numbers{3, 6}));
        state["cuts"] = {6, 3};
        VERIFY_CONTAINS(refusalOf([&] { Binning::fromJson(state, rows.predictor(0).attribute()); }), "cuts");
    }

    void rankingOrdersEveryKindOfNumber()
    {
        const ColumnPtr column = numericColumn("x", {2, -0.0, missingNumber, -1e300, 0, 2, 5e-324});
        QCOMPARE(column->ranking().values, (Numbers{-1e300, 0, 5e-324, 2}));
        QVERIFY(column->ranking().ranks == (Buffer<Code>{3, 1, missingCode, 0, 1, 3, 2}));

        Random random(3);
        Numbers values(3000);
        std::ranges::generate(values, [&] { return std::round(100 * random.normal()); });
        const ColumnPtr many = numericColumn("x", values);
        const Ranking& ranking = many->ranking();
        QVERIFY(std::ranges::adjacent_find(ranking.values, std::greater_equal()) == ranking.values.end());
        for (std::size_t row = 0; row < values.size(); ++row)
            QVERIFY(ranking.values[ranking.ranks[row]] == values[row]);
    }
};

THYMUS_TEST(BinningTest)

} // namespace thymus::test

#include "binning_test.moc"
