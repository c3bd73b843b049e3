#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/plot_canvas.h"
#include "widgets/report/run_report.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QRegularExpression>

#include <algorithm>

namespace thymus::test {

class FigureEditsTest : public QObject {
    Q_OBJECT

    static void type(WindowDriver& user, const QString& field, const QString& text)
    {
        auto* edit = user.find<QLineEdit>(field);
        edit->selectAll();
        QTest::keyClicks(edit, text);
    }

    static QStringList legendOf(const Figure& figure)
    {
        QStringList names;
        for (const Series& series : figure.series)
            names << series.name;
        names.removeAll(QString());
        return names;
    }

    static bool isGrey(const QImage& image)
    {
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                if (const QRgb pixel = image.pixel(x, y); qRed(pixel) != qGreen(pixel) || qRed(pixel) != qBlue(pixel))
                    return false;
            }
        }
        return true;
    }

    static Figure twoCurves()
    {
        return {.title = "Curves",
                .x = {"Time"},
                .series = {{.name = "A (AUC 0.8)", .x = {0, 1}, .y = {0, 1}, .ink = Ink::series(0), .key = "A"},
                           {.name = "B", .x = {0, 1}, .y = {1, 0}, .ink = Ink::series(1)},
                           {.kind = Series::Kind::Points, .x = {0.5}, .y = {0.5}, .ink = Ink::series(1)}}};
    }

private slots:
    void aLongAxisTitleStaysInsideAShortPlot()
    {
        Figure figure{.y = {QString(80, 'H')}, .legend = Figure::Legend::Below};
        for (int curve = 0; curve < 4; ++curve)
            figure.series.push_back({.name = QString(30, QChar('a' + curve)), .x = {0, 1}, .y = {0, 1}});
        QWidget parent;
        PlotCanvas canvas(&parent);
        canvas.widget()->resize(320, 220);
        canvas.setFigure(figure, Theme::light());
        const QImage drawn = canvas.widget()->grab().toImage();
        const auto isBlank = [&](const QRect& part) {
            QImage blank = drawn.copy(part);
            blank.fill(Theme::light().card);
            return drawn.copy(part) == blank;
        };
        QVERIFY(isBlank({0, 0, 18, 2}));
        QVERIFY(!isBlank({0, 20, 18, 20}));
    }

    void editsReachTheChartTheExportTheProjectAndTheReport()
    {
        WindowDriver user;
        user.drop(pathText(sourceFile("resources/samples/diabetes.csv")));
        user.workspace().edit({}, [](Settings& settings) { settings.models = Settings::cardsFor({{"nb", {}}}); });
        user.train();
        user.showPage("results");
        auto* chart = user.find<Chart>();
        user.click("Edit figure", chart);
        type(user, "Title", "Receiver <b>curves</b>");
        type(user, "X axis", "1 - specificity");
        type(user, "Name of Naive Bayes", "NB");
        user.find<QCheckBox>("Show Majority baseline")->click();
        user.click("Colour of Naive Bayes");
        user.find<QColorDialog>()->setCurrentColor(Qt::red);
        user.find<QColorDialog>()->accept();
        user.find<QDoubleSpinBox>("Width")->setValue(12.7);
        user.find<QCheckBox>("Greyscale")->click();
        user.click("Apply");

        const Figure shown = chart->canvas().figure();
        QCOMPARE(shown.x.label, "1 - specificity");
        QCOMPARE(legendOf(shown).filter("NB (AUC 0.8").size(), 1);
        QVERIFY(legendOf(shown).filter("Majority").isEmpty());
        QVERIFY(std::ranges::any_of(shown.series, [](const Series& one) { return one.ink.in(theme()) == Qt::red; }));
        user.clickAndChoose("Export", user.file("roc.png"), chart);
        const QImage exported(user.file("roc.png"));
        QCOMPARE(exported.width(), 1500);
        QVERIFY(isGrey(exported));

        writeProjectFile(pathOf(user.file("p.thymus")), user.workspace().project());
        const Project project = readProjectFile(pathOf(user.file("p.thymus")));
        VERIFY_CONTAINS(documentAsHtml(reportOf(*project.runs.back(), project.settings)),
                        "Receiver &lt;b&gt;curves&lt;/b&gt;");
        user.workspace().undoStack().undo();
        QCOMPARE(chart->canvas().figure().x.label, chart->figure().x.label);

        user.showPage("report");
        auto* figures = user.find<QComboBox>("Edit a figure");
        user.choose("Edit a figure", figures->itemText(figures->count() - 1));
        user.find<QCheckBox>("Greyscale")->click();
        user.find<QCheckBox>("Same font and greyscale in all figures")->click();
        user.click("Apply");
        QVERIFY(FigureEdits::of(user.workspace().settings()).appliedTo(chart->figure()).print.greyscale);
    }

    void anEditFollowsItsCurveAndLeavesOtherAxesAlone()
    {
        const FigureEdits edits{
            {{"Curves",
              {.texts = {{"x:Time", "Zeit"}}, .curves = {{"A", {.name = "Ours"}}, {"B", {.hidden = true}}}}}}};
        Figure figure = twoCurves();
        figure.series[0].name = "A (AUC 0.9)";
        const Figure edited = edits.appliedTo(figure);
        QCOMPARE(edited.series.size(), 1U);
        QCOMPARE(edited.series[0].name, "Ours (AUC 0.9)");
        QCOMPARE(edited.x.label, "Zeit");
        figure.x.label = "Evaluations";
        QCOMPARE(edits.appliedTo(figure).x.label, "Evaluations");
    }

    void hiddenBarsLoseTheirLabelsAndRowsGrowWithTheFont()
    {
        const Figure bars{
            .title = "Bars",
            .y = {.categories = {"Score"}},
            .series = {{.kind = Series::Kind::Bars, .name = "A", .x = {1}, .y = {-0.2}, .ink = Ink::series(0)},
                       {.kind = Series::Kind::Bars, .name = "B", .x = {2}, .y = {0.2}, .ink = Ink::series(1)}},
            .annotations = {{1, -0.2, "one"}, {2, 0.2, "two"}},
            .printSize = {600, 300}};
        const Figure edited =
            FigureEdits{{{"Bars", {.curves = {{"A", {.hidden = true}}}}}}, {.points = 12}}.appliedTo(bars);
        QCOMPARE(edited.annotations.size(), 1U);
        QCOMPARE(edited.annotations[0].text, "two");
        QCOMPARE(edited.printSize, QSize(600, 400));
    }

    void greyscaleLeavesNoColourAndAFontReachesTheFile()
    {
        Figure figure = twoCurves();
        figure.heatMap = HeatMap{.cells = Matrix(2, 2), .texts = {"1", "2", "3", "4"}};
        figure.annotations.push_back({.text = "note", .ink = {}, .box = Ink::series(3)});
        QVERIFY(!isGrey(drawingAsImage(drawingOf(figure), 96)));
        figure.print = {"Times New Roman", 14, true};
        QVERIFY(isGrey(drawingAsImage(drawingOf(figure), 96)));
        const QByteArray svg = drawingAsSvg(drawingOf(figure));
        VERIFY_CONTAINS(svg, "Times New Roman");
        QVERIFY(!QString(svg).contains(QRegularExpression("<text[^>]*Roboto")));
    }

    void damagedEditsCountAsNoneOrStayInRange()
    {
        Settings settings;
        for (const char* text : {"[", "7", "{\"style\": 1}", "{\"figures\": []}"}) {
            settings.pages["figures"] = text;
            QCOMPARE(FigureEdits::of(settings), FigureEdits());
        }
        FigureEdits{{{"Curves", {.size = QSize(-5, 1 << 30)}}}, {.points = 0}}.storeIn(settings);
        const Figure edited = FigureEdits::of(settings).appliedTo(twoCurves());
        QCOMPARE(edited.printSize, QSize(leastFigurePixels, mostFigurePixels));
        QCOMPARE(edited.print.points, leastFontPoints);
    }
};

THYMUS_TEST(FigureEditsTest)

} // namespace thymus::test

#include "figure_edits_test.moc"
