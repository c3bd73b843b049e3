#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data/copies.h"
#include "core/eval/evaluation.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <set>

namespace thymus::test {

/// Tables from which nothing can be learned about new rows, and ordinary tables that look a little like them.
class DependentRowsTest : public QObject {
    Q_OBJECT

    /// `cell` is called row by row.
    template <class Cell>
    static auto cellsOf(std::size_t rows, Cell cell)
    {
        std::vector<decltype(cell(0))> cells;
        cells.reserve(rows);
        for (std::size_t row = 0; row < rows; ++row)
            cells.push_back(cell(row));
        return cells;
    }

    static double noiseOf(std::size_t item, std::size_t column) { return Random(deriveSeed(column, item)).normal(); }

    static ColumnPtr randomClass(std::size_t rows, std::size_t run)
    {
        return nominalColumn("class", cellsOf(rows, [=](std::size_t row) {
                                 return std::string(noiseOf(row / run, 99) > 0 ? "a" : "b");
                             }));
    }

    /// Six visits of each of 80 patients, in no order.
    static Dataset visits(const std::string& name)
    {
        constexpr std::size_t rows = 480;
        std::vector columns{
            nominalColumn(name, cellsOf(rows, [](std::size_t row) { return "P" + std::to_string(row % 80); }))};
        for (std::size_t trait = 0; trait < 3; ++trait) {
            columns.push_back(numericColumn("x" + std::to_string(trait), cellsOf(rows, [=](std::size_t row) {
                                                return noiseOf(row % 80, trait) + 0.01 * noiseOf(row, 7);
                                            })));
        }
        columns.push_back(nominalColumn(
            "class", cellsOf(rows, [](std::size_t row) { return std::string(row % 2 == 0 ? "a" : "b"); })));
        return tableOf(columns);
    }

    static Dataset randomWalks(const std::string& clock)
    {
        constexpr std::size_t rows = 1200;
        std::vector<ColumnPtr> columns;
        if (!clock.empty())
            columns.push_back(numericColumn(
                clock, cellsOf(rows, [](std::size_t row) { return std::floor(static_cast<double>(row) / 2); })));
        for (std::size_t walk = 0; walk < 3; ++walk) {
            double place = 0;
            columns.push_back(numericColumn("x" + std::to_string(walk), cellsOf(rows, [&](std::size_t row) {
                                                return place += noiseOf(row, walk);
                                            })));
        }
        columns.push_back(randomClass(rows, 12));
        return tableOf(columns);
    }

    static Dataset copied(std::size_t copies)
    {
        std::vector<ColumnPtr> columns;
        columns.reserve(11);
        for (std::size_t column = 0; column < 10; ++column)
            columns.push_back(numericColumn("x" + std::to_string(column), cellsOf(150 + copies, [=](std::size_t row) {
                                                return noiseOf(row % 150, column);
                                            })));
        columns.push_back(nominalColumn("class", cellsOf(150 + copies, [](std::size_t row) {
                                            return std::string(noiseOf(row % 150, 50) > 0 ? "a" : "b");
                                        })));
        return tableOf(columns);
    }

    static DataView tied(const Dataset& table)
    {
        return DataView(table).withTies(std::make_shared<RowTies>(findTies(table, RunContext())));
    }

    static double treeAccuracy(const DataView& rows, const std::string& method)
    {
        return evaluate(rows, {{Spec::parse("adaboost:rounds=10")}, {}, {.method = method, .folds = 5}}, RunContext())
            .results[0]
            .metrics.accuracy;
    }

private slots:
    void nothingIsLearnedFromDependentRows_data()
    {
        QTest::addColumn<Dataset>("table");
        QTest::addColumn<QString>("note");
        QTest::newRow("patients") << visits("PatientID") << "same PatientID are tested together";
        QTest::newRow("a name that says nothing") << visits("q") << "same q are tested together";
        QTest::newRow("copies") << copied(300) << "copies of a row";
        QTest::newRow("days") << randomWalks("day") << "earlier rows by day";
        QTest::newRow("no column of times") << randomWalks("") << "earlier rows of the file";
    }

    void nothingIsLearnedFromDependentRows()
    {
        QFETCH(Dataset, table);
        QFETCH(QString, note);
        const DataView rows = tied(table);
        VERIFY_CONTAINS(QString::fromStdString(rows.ties()->by.text()), note);
        QVERIFY(treeAccuracy(DataView(table), "cross-validation") > 0.72);
        QVERIFY(treeAccuracy(rows, "cross-validation") < 0.66);
        QVERIFY(treeAccuracy(rows, "split") < 0.72);
    }

    void siblingsDoNotMakeAModelSureOfNoise()
    {
        for (const Dataset& table : {visits("patient"), copied(300)}) {
            const Experiment experiment{{Spec::parse("aiswnb"), Spec::parse("interaction")}, {}, {.folds = 5}};
            for (const LearnerResult& result : evaluate(tied(table), experiment, RunContext()).results)
                QVERIFY2(result.metrics.logLoss < 0.8, qPrintable(QString::number(result.metrics.logLoss)));
        }
    }

    void wholeNumbersAreAGroupOnlyIfTheyMeasureNothing()
    {
        const Dataset patients = visits("q");
        std::vector columns = patients.columns();
        columns.front() =
            numericColumn("q", cellsOf(480, [](std::size_t row) { return static_cast<double>(row % 80); }));
        QCOMPARE(findTies(tableOf(columns), RunContext()).by.group, "q");
        const auto level = [](std::size_t row) { return std::round(20 * noiseOf(row, 1)); };
        columns.front() = numericColumn("q", cellsOf(480, level));
        for (std::size_t trait = 1; trait < 4; ++trait)
            columns[trait] =
                numericColumn(columns[trait]->name(),
                              cellsOf(480, [&](std::size_t row) { return level(row) + noiseOf(row, trait + 1); }));
        columns.back() = nominalColumn(
            "class", cellsOf(480, [&](std::size_t row) { return std::string(level(row) > 0 ? "a" : "b"); }));
        QCOMPARE(findTies(tableOf(columns), RunContext()).by.text(), "");
    }

    void aFewCopiesCount() { QVERIFY(findTies(copied(20), RunContext()).by.copies); }

    void ordinaryTablesKeepPlainFolds()
    {
        constexpr std::size_t rows = 600;
        const auto votes = [](std::size_t column) {
            return nominalColumn("v" + std::to_string(column), cellsOf(rows, [=](std::size_t row) {
                                     return std::string((noiseOf(row, 99) > 0) == (noiseOf(row, column) > -1.2) ? "y"
                                                                                                                : "n");
                                 }));
        };
        std::vector<ColumnPtr> ballots = cellsOf(12, votes);
        ballots.push_back(randomClass(rows, 1));
        const ColumnPtr noise = numericColumn("x", cellsOf(rows, [](std::size_t row) { return noiseOf(row, 1); }));
        const ColumnPtr year =
            numericColumn("year", cellsOf(rows, [](std::size_t row) { return static_cast<double>(row); }));
        const ColumnPtr drifting =
            nominalColumn("class", cellsOf(rows, [](std::size_t row) {
                              return std::string(noiseOf(row, 2) + static_cast<double>(row) / 150 > 2 ? "a" : "b");
                          }));
        const ColumnPtr town =
            nominalColumn("town", cellsOf(rows, [](std::size_t row) { return std::to_string(row / 15); }));
        for (const Dataset& table : {tableOf(ballots), tableOf({year, noise, drifting}),
                                     tableOf({town, noise, randomClass(rows, 15)}), randomTable({}), copied(2)})
            QCOMPARE(findTies(table, RunContext()).by.text(), "");
    }

    void noFoldSplitsAGroupOrLooksAhead()
    {
        Random random(5);
        for (int trial = 0; trial < 40; ++trial) {
            const Dataset table = randomTable({.rows = 60 + random.below(60), .seed = random.below(1000)});
            std::vector<Code> labels =
                cellsOf(table.rowCount(), [&](std::size_t) { return static_cast<Code>(random.below(4)) - 1; });
            const auto ties = std::make_shared<RowTies>();
            if (trial % 3 != 0)
                ties->groups = firstEqualRows(
                    cellsOf(labels.size(), [&](std::size_t) { return std::uint64_t{random.below(30)}; }));
            if (trial % 3 != 1)
                ties->times = cellsOf(labels.size(), [&](std::size_t row) {
                    return row == 9 ? missingNumber : std::floor(40 * random.uniform());
                });
            const DataView rows = DataView(table).withLabels(labels).withTies(ties);
            for (const auto& folds :
                 {crossValidationFolds(rows, 4, trial), splitFolds(rows, 70, trial), leaveOneOutFolds(rows)}) {
                QVERIFY(!folds.empty());
                std::set<RowIndex> tested;
                for (const Fold& fold : folds) {
                    const std::vector<RowIndex> training = fold.trainingRows();
                    QVERIFY(!training.empty() && !fold.testRows.empty());
                    for (const RowIndex test : fold.testRows) {
                        QVERIFY(labels[test] != missingCode && tested.insert(test).second);
                        QVERIFY(std::ranges::all_of(training, [&](RowIndex row) {
                            return (ties->groups.empty() || ties->groups[row] != ties->groups[test]) &&
                                   (ties->times.empty() || ties->times[row] < ties->times[test]);
                        }));
                    }
                }
            }
        }
    }

    void groupedFoldsAreEvenAndStratified()
    {
        const DataView rows = tied(visits("patient"));
        for (const Fold& fold : crossValidationFolds(rows, 10, 1))
            QCOMPARE(rows.subset(fold.testRows).classWeights(), (std::vector{24.0, 24.0}));
        QCOMPARE(splitFolds(rows, 70, 1)[0].testRows.size(), 144U);
    }

    void tooFewGroupsAreSaid()
    {
        const auto sites = [](std::size_t count) {
            const Dataset table = tableOf(
                {nominalColumn("site", cellsOf(60, [=](std::size_t row) { return std::to_string(row % count); })),
                 numericColumn("x", cellsOf(60, [](std::size_t row) { return noiseOf(row, 1); })), randomClass(60, 1)});
            return tied(table.withRoles({Role::Group, Role::Predictor, Role::Class}));
        };
        const RunContext context;
        QCOMPARE(evaluate(sites(3), {{Spec::parse("nb")}}, context).plan.description(),
                 "grouped 3-fold cross-validation (seed 1)");
        VERIFY_CONTAINS(QString::fromStdString(joined(context.warnings())), "only 3 folds");
        VERIFY_CONTAINS(refusalOf([&] { evaluate(sites(1), {{Spec::parse("nb")}}, context); }),
                        "too few different groups");
    }

    void aTestFileMayRepeatTrainingRowsOnlyByChance()
    {
        const DataView rows(randomTable({.rows = 400}));
        QCOMPARE(repeatedTrainingRows(rows.slice(0, 300), rows.slice(250, 400), RunContext()), 50U);
        const DataView coarse(randomTable({.rows = 400, .numeric = 0, .nominal = 4}));
        QCOMPARE(repeatedTrainingRows(coarse.slice(0, 300), coarse.slice(300, 400), RunContext()), 0U);
    }
};

THYMUS_TEST(DependentRowsTest)

} // namespace thymus::test

#include "dependent_rows_test.moc"
