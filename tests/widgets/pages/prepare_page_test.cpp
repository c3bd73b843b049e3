#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

#include <QLineEdit>
#include <QMenu>
#include <QTabBar>

namespace thymus::test {

class PreparePageTest : public QObject {
    Q_OBJECT

    static const Figure& figureTitled(Page* page, const QString& title)
    {
        for (const Chart* chart : page->findChildren<Chart*>()) {
            if (chart->figure().title == title)
                return chart->figure();
        }
        throw std::runtime_error("no such chart");
    }

    static void addStep(WindowDriver& user, const QString& name)
    {
        const QList<QAction*> actions = user.find<QPushButton>("Add step")->menu()->actions();
        (*std::ranges::find(actions, name, &QAction::text))->trigger();
        user.settle();
    }

private slots:
    void cutsAreDrawnOverriddenAndUndone()
    {
        WindowDriver user;
        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        Page* page = user.showPage("prepare");
        QVERIFY(figureTitled(page, "Before").guides.empty());

        addStep(user, "Discretization");
        // WEKA's cut points for the sepal's length.
        QCOMPARE(figureTitled(page, "After").y.categories,
                 (QStringList{"(-inf, 5.55]", "(5.55, 6.15]", "(6.15, inf)"}));
        COMPARE_NEAR(figureTitled(page, "Before").guides.at(1).value, 6.15, 1e-9);

        user.find<QTabBar>("Columns that the steps apply to")->setCurrentIndex(1);
        user.choose("Discretization", "Equal width");
        QCOMPARE(figureTitled(page, "Before").guides.size(), 9U);
        user.choose("Column", user.find<QComboBox>("Column")->itemText(2));
        QCOMPARE(figureTitled(page, "Before").guides.size(), 2U);
        VERIFY_CONTAINS(user.find<QComboBox>("Discretization")->currentText(), "As for all");

        QCOMPARE(user.workspace().settings().preparation.size(), 2U);
        user.workspace().undoStack().undo();
        user.workspace().undoStack().undo();
        user.settle();
        QVERIFY(figureTitled(page, "Before").guides.empty());
    }

    void stepsAreAddedOrderedAndRemoved()
    {
        WindowDriver user;
        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        user.showPage("prepare");
        addStep(user, "Attribute selection");
        user.choose("Attribute selection", "Correlation-based (CFS)");
        VERIFY_CONTAINS(user.visibleText(), "Predictors: 4 → 2.");
        QCOMPARE(user.find<TablePanel>()->table().rows.at(0).at(0).substr(0, 5), "petal");
        QCOMPARE(user.find<TablePanel>()->table().rows.at(2).at(1), "no");

        addStep(user, "Principal components (PCA)");
        QCOMPARE(user.workspace().settings().preparation.at(0).id, "pca");
        QCOMPARE(user.find<TablePanel>()->table().rows.at(0).at(1), "72.8");
        user.click("Move Attribute selection up");
        QCOMPARE(user.workspace().settings().preparation.at(0).id, "select");
        VERIFY_CONTAINS(user.visibleText(), "Predictors: 2 → 1, of which 1 new.");

        user.click("Remove Attribute selection");
        user.click("Remove Principal components (PCA)");
        QVERIFY(user.workspace().settings().preparation.empty());
        QCOMPARE(user.find<Chart>()->figure().title, "Before");
    }

    void aRunSaysHowManyFoldsKeptEachColumn()
    {
        WindowDriver user;
        const QString data = pathText(sourceFile("resources/samples/iris.csv"));
        user.drop(data);
        user.workspace().edit(
            {}, [](Settings& settings) { settings.preparation = {Spec::parse("select:method=relieff,top=2")}; });
        user.train();
        user.showPage("prepare");
        QCOMPARE(user.find<TablePanel>()->table().rows.front().back(), "10 of 10");
        QCOMPARE(user.find<TablePanel>()->table().rows.back().back(), "0 of 10");

        writeProjectFile(pathOf(user.file("p.thymus")), user.workspace().project());
        const CommandResult saved = runThymus({"report", user.file("p.thymus"), "--report", user.file("r.html")});
        VERIFY_CONTAINS(QString(saved.output).simplified(), "petal_width 10 of 10");
        VERIFY_CONTAINS(user.read("r.html"), "Attribute selection over the folds");
        VERIFY_CONTAINS(user.read("r.html"), "ReliefF, top 2 (Kononenko");
    }

    void oneColumnGetsItsOwnCutPoints()
    {
        WindowDriver user;
        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        Page* page = user.showPage("prepare");
        user.find<QTabBar>("Columns that the steps apply to")->setCurrentIndex(1);
        addStep(user, "Discretization");
        user.choose("Discretization", "Given cut points");
        QTest::keyClicks(user.find<QLineEdit>("Cut points"), "5 6.5\r");
        user.settle();
        QCOMPARE(figureTitled(page, "After").y.categories, (QStringList{"(-inf, 5]", "(5, 6.5]", "(6.5, inf)"}));
        VERIFY_CONTAINS(user.visibleText(), "Cells changed: 150, in 1 of 4 predictors.");
        user.choose("Discretization", "Equal width");
        QCOMPARE(user.workspace().settings().preparation.at(0).text(), "discretize:column=sepal_length,method=width");
        addStep(user, "Scaling");
        QVERIFY(figureTitled(page, "Before").guides.empty());
    }

    void exportEqualsTheCommandsAndRefusalsAreInline()
    {
        WindowDriver user;
        const QString data = user.write("gaps.csv", "x,w,class\n1.5,,a\n,p,a\n4.5,,b\n,q,b\n9.5,,a\n,p,b\n");
        user.drop(data);
        Page* page = user.showPage("prepare");
        addStep(user, "Missing values");
        user.choose("Missing values", "Drop the training rows");
        VERIFY_CONTAINS(user.visibleText(), "leaves none");
        QVERIFY(!user.find<QPushButton>("Export table")->isEnabled());

        user.choose("Missing values", "A constant");
        user.find<QLineEdit>("Label")->selectAll();
        QTest::keyClick(user.find<QLineEdit>("Label"), Qt::Key_Delete);
        QTest::keyClick(user.find<QLineEdit>("Label"), Qt::Key_Return);
        VERIFY_CONTAINS(user.visibleText(), "cannot be empty");

        user.choose("Missing values", "Median or mode");
        QVERIFY(!user.visibleText().contains("leaves none"));
        const QList<TablePanel*> tables = page->findChildren<TablePanel*>();
        QCOMPARE(tables.at(0)->table().rows.at(2), (std::vector<std::string>{"Missing cells", "6", "0"}));
        QCOMPARE(tables.at(1)->table().rows.at(0).back(), "None left");

        user.clickAndChoose("Export table", user.file("window.csv"));
        QCOMPARE(user.read("window.csv"), "x,w,class\n1.5,p,a\n4.5,p,a\n4.5,p,b\n4.5,q,b\n9.5,p,a\n4.5,p,b\n");
        QCOMPARE(
            runThymus({"prepare", data, "--filter", "impute:method=median", "-o", user.file("command.csv")}).status, 0);
        QCOMPARE(user.read("command.csv"), user.read("window.csv"));
    }
};

THYMUS_TEST(PreparePageTest)

} // namespace thymus::test

#include "prepare_page_test.moc"
