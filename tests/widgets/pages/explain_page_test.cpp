#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTreeWidget>

#include <algorithm>

namespace thymus::test {

class ExplainPageTest : public QObject {
    Q_OBJECT

    static void explain(WindowDriver& user, const QString& data, const std::vector<Spec>& learners)
    {
        user.drop(data);
        user.workspace().edit({}, [&](Settings& settings) { settings.models = Settings::cardsFor(learners); });
        user.train();
        user.showPage("explain");
    }

    static void openTab(WindowDriver& user, const QString& title)
    {
        auto* tabs = user.find<QTabWidget>("Views of the model");
        for (int index = 0; index < tabs->count(); ++index) {
            if (tabs->tabText(index) == title && tabs->isTabVisible(index))
                tabs->setCurrentIndex(index);
        }
        user.settle();
        QCOMPARE(tabs->tabText(tabs->currentIndex()), title);
        QVERIFY(!tabs->tabBar()->tabRect(tabs->currentIndex()).isEmpty());
    }

    static QString iris() { return pathText(sourceFile("resources/samples/iris.csv")); }

private slots:
    void eachModelOpensOnItsTablesOrItsColumns()
    {
        WindowDriver user;
        const QString data = pathText(sourceFile("resources/samples/diabetes.csv"));
        explain(user, data, {{"nb", {}}, {"interaction", {}}, {"logistic", {}}});
        const auto* tabs = user.find<QTabWidget>("Views of the model");
        user.choose("Model", "Naive Bayes");
        QCOMPARE(tabs->tabText(tabs->currentIndex()), "Probability tables");
        user.choose("Model", "Interaction Bayes");
        QCOMPARE(tabs->tabText(tabs->currentIndex()), "Effects");
        const QStringList names = user.find<Chart>()->figure().y.categories;
        const QStringList columns = qt(user.workspace().currentRun()->evaluation.schema->predictorNames());
        QVERIFY(names.size() > 4 &&
                std::ranges::all_of(names, [&](const auto& name) { return columns.contains(name); }));

        // A tab that the user chose stays.
        openTab(user, "Nomogram");
        user.choose("Model", "Logistic regression");
        const QStringList axes = user.find<Chart>()->figure().y.categories;
        QCOMPARE(axes.size(), 11);
        QCOMPARE(axes.first(), "Points");
        QCOMPARE(axes.last(), "Probability");
        runThymus({"train", data, "--learner", "logistic", "-o", user.file("m.json")});
        runThymus({"explain", user.file("m.json"), data, "--view", "nomogram", "-o", user.file("points.csv")});
        QCOMPARE(user.read("points.csv").toStdString(), tableAsCsv(user.find<TablePanel>()->table()));
        QCOMPARE(runThymus({"explain", user.file("m.json"), "--view", "effects"}).status, 2);
    }

    void weightsHaveADotForEachFold()
    {
        WindowDriver user;
        explain(user, iris(), {{"nb", {}}, {"grwnb", {}}, {"miwnb", {}}});
        user.choose("Model", "Gain ratio weights");
        openTab(user, "Weights");
        const Figure& figure = user.find<Chart>()->figure();
        QVERIFY(std::ranges::is_sorted(figure.series.at(0).x, std::greater()));
        QVERIFY(figure.y.categories.at(0).contains("petal"));
        QCOMPARE(figure.series.at(1).x.size(), 40U);
        user.find<QCheckBox>("Compare methods")->click();
        user.settle();
        QCOMPARE(figure.series.size(), 2U);
        QCOMPARE(std::ranges::max(figure.series.at(1).x), 1.0);

        openTab(user, "Distributions");
        const Figure& densities = user.find<Chart>()->figure();
        QCOMPARE(densities.series.size(), 15U);
        user.find<QCheckBox>("Kernel")->click();
        QCOMPARE(densities.series.size(), 11U);
    }

    void aHybridListsItsSimilarRowsAndSaysThatItHoldsThem()
    {
        WindowDriver user;
        explain(user, iris(), {{"hybrid", {}}});
        openTab(user, "One row");
        QVERIFY(user.find<Chart>()->figure().y.categories.contains("Similar rows"));
        const QList<TablePanel*> panels = user.window.findChildren<TablePanel*>();
        const auto similar =
            std::ranges::find_if(panels, [](auto* panel) { return panel->table().title == "Similar rows"; });
        QVERIFY(similar != panels.end() && (*similar)->isVisible());
        QCOMPARE((*similar)->table().rows.size(), 8U);
        QCOMPARE((*similar)->table().header.size(), 7U);

        user.showPage("predict");
        user.clickAndChoose("Save model", user.file("model.json"));
        VERIFY_CONTAINS(user.visibleText(), "can hold values of training rows");
        VERIFY_CONTAINS(runThymus({"explain", user.file("model.json"), iris(), "--row", "1"}).output, "Training row");
        VERIFY_CONTAINS(runThymus({"train", iris(), "--learner", "hybrid", "-o", user.file("other.json")}).errors,
                        "can hold values of training rows");
    }

    void whatIfAndOneRowAgreeWithTheHandAndTheCommand()
    {
        WindowDriver user;
        const QString data = user.write(
            "t.csv", "colour,grade,class\nred,low,yes\nred,low,yes\nred,top,yes\nblue,low,no\nblue,top,no\n");
        explain(user, data, {{"nb", {}}});
        openTab(user, "What if");
        user.choose("Class", "yes");
        // 128/153, 32/107, and with no colour 8/13.
        QCOMPARE(user.find<QLabel>("Probability")->text(), "83.7%");
        const Chart* nomogram = user.find<Chart>();
        QTest::mouseClick(nomogram->canvas().widget(), Qt::LeftButton, {},
                          nomogram->canvas().pixelOf({-2.4, 0}).toPoint());
        user.settle();
        QCOMPARE(user.find<QComboBox>("colour")->currentText(), "blue");
        QCOMPARE(user.find<QLabel>("Probability")->text(), "29.9%");
        user.choose("colour", "missing");
        QCOMPARE(user.find<QLabel>("Probability")->text(), "61.5%");

        openTab(user, "One row");
        QCOMPARE(user.find<Chart>()->figure().y.categories,
                 (QStringList{"Prior", "colour = red", "grade = low", "Posterior"}));
        const auto endsOnTheLogOdds = [](const TablePanel* panel) {
            return panel->isVisible() && !panel->table().rows.empty() && panel->table().rows.back().back() == "1.6332";
        };
        QVERIFY(std::ranges::any_of(user.window.findChildren<TablePanel*>(), endsOnTheLogOdds));
        runThymus({"train", data, "--learner", "nb", "-o", user.file("m.json")});
        VERIFY_CONTAINS(runThymus({"explain", user.file("m.json"), data, "--row", "1"}).output, "+1.6332");
        QCOMPARE(runThymus({"explain", user.file("m.json"), data, "--row", "6"}).status, 2);

        user.drop(iris());
        user.showPage("explain");
        VERIFY_CONTAINS(user.visibleText(), "needs the table");
    }

    void anExclusiveOrShowsAsAChequeredPair()
    {
        WindowDriver user;
        const QByteArray rows = "no,no,same\nno,yes,differ\nyes,no,differ\nyes,yes,same\n";
        explain(user, user.write("xor.csv", "a,b,class\n" + rows.repeated(30)), {{"interaction", {}}});
        openTab(user, "Interactions");
        user.choose("Class", "same");
        const Matrix cells = user.find<Chart>()->figure().heatMap.value().cells;
        QVERIFY(cells(0, 0) > 1 && cells(1, 1) > 1 && cells(0, 1) < -1 && cells(1, 0) < -1);
        openTab(user, "One row");
        VERIFY_CONTAINS(user.find<Chart>()->figure().y.categories.at(1), "= no × no");
    }

    void aTreeGetsItsOwnTab()
    {
        WindowDriver user;
        explain(user, iris(), {{"tree", {}}});
        const std::vector<Annotation> boxes = user.find<Chart>()->figure().annotations;
        QCOMPARE(boxes.back().text, "All rows\nIris-setosa: 33.3%\nn = 150");
        VERIFY_CONTAINS(boxes.front().text, "setosa: 100.0%\nn = 50");
        user.find<QDoubleSpinBox>("Levels")->setValue(1);
        QCOMPARE(user.find<Chart>()->figure().annotations.size(), 3U);
        user.clickAndChoose("Export", user.file("tree.svg"));
        VERIFY_CONTAINS(user.read("tree.svg"), "n = 100 …");
        runThymus({"train", iris(), "--learner", "tree", "-o", user.file("m.json")});
        runThymus({"explain", user.file("m.json"), "--view", "tree", "--levels", "1", "-o", user.file("same.svg")});
        VERIFY_CONTAINS(user.read("same.svg"), "n = 100 …");

        user.click("Show as a list");
        const QTreeWidgetItem* root = user.find<QTreeWidget>()->topLevelItem(0);
        QCOMPARE(root->text(3), "150");
        QCOMPARE(root->child(0)->text(2), "100.0%");
        user.choose("Model", "Majority baseline");
        VERIFY_CONTAINS(user.visibleText(), "No column changes the predictions");
        for (const char* title : {"Distributions", "What if", "One row"})
            openTab(user, title);
    }
};

THYMUS_TEST(ExplainPageTest)

} // namespace thymus::test

#include "explain_page_test.moc"
