#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QMenu>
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
        QTRY_COMPARE(cell(user, 1, 3), "colour = red (+1.16)");
        user.choose("Order", "Likeliest yes first");
        QCOMPARE(cell(user, 0, 6), "0008");

        user.find<QCheckBox>("Export with reasons")->click();
        user.clickAndChoose("Export predictions", user.file("out.csv"));
        QCOMPARE(user.read("out.csv"), runThymus({"predict", user.file("m.json"), rows, "--reasons", "3"}).output);
    }

    void troubleWithColumnsIsShown()
    {
        WindowDriver user;
        openSavedModel(user);
        user.clickAndChoose("Open new rows", user.write("new.csv", "colour,class\ngreen,yes\nred,no\n"));
        VERIFY_CONTAINS(user.visibleText(), "\"grade\"");
        user.find<QCheckBox>("Treat absent columns as missing")->click();
        user.settle();
        VERIFY_CONTAINS(user.visibleText(), "accuracy 50.00%");
        QCOMPARE(user.find<QTableView>("How the columns matched")->model()->index(0, 2).data().toString(), "green");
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
        user.drop(data);
        user.workspace().edit({},
                              [](Settings& settings) { settings.models = Settings::cardsFor({Spec::parse("nb")}); });
        user.train();
        user.showPage("predict");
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
