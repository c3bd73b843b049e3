#include "core/base/random.h"
#include "core/binning/binning.h"
#include "core/io/table_reader.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace thymus::test {

class BinningTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;

    static DataView oneClass(const Numbers& values)
    {
        return DataView(tableOf(
            {numericColumn("x", values), nominalColumn("class", std::vector<std::string>(values.size(), "a"))}));
    }

    using ClassWeightsByValue = std::vector<std::pair<double, Numbers>>;

    /// As the paper states it: every cut is tried, and its entropy worked out afresh.
    static void addPlainMdlCuts(std::span<const ClassWeightsByValue::value_type> values, Numbers& cuts)
    {
        struct Side {
            double rows = 0;
            double entropy = 0;
            double classes = 0;
        };
        const auto sideOf = [](auto part) {
            Numbers weights(part[0].second.size());
            for (const auto& [value, own] : part)
                std::ranges::transform(weights, own, weights.begin(), std::plus());
            Side side{std::reduce(weights.begin(), weights.end())};
            for (const double weight : weights) {
                side.entropy -= weight > 0 ? weight / side.rows * std::log2(weight / side.rows) : 0;
                side.classes += weight > 0 ? 1 : 0;
            }
            return side;
        };
        const Side all = sideOf(values);
        std::size_t best = 0;
        double bestGain = 0;
        double cost = 0;
        for (std::size_t cut = 1; cut < values.size(); ++cut) {
            const Side left = sideOf(values.first(cut));
            const Side right = sideOf(values.subspan(cut));
            const double gain = all.rows * all.entropy - left.rows * left.entropy - right.rows * right.entropy;
            if (gain > bestGain + 1e-9) {
                std::tie(best, bestGain) = std::pair(cut, gain);
                cost = std::log2((all.rows - 1) * (std::pow(3, all.classes) - 2)) - all.classes * all.entropy +
                       left.classes * left.entropy + right.classes * right.entropy;
            }
        }
        if (best > 0 && bestGain > cost) {
            addPlainMdlCuts(values.first(best), cuts);
            cuts.push_back(std::midpoint(values[best - 1].first, values[best].first));
            addPlainMdlCuts(values.subspan(best), cuts);
        }
    }

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void mdlSkipsNoCutThatAFullSearchFinds()
    {
        std::size_t cutCount = 0;
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
            Random random(seed);
            const std::size_t classes = 2 + seed % 5;
            Numbers values;
            Numbers weights;
            std::vector<std::string> labels;
            std::map<double, Numbers> byValue;
            for (std::size_t row = 0; row < 100 + 100 * seed; ++row) {
                const std::size_t label = row % classes;
                values.push_back(std::round((seed % 3 == 0 ? 2 : 12) * (random.normal() + 0.5 * label * (seed % 4))));
                weights.push_back(seed % 2 == 0 ? 1 : random.uniform(0.1, 3));
                labels.push_back(std::to_string(label));
                byValue.try_emplace(values.back(), classes).first->second[label] += weights.back();
            }
            Numbers wanted;
            addPlainMdlCuts(ClassWeightsByValue(byValue.begin(), byValue.end()), wanted);
            const DataView rows(tableOf({numericColumn("x", values), nominalColumn("class", labels)}));
            QCOMPARE(findCuts(rows.withWeights(weights), 0, CutMethod::Mdl, 0), wanted);
            cutCount += wanted.size();
        }
        QVERIFY(cutCount > 40);
    }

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

    void manyCellsGetTheBinsOfAPlainSearch()
    {
        Random random(5);
        // Even, crowded at one end, spanning every double, and a few of the smallest steps apart.
        const std::vector<std::function<double()>> draws{
            [&] { return std::round(100 * random.normal()); }, [&] { return std::exp(9 * random.normal()); },
            [&] { return 1.7e308 * random.uniform(-1, 1); }, [&] { return 5e-324 * random.below(400); }};
        for (const auto& draw : draws) {
            for (const std::size_t count : {1, 2, 13, 23, 254}) {
                std::set<double> distinct;
                while (distinct.size() < count)
                    distinct.insert(draw());
                const Numbers cuts(distinct.begin(), distinct.end());
                Numbers values{missingNumber, -missingNumber, -1.79e308, 1.79e308};
                std::generate_n(std::back_inserter(values), 700, draw);
                for (const double cut : cuts)
                    values.insert(values.end(), {cut, std::nextafter(cut, -HUGE_VAL), std::nextafter(cut, HUGE_VAL)});
                std::vector<Code> wanted(2, missingCode);
                for (const double value : std::span(values).subspan(2))
                    wanted.push_back(static_cast<Code>(std::ranges::lower_bound(cuts, value) - cuts.begin()));
                std::vector<Code> bins(values.size());
                Binning::atCuts(cuts, false).apply(oneClass(values).predictor(0), bins);
                QCOMPARE(bins, wanted);
            }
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

    void risingRowsOrderEveryKindOfNumber()
    {
        const ColumnPtr column = numericColumn("x", {2, -0.0, missingNumber, -1e300, 0, 2, 5e-324});
        QVERIFY(std::ranges::equal(column->risingRows(), std::vector<RowIndex>{3, 1, 4, 6, 0, 5}));

        // Neighbours that differ in their last bits alone.
        Random random(3);
        Numbers values(3000);
        std::ranges::generate(values, [&] { return std::round(random.normal()) + 0x1p-50 * random.below(900); });
        std::vector<RowIndex> wanted(values.size());
        std::iota(wanted.begin(), wanted.end(), 0);
        std::ranges::stable_sort(wanted, {}, [&](RowIndex row) { return values[row]; });
        QVERIFY(std::ranges::equal(numericColumn("x", values)->risingRows(), wanted));
    }
};

THYMUS_TEST(BinningTest)

} // namespace thymus::test

#include "binning_test.moc"
