#include "core/base/text.h"
#include "core/report/result_options.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/report/run_report.h"

#include <QApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <nlohmann/json.hpp>

namespace thymus::test {

class ResultsPageTest : public QObject {
    Q_OBJECT

    static QString diabetes() { return pathText(sourceFile("resources/samples/diabetes.csv")); }

    static void trainNaiveBayes(WindowDriver& user)
    {
        user.drop(diabetes());
        user.workspace().edit({}, [](Settings& settings) {
            settings.models = Settings::cardsFor({Spec::parse("nb"), Spec::parse("nb:numeric=mdl")});
        });
        user.train();
        user.showPage("results");
    }

    static TablePanel* panel(WindowDriver& user, const QString& titlePart)
    {
        for (TablePanel* one : user.window.findChildren<TablePanel*>()) {
            if (one->isVisible() && qt(one->table().title).contains(titlePart))
                return one;
        }
        throw std::runtime_error("no table titled " + titlePart.toStdString());
    }

    static void pick(WindowDriver& user, const QString& button, const QString& entry)
    {
        QMenu* menu = user.find<QPushButton>(button)->menu();
        menu->aboutToShow();
        const QList<QAction*> actions = menu->actions();
        (*std::ranges::find(actions, entry, &QAction::text))->trigger();
        user.settle();
    }

    static QString reportText(WindowDriver& user)
    {
        const Workspace& workspace = user.workspace();
        return documentAsHtml(reportOf(*workspace.currentRun(), workspace.settings(), RunContext(), workspace.runs()));
    }

    static void reopen(WindowDriver& user)
    {
        writeProjectFile(pathOf(user.file("work.thymus")), user.workspace().project());
        user.workspace().setProject(readProjectFile(pathOf(user.file("work.thymus"))));
        user.showPage("results");
    }

    static Json answerOf(const QStringList& arguments)
    {
        return Json::parse(runThymus(arguments + QStringList{"--json"}).output.toStdString());
    }

private slots:
    void aRuleGivesTheSameThresholdsEverywhere()
    {
        WindowDriver user;
        trainNaiveBayes(user);
        panel(user, "Scores of the models")->view()->selectRow(0);
        user.choose("Threshold method", "Required sensitivity");
        user.find<NumberBox>("Required sensitivity")->setValue(85);
        user.settle();
        reopen(user);
        const RunPtr run = user.workspace().currentRun();
        const std::size_t best = run->evaluation.ranking().front();
        const Json at =
            answerOf(qt(user.workspace().settings().commandFor(*run)).mid(1))["results"][best]["at_threshold"];
        const double sensitivity = at["by_class"]["tested_positive"]["recall"];
        COMPARE_NEAR(sensitivity, 0.85, 0.03);
        QCOMPARE(panel(user, "Diagnostic")->table().rows[0][1], formatFixed(sensitivity, 4));
        QCOMPARE(panel(user, "Confusion")->table().rows[1][1], at["confusion"][1][0].dump());
        QCOMPARE(panel(user, "Scores of the models")->table().rows[0][1],
                 formatFixed(100 * at["accuracy"].get<double>(), 2));
        QCOMPARE(user.find<Chart>()->figure().series.back().y, std::vector{sensitivity});
        QCOMPARE(reportText(user).count("a sensitivity of at least 85%"), 1);

        user.clickAndChoose("Save model…", user.file("m.json"));
        const Json trained = answerOf({"train", diabetes(), "--learner", qt(run->models[best].spec.text()),
                                       "--threshold", "sensitivity=0.85", "-o", user.file("n.json")});
        QCOMPARE(readModelFile(pathOf(user.file("m.json"))).decision.threshold.value(),
                 trained["threshold"].get<double>());

        // The next run has other folds, so it chooses again.
        user.workspace().edit({}, [](Settings& settings) { settings.plan.folds = 3; });
        user.train();
        user.showPage("results");
        QCOMPARE(panel(user, "by fold")->table().header.back(), "Threshold");
        QCOMPARE(user.workspace().currentRun()->decision.foldThresholds.at("nb").size(), 3U);

        user.choose("Threshold method", "None");
        user.find<NumberBox>("Threshold value")->setValue(0.125);
        user.settle();
        QCOMPARE(panel(user, "Scores of the models")->table().rows[0].back(), "0.125");
        QCOMPARE(panel(user, "Scores of the models")->table().rows[1].back(), "none");
    }

    void choicesAreRememberedAndReported()
    {
        WindowDriver user;
        trainNaiveBayes(user);
        pick(user, "Scores", "Kappa");
        pick(user, "Scores", "Weighted average");
        user.choose("Subgroups by", "age");
        pick(user, "More charts", "Learning curve");
        reopen(user);
        const Table& scores = panel(user, "Scores of the models")->table();
        QCOMPARE(scores.header.back(), "Kappa");
        // The weighted recall is the accuracy.
        COMPARE_NEAR(100 * *parseNumber(scores.rows[0][4]), *parseNumber(scores.rows[0][1]), 0.011);
        QCOMPARE(user.find<Chart>()->figure().series.front().x.size(), 7U);

        const Json groups =
            answerOf({"evaluate", diabetes(), "--learner", "nb", "--by", "age"})["results"][0]["subgroups"];
        const Table& shown = panel(user, "by age")->table();
        QCOMPARE(shown.rows.size(), 4U);
        // The first quartile of age is 24.
        QCOMPARE(shown.rows[0][1], "219");
        QCOMPARE(groups[0]["rows"].get<int>(), 219);
        const QString report = reportText(user);
        for (const char* part : {"Kappa", "by age", "by the number of training rows", "Calibration slope",
                                 "Confusion matrix of Naive Bayes (numeric=mdl)"})
            VERIFY_CONTAINS(report, part);
    }

    void tickedRunsShareATableAChartAndAReport()
    {
        WindowDriver user;
        trainNaiveBayes(user);
        for (const double percent : {60, 80}) {
            user.workspace().edit(
                {}, [&](Settings& settings) { settings.plan = {.method = "split", .trainPercent = percent}; });
            user.train();
        }
        user.showPage("results");
        user.choose("Run", "Run 2: 60/40 split");
        VERIFY_CONTAINS(user.visibleText(), "This is an earlier run");
        const std::string accuracy = panel(user, "Scores of the models")->table().rows[0][1];

        user.click("Name, compare or remove runs");
        user.click("Tick all");
        auto* list = user.find<QListWidget>("Runs");
        list->item(0)->setCheckState(Qt::Unchecked);
        list->setCurrentRow(2);
        user.click("Rename");
        auto* editor = list->findChild<QLineEdit*>();
        QTest::keyClicks(editor, "Large <b>");
        QTest::keyClick(editor, Qt::Key_Return);
        user.settle();
        const Table table = panel(user, "compared runs")->table();
        QCOMPARE(table.rows.size(), 6U);
        QCOMPARE(table.rows[0][2], accuracy);
        QCOMPARE(user.find<Chart>()->figure().y.categories, (QStringList{"Run 2: 60/40 split", "Large <b>"}));
        VERIFY_CONTAINS(reportText(user), "Large &lt;b&gt;");

        reopen(user);
        runThymus({"report", user.file("work.thymus"), "--compare", "2,3", "--table", user.file("runs.csv")});
        QCOMPARE(user.read("runs.csv").mid(user.read("runs.csv").indexOf("Run,")).toStdString(), tableAsCsv(table));
        QCOMPARE(runThymus({"report", user.file("work.thymus"), "--compare", "4"}).status, 2);
    }

    void aClickedCellShowsItsRowsOnScreen()
    {
        WindowDriver user;
        user.window.resize(1280, 720);
        trainNaiveBayes(user);
        QTableView* view = panel(user, "Confusion")->view();
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(view->model()->index(1, 1)).center());
        user.settle();
        const QTableView* rows = panel(user, "predicted as")->view();
        QTRY_COMPARE(rows->viewport()->visibleRegion().boundingRect(), rows->viewport()->rect());
    }

    void everyChartDrawsAndTheSelectedModelStandsOut()
    {
        WindowDriver user;
        trainNaiveBayes(user);
        panel(user, "Scores of the models")->view()->selectRow(1);
        user.settle();
        const std::vector<Series> curves = user.find<Chart>()->figure().series;
        QVERIFY(curves[2].onTop && curves[2].size > curves[1].size && !curves[1].onTop);
        user.find<QTabBar>("Chart")->setCurrentIndex(2);
        user.settle();
        QCOMPARE(user.find<Chart>()->figure().heatMap->texts[2], qt(panel(user, "Confusion")->table().rows[1][1]));
        for (const QAction* chart : user.find<QPushButton>("More charts")->menu()->actions()) {
            pick(user, "More charts", chart->text());
            QVERIFY(!user.find<Chart>()->figure().series.empty());
        }
    }
};

THYMUS_TEST(ResultsPageTest)

} // namespace thymus::test

#include "results_page_test.moc"
