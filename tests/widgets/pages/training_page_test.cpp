#include "core/report/convergence.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSlider>
#include <QTabBar>

namespace thymus::test {

class TrainingPageTest : public QObject {
    Q_OBJECT

    static QString diabetes() { return pathText(sourceFile("resources/samples/diabetes.csv")); }

    static void choose(WindowDriver& user, const std::vector<Spec>& learners)
    {
        user.drop(diabetes());
        user.workspace().edit({}, [&](Settings& settings) {
            settings.models = Settings::cardsFor(learners);
            settings.plan.folds = 3;
        });
    }

    static void openView(WindowDriver& user, int view)
    {
        user.find<QTabBar>("Views of the search")->setCurrentIndex(view);
        user.settle();
    }

    static Chart* chart(WindowDriver& user, const QString& title)
    {
        for (Chart* candidate : user.window.findChildren<Chart*>()) {
            if (candidate->isVisible() && candidate->figure().title == title)
                return candidate;
        }
        throw std::runtime_error("no chart named " + title.toStdString());
    }

    static const Series& series(const Figure& figure, const QString& name)
    {
        return figure.series.at(std::ranges::find(figure.series, name, &Series::name) - figure.series.begin());
    }

    static bool hasLabel(WindowDriver& user, const QString& text)
    {
        return std::ranges::any_of(user.window.findChildren<QLabel*>(),
                                   [&](const QLabel* label) { return label->isVisible() && label->text() == text; });
    }

private slots:
    void aFailedTrainingDoesNotReplayTheEarlierFile()
    {
        WindowDriver user;
        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        user.train();
        VERIFY_CONTAINS(user.visibleText(), "Scores are");
        user.drop(user.write("bare.csv", "class\n" + QByteArray("yes\nno\n").repeated(20)));
        user.train();
        VERIFY_CONTAINS(user.visibleText(), "No column is left");
        VERIFY_CONTAINS(user.visibleText(), "did not finish");
        QVERIFY(!user.visibleText().contains("Scores are"));
    }

    void stepWalksThroughAGeneration()
    {
        WindowDriver user;
        choose(user, {{"aiswnb", {}}});
        user.train();
        openView(user, 1);
        auto* slider = user.find<QSlider>("Replay position");
        slider->setValue(slider->maximum());
        slider->setValue(2);
        user.settle();
        const Figure& map = chart(user, "Population")->figure();
        QCOMPARE(series(map, "Antibody").x.size(), 25U);
        QCOMPARE(map.series.front().x.size(), 3U);
        user.click("Step");
        VERIFY_CONTAINS(user.visibleText(), "replace the worst antibodies, 5 of 25");
        QCOMPARE(series(map, "Replaced by a clone").x.size(), 5U);
        user.click("Step");
        QCOMPARE(series(map, "New").x.size(), 25U);
        user.click("Step");
        VERIFY_CONTAINS(user.visibleText(),
                        QString("affinity is higher: %1 of 25").arg(series(map, "Better").x.size()));
        user.click("Step");
        VERIFY_CONTAINS(user.visibleText(), "Generation 3 of");
        // It is the search that the run made.
        const double best = user.workspace().currentRun()->traces.at(1).back().points.at(3).values.front();
        VERIFY_CONTAINS(user.visibleText(), QString("from %1 for the best").arg(best, 0, 'f', 4));
    }

    void aClickShowsAnAntibodysWeights()
    {
        WindowDriver user;
        choose(user, {{"aiswnb", {}}});
        user.train();
        openView(user, 1);
        auto* slider = user.find<QSlider>("Replay position");
        slider->setValue(slider->maximum());
        slider->setValue(0);
        user.choose("Vertical axis", "bmi");
        user.settle();
        Chart* map = chart(user, "Population");
        QCOMPARE(map->figure().x.label, "Weight of pregnancies");
        const QPointF point(series(map->figure(), "Antibody").x[20], series(map->figure(), "Antibody").y[20]);
        QTest::mouseClick(map->canvas().widget(), Qt::LeftButton, {}, map->canvas().pixelOf(point).toPoint());
        const Series& weights = chart(user, "Weights")->figure().series.front();
        COMPARE_NEAR(weights.x[0], point.x(), 1e-6);
        COMPARE_NEAR(weights.x[5], point.y(), 1e-6);
    }

    void effectsStandBesideTheWeights()
    {
        WindowDriver user;
        choose(user, {{"aiswnb", {}}});
        user.train();
        user.choose("Fold", "All rows");
        auto* slider = user.find<QSlider>("Replay position");
        slider->setValue(slider->maximum());
        QVERIFY(hasLabel(user, "Replay"));
        const Figure& figure = chart(user, "Current weights")->figure();
        const TermEffects& effects = user.workspace().currentRun()->effects.at(1);
        QCOMPARE(figure.annotations.size(), 8U);
        for (int term = 0; term < 8; ++term)
            COMPARE_NEAR(figure.annotations[term].text.toDouble(),
                         effects.at(figure.y.categories[term].toStdString()).points, 0.05);
    }

    void aLiveRunShowsItsNewestGeneration()
    {
        WindowDriver user;
        choose(user, {{"aiswnb", {}}, Spec::parse("psonb:generations=10000,patience=0,population=1000")});
        user.press("Train and compare");
        const auto followsSwarm = [&] {
            if (!hasLabel(user, "Live"))
                return false;
            const auto* slider = user.find<QSlider>("Replay position");
            return slider->maximum() > 200 && slider->value() == slider->maximum();
        };
        QTRY_VERIFY_WITH_TIMEOUT(followsSwarm(), 60'000);
        user.click("Stop and keep best");
        QVERIFY(!hasLabel(user, "Live"));
    }

    void searchesAreComparedHereAndOnTheCommandLine()
    {
        WindowDriver user;
        choose(user, {{"aiswnb", {}}, Spec::parse("denb:generations=3"), Spec::parse("ganb:affinity=acc")});
        user.train();
        openView(user, 2);
        const Figure& figure = chart(user, "Convergence compared")->figure();
        const Table table = user.find<TablePanel>()->table();
        QCOMPARE(table.rows.size(), 3U);
        QCOMPARE(table.rows[2][3], "never");
        QCOMPARE(table.rows[2][4], "200");
        VERIFY_CONTAINS(figure.hint, "another affinity are not drawn");

        std::vector<double> finals;
        for (const Trace& trace : std::span(user.workspace().currentRun()->traces.at(1)).first(3))
            finals.push_back(trace.points.back().values.front());
        std::ranges::sort(finals);
        QCOMPARE(series(figure, "Immune-weighted Bayes").y.back(), finals[1]);
        COMPARE_NEAR(series(figure, "Gradient optimum").y.back(), finals[1], 1e-4);

        const QByteArray output =
            runThymus({"evaluate", diabetes(), "--folds", "3", "--learner", "aiswnb", "--json", "--convergence",
                       "table=" + user.file("t.csv"), "--convergence", "gap=" + user.file("g.svg")})
                .output;
        QCOMPARE(QJsonDocument::fromJson(output)["results"][0]["convergence"]["affinity"].toDouble(), finals[1]);
        VERIFY_CONTAINS(user.read("t.csv"), qt(table.rows[0][1] + ',' + table.rows[0][2] + ',' + table.rows[0][3]));
        VERIFY_CONTAINS(user.read("g.svg"), "gap to the optimum");
    }
};

THYMUS_TEST(TrainingPageTest)

} // namespace thymus::test

#include "training_page_test.moc"
