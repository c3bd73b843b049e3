#include "core/network/files/network_file.h"
#include "tests/support/networks.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/pages/network/network_page.h"
#include "widgets/pages/network/network_view.h"
#include "widgets/plots/chart.h"

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>

#include <algorithm>

namespace thymus::test {

class NetworkPageTest : public QObject {
    Q_OBJECT

    enum SinusNode : std::size_t { Flu, Allergy, Sinus, Headache, Nose };

    struct Opened : WindowDriver {
        explicit Opened(const QStringList& samples = {"sinus.csv", "sinus.bif"})
        {
            for (const QString& name : samples)
                drop(pathText(sourceFile("resources/samples/" + name.toStdString())));
            showPage("network");
        }

        const NetworkDocument& document() { return find<NetworkPage>()->document(); }
        const Network& network() { return document().network(); }
        NetworkView* view() { return find<NetworkView>(); }
        QPointF nameOf(std::size_t node) { return view()->scene().card(node).topLeft() + QPointF(40, 12); }

        void clickAt(QPointF point)
        {
            QTest::mouseClick(view(), Qt::LeftButton, {}, view()->pixelOf(point));
            settle();
        }
        void drag(QPointF from, QPointF to)
        {
            QTest::mousePress(view(), Qt::LeftButton, {}, view()->pixelOf(from));
            QTest::mouseMove(view(), view()->pixelOf(to));
            QTest::mouseRelease(view(), Qt::LeftButton, {}, view()->pixelOf(to));
            settle();
        }
        void undo()
        {
            workspace().undoStack().undo();
            settle();
        }
    };

private slots:
    void aNodesTableExportsAsTheCommandWritesIt()
    {
        Opened user;
        user.clickAt(user.nameOf(Sinus));
        user.clickAndChoose("Export the probabilities", user.file("sinus.csv"));
        const QByteArrayList lines = user.read("sinus.csv").trimmed().split('\n');
        QCOMPARE(lines.size(), 5);
        const std::vector<std::string>& states = user.network().nodes[Sinus].states;
        VERIFY_CONTAINS(lines[0], qt("P(" + states[0] + "),P(" + states[1] + ')'));
        COMPARE_NEAR(lines[3].split(',').at(2).toDouble(), user.network().nodes[Sinus].row(2)[0], 1e-6);

        const QString file = pathText(sourceFile("resources/samples/sinus.bif"));
        const QString name = qt(user.network().nodes[Sinus].name);
        runThymus({"network", "tables", file, "--node", name, "-o", user.file("same.csv")});
        QCOMPARE(user.read("same.csv"), user.read("sinus.csv"));
        QCOMPARE(runThymus({"network", "tables", file, "-o", user.file("all.csv")}).status, 2);
        QCOMPARE(runThymus({"network", "tables", file}).output.count("Probabilities of"), 5);
    }

    void aClickIsEvidence()
    {
        Opened app;
        QCOMPARE(app.document().hidden(), (std::vector{false, false, true, false, false}));
        const QPointF yes = app.view()->scene().stateRow(Headache, 1).center();
        app.clickAt(yes);
        const double wanted = enumeratedBeliefs(sinusNetwork(), {-1, -1, -1, 1, -1}).nodes[Flu][1];
        COMPARE_NEAR(app.document().beliefs().nodes[Flu][1], wanted, 1e-12);
        QTRY_COMPARE(app.view()->scene().marks().beliefs[Flu][1], wanted);
        VERIFY_CONTAINS(app.visibleText(), "P(evidence)");
        app.clickAt(yes);
        COMPARE_NEAR(app.document().beliefs().nodes[Flu][1], 0.28, 1e-12);
        QTest::keyClick(app.view(), Qt::Key_1);
        QCOMPARE(app.document().evidence()[Headache], 0);
        app.settle();
        app.click("Clear evidence");
        QCOMPARE(app.document().evidence()[Headache], unknownState);
    }

    void arcsAreDraggedAndCyclesRefused()
    {
        Opened app;
        app.drag(app.view()->handleOf(Nose), app.nameOf(Flu));
        VERIFY_CONTAINS(app.visibleText(), "Flu → Sinus → Nose → Flu");
        QCOMPARE(app.network().arcCount(), 4U);
        app.drag(app.view()->handleOf(Flu), app.nameOf(Nose));
        QCOMPARE(app.network().nodes[Nose].parents, (std::vector<std::size_t>{Sinus, Flu}));
        app.undo();
        QCOMPARE(app.network().arcCount(), 4U);

        const Point before = *app.network().nodes[Flu].position;
        app.drag(app.nameOf(Flu), app.nameOf(Flu) - QPointF(0, 30));
        COMPARE_NEAR(app.network().nodes[Flu].position->y, before.y - 30, 1.5);
        QTest::keyClick(app.view(), Qt::Key_Delete);
        QCOMPARE(app.network().size(), 4U);
        app.undo();
        app.click("Arrange");
        QVERIFY(app.network().nodes[Flu].position == before);
    }

    void aNetworkIsBuiltFromNothing()
    {
        Opened app(QStringList{});
        app.click("An empty canvas");
        app.click("Add node");
        auto* table = app.find<QTableView>("Probabilities");
        const QAbstractItemModelTester tester(table->model());
        auto* name = app.find<QLineEdit>("Node name");
        name->selectAll();
        QTest::keyClicks(name, "<b>Rain");
        QTest::keyClick(name, Qt::Key_Return);
        QVERIFY(table->model()->setData(table->model()->index(0, 0), "100%"));
        QVERIFY(!table->model()->setData(table->model()->index(0, 0), "7"));
        VERIFY_CONTAINS(app.visibleText(), "between 0 and 1");
        app.choose("Evidence", "yes");
        VERIFY_CONTAINS(app.visibleText(), "impossible");

        app.click("Add node");
        app.choose("Add a parent", "<b>Rain");
        app.click("Add a state");
        app.find<QListWidget>("States")->item(2)->setText("maybe");
        QCOMPARE(app.network().nodes[0].table, (std::vector{1.0, 0.0}));
        QCOMPARE(app.network().nodes[1].states, (std::vector<std::string>{"no", "yes", "maybe"}));
        QCOMPARE(app.network().nodes[1].table.size(), 6U);

        app.clickAndChoose("Save network…", app.file("rain.xml"));
        QCOMPARE(readNetwork(pathOf(app.file("rain.xml"))).nodes, app.network().nodes);
        app.clickAndChoose("Export the graph", app.file("rain.svg"));
        QVERIFY(app.read("rain.svg").contains("&lt;b&gt;Rain"));
    }

    void emLearnsAndFillsTheGaps()
    {
        Opened app;
        const Network before = app.network();
        app.click("Learn with EM");
        VERIFY_CONTAINS(app.visibleText(), "converged");
        QVERIFY(app.network() != before);
        COMPARE_NEAR(largestTableGap(app.network(), before), 0, 0.12);
        QCOMPARE(std::ranges::count(app.find<Chart>()->figure().series, Series::Kind::Line, &Series::kind), 11);

        app.find<QTabWidget>("Network details")->setCurrentIndex(2);
        app.settle();
        QAbstractItemModel* cells = app.find<QTableView>("Inferred cells")->model();
        QCOMPARE(cells->rowCount(), 1000);
        QCOMPARE(cells->index(0, Flu).data().toString(), "no");
        VERIFY_CONTAINS(cells->index(0, Sinus).data().toString(), "%");
        app.clickAndChoose("Export the inferred cells", app.file("filled.csv"));
        QVERIFY(app.read("filled.csv").contains("Sinus,p(Sinus)"));
        app.undo();
        QVERIFY(app.network() == before);
    }

    void startsFromATableAndIsSavedWithTheProject()
    {
        Opened app(QStringList{"iris.csv"});
        app.click("Tree-augmented");
        QCOMPARE(app.network().arcCount(), 7U);
        app.clickAt(app.view()->scene().stateRow(2, 0).center());
        writeProjectFile(pathOf(app.file("iris.thymus")), app.workspace().project());

        Opened again(QStringList{});
        again.drop(app.file("iris.thymus"));
        again.showPage("network");
        QVERIFY(again.network() == app.network());
        QCOMPARE(again.document().beliefs().nodes, app.document().beliefs().nodes);
        QVERIFY(again.document().beliefs().nodes[4][0] > 0.9);
    }

    void aFaultyFileLosesNothing()
    {
        Opened app;
        app.drop(app.write("cut.bif", "variable a {"));
        VERIFY_CONTAINS(app.visibleText(), "cut.bif: Line 1");
        QCOMPARE(app.network().size(), 5U);
    }
};

THYMUS_TEST(NetworkPageTest)

} // namespace thymus::test

#include "network_page_test.moc"
