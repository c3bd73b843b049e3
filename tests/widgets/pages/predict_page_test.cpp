#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/report/manager_summary.h"

#include <nlohmann/json.hpp>

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLineEdit>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>

namespace thymus::test {

class PredictPageTest : public QObject {
    Q_OBJECT

    static constexpr const char* trainingRows =
        "colour,grade,class\nred,low,yes\nred,low,yes\nred,top,yes\nblue,low,no\nblue,top,no\n";

    static QString cell(WindowDriver& user, int row, int column)
    {
        return user.find<QTableView>("Predictions")->model()->index(row, column).data().toString();
    }

    static void openSavedModel(WindowDriver& user)
    {
        QCOMPARE(
            runThymus({"train", user.write("train.csv", trainingRows), "--learner", "nb", "-o", user.file("m.json")})
                .status,
            0);
        user.drop(user.file("m.json"));
    }

    static void showTab(WindowDriver& user, const QString& title)
    {
        auto* tabs = user.find<QTabWidget>("Uses of the model");
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->tabText(tab) == title && tabs->isTabVisible(tab))
                tabs->setCurrentIndex(tab);
        }
        user.settle();
        QCOMPARE(tabs->tabText(tabs->currentIndex()), title);
    }

    static void type(WindowDriver& user, const QString& name, const QString& number)
    {
        auto* box = user.find<QDoubleSpinBox>(name);
        box->selectAll();
        QTest::keyClicks(box, number);
        QTest::keyClick(box, Qt::Key_Return);
        user.settle();
    }

    /// Of `rows` customers, every fourth leaves. With `signal`, exactly those have the plan "month".
    static QByteArray customers(int rows, bool signal, int firstAge = 20)
    {
        QByteArray csv = "customer_id,plan,age,left\n";
        for (int row = 0; row < rows; ++row) {
            const bool monthly = signal ? row % 4 == 0 : row / 4 % 2 == 0;
            csv += QString("c%1,%2,%3,%4\n")
                       .arg(1000 + row)
                       .arg(monthly ? "month" : "year")
                       .arg(firstAge + row / 8 * 7 % 40)
                       .arg(row % 4 == 0 ? "yes" : "no")
                       .toUtf8();
        }
        return csv;
    }

    static void trainNaiveBayes(WindowDriver& user, const QString& data)
    {
        user.drop(data);
        user.workspace().edit({},
                              [](Settings& settings) { settings.models = Settings::cardsFor({Spec::parse("nb")}); });
        user.train();
        user.showPage("predict");
    }

private slots:
    void aSavedModelPredictsSortsAndExports()
    {
        WindowDriver user;
        openSavedModel(user);
        const QString rows = user.write("new.csv", "id,GRADE,colour\n0007,top,blue\n0008,low,red\n");
        user.clickAndChoose("Open new rows", rows);
        const QAbstractItemModelTester tester(user.find<QTableView>("Predictions")->model());
        VERIFY_CONTAINS(user.visibleText(), "2 of 2");
        // 128/153, and ln(16/5).
        QCOMPARE(cell(user, 1, 2), "83.7%");
        QTRY_COMPARE(cell(user, 1, 3), "colour = red, as usual (+1.16)");
        // Of the positive class, although the other is predicted: (4/7 × 1/5 × 2/5) against (3/7 × 3/4 × 1/2).
        QCOMPARE(cell(user, 0, 1), "no");
        QCOMPARE(cell(user, 0, 2), "22.1%");

        user.find<QCheckBox>("Export with reasons")->click();
        user.clickAndChoose("Export predictions", user.file("out.csv"));
        QCOMPARE(user.read("out.csv"), runThymus({"predict", user.file("m.json"), rows, "--reasons", "3"}).output);

        user.choose("Order", "Call list: the top rows");
        QCOMPARE(cell(user, 0, 6), "0008");
        type(user, "Rows in the call list", "1");
        VERIFY_CONTAINS(user.visibleText(), "Call list: 1 of 2 rows");
        user.clickAndChoose("Export predictions", user.file("list.csv"));
        QVERIFY(user.read("list.csv").contains("\n0008,yes,"));
        QCOMPARE(user.read("list.csv"),
                 runThymus({"predict", user.file("m.json"), rows, "--reasons", "3", "--top", "1"}).output);
        user.choose("Order", "Call list: from a probability");
        type(user, "Lowest probability in the call list", "0.9");
        VERIFY_CONTAINS(user.visibleText(), "Call list: 0 of 2 rows");
        user.choose("Positive class of the saved model", "Positive: no");
        type(user, "Lowest probability in the call list", "0.7");
        QCOMPARE(cell(user, 0, 6), "0007");
    }

    void troubleWithColumnsIsShown()
    {
        WindowDriver user;
        openSavedModel(user);
        user.clickAndChoose("Open new rows", user.write("new.csv", "colour,class\ngreen,yes\nred,no\n"));
        VERIFY_CONTAINS(user.visibleText(), "\"grade\"");
        user.click("Match by hand");
        user.find<QCheckBox>("Treat absent columns as missing")->click();
        user.click("Apply");
        VERIFY_CONTAINS(user.visibleText(), "accuracy 50.00%");
        user.click("Show columns");
        QCOMPARE(user.find<QTableView>("How the columns matched")->model()->index(0, 2).data().toString(), "green");
    }

    void theProjectRemembersAMapping()
    {
        WindowDriver user;
        trainNaiveBayes(user, user.write("train.csv", trainingRows));
        user.clickAndChoose("Open new rows", user.write("new.csv", "colour,level\nrot,low\n"));
        user.click("Match by hand");
        user.choose("grade", "level");
        user.click("Apply");
        user.click("Show columns");
        user.click("Match by hand");
        user.choose("rot", "red");
        user.click("Apply");

        writeProjectFile(pathOf(user.file("work.thymus")), user.workspace().project());
        user.workspace().setProject(readProjectFile(pathOf(user.file("work.thymus"))));
        user.settle();
        const QString next = user.write("next.csv", "level,colour\nlow,rot\n");
        user.clickAndChoose("Open new rows", next);
        QCOMPARE(cell(user, 0, 2), "83.7%");
        VERIFY_CONTAINS(user.visibleText(), "level as grade");
        user.clickAndChoose("Save model", user.file("m.json"));
        VERIFY_CONTAINS(
            runThymus({"predict", user.file("m.json"), next, "--map", "grade=level", "--map", "colour:red=rot"}).output,
            "low,rot,yes,0.1633");
    }

    void oneCaseIsTypedOrPasted()
    {
        WindowDriver user;
        openSavedModel(user);
        showTab(user, "One case");
        QTest::keyClicks(user.find<QLineEdit>("colour"), "red");
        user.settle();
        // 64/79.
        VERIFY_CONTAINS(user.visibleText(), "Predicted yes. Probability of yes: 81.0%.");
        VERIFY_CONTAINS(user.visibleText(), "Unknown columns: 1");
        VERIFY_CONTAINS(runThymus({"predict", user.file("m.json"), "--case", "colour=red"}).output, ",0.81012");
        QApplication::clipboard()->setText("grade\tcolour\ntop\tblue\n");
        user.click("Paste a case");
        VERIFY_CONTAINS(user.visibleText(), "Predicted no. Probability of yes: 22.1%.");
        QCOMPARE(user.find<QLineEdit>("grade")->text(), "top");
        QCOMPARE(user.find<QTableView>("Reasons")->model()->index(0, 1).data().toString(), "-1.32");
        user.click("Clear");
        QVERIFY(!user.visibleText().contains("Predicted"));
    }

    void driftIsShownAndNamed()
    {
        WindowDriver user;
        trainNaiveBayes(user, user.write("train.csv", customers(400, true)));
        const QString older = user.write("older.csv", customers(200, true, 45));
        user.clickAndChoose("Open new rows", older);
        VERIFY_CONTAINS(user.visibleText(), "Large drift from the training rows: age.");
        user.click("Show drift");
        const Table table = user.find<TablePanel>()->table();
        QCOMPARE(table.rows[0][0], "age");
        QCOMPARE(table.rows[1].back(), "0.000");
        user.clickAndChoose("Save model", user.file("m.json"));
        VERIFY_CONTAINS(runThymus({"predict", user.file("m.json"), older, "--drift"}).output,
                        table.rows[0].back().c_str());
    }

    void profitUsesTheCostsOfTheRun()
    {
        WindowDriver user;
        const QString data = user.write("train.csv", customers(400, true));
        trainNaiveBayes(user, data);
        showTab(user, "Profit");
        type(user, "Gain from a call to a positive row", "50");
        type(user, "Cost of any other call", "20");
        const Run& run = *user.workspace().currentRun();
        QCOMPARE(user.workspace().decisionFor(run, run.evaluation.ranking().front()).threshold, 20.0 / 70);
        using Line = std::vector<std::string>;
        QCOMPARE(user.find<TablePanel>()->table().rows[1], (Line{"From probability 0.286", "100", "100", "5000"}));
        QCOMPARE(user.find<TablePanel>()->table().rows[2], (Line{"Everybody", "400", "100", "-1000"}));

        // A copy of the training rows is no test, and other labelled rows are.
        user.clickAndChoose("Open new rows", user.write("copy.csv", customers(400, true)));
        showTab(user, "Profit");
        VERIFY_CONTAINS(user.visibleText(), "like the tested rows");
        const QString noise = user.write("noise.csv", customers(160, false));
        user.clickAndChoose("Open new rows", noise);
        showTab(user, "Profit");
        QCOMPARE(user.find<TablePanel>()->table().rows[1], (Line{"From probability 0.286", "80", "20", "-200"}));

        user.clickAndChoose("Save model", user.file("m.json"));
        const CommandResult result =
            runThymus({"predict", user.file("m.json"), noise, "--profit", user.file("p.csv"), "--json"});
        COMPARE_NEAR(Json::parse(result.output.toStdString())["profit"]["break_even"]["profit"].get<double>(), -200,
                     1e-9);
        VERIFY_CONTAINS(runThymus({"predict", user.file("m.json"), data, "--summary", user.file("s.pdf")}).errors,
                        "trained on these rows");
        runThymus({"predict", user.file("m.json"), noise, "--summary", user.file("s.html")});
        VERIFY_CONTAINS(user.read("s.html"), "does not show that the model finds");
    }

    void theSummaryIsOneTruePage_data()
    {
        QTest::addColumn<QByteArray>("rows");
        QTest::addColumn<QStringList>("sentences");
        QTest::newRow("signal") << customers(400, true)
                                << QStringList{"The model finds rows", "right class for 100.0%",
                                               "right for 75.0%",      "month (99%)",
                                               "profit of about 100.", "more than calling nobody or"};
        QTest::newRow("noise") << customers(400, false)
                               << QStringList{"does not show", "No columns are listed", "no more than calling nobody"};
        QByteArray texts = "review,class\n";
        for (int row = 0; row < 200; ++row) {
            texts += QString("We came on day %1 and the soup was %2 for all of us,%3\n")
                         .arg(row)
                         .arg(row % 4 == 0 ? "cold" : "tasty", row % 4 == 0 ? "bad" : "good")
                         .toUtf8();
        }
        QTest::newRow("text") << texts << QStringList{"The words with the most evidence for", "are: cold"};
        QByteArray many = "a_column_with_a_name_that_is_much_longer_than_any_table_can_show,b,c,d,e,class\n";
        for (int row = 0; row < 360; ++row) {
            for (int column = 2; column < 7; ++column)
                many += QByteArray(60, static_cast<char>('a' + row % 12 / column)) + ',';
            many += QByteArray(60, static_cast<char>('m' + row % 12)) + '\n';
        }
        QTest::newRow("many classes") << many
                                      << QStringList{"The model finds rows", "Over all 12 classes", "right for 8.3%"};
    }

    void theSummaryIsOneTruePage()
    {
        QFETCH(QByteArray, rows);
        QFETCH(QStringList, sentences);
        WindowDriver user;
        trainNaiveBayes(user, user.write("train.csv", rows));
        user.clickAndChoose("Export summary", user.file("s.html"));
        for (const QString& sentence : sentences)
            VERIFY_CONTAINS(user.read("s.html"), sentence);
        runThymus({"evaluate", user.file("train.csv"), "--learner", "nb", "--summary", user.file("same.html")});
        VERIFY_CONTAINS(user.read("same.html"), sentences.back());
        const RunPtr run = user.workspace().currentRun();
        const std::size_t best = run->evaluation.ranking().front();
        const ModelUse use{
            .model = user.workspace().modelOf(*run, best), .run = run, .learner = best, .list = CallList{10}};
        QCOMPARE(PagedDocument(managerSummaryOf(use, RunContext())).pageCount(), 1U);
    }

    void theModelIsExportedAsAQuery()
    {
        WindowDriver user;
        openSavedModel(user);
        user.click("Export model");
        user.clickAndChoose("Export…", user.file("m.sql"));
        runThymus({"export", user.file("m.json"), "-o", user.file("same.sql")});
        VERIFY_CONTAINS(user.read("m.sql"), "p(yes)");
        QCOMPARE(user.read("m.sql"), user.read("same.sql"));
    }

    void theReadingOfNewRowsCanBeOverridden()
    {
        WindowDriver user;
        openSavedModel(user);
        user.clickAndChoose("Open new rows", user.write("new.csv", "colour,grade\nred,low\nblue,top,odd\nblue,low\n"));
        VERIFY_CONTAINS(user.visibleText(), "skip malformed rows");
        const QList<QAction*> entries = user.find<QPushButton>("Malformed rows")->menu()->actions();
        QCOMPARE(entries[1]->text(), "Skip them");
        entries[1]->trigger();
        user.settle();
        VERIFY_CONTAINS(user.visibleText(), "Predictions for 2 rows");
        QCOMPARE(cell(user, 1, 1), "no");
    }

    void markersDeclaredInTrainingStayMissing()
    {
        WindowDriver user;
        const QString data = user.write("t.csv", "x,class\n1.5,a\n2.5,a\n-999,a\n5.5,b\n9.5,b\n7.5,b\n");
        runThymus({"train", data, "--learner", "nb", "--missing=-999", "-o", user.file("m.json")});
        VERIFY_CONTAINS(runThymus({"predict", user.file("m.json"), data}).output, "-999,a,a,0.5,0.5");
    }

    void aRunsModelKeepsItsThresholdWhenSaved()
    {
        WindowDriver user;
        const QString data = user.write("train.csv", trainingRows);
        trainNaiveBayes(user, data);
        user.clickAndChoose("Open new rows", data);
        QCOMPARE(cell(user, 0, 1), "yes");
        VERIFY_CONTAINS(user.visibleText(), "trained on this file");
        user.workspace().editDecision({}, user.workspace().currentRun().get(), [](DecisionSettings& decision) {
            decision = {.positive = "yes", .thresholds = {{"nb", 0.9}}};
        });
        user.settle();
        QCOMPARE(cell(user, 0, 1), "no");
        user.clickAndChoose("Save model", user.file("m.json"));
        VERIFY_CONTAINS(runThymus({"predict", user.file("m.json"), data}).output, "red,low,yes,no,");
    }
};

THYMUS_TEST(PredictPageTest)

} // namespace thymus::test

#include "predict_page_test.moc"
