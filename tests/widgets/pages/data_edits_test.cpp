#include "core/io/table_reader.h"
#include "core/report/methods_text.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/plots/chart.h"

#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>
#include <nlohmann/json.hpp>

namespace thymus::test {

class DataEditsTest : public QObject {
    Q_OBJECT

    struct User : WindowDriver {
        User()
        {
            drop(write("t.csv",
                       "size,town,day,class\n3,Rome,2024-01-06,yes\n0,Oslo,2024-02-01,no\n8,Roma,2024-02-01,no\n"
                       "5,Oslo,2024-03-04,yes\n5,Oslo,2024-03-04,yes\n1,Rome,2024-03-05,no\n"));
        }

        const Dataset& table() { return workspace().table()->dataset; }

        QString cells(std::size_t column)
        {
            QStringList texts;
            for (std::size_t row = 0; row < table().rowCount(); ++row)
                texts << qt(table().column(column).cellText(row));
            return texts.join(',');
        }

        void type(const QString& field, const QString& text)
        {
            find<QLineEdit>(field)->selectAll();
            QTest::keyClicks(find<QLineEdit>(field), text);
            settle();
        }

        void editColumn(int column, const QString& entry)
        {
            find<QTableView>("Columns")->selectRow(column);
            menu(entry);
        }

        QTableView* rows()
        {
            find<QTabWidget>("Views of the table")->setCurrentIndex(1);
            settle();
            return find<QTableView>("Rows");
        }

        void correct(int row, int column, const QString& text)
        {
            QTableView* view = rows();
            view->setCurrentIndex(view->model()->index(row, column));
            QTest::keyClick(view, Qt::Key_F2);
            auto* editor = find<QLineEdit>({}, view);
            QTest::keyClicks(editor, text);
            QTest::keyClick(editor, Qt::Key_Return);
            settle();
        }
    };

private slots:
    void anExpressionHasAPreviewAndErrorsInPlace()
    {
        User user;
        const Settings before = user.workspace().settings();
        user.menu("Compute a column");
        user.type("Name", "half");
        user.type("Expression", "sise / 2");
        user.click("Apply");
        VERIFY_CONTAINS(user.find<Banner>({}, user.find<QDialog>())->text(), "no column \"sise\"");
        QVERIFY(user.workspace().settings() == before);
        user.type("Expression", "size / 2");
        QCOMPARE(user.find<QTableView>("Preview")->model()->index(0, 0).data(), "1.5");
        user.click("Apply");
        QCOMPARE(user.cells(4), "1.5,0,4,2.5,2.5,0.5");

        user.menu("Keep rows by a condition");
        user.type("Condition", "half > 1");
        VERIFY_CONTAINS(user.visibleText(), "Keeps 4 of 6 rows");
        user.click("Apply");
        VERIFY_CONTAINS(user.visibleText(), "Keep rows where half > 1 (2 rows removed)");
        user.click("Remove: Compute half = size / 2");
        VERIFY_CONTAINS(user.visibleText(), "cannot be made");
        QCOMPARE(user.table().columnCount(), 5U);
        user.workspace().undoStack().undo();
        user.settle();
        user.click("Remove: Compute half = size / 2");
        QVERIFY(user.workspace().settings() == before);
    }

    void columnsAreEdited()
    {
        User user;
        user.workspace().setClass("class");
        user.settle();
        user.editColumn(3, "Rename");
        user.type("New name", "bought");
        user.click("Apply");
        QCOMPARE(user.table().column(*user.table().classIndex()).name(), "bought");
        QCOMPARE(user.find<QTableView>("Columns")->currentIndex().row(), 3);

        user.editColumn(1, "Rename or merge values");
        user.find<QListWidget>("Values")->selectAll();
        user.type("New value", "any");
        user.click("Apply");
        user.click("Remove: In town, merge into \"any\" the values \"Oslo\", \"Rome\", \"Roma\" (6 cells)");
        user.editColumn(1, "Rename or merge values");
        user.find<QListWidget>("Values")->setCurrentRow(2);
        user.type("New value", "Rome");
        user.click("Apply");
        QCOMPARE(user.cells(1), "Rome,Oslo,Rome,Oslo,Oslo,Rome");

        user.editColumn(0, "Code for missing");
        user.type("Code", "0");
        user.click("Apply");
        QCOMPARE(user.cells(0), "3,,8,5,5,1");
        user.editColumn(2, "Add the parts of the date");
        QCOMPARE(user.cells(7), "Sat,Thu,Thu,Mon,Mon,Tue");
        VERIFY_CONTAINS(user.visibleText(), "Edits (7)");
    }

    void aStepFollowsARenamedColumn()
    {
        User user;
        user.workspace().edit(
            {}, [](Settings& settings) { settings.preparation = {Spec::parse("discretize:column=size")}; });
        user.editColumn(0, "Rename");
        user.type("New name", "rooms");
        user.click("Apply");
        QCOMPARE(user.workspace().settings().preparation.at(0).text(), "discretize:column=rooms");
    }

    void rowsAreEditedAsTheyAreShown()
    {
        User user;
        const QByteArray original = user.read("t.csv");
        user.menu("Drop duplicate rows");
        user.rows()->sortByColumn(0, Qt::DescendingOrder);
        user.correct(0, 0, "many");
        VERIFY_CONTAINS(user.visibleText(), "not a number");
        user.correct(0, 0, "7");
        QCOMPARE(user.cells(0), "3,0,7,5,1");
        user.rows()->selectRow(3);
        user.menu("Exclude the selected rows");
        user.type("Filter rows", "oslo");
        user.menu("Exclude all that the filter shows");
        QCOMPARE(user.cells(0), "3,7");
        QCOMPARE(user.read("t.csv"), original);

        user.drop(user.write("t.csv", QByteArray(original).replace("8,Roma", "9,Roma")));
        VERIFY_CONTAINS(user.visibleText(), "row 3 cannot be found");
        user.click("Remove this edit");
        QCOMPARE(user.cells(0), "3,9");
    }

    void aMeasurementAsTheClassLeadsToCuts()
    {
        User user;
        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        const QString name = qt(user.table().column(2).name());
        user.showPage("models");
        user.choose("Predict", name);
        user.click("Cancel");
        QCOMPARE(user.find<QComboBox>("Predict")->currentIndex(), 4);

        user.choose("Predict", name);
        user.find<QDoubleSpinBox>("Classes of equal size")->setValue(3);
        user.settle();
        QCOMPARE(user.find<QLineEdit>("Cuts")->text(), "1.9, 4.9");
        VERIFY_CONTAINS(user.find<Chart>({}, user.find<QDialog>())->figure().hint, "50; 54; 46");
        user.type("Cuts", "2.5");
        user.click("Apply");
        QCOMPARE(user.table().classIndex(), std::optional<std::size_t>(2));
        QCOMPARE(user.cells(2).count("up to 2.5"), 50);
    }

    void editsTravelWithTheProjectAndTheCommand()
    {
        User user;
        answerFileDialog(user.write("more.csv", user.read("t.csv")));
        user.menu("Append a file");
        answerFileDialog(user.write("towns.csv", "coast,town\nno,Rome\nyes,Oslo\n"));
        user.menu("Join a file");
        QCOMPARE(user.find<QComboBox>("Key")->currentText(), "town");
        user.click("Apply");
        user.correct(7, 3, "yes");
        user.workspace().edit({}, [](Settings& settings) {
            settings.models = Settings::cardsFor({Spec::parse("nb")});
            settings.plan.folds = 2;
        });
        user.train();
        answerFileDialog(user.file("work.thymus"));
        user.menu("Save project");

        WindowDriver other;
        for (const char* name : {"work.thymus", "t.csv", "more.csv", "towns.csv"})
            QVERIFY(QFile::rename(user.file(name), other.file(name)));
        other.drop(other.file("work.thymus"));
        QCOMPARE(flattened(other.workspace().table()->dataset), flattened(user.table()));
        const Run& run = *other.workspace().currentRun();
        QVERIFY(!other.workspace().isStale(run));
        VERIFY_CONTAINS(qt(methodsText(run)[0]),
                        "Append the rows of more.csv (6 rows added); Join towns.csv on town (10 of 12 rows "
                        "matched); Set class to \"yes\" in row 8 of the file (was \"no\")");
        const CommandResult again = runThymus(qt(other.workspace().settings().commandFor(run)).mid(1) << "--json");
        QCOMPARE(Json::parse(again.output.toStdString())["results"].back()["log_loss"].get<double>(),
                 run.evaluation.results.back().metrics.logLoss);

        other.drop(pathText(sourceFile("resources/samples/iris.csv")));
        other.drop(other.file("t.csv"));
        QVERIFY(other.workspace().hasDataOf(run));

        other.write("towns.csv", "coast,town\nno,Rome\nno,Oslo\n");
        other.drop(other.file("t.csv"));
        QVERIFY(other.workspace().isStale(run));
    }
};

THYMUS_TEST(DataEditsTest)

} // namespace thymus::test

#include "data_edits_test.moc"
