#include "core/base/files.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/text_view.h"
#include "widgets/pages/results/errors_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/word_cloud.h"
#include "widgets/plots/word_figures.h"

#include <QLineEdit>
#include <QTabWidget>
#include <QTableView>
#include <nlohmann/json.hpp>

namespace thymus::test {

class TextPagesTest : public QObject {
    Q_OBJECT

    static QString reviews() { return pathText(sourceFile("resources/samples/reviews.csv")); }

    static void showTab(WindowDriver& user, const QString& title)
    {
        auto* tabs = user.find<QTabWidget>();
        for (int index = 0; index < tabs->count(); ++index) {
            if (tabs->tabText(index) == title && tabs->isTabVisible(index))
                tabs->setCurrentIndex(index);
        }
        user.settle();
        QCOMPARE(tabs->tabText(tabs->currentIndex()), title);
    }

    static const Figure& figureOfTab(WindowDriver& user)
    {
        return user.find<Chart>({}, user.find<QTabWidget>()->currentWidget())->figure();
    }

private slots:
    void dataShowsWordsAndLengths()
    {
        WindowDriver user;
        user.drop(reviews());
        showTab(user, "Words");
        user.choose("Class of the texts", "negative");
        QVERIFY(figureOfTab(user).y.categories.contains("cold"));
        QVERIFY(!figureOfTab(user).y.categories.contains("the"));
        user.choose("View of the words", "Word cloud");
        user.clickAndChoose("Export", user.file("cloud.svg"), user.find<QTabWidget>());
        VERIFY_CONTAINS(user.read("cloud.svg"), ">rude<");
        user.choose("View of the words", "Lengths");
        QCOMPARE(figureOfTab(user).series.size(), 2U);

        user.drop(pathText(sourceFile("resources/samples/iris.csv")));
        QCOMPARE(user.find<QTabWidget>()->currentIndex(), 0);
    }

    void noWordsOfACloudOverlap()
    {
        std::vector<WordCount> words;
        for (std::size_t rank = 1; rank <= 60; ++rank)
            words.push_back({std::string(2 + rank % 9, 'w'), 600 / rank});
        const std::vector<PlacedWord> placed = layOutCloud(wordCloudFigure(words, {}, {}).series.front(), {600, 360});
        QVERIFY(placed.size() > 40);
        for (const PlacedWord& word : placed) {
            QVERIFY(QRectF(0, 0, 600, 360).contains(word.box));
            QCOMPARE(std::ranges::count_if(placed, [&](auto& other) { return other.box.intersects(word.box); }), 1);
        }
    }

    void prepareShowsAndExportsWhatTheCommandDoes()
    {
        WindowDriver user;
        user.drop(reviews());
        const std::string step = "words:stem=english,stop=english";
        user.workspace().edit("Add", [&](Settings& settings) { settings.preparation = {Spec::parse(step)}; });
        user.showPage("prepare");
        user.clickAndChoose("Export the whole matrix", user.file("window.csv"));
        user.clickAndChoose("Export", user.file("window stages.csv"), user.find<QTabWidget>()->currentWidget());
        const CommandResult result = runThymus({"prepare", reviews(), "--filter", qt(step), "-o", user.file("m.csv"),
                                                "--stages", user.file("stages.csv")});
        QCOMPARE(result.errors, "");
        VERIFY_CONTAINS(user.read("m.csv"), "review: delici,");
        QCOMPARE(user.read("window.csv"), user.read("m.csv"));
        VERIFY_CONTAINS(user.read("stages.csv"), "Stemming");
        QCOMPARE(user.read("window stages.csv"), user.read("stages.csv"));
    }

    void aRunExplainsPredictsAndReopens()
    {
        const QTemporaryDir folder;
        {
            WindowDriver author;
            author.drop(reviews());
            author.train();
            answerFileDialog(folder.filePath("p.thymus"));
            author.menu("Save project");
        }
        WindowDriver user;
        user.drop(folder.filePath("p.thymus"));

        user.showPage("results");
        auto* matrix = user.find<ErrorsPanel>()->findChild<QTableView*>();
        matrix->activated(matrix->model()->index(0, 1));
        user.settle();
        VERIFY_CONTAINS(QString::fromUtf8(FileBytes(pathOf(reviews())).view()),
                        user.find<TextView>()->toPlainText().section(',', -1));
        QVERIFY(user.find<TextView>()->toPlainText().size() > 10);

        user.showPage("explain");
        user.choose("Class whose words to show", "positive");
        QVERIFY(figureOfTab(user).y.categories.contains("excellent"));
        showTab(user, "One row");
        VERIFY_CONTAINS(user.visibleText(), "Together: log odds");

        user.showPage("predict");
        QTest::keyClicks(user.find<QLineEdit>("Type a text to classify it"), "Rude <b>staff</b>, cold soup");
        user.settle();
        VERIFY_CONTAINS(user.visibleText(), "Predicted negative");
        QCOMPARE(user.find<TextView>()->toPlainText(), "Rude <b>staff</b>, cold soup");
    }

    void theCommandsTakeText()
    {
        const WindowDriver user;
        const QString model = user.file("m.json");
        QCOMPARE(runThymus({"train", reviews(), "--learner", "interaction", "-o", model}).status, 0);
        const CommandResult predicted =
            runThymus({"predict", model, user.write("new.csv", "review\nThe cake was delicious\n"), "--reasons", "1"});
        QCOMPARE(predicted.errors, "");
        VERIFY_CONTAINS(predicted.output, "\"\"delicious\"\"");
        VERIFY_CONTAINS(runThymus({"explain", model, "--text", "dirty table"}).output, "predicted as negative");
        const Json ranked = Json::parse(runThymus({"explain", model, reviews(), "--json"}).output.toStdString());
        QVERIFY(ranked["words"]["negative"].size() > 10);
        QCOMPARE(runThymus({"evaluate", reviews(), "--report", user.file("r.html")}).status, 0);
        VERIFY_CONTAINS(user.read("r.html"), "word pairs and character runs");
        VERIFY_CONTAINS(user.read("r.html"), ">excellent<");
        QCOMPARE(runThymus({"study", reviews(), "--learner", "nb", "--learner", "tree", "--repeats", "1", "-o",
                            user.file("study")})
                     .status,
                 0);
    }
};

THYMUS_TEST(TextPagesTest)

} // namespace thymus::test

#include "text_pages_test.moc"
