#include "app/window/top_bar.h"
#include "core/io/table_reader.h"
#include "tests/support/reading.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "tests/support/workbook.h"
#include "widgets/pages/data/columns_model.h"
#include "widgets/plots/chart.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QHeaderView>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>

#include <algorithm>

namespace thymus::test {

class DataPageTest : public QObject {
    Q_OBJECT

    const QByteArray m_table =
        "id;size;grade;region;class\n"
        "1;1,5;1;NA;yes\n2;;2;EU;no\n3;10,25;1;EU;no\n4;-3;2;NA;yes\n5;2;1;Asia;no\n6;4;2;EU;no\n";

    static const Dataset& datasetOf(WindowDriver& driver) { return driver.workspace().table()->dataset; }

    static void pick(WindowDriver& driver, const QString& button, const QString& entry)
    {
        const QList<QAction*> actions = driver.find<QPushButton>(button)->menu()->actions();
        const auto found = std::ranges::find(actions, entry, &QAction::text);
        QVERIFY2(found != actions.end(), qPrintable(entry));
        (*found)->trigger();
        driver.settle();
    }

    static void showTab(WindowDriver& driver, int tab)
    {
        driver.find<QTabWidget>("Views of the table")->setCurrentIndex(tab);
        driver.settle();
    }

    static QString shownColumn(const QTableView* view, int column)
    {
        QStringList cells;
        for (int row = 0; row < view->model()->rowCount(); ++row)
            cells << view->model()->index(row, column).data().toString();
        return cells.join(' ');
    }

    static void clickCell(QTableView* view, int row, int column, Qt::KeyboardModifiers keys = {})
    {
        QTest::mouseClick(view->viewport(), Qt::LeftButton, keys,
                          view->visualRect(view->model()->index(row, column)).center());
    }

private slots:
    void aGuessedClassAsksToBeConfirmed()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", "level,answer\n1,A\n2,B\n1,A\n2,A\n"));
        VERIFY_CONTAINS(driver.visibleText(), "Predict (a guess)");
        driver.click("Confirm", driver.find<TopBar>());
        QCOMPARE(driver.workspace().settings().source.options.className, "answer");
        QVERIFY(!driver.visibleText().contains("guess"));
    }

    void choosesAFileOfAnArchive()
    {
        WindowDriver driver;
        writeZip(driver.file("t.zip").toStdString(),
                 {{"a.csv", m_table.toStdString()}, {"b.json", R"([{"x": 1, "class": "a"}])"}});
        driver.drop(driver.file("t.zip"));
        QCOMPARE(datasetOf(driver).rowCount(), 6U);
        pick(driver, "File", "b.json");
        QCOMPARE(datasetOf(driver).columnNames(), (std::vector<std::string>{"x", "class"}));
    }

    void showsColumnsAndInspectsOne()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table));
        auto* view = driver.find<QTableView>("Columns");
        const QAbstractItemModelTester tester(view->model());
        QCOMPARE(shownColumn(view, ColumnsModel::Part), "Ignored Predictor Predictor Predictor Class");
        QCOMPARE(shownColumn(view, ColumnsModel::Missing), "0 1 0 0 0");
        QCOMPARE(shownColumn(view, ColumnsModel::Distinct), "6 5 2 3 2");
        VERIFY_CONTAINS(driver.find<QPushButton>("Separator")->text(), "semicolon");
        VERIFY_CONTAINS(driver.visibleText(), "-3 to 10.25");

        clickCell(view, 3, ColumnsModel::Distribution);
        const Figure& figure = driver.find<Chart>()->figure();
        QCOMPARE(figure.y.categories, (QStringList{"Asia", "EU", "NA"}));
        QCOMPARE(figure.series.at(0).name, "no");
        QCOMPARE(figure.series.at(0).x, (std::vector<double>{1, 3}));
    }

    void editsSeveralColumnsAndUndoes()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table));
        auto* view = driver.find<QTableView>("Columns");
        const ColumnPtr size = datasetOf(driver).columns()[1];
        clickCell(view, 1, ColumnsModel::Distribution);
        clickCell(view, 2, ColumnsModel::Distribution, Qt::ControlModifier);
        pick(driver, "Set role", "Ignored");
        QCOMPARE(rolesOf(datasetOf(driver)), "iiipc");
        QCOMPARE(datasetOf(driver).columns()[1], size);

        view->model()->setData(view->model()->index(1, 0), Qt::Checked, Qt::CheckStateRole);
        driver.settle();
        QVERIFY(driver.workspace().settings().source.options == ReadOptions());

        pick(driver, "Set type", "Nominal");
        QCOMPARE(shownColumn(view, ColumnsModel::Type), "Numeric Nominal Nominal Nominal Nominal");
        driver.workspace().undoStack().undo();
        driver.settle();
        QCOMPARE(typesOf(datasetOf(driver)), "###nn");

        clickCell(view, 2, ColumnsModel::Distribution);
        pick(driver, "Set role", "Class");
        QCOMPARE(shownColumn(view, ColumnsModel::Part), "Ignored Predictor Class Predictor Predictor");
    }

    void findingsAndChipsChangeTheReading()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table));
        VERIFY_CONTAINS(driver.visibleText(), "Always answering \"no\" scores 66.7%");
        driver.click("Use it");
        QCOMPARE(datasetOf(driver).role(0), Role::Predictor);
        driver.click("Treat as missing");
        QVERIFY(datasetOf(driver).column(3).isMissing(0));
        pick(driver, "Missing", "NA");
        QVERIFY(!datasetOf(driver).column(3).isMissing(0));
        pick(driver, "Header", "The first row has data");
        QCOMPARE(datasetOf(driver).rowCount(), 7U);
        VERIFY_CONTAINS(driver.find<QPushButton>("Header")->text(), "none");
    }

    void aRefusedFileOffersItsRemedy()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table + "7;1\n8;5;1;EU;no\n"));
        VERIFY_CONTAINS(driver.visibleText(), "Line 8 has 2 cells");
        driver.click("Skip malformed rows");
        QCOMPARE(datasetOf(driver).rowCount(), 7U);
        VERIFY_CONTAINS(driver.visibleText(), "skipped: line 8");
    }

    void sortsFiltersAndCopiesRows()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table));
        showTab(driver, 1);
        auto* view = driver.find<QTableView>("Rows");
        const QAbstractItemModelTester tester(view->model());
        QCOMPARE(shownColumn(view, 1), "1.50 ? 10.25 -3.00 2.00 4.00");
        QVERIFY(view->model()->index(1, 1).data(Qt::BackgroundRole).isValid());

        QHeaderView* header = view->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(1) + 20, 8});
        driver.settle();
        QCOMPARE(shownColumn(view, 0), "4 1 5 6 3 2");
        driver.choose("Column to filter", "size");
        QTest::keyClicks(driver.find<QLineEdit>("Filter rows"), ">= 4");
        driver.settle();
        QCOMPARE(shownColumn(view, 0), "6 3");
        QCOMPARE(view->model()->headerData(0, Qt::Vertical).toString(), "6");
        VERIFY_CONTAINS(driver.visibleText(), "2 of 6 rows");

        clickCell(view, 1, 0);
        view->actions().first()->trigger();
        QCOMPARE(QGuiApplication::clipboard()->text(), "id,size,grade,region,class\n3,10.25,1,EU,no\n");
    }

    void scattersAnyTwoColumns()
    {
        WindowDriver driver;
        driver.drop(driver.write("t.csv", m_table));
        showTab(driver, 2);
        driver.choose("Horizontal axis", "size");
        driver.choose("Vertical axis", "region");
        const Figure& figure = driver.find<Chart>({}, driver.find<QTabWidget>("Views of the table"))->figure();
        QCOMPARE(figure.series.size(), 2U);
        QCOMPARE(figure.series[1].name, "yes");
        QCOMPARE(figure.series[1].x, (std::vector{1.5, -3.0}));
        QCOMPARE(figure.y.categories.value(qRound(figure.series[1].y[0])), "NA");
    }

    void poolsTheRarestClasses()
    {
        std::string text = "x,class\n";
        for (int row = 0; row < 100; ++row)
            text += "1,c" + std::to_string(row % 10) + '\n';
        const ProfilePtr profile = profileTable(readBytes(text).dataset, nullptr, RunContext());
        const Figure figure = distributionFigure(*profile, 0);
        QCOMPARE(figure.series.size(), 7U);
        QCOMPARE(figure.series.back().name, "4 others");
        QCOMPARE(figure.series.back().y.at(0) - figure.series.back().base.at(0), 40.0);
    }

    void describeAgreesOnTheCommandLine()
    {
        WindowDriver driver;
        const QString path = driver.write("t.csv", m_table);
        const QJsonObject answer =
            QJsonDocument::fromJson(
                runThymus({"describe", path, "--json", "--missing=-3", "--type", "grade=nominal"}).output)
                .object();
        QCOMPARE(answer["rows"].toInt(), 6);
        QCOMPARE(answer["class"].toString(), "class");
        QCOMPARE(answer["columns"][1]["mean"].toDouble(), 17.75 / 4);
        QCOMPARE(answer["columns"][2]["values"]["2"].toInt(), 3);
        VERIFY_CONTAINS(runThymus({"describe", path}).output, "(Use it: --use id)");
        QCOMPARE(runThymus({"describe", path, "--type", "grade=odd"}).status, 2);
    }
};

THYMUS_TEST(DataPageTest)

} // namespace thymus::test

#include "data_page_test.moc"
