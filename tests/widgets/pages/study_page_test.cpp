#include "core/base/files.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QListWidget>
#include <QTabWidget>

#include <algorithm>

namespace thymus::test {

class StudyPageTest : public QObject {
    Q_OBJECT

    static QString makeDataFolder(const WindowDriver& driver)
    {
        QDir().mkpath(driver.file("data"));
        const auto sample = [](const std::string& name) {
            return QByteArray::fromStdString(std::string(FileBytes(sourceFile("resources/samples/" + name)).view()));
        };
        driver.write("data/&lt;iris.csv", sample("iris.csv"));
        driver.write("data/diabetes.csv", sample("diabetes.csv"));
        driver.write("data/empty.csv", "");
        driver.write("data/notes.md", "not a table");
        return driver.file("data");
    }

    static void runKernelPreset(WindowDriver& driver)
    {
        driver.drop(makeDataFolder(driver));
        driver.choose("Preset", "Xie, Chen and Ding (2016): kernels");
        driver.click("Run study");
    }

    static void showTab(WindowDriver& driver, int tab)
    {
        driver.find<QTabWidget>("Study views")->setCurrentIndex(tab);
        driver.settle();
    }

private slots:
    void aReopenedProjectShowsItsStudyWithoutTheData()
    {
        WindowDriver driver;
        runKernelPreset(driver);
        const Table grid = driver.find<TablePanel>()->table();
        driver.window.projectManager().save(pathOf(driver.file("p.thymus")));
        driver.settle();
        QVERIFY(!driver.window.projectManager().hasUnsavedWork());
        QVERIFY(QDir(driver.file("data")).removeRecursively());

        WindowDriver later;
        later.drop(driver.file("p.thymus"));
        later.showPage("study");
        QCOMPARE(later.find<TablePanel>()->table().rows, grid.rows);
        QVERIFY(!later.window.projectManager().hasUnsavedWork());
        QVERIFY(!later.visibleText().contains("Settings changed"));
        later.clickAndChoose("Export study", later.file("study.docx"));
        QVERIFY(later.read("study.docx").contains("word/document.xml"));
    }

    void droppedFolderFillsTheGridRanksAndPairs()
    {
        WindowDriver driver;
        runKernelPreset(driver);
        const Table& grid = driver.find<TablePanel>()->table();
        QCOMPARE(grid.header, std::vector<std::string>({"Data set", "nbawkde-awi", "nb", "nbawkde", "nba-awi"}));
        QCOMPARE(grid.rows.size(), 4U);
        QVERIFY(std::stod(grid.rows[0][1]) > 85);
        QCOMPARE(grid.rows[2][1], "failed");
        QCOMPARE(grid.rows[3][0], "Mean of 2");
        VERIFY_CONTAINS(driver.visibleText(), "1 of 3 data sets could not be finished");

        driver.choose("Measure", "Log loss");
        driver.choose("Reference", "nb");
        QCOMPARE(grid.title, "Log loss by data set");
        showTab(driver, 2);
        VERIFY_CONTAINS(driver.visibleText(), "Best mean rank over 2 data sets");
        // scipy.stats.studentized_range.ppf(0.95, 4, inf) * sqrt(20 / 24)
        QVERIFY(std::ranges::count(driver.find<Chart>()->figure().annotations, "Critical difference 3.32",
                                   &Annotation::text) == 1);
        showTab(driver, 3);
        driver.choose("Learner to compare", "nba-awi");
        QCOMPARE(driver.find<Chart>()->figure().title, "nba-awi against nb");
    }

    void setUpSweepsRefusesAndUndoes()
    {
        WindowDriver driver;
        driver.drop(makeDataFolder(driver));
        const auto* learners = driver.find<QListWidget>("Learners");
        const int before = learners->count();
        driver.choose("Add a learner", "Decision tree (C4.5)");
        driver.choose("Setting to sweep", "Maximum depth");
        driver.find<QLineEdit>("Values to sweep")->setText("1, deep");
        driver.click("Sweep");
        VERIFY_CONTAINS(driver.visibleText(), "must be a whole number");
        driver.find<QLineEdit>("Values to sweep")->setText("1, 2, 4");
        driver.click("Sweep");
        QCOMPARE(learners->count(), before + 3);
        driver.click("Copy command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "--learner tree:depth=2 --learner tree:depth=4");
        driver.click("Remove the selected learners");
        QCOMPARE(learners->count(), before + 2);
        driver.workspace().undoStack().undo();
        driver.settle();
        QCOMPARE(learners->count(), before + 3);
    }

    void exportsKeepTextAsTextAndASavedStudyOpens()
    {
        WindowDriver driver;
        runKernelPreset(driver);
        for (const char* name : {"s.html", "s.tex", "s.thymus-study"})
            driver.clickAndChoose("Export study", driver.file(name));
        QVERIFY(driver.read("s.html").contains("&amp;lt;iris") && !driver.read("s.html").contains("&lt;iris"));
        QVERIFY(driver.read("s.tex").contains("\\&lt;iris"));
        const auto rows = driver.find<TablePanel>()->table().rows;

        showTab(driver, 0);
        driver.click("Remove the selected data sets");
        showTab(driver, 1);
        VERIFY_CONTAINS(driver.visibleText(), "Settings changed");
        QDir(driver.file("data")).removeRecursively();
        driver.drop(driver.file("s.thymus-study"));
        QVERIFY(!driver.visibleText().contains("Settings changed"));
        QCOMPARE(driver.find<TablePanel>()->table().rows, rows);
    }

    void stopLeavesThePageReadyToRunAgain()
    {
        WindowDriver driver;
        driver.drop(makeDataFolder(driver));
        auto* run = driver.find<QPushButton>("Run study");
        run->click();
        run->click();
        driver.settle();
        QCOMPARE(run->text(), "Run study");
        VERIFY_CONTAINS(driver.visibleText(), "cells done");
    }

    void commandCollectsShardsAndExports()
    {
        const WindowDriver driver;
        const QStringList study{
            "study", makeDataFolder(driver), "--learner", "tree", "--sweep", "depth=1,3", "--repeats", "1",
            "-o",    driver.file("out")};
        VERIFY_CONTAINS(runThymus(study + QStringList{"--shard", "2/2"}).output, "2 of the study's 6 cells");
        const CommandResult whole = runThymus(
            study + QStringList{"--json", "--export", driver.file("r.pdf"), "--export", driver.file("r.xlsx")});
        const QJsonObject answer = QJsonDocument::fromJson(whole.output).object();
        QCOMPARE(answer["datasets"].toArray(), QJsonArray({"&lt;iris", "diabetes"}));
        QVERIFY(answer["failed"].toObject().contains("empty"));
        QCOMPARE(answer["mean_accuracy"].toObject().keys(), QStringList({"tree:depth=1", "tree:depth=3"}));
        QCOMPARE(driver.read("out/results.csv").count('\n'), 5);
        QVERIFY(driver.read("r.pdf").startsWith("%PDF") && driver.read("r.xlsx").startsWith("PK"));
        QCOMPARE(runThymus(study + QStringList{"--export", driver.file("data/diabetes.csv")}).status, 2);
    }
};

THYMUS_TEST(StudyPageTest)

} // namespace thymus::test

#include "study_page_test.moc"
