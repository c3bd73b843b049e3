#include "core/base/error.h"
#include "core/base/files.h"
#include "core/report/result_tables.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QDir>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus::test {

class ProjectTest : public QObject {
    Q_OBJECT

    static QString trainOnOwnCopy(WindowDriver& driver)
    {
        const QString data = driver.file("iris.csv");
        QFile::copy(pathText(sourceFile("resources/samples/iris.csv")), data);
        driver.drop(data);
        driver.train();
        return data;
    }

    static void save(WindowDriver& driver, const QString& name)
    {
        answerFileDialog(driver.file(name));
        driver.menu("Save project");
    }

private slots:
    void reopensWholeAndFollowsItsFolder()
    {
        WindowDriver driver;
        trainOnOwnCopy(driver);
        driver.choose("Positive", "Iris-setosa");
        QVERIFY(driver.window.isWindowModified());
        save(driver, "work.thymus");
        QVERIFY(!driver.window.isWindowModified());
        const Project saved = driver.workspace().project();

        WindowDriver other;
        for (const char* name : {"work.thymus", "iris.csv"})
            QVERIFY(QFile::rename(driver.file(name), other.file(name)));
        other.drop(other.file("work.thymus"));
        const Run& before = *saved.runs.at(0);
        const Run& after = *other.workspace().runs().at(0);
        QCOMPARE(other.window.pages().banner().text(), "");
        QVERIFY(!other.workspace().isStale(after) && other.workspace().hasDataOf(after));
        QVERIFY(other.workspace().settings().models == saved.settings.models);
        QCOMPARE(other.workspace().settings().decision.positive, "Iris-setosa");
        QCOMPARE(tableAsCsv(comparisonTable(after)), tableAsCsv(comparisonTable(before)));
        for (std::size_t learner = 0; learner < before.models.size(); ++learner) {
            QVERIFY(after.evaluation.results[learner].probabilities ==
                    before.evaluation.results[learner].probabilities);
            QVERIFY(after.evaluation.results[learner].foldWeights == before.evaluation.results[learner].foldWeights);
            QCOMPARE(tableAsCsv(weightTable(after, learner, 9)), tableAsCsv(weightTable(before, learner, 9)));
            QVERIFY(after.models[learner].toJson() == before.models[learner].toJson());
            QVERIFY(std::ranges::equal(after.traces[learner].back().points, before.traces[learner].back().points, {},
                                       &TracePoint::weights, &TracePoint::weights));
        }
        VERIFY_CONTAINS(runThymus({"report", other.file("work.thymus")}).output,
                        qt(leaderboardTable(before.evaluation).rows[0][4]));
    }

    void noticesDataThatChangedOrMoved()
    {
        WindowDriver driver;
        const QString data = trainOnOwnCopy(driver);
        save(driver, "work.thymus");
        const QByteArray original = driver.read("iris.csv");
        driver.write("iris.csv", original + "5,3,1,0.2,Iris-setosa\n");
        driver.drop(driver.file("work.thymus"));
        VERIFY_CONTAINS(driver.window.pages().banner().text(), "has changed");

        QVERIFY(QFile::remove(data));
        driver.drop(driver.file("work.thymus"));
        VERIFY_CONTAINS(driver.window.pages().banner().text(), "no longer at");
        driver.clickAndChoose("Find the file…", driver.write("elsewhere.csv", original));
        QVERIFY(driver.workspace().hasDataOf(*driver.workspace().currentRun()));
    }

    void asksBeforeLosingWork()
    {
        WindowDriver driver;
        trainOnOwnCopy(driver);
        answerMessageBox("Cancel");
        driver.window.close();
        driver.settle();
        QVERIFY(driver.window.isVisible());
        answerMessageBox("Discard");
        driver.window.close();
        driver.settle();
        QVERIFY(!driver.window.isVisible());
    }

    void recoversAfterACrash()
    {
        const QDir folder(applicationFolder("recovery"));
        {
            WindowDriver crashing;
            trainOnOwnCopy(crashing);
            crashing.window.projectManager().writeRecoveryCopy();
            crashing.settle();
            QVERIFY2(ProjectManager::findRecoveryCopy().empty(), "a living window's copy is not abandoned");
            QVERIFY(QFile::copy(folder.filePath(folder.entryList({"*.thymus"}).at(0)), folder.filePath("left.thymus")));
        }
        {
            WindowDriver driver;
            driver.click("Recover");
            QCOMPARE(driver.workspace().runs().size(), 1U);
            QVERIFY(driver.window.isWindowModified());
        }
        QCOMPARE(folder.entryList({"*.thymus"}), QStringList());
        waitForJobs();
        QCOMPARE(folder.entryList(QDir::Files), QStringList());
    }

    void aDamagedFileIsRefusedByName()
    {
        WindowDriver driver;
        trainOnOwnCopy(driver);
        save(driver, "work.thymus");
        const Json whole = Json::parse(driver.read("work.thymus").toStdString());
        for (const char* part :
             {"/version", "/runs/0/evaluation/truth", "/runs/0/evaluation/fold_starts/1", "/runs/0/models/1",
              "/runs/0/evaluation/results/0/probabilities", "/settings/plan/folds"}) {
            for (const Json& damage : {Json("AAAA"), Json(1'000'000)}) {
                Json damaged = whole;
                damaged[Json::json_pointer(part)] = damage;
                const QString file = driver.write("bad.thymus", QByteArray::fromStdString(damaged.dump()));
                VERIFY_CONTAINS(refusalOf([&] { readProjectFile(pathOf(file)); }), "bad.thymus");
            }
        }
    }

    void aFailedSaveLeavesTheOldFile()
    {
        const QTemporaryDir folder;
        const std::filesystem::path path = pathOf(folder.filePath("file"));
        writeFile(path, "old");
        const auto halfWritten = [](const ByteSink& write) {
            write("new");
            throw Error("the disk is full");
        };
        VERIFY_CONTAINS(refusalOf([&] { writeFile(path, halfWritten); }), "full");
        QCOMPARE(FileBytes(path).view(), "old");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{"file"});
    }
};

THYMUS_TEST(ProjectTest)

} // namespace thymus::test

#include "project_test.moc"
