#include "core/base/text.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QProcess>
#include <QSlider>
#include <QTabBar>
#include <QTableView>
#include <QXmlStreamReader>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

/// Drives the real window through the jobs that users come for.
class MainJobTest : public QObject {
    Q_OBJECT

    static QString diabetes() { return pathText(sourceFile("resources/samples/diabetes.csv")); }

    static void trainOnDiabetes(WindowDriver& driver)
    {
        driver.drop(diabetes());
        driver.train();
    }

    static TablePanel* panelTitled(WindowDriver& driver, const QString& start)
    {
        for (TablePanel* panel : driver.window.findChildren<TablePanel*>()) {
            if (panel->isVisible() && qt(panel->table().title).startsWith(start))
                return panel;
        }
        throw std::runtime_error("no table titled " + start.toStdString());
    }

private slots:
    void exportsGoBesideTheDroppedFile()
    {
        WindowDriver driver;
        QVERIFY(QFile::copy(diabetes(), driver.file("mine.csv")));
        driver.drop(driver.file("mine.csv"));
        driver.showPage("welcome");
        driver.click("A table to classify");
        driver.train();
        driver.clickAndChoose("Export ROC", "roc.png");
        QVERIFY(QFile::exists(driver.file("roc.png")));
    }

    void fromAFileToARocFigureAndAReport()
    {
        WindowDriver driver;
        trainOnDiabetes(driver);
        VERIFY_CONTAINS(driver.visibleText(), "scores best");
        driver.clickAndChoose("Export ROC", driver.file("roc.png"));
        QCOMPARE(QImage(driver.file("roc.png")).dotsPerMeterX(), 11811);

        driver.click("See the results");
        const Json answer = Json::parse(runThymus({"evaluate", diabetes(), "--json"}).output.toStdString());
        const Table& board = panelTitled(driver, "Scores of the models")->table();
        QCOMPARE(board.rows.size(), answer["results"].size());
        for (const Json& result : answer["results"]) {
            const auto row = std::ranges::find(board.rows, result["name"].get<std::string>(),
                                               [](const auto& cells) { return cells[0]; });
            QVERIFY(row != board.rows.end());
            QCOMPARE(row->at(1), formatFixed(100 * result["accuracy"].get<double>(), 2));
            QCOMPARE(row->at(5), formatFixed(result["macro_f1"], 4));
            QCOMPARE(row->at(6), formatFixed(result["auc"], 4));
        }

        auto* chart = driver.find<Chart>();
        VERIFY_CONTAINS(chart->figure().series.at(1).name, "(AUC 0.8");
        for (const char* name : {"roc.svg", "roc.pdf", "roc.csv"})
            driver.clickAndChoose("Export", driver.file(name), chart);
        QVERIFY(driver.read("roc.svg").contains("False positive rate"));
        QVERIFY(driver.read("roc.pdf").startsWith("%PDF"));
        QVERIFY(driver.read("roc.csv").startsWith("learner,class,threshold,fpr,tpr\n"));

        driver.click("Write a report");
        driver.click("References");
        driver.clickAndChoose("Export HTML…", driver.file("report.html"));
        driver.clickAndChoose("Export PDF…", driver.file("report.pdf"));
        QVERIFY(driver.read("report.html").contains(QByteArray::fromStdString(board.rows[0][1])));
        QVERIFY(!driver.read("report.html").contains("References"));
        QVERIFY(driver.read("report.pdf").startsWith("%PDF"));
        QVERIFY2(!driver.read("report.pdf").contains("/Subtype /Image"), "figures should be vectors");
        driver.clickAndChoose("Thesis pack…", driver.folder.path());
        QVERIFY(driver.read("diabetes-thesis-pack/report.pdf").startsWith("%PDF"));
        for (const char* author : {"Nadeau", "Wilson", "DeLong", "Vickers"})
            QVERIFY2(driver.read("diabetes-thesis-pack/references.bib").contains(author), author);
        QVERIFY(!driver.read("diabetes-thesis-pack/references.bib").contains("Youden"));
    }

    void theCopiedCommandRepeatsTheRun()
    {
        WindowDriver driver;
        driver.drop(diabetes());
        driver.showPage("models");
        driver.click("Duplicate");
        driver.find<NumberBox>("Generations")->setValue(7);
        driver.choose("Evaluation", "a split");
        driver.find<NumberBox>("Seed")->setValue(4);
        driver.train();
        driver.showPage("results");
        driver.click("Copy command");

        QStringList words = QProcess::splitCommand(QApplication::clipboard()->text().replace('\'', '"'));
        QVERIFY(words.contains("aiswnb:generations=7") && words.contains("aiswnb"));
        const Json answer = Json::parse(runThymus(words.mid(1) << "--json").output.toStdString());
        const std::vector<LearnerResult>& results = driver.workspace().currentRun()->evaluation.results;
        for (std::size_t place = 0; place < results.size(); ++place)
            QVERIFY(answer["results"][place]["log_loss"] == results[place].metrics.logLoss);

        driver.workspace().undoStack().undo();
        driver.settle();
        VERIFY_CONTAINS(driver.visibleText(), "Settings changed");
    }

    void theSearchCanBeSteppedAndScrubbed()
    {
        WindowDriver driver;
        trainOnDiabetes(driver);
        auto* slider = driver.find<QSlider>("Replay position");
        slider->setValue(slider->maximum());
        slider->setValue(2);
        driver.click("Step");
        VERIFY_CONTAINS(driver.visibleText(), "Generation 3 of");
        const Figure& convergence = static_cast<Chart*>(driver.find<QWidget>("Convergence")->parentWidget())->figure();
        QVERIFY(std::ranges::any_of(convergence.series,
                                    [](const Series& series) { return series.x == std::vector<double>{0, 1, 2, 3}; }));

        auto* weights = static_cast<Chart*>(driver.find<QWidget>("Current weights")->parentWidget());
        const Series& bars = weights->figure().series.front();
        VERIFY_CONTAINS(weights->textAt(weights->canvas().pixelOf({bars.x[1] / 2, 1.2})),
                        weights->figure().y.categories[1]);
        driver.choose("Fold", "All rows");
        driver.clickAndChoose("Export trace", driver.file("trace.csv"));
        runThymus({"train", diabetes(), "-o", driver.file("model.json"), "--trace", driver.file("same.csv")});
        QCOMPARE(driver.read("trace.csv"), driver.read("same.csv"));
    }

    void aLongRunStopsOrKeepsItsBest()
    {
        WindowDriver driver;
        driver.drop(diabetes());
        Workspace& workspace = driver.workspace();
        workspace.edit("Endless", [](Settings& settings) {
            settings.models = Settings::cardsFor({Spec::parse("aiswnb:generations=10000,patience=0,population=500")});
        });
        workspace.train();
        driver.click("Stop");
        QVERIFY(!workspace.trainJob().isRunning() && !workspace.currentRun());

        workspace.train();
        QCoreApplication::processEvents();
        driver.click("Stop and keep best");
        QVERIFY(workspace.currentRun() && workspace.currentRun()->wrappedUp);
        QVERIFY(workspace.currentRun()->evaluation.results.back().metrics.accuracy > 0.7);
    }

    void costsMoveTheThresholdAndTheSavedModelKeepsIt()
    {
        WindowDriver driver;
        trainOnDiabetes(driver);
        driver.showPage("results");
        TablePanel* matrix = panelTitled(driver, "Confusion matrix");
        const QAbstractItemModelTester tester(matrix->view()->model());
        const int missedBefore = std::stoi(matrix->table().rows[1][1]);
        driver.find<NumberBox>("Cost of a false negative")->setValue(4);
        driver.settle();
        QCOMPARE(driver.find<QSlider>("Threshold")->value(), 20);
        const int missed = std::stoi(matrix->table().rows[1][1]);
        QVERIFY(missed < missedBefore / 2);

        QTableView* view = matrix->view();
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(view->model()->index(1, 1)).center());
        driver.settle();
        QCOMPARE(std::ssize(panelTitled(driver, "\"")->table().rows), missed);

        driver.clickAndChoose("Save model…", driver.file("model.json"));
        QCOMPARE(readModelFile(pathOf(driver.file("model.json"))).decision.threshold, std::optional(0.2));
    }

    void namesStayTextInEveryChart()
    {
        QByteArray csv = "<b>x</b>,class\n";
        for (int row = 0; row < 40; ++row)
            csv += QByteArray::number(row % 7) + (row % 2 == 0 ? ",</text><script>&\n" : ",好瓜%1\n");
        WindowDriver driver;
        driver.drop(driver.write("odd.csv", csv));
        driver.train();
        driver.showPage("results");
        auto* tabs = driver.find<QTabBar>("Chart");
        for (int tab = 0; tab < tabs->count(); ++tab) {
            tabs->setCurrentIndex(tab);
            driver.settle();
            driver.clickAndChoose("Export", driver.file("chart.svg"), driver.find<Chart>());
            QXmlStreamReader svg(driver.read("chart.svg"));
            while (!svg.atEnd())
                QVERIFY(svg.readNext() != QXmlStreamReader::StartElement || svg.name() != u"script");
            QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        }
    }

    void aRefusalIsShownAndLosesNothing()
    {
        WindowDriver driver;
        trainOnDiabetes(driver);
        driver.drop(driver.write("one.csv", "a,class\n1,x\n2,x\n4,x\n"));
        driver.train();
        VERIFY_CONTAINS(driver.window.pages().banner().text(), "one.csv");
        QCOMPARE(driver.workspace().runs().size(), 1U);
    }

    void pastesATable()
    {
        WindowDriver driver;
        QApplication::clipboard()->setText("size\tclass\n1.5\ta\n2.5\tb\n1.25\ta\n");
        driver.menu("Paste a table");
        VERIFY_CONTAINS(driver.visibleText(), "3 rows, 1 predictor");
    }
};

THYMUS_TEST(MainJobTest)

} // namespace thymus::test

#include "main_job_test.moc"
