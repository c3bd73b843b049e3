#include "core/base/random.h"
#include "core/io/table_reader.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QDir>
#include <QTableView>
#include <nlohmann/json.hpp>

namespace thymus::test {

class HonestScoresTest : public QObject {
    Q_OBJECT

    /// Four visits of each of 40 patients, whose diagnosis is random. With `leak`, a column gives it away.
    static QByteArray visits(int firstPatient = 0, bool leak = false)
    {
        QString text = "visit_id,patient_id,a,b,ward,diagnosis\n";
        for (int row = 0; row < 160; ++row) {
            const int patient = firstPatient + row % 40;
            Random traits(deriveSeed(1, patient));
            const double a = traits.normal() + 1e-4 * row;
            text += QString("%1,P%2,%3,%4,w%5,%6\n")
                        .arg(row + 1)
                        .arg(patient)
                        .arg(a)
                        .arg(traits.normal())
                        .arg(leak ? patient % 2 : row % 3)
                        .arg(patient % 2 == 0 ? "ill" : "well");
        }
        return text.toUtf8();
    }

    static Json answerOf(const QStringList& words)
    {
        return Json::parse(runThymus(words + QStringList{"--json"}).output.toStdString());
    }

private slots:
    void theWindowGroupsUnaskedAndOffersPlainFolds()
    {
        WindowDriver user;
        user.drop(user.write("visits.csv", visits()));
        QCOMPARE(user.workspace().table()->dataset.role(1), Role::Group);
        user.train();
        user.showPage("results");
        VERIFY_CONTAINS(user.visibleText(), "rows with the same patient_id are tested together");
        QVERIFY(!user.visibleText().contains("Holm"));
        user.click("Show the tests");
        VERIFY_CONTAINS(user.visibleText(), "Holm");

        user.click("Use plain folds");
        const Run& plain = *user.workspace().currentRun();
        QCOMPARE(plain.evaluation.plan.foldsBy, FoldsBy());
        QVERIFY(plain.evaluation.results[plain.evaluation.ranking().front()].metrics.accuracy > 0.9);
        QCOMPARE(std::ranges::count(plain.command(), "--shuffle"), 1);
        user.showPage("results");
        user.click("Choose the folds automatically");
        QCOMPARE(user.workspace().currentRun()->evaluation.plan.foldsBy.group, "patient_id");
    }

    void resultsShowDoubtsButNoHarmlessNotes()
    {
        WindowDriver user;
        user.drop(user.write("visits.csv", visits(0, true)));
        user.train();
        user.showPage("results");
        VERIFY_CONTAINS(user.visibleText(), "ward alone predicts the class");
        QVERIFY(!user.visibleText().contains("visit_id"));
        const CommandResult command =
            runThymus({"evaluate", user.file("visits.csv"), "--learner", "nb", "--report", user.file("r.html")});
        VERIFY_CONTAINS(command.errors, "ward alone predicts the class");
        QVERIFY2(!command.errors.contains("visit_id"), qPrintable(command.errors));
        VERIFY_CONTAINS(user.read("r.html"), "ward alone predicts the class");
    }

    void rolesCanBeGivenAndIgnoringKeepsTheGrouping()
    {
        const WindowDriver user;
        const QStringList evaluate{"evaluate", user.write("visits.csv", visits()), "--learner", "nb"};
        QCOMPARE(answerOf(evaluate + QStringList{"--ignore", "patient_id"})["folds_by"]["group"].get<std::string>(),
                 "patient_id");
        QCOMPARE(answerOf(evaluate + QStringList{"--group", "ward"})["folds_by"]["group"].get<std::string>(), "ward");
        QCOMPARE(answerOf(evaluate + QStringList{"--time", "visit_id"})["folds_by"]["time"].get<std::string>(),
                 "visit_id");
        VERIFY_CONTAINS(runThymus(evaluate + QStringList{"--time", "ward"}).errors, "dates or numbers");

        runThymus(evaluate + QStringList{"--project", user.file("p.thymus"), "--learner", "grwnb"});
        const Json stored = answerOf({"report", user.file("p.thymus")});
        const Json fresh = answerOf(evaluate + QStringList{"--learner", "grwnb"});
        for (const char* field : {"folds_by", "verdict", "weighting", "comparisons"})
            QCOMPARE(stored[field].dump(), fresh[field].dump());
    }

    void aTestFileValidatesTheSavedModelAndMustBeNew()
    {
        const WindowDriver user;
        const QString data = user.write("visits.csv", visits());
        const QString fresh = user.write("fresh.csv", visits(40));
        runThymus({"train", data, "--learner", "rmwnb", "-o", user.file("m.json")});
        const Json tested = answerOf({"evaluate", data, "--learner", "rmwnb", "--test", fresh});
        COMPARE_NEAR(tested["results"][0]["log_loss"],
                     answerOf({"predict", user.file("m.json"), fresh})["scores"]["log_loss"], 1e-12);
        QVERIFY(!QString::fromStdString(tested["warnings"].dump()).contains("too good"));
        VERIFY_CONTAINS(runThymus({"evaluate", data, "--learner", "nb", "--test", data}).errors, "160 of the 160 rows");
        VERIFY_CONTAINS(
            runThymus({"evaluate", data, "--learner", "nb", "--test", user.write("some.csv", visits(30))}).errors,
            "40 rows of the test file have a patient_id");
    }

    void aSeedIsDecimal()
    {
        const QString iris = pathText(sourceFile("resources/samples/iris.csv"));
        VERIFY_CONTAINS(runThymus({"evaluate", iris, "--learner", "nb", "--seed", "010", "--folds", "08"}).output,
                        "8-fold cross-validation (seed 10)");
    }

    void aStudyWithOneSplitIsTestedAndReported()
    {
        const QTemporaryDir folder;
        const Json study =
            answerOf({"study", pathText(sourceFile("resources/samples/iris.csv")), "--learner", "majority", "--learner",
                      "nb", "--split", "70", "--repeats", "1", "-o", folder.path()});
        QCOMPARE(study["standings"][1]["win_tie_loss"].dump(), "[1,0,0]");
        QCOMPARE(answerOf({"report", folder.filePath("study.thymus-study"), "--export",
                           folder.filePath("t.md")})["standings"]
                     .dump(),
                 study["standings"].dump());
        QVERIFY(QFile::exists(folder.filePath("t.md")));
    }
};

THYMUS_TEST(HonestScoresTest)

} // namespace thymus::test

#include "honest_scores_test.moc"
