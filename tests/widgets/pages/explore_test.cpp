#include "core/io/table_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/exploration.h"
#include "widgets/report/run_report.h"

#include <QCheckBox>
#include <QFile>
#include <QTabWidget>
#include <QTableView>

namespace thymus::test {

/// The reference values are from pandas and SciPy.
class ExploreTest : public QObject {
    Q_OBJECT

    using Line = std::vector<std::string>;

    static QString samplePath(const std::string& name)
    {
        return pathText(sourceFile("resources/samples/" + name + ".csv"));
    }

    static Exploration viewOf(const std::string& sample, const std::string& view)
    {
        return explore(readTable(pathOf(samplePath(sample)), {}, RunContext()).dataset, Spec::parse(view),
                       RunContext());
    }

    static void openTab(WindowDriver& user, const QString& title)
    {
        auto* tabs = user.find<QTabWidget>("Views of the table");
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->tabText(tab) == title)
                tabs->setCurrentIndex(tab);
        }
        user.settle();
    }

    static void drag(WindowDriver& user, QPointF from, QPointF to)
    {
        const PlotCanvas& canvas = user.find<Chart>({}, user.find<QTabWidget>("Views of the table"))->canvas();
        canvas.widget()->grab();
        QTest::mousePress(canvas.widget(), Qt::LeftButton, {}, canvas.pixelOf(from).toPoint());
        QTest::mouseRelease(canvas.widget(), Qt::LeftButton, {}, canvas.pixelOf(to).toPoint());
        user.settle();
    }

private slots:
    void quartilesAndStatistics()
    {
        QCOMPARE(viewOf("iris", "box:column=sepal_length").table.rows.at(2),
                 (Line{"Iris-virginica", "50", "4.9", "6.225", "6.5", "6.9", "7.9", "1"}));
        const Table statistics = viewOf("iris", "statistics").table;
        QCOMPARE(statistics.rows.at(0), (Line{"Rows", "", "150", "50", "50", "50"}));
        QCOMPARE(statistics.rows.at(1).at(3), "5.006 (0.3525)");
        QCOMPARE(statistics.rows.at(2).at(4), "5.9 [5.6, 6.3]");
    }

    void associations()
    {
        const Matrix values = viewOf("iris", "associations").figure.value().figure.heatMap.value().cells;
        COMPARE_NEAR(values(1, 2), -0.420516, 1e-6);
        COMPARE_NEAR(values(0, 4), 0.7865785, 1e-6);
        const Matrix credit = viewOf("credit-g", "associations").figure.value().figure.heatMap.value().cells;
        COMPARE_NEAR(credit(14, 20), 0.1349068, 1e-6);
    }

    void crossTabulation()
    {
        const Table table = viewOf("credit-g", "crosstab:column=housing").table;
        QCOMPARE(table.rows.at(0), (Line{"for free", "44 (40.7%)", "64 (59.3%)", "108"}));
        QCOMPARE(table.note, "Pearson's chi-squared = 18.20, df = 2, p < 0.001. Cramér's V = 0.135.");
        VERIFY_CONTAINS(viewOf("credit-g", "crosstab:column=purpose,by=job").table.note.c_str(), "not reliable");
        QCOMPARE(viewOf("iris", "crosstab:column=sepal_length").table.rows.at(0).at(0), "(-inf, 5.1]");
    }

    void manyValuesGiveTheSameCramersVInBothViews()
    {
        const Matrix values = viewOf("credit-g", "associations").figure.value().figure.heatMap.value().cells;
        const Table table = viewOf("credit-g", "crosstab:column=housing,by=purpose").table;
        VERIFY_CONTAINS(table.note.c_str(), "df = 18");
        VERIFY_CONTAINS(table.note.c_str(), "V = " + QString::number(values(3, 14), 'f', 3));
    }

    void outliers()
    {
        const Exploration found = viewOf("diabetes", "outliers");
        QCOMPARE(found.table.rows.at(1), (Line{"insulin", "-190.9", "318.1", "0", "34"}));
        VERIFY_CONTAINS(found.table.note.c_str(), "129 (16.8%)");
        QCOMPARE(found.figure.value().rowsIn({0, 0.9, 100, 0.2}).size(), 34U);
    }

    void patternsOfMissingCells()
    {
        constexpr double gap = missingNumber;
        const Dataset table =
            tableOf({numericColumn("x", {gap, 1, gap, 2, gap, 3}), nominalColumn("w", {"", "p", "", "p", "", ""}),
                     nominalColumn("class", {"a", "a", "a", "b", "b", "b"})});
        const Exploration found = explore(table, {"missing", {}}, RunContext());
        QCOMPARE(found.table.rows,
                 (std::vector<Line>{{"1", "w, x", "3 (50.0%)"}, {"2", "None", "2 (33.3%)"}, {"3", "w", "1 (16.7%)"}}));
        QCOMPARE(found.figure.value().rowsIn({1.9, 0, 0.1, 0.1}), std::vector<RowIndex>{5});
    }

    void awkwardTablesGiveAViewOrAReason()
    {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            Dataset table = randomTable({.rows = 1 + seed % 7,
                                         .numeric = seed % 3,
                                         .nominal = seed % 2,
                                         .missingShare = seed % 4 == 0 ? 1.0 : 0.3,
                                         .seed = seed});
            if (seed % 5 == 0)
                table = table.withRoles(std::vector(table.columnCount(), Role::Predictor));
            for (const ExploreView& view : exploreViews()) {
                Table shown;
                if (!refusalOf([&] { shown = explore(table, {view.key, {}}, RunContext()).table; }).isEmpty())
                    continue;
                QVERIFY(!tableAsCsv(shown).empty() && tableAsCsv(shown).find("nan") == std::string::npos);
                for (const Line& line : shown.rows)
                    QCOMPARE(line.size(), shown.header.size());
            }
        }
    }

    void pickedPointsListTheirRows()
    {
        WindowDriver user;
        user.drop(samplePath("iris"));
        openTab(user, "Explore");
        user.choose("Column to explore", "sepal_length");
        drag(user, {4.9, 2}, {4.9, 2});
        QCOMPARE(user.find<QTableView>("Picked rows")->model()->headerData(0, Qt::Vertical).toString(), "107");
        drag(user, {7.65, 1.2}, {8.2, 2.2});
        VERIFY_CONTAINS(user.visibleText(), "Picked rows: 5");
        user.click("Close the picked rows");
        QCOMPARE(user.find<TablePanel>()->table().title, "Quartiles of sepal_length");

        openTab(user, "Scatter");
        user.choose("Horizontal axis", "petal_length");
        user.choose("Vertical axis", "petal_width");
        drag(user, {0.8, 0}, {2.5, 0.8});
        VERIFY_CONTAINS(user.visibleText(), "Picked rows: 50");
    }

    void aViewEntersTheReportWhileTheDataIsTheSame()
    {
        WindowDriver user;
        QFile::copy(samplePath("iris"), user.file("iris.csv"));
        user.drop(user.file("iris.csv"));
        openTab(user, "Explore");
        user.choose("View", "Associations");
        user.find<QCheckBox>("Add to the report")->click();
        user.choose("View", "Outliers");
        QVERIFY(!user.find<QCheckBox>("Add to the report")->isChecked());
        user.train();
        const auto html = [&] {
            return QString(documentAsHtml(reportOf(*user.workspace().currentRun(), user.workspace().settings())));
        };
        VERIFY_CONTAINS(html(), "Strongest associations");
        user.write("iris.csv", user.read("iris.csv") + "1,1,1,1,Iris-setosa\n");
        VERIFY_CONTAINS(html(), "views of the data are left out");
    }

    void theCommandPrintsExportsAndRefuses()
    {
        const WindowDriver user;
        const CommandResult shown = runThymus({"explore", samplePath("iris"), "--view", "box:column=sepal_length",
                                               "--figure", user.file("box.svg"), "--table", user.file("box.csv")});
        VERIFY_CONTAINS(shown.output, "6.225");
        VERIFY_CONTAINS(user.read("box.svg"), "Iris-virginica");
        VERIFY_CONTAINS(user.read("box.csv"), "Iris-virginica,50,4.9,6.225");
        VERIFY_CONTAINS(runThymus({"explore", samplePath("iris"), "--view", "box:column=class"}).errors, "is not one");
        VERIFY_CONTAINS(runThymus({"explore", samplePath("iris"), "--view", "box:column=typo"}).errors, "sepal_length");
        QCOMPARE(runThymus({"explore", samplePath("iris"), "--view", "pie"}).status, 2);
        runThymus({"evaluate", samplePath("iris"), "--learner", "nb", "--explore", "statistics", "--report",
                   user.file("r.html")});
        VERIFY_CONTAINS(user.read("r.html"), "Descriptive statistics by class");
    }
};

THYMUS_TEST(ExploreTest)

} // namespace thymus::test

#include "explore_test.moc"
