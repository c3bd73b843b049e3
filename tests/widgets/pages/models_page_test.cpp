#include "core/eval/tuning.h"
#include "core/study/study_plan.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/theme/short_labels.h"

#include <QCheckBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>
#include <nlohmann/json.hpp>

namespace thymus::test {

class ModelsPageTest : public QObject {
    Q_OBJECT

    static QString diabetes() { return pathText(sourceFile("resources/samples/diabetes.csv")); }

    static QString ticked(WindowDriver& user)
    {
        QStringList specs;
        for (const Spec& spec : user.workspace().settings().experiment().learners)
            specs << qt(spec.text());
        return specs.join(' ');
    }

    /// With that model alone ticked and selected.
    static void openModels(WindowDriver& user, const QString& name)
    {
        user.drop(diabetes());
        user.workspace().edit({}, [](Settings& settings) { settings.models = Settings::cardsFor({{"majority", {}}}); });
        user.showPage("models");
        user.find<QCheckBox>(name)->click();
        user.settle();
    }

    static void type(WindowDriver& user, const QString& field, const QString& text)
    {
        auto* line = user.find<QLineEdit>(field);
        line->selectAll();
        QTest::keyClicks(line, text);
        QTest::keyClick(line, Qt::Key_Return);
        user.settle();
    }

    static QString currentTab(WindowDriver& user)
    {
        const auto* tabs = user.find<QTabWidget>("Views of the model");
        return tabs->tabText(tabs->currentIndex());
    }

private slots:
    void oneClickTicksASet()
    {
        WindowDriver user;
        user.drop(diabetes());
        user.showPage("models");
        const std::vector<ModelChoice> atFirst = user.workspace().settings().models;
        QVERIFY(user.find<QPushButton>("Quick")->isChecked());
        user.click("Usual comparison");
        VERIFY_CONTAINS(ticked(user), "tree forest logistic knn svm");
        QVERIFY(!user.find<QPushButton>("Quick")->isChecked());
        user.find<QPushButton>("As in a paper")->menu()->actions().front()->trigger();
        user.settle();
        VERIFY_CONTAINS(ticked(user), "aiswnb:preset=paper");
        QVERIFY(!ticked(user).contains("svm"));
        QCOMPARE(user.workspace().settings().models.size(), atFirst.size());
        user.click("Quick");
        QVERIFY(user.workspace().settings().models == atFirst);
    }

    void aSetKeepsTheUsersVariant()
    {
        WindowDriver user;
        user.drop(diabetes());
        user.workspace().edit(
            {}, [](Settings& settings) { settings.models = Settings::cardsFor({Spec::parse("knn:k=9")}); });
        user.showPage("models");
        user.click("Usual comparison");
        QVERIFY(!ticked(user).contains("k=9"));
        QCOMPARE(std::ranges::count(user.workspace().settings().models, ModelChoice{Spec::parse("knn:k=9"), false}), 1);
    }

    void severalValuesAreTunedAndDrawn()
    {
        WindowDriver user;
        openModels(user, "k-nearest neighbours");
        user.click("Try several values of Neighbours");
        QCOMPARE(ticked(user), "majority knn:k=1|3|5|10|25");
        type(user, "Neighbours", "1, none");
        VERIFY_CONTAINS(user.visibleText(), "not \"none\"");
        type(user, "Neighbours", "21, 1, 5");
        user.choose("Choose by", "AUC");
        QCOMPARE(ticked(user), "majority knn:k=21|1|5,tune-by=auc");

        user.train();
        user.showPage("explain");
        QCOMPARE(currentTab(user), "Tuning");
        const Figure& figure = user.find<Chart>()->figure();
        QCOMPARE(figure.x.categories, QStringList({"1", "5", "21"}));
        QVERIFY(std::ranges::is_sorted(figure.series.front().y));
        QCOMPARE(figure.series.back().name, "Chosen: k=21");

        user.showPage("models");
        user.click("Try several values of Neighbours");
        QCOMPARE(ticked(user), "majority knn");
    }

    void severalValuesBecomeModels()
    {
        WindowDriver user;
        openModels(user, "k-nearest neighbours");
        user.click("Try several values of Votes");
        user.click("Compare the values as separate models");
        QCOMPARE(ticked(user), "majority knn:votes=equal knn:votes=distance");
    }

    void aNameReachesTheResults()
    {
        WindowDriver user;
        openModels(user, "Logistic regression");
        user.click("Rename");
        type(user, "Name of the model", "Random forest");
        VERIFY_CONTAINS(user.visibleText(), "Two models are named");
        user.click("Rename");
        type(user, "Name of the model", "Model <1>, \"ours\"");
        user.train();
        user.showPage("results");
        QCOMPARE(user.find<TablePanel>()->table().rows.at(0).at(0), "Model <1>, \"ours\"");

        user.showPage("explain");
        QCOMPARE(currentTab(user), "Effects");
        auto* tabs = user.find<QTabWidget>("Views of the model");
        tabs->setCurrentIndex(tabs->currentIndex() + 1);
        user.settle();
        QCOMPARE(currentTab(user), "Odds ratios");
        QCOMPARE(user.find<Chart>()->figure().y.categories.front(), "glucose");
        tabs->setCurrentIndex(tabs->count() - 1);
        user.settle();
        QCOMPARE(user.find<TablePanel>()->table().rows.at(0).at(0), "glucose");
        VERIFY_CONTAINS(user.visibleText(), "768 rows that the fitted models had not seen");
    }

    void aStudyTakesTheOpenTableAndItsPreparation()
    {
        WindowDriver user;
        openModels(user, "k-nearest neighbours");
        user.workspace().edit({}, [](Settings& settings) {
            settings.preparation = {Spec::parse("discretize")};
            settings.source.options.set("ignore", "age");
        });
        user.showPage("study");
        user.click("Use the open table");
        const StudyPlan plan = StudyPlan::fromJson(user.workspace().pageState("study"));
        QCOMPARE(pathText(plan.datasets.at(0)), diabetes());
        QVERIFY(plan.experiment.preparation == user.workspace().settings().preparation);
        QCOMPARE(plan.reading.ignored, std::vector<std::string>{"age"});
        QCOMPARE(plan.experiment.learners.front().id, "knn");
    }

    void shortenedLabelsDiffer()
    {
        QStringList names;
        for (const char* settings :
             {"bins=10,numeric=width,patience=0", "bins=20,numeric=width,patience=0", "bins=20,numeric=mdl,patience=0"})
            names << QString("Immune-weighted naive Bayes (affinity=cll,%1,population=100)").arg(settings);
        const QFontMetrics metrics{QFont()};
        for (int width = 30; width < 700; width += 7) {
            const QStringList labels = elidedApart(names + QStringList{names.front()}, metrics, width).first(3);
            QCOMPARE(QSet(labels.begin(), labels.end()).size(), 3);
        }
        VERIFY_CONTAINS(elidedApart(names.first(2), metrics, 200).back(), "bins=20");
    }

    void aNarrowTableKeepsVariantsApart()
    {
        TablePanel panel;
        panel.setFixedWidth(300);
        panel.show();
        const std::string name = "Immune-weighted Bayes (affinity=cll,population=";
        panel.setTable({"", {"Model", "Accuracy", "AUC"}, {{name + "10)", "1", "2"}, {name + "20)", "1", "2"}}});
        for (int round = 0; round < 2; ++round) {
            panel.setVisibleRows(2);
            VERIFY_CONTAINS(panel.view()->model()->index(1, 0).data().toString(), "=20)");
            QVERIFY(panel.view()->sizeHintForIndex(panel.view()->model()->index(1, 0)).width() <=
                    panel.view()->columnWidth(0));
        }
    }

    void theCommandLineTunesAndMeasures()
    {
        const auto ask = [](const QStringList& words) {
            return QJsonDocument::fromJson(runThymus(words + QStringList{"--json"}).output).object();
        };
        const QJsonArray results = ask({"evaluate", diabetes(), "--learner", "knn", "--learner", "nb", "--tune",
                                        "k=1,21", "--folds", "3", "--importance"})["results"]
                                       .toArray();
        QCOMPARE(results[0]["tuning"]["chosen"].toInt(), 1);
        QCOMPARE(results[1]["importance"][0]["predictor"].toString(), "glucose");
        QCOMPARE(ask({"evaluate", diabetes(), "--learner", "knn", "--sweep", "k=1,21", "--folds",
                      "3"})["results"][1]["learner"]
                     .toString(),
                 "knn:k=21");

        const QTemporaryDir folder;
        const QString model = folder.filePath("m.json");
        const QJsonObject trained =
            ask({"train", diabetes(), "--learner", "logistic", "--tune", "ridge=0,100000", "-o", model});
        COMPARE_NEAR(trained["odds_ratios"][2]["interval"][0].toDouble(), 1.0282875, 1e-5);
        const QString text = runThymus({"explain", model, diabetes(), "--importance"}).output;
        for (const char* part :
             {"The final model uses ridge=0", "Odds ratios for \"tested_positive\"", "Log loss added"})
            VERIFY_CONTAINS(text, part);
        QCOMPARE(runThymus({"evaluate", diabetes(), "--learner", "nb", "--tune", "k=1,2"}).status, 2);
    }
};

THYMUS_TEST(ModelsPageTest)

} // namespace thymus::test

#include "models_page_test.moc"
