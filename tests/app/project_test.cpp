#include "core/base/error.h"
#include "core/base/files.h"
#include "core/report/result_tables.h"
#include "core/report/score_tables.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDoubleSpinBox>
#include <QProcess>
#include <QSlider>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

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
        const QStringList copies{"*.thymus", "*.runs"};
        const QTemporaryDir left;
        {
            WindowDriver crashing;
            trainOnOwnCopy(crashing);
            crashing.train();
            QVERIFY2(RecoveryCopy::findAbandoned().empty(), "a living window's copy is not abandoned");
            for (const QString& name : folder.entryList(copies))
                std::filesystem::copy(pathOf(folder.filePath(name)), pathOf(left.filePath(name)),
                                      std::filesystem::copy_options::recursive);
        }
        waitForJobs();
        for (const QString& name : QDir(left.path()).entryList(copies))
            QVERIFY(QDir().rename(left.filePath(name), folder.filePath(name)));
        {
            WindowDriver driver;
            driver.drop(pathText(sourceFile("resources/samples/diabetes.csv")));
            driver.click("Recover");
            QCOMPARE(driver.workspace().runs().size(), 2U);
            QVERIFY(driver.window.isWindowModified());
        }
        waitForJobs();
        QCOMPARE(folder.entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList());
    }

    void keepsRunsThatOthersAdded()
    {
        WindowDriver first;
        const QString data = trainOnOwnCopy(first);
        save(first, "work.thymus");
        const QString path = first.file("work.thymus");
        WindowDriver second;
        second.drop(path);
        first.train();
        first.menu("Save project");
        QCOMPARE(runThymus({"evaluate", data, "--learner", "nb", "--project", path}).status, 0);
        QCOMPARE(readProjectFile(pathOf(path)).runs.size(), 3U);

        second.workspace().removeRun(second.workspace().currentRun());
        second.train();
        for (int saves = 0; saves < 2; ++saves) {
            second.menu("Save project");
            const Project saved = readProjectFile(pathOf(path));
            QCOMPARE(saved.runs.size(), 3U);
            QCOMPARE(std::ranges::count(saved.runs, first.workspace().runs()[0]->id, &Run::id), 0);
            QCOMPARE(std::ranges::count(saved.runs, first.workspace().runs()[1]->id, &Run::id), 1);
            QCOMPARE(second.workspace().runs().size(), 3U);
            QVERIFY(!second.window.isWindowModified());
        }
    }

    void decisionsBelongToTheirRun()
    {
        WindowDriver driver;
        trainOnOwnCopy(driver);
        driver.showPage("results");
        driver.choose("Positive", "Iris-virginica");
        driver.find<QDoubleSpinBox>("Cost of a false negative")->setValue(4);
        driver.find<QSlider>("Threshold")->setValue(3);
        driver.drop(pathText(sourceFile("resources/samples/diabetes.csv")));
        driver.train();
        save(driver, "work.thymus");

        const Project saved = readProjectFile(pathOf(driver.file("work.thymus")));
        QCOMPARE(saved.settings.decisionOf(*saved.runs[1]), DecisionSettings());
        driver.workspace().showRun(driver.workspace().runs()[0]);
        driver.showPage("results");
        QCOMPARE(driver.find<QSlider>("Threshold")->value(), 3);
        driver.click("Copy command");
        const QStringList command = qt(saved.settings.commandFor(*saved.runs[0]));
        QCOMPARE(QApplication::clipboard()->text(), qt(shellCommand(saved.settings.commandFor(*saved.runs[0]))));
        std::multiset<double> thresholds;
        for (const Json& result :
             Json(Json::parse(runThymus(command.mid(1) << "--json").output.toStdString())["results"])) {
            QVERIFY(result["at_threshold"]["positive"] == "Iris-virginica");
            thresholds.insert(result["at_threshold"]["threshold"].get<double>());
        }
        QCOMPARE(thresholds.count(0.03), 1U);
        QCOMPARE(thresholds.count(0.2), thresholds.size() - 1);
    }

    void aRunHasTheHashOfWhatWasRead()
    {
        WindowDriver driver;
        const QString data = trainOnOwnCopy(driver);
        driver.write("iris.csv", driver.read("iris.csv") + "5,3,1,0.2,Iris-setosa\n");
        driver.workspace().edit({}, [](Settings& settings) { settings.source.options.set("ignore", "1"); });
        driver.train();
        QCOMPARE(driver.workspace().currentRun()->rowCount, 151U);
        QCOMPARE(driver.workspace().currentRun()->dataHash, fileHash(pathOf(data)));
    }

    void aNewProjectHasNoOldStudy()
    {
        WindowDriver driver;
        const QString iris = pathText(sourceFile("resources/samples/iris.csv"));
        QCOMPARE(runThymus({"study", iris, "--learner", "nb", "--repeats", "1", "-o", driver.file("old")}).status, 0);
        const QDir old(driver.file("old"));
        driver.drop(old.filePath(old.entryList({"*.thymus-study"}).at(0)));
        const QStringList cells = QDir(old.filePath("cells")).entryList(QDir::Files);
        QVERIFY(!cells.isEmpty());
        answerMessageBox("Discard");
        driver.menu("New project");

        QVERIFY(QDir().mkpath(driver.file("tables")) && QFile::copy(iris, driver.file("tables/iris.csv")));
        driver.drop(driver.file("tables"));
        QVERIFY(!driver.find<QAbstractButton>("Export study")->isEnabled());
        driver.click("Run study");
        QCOMPARE(QDir(old.filePath("cells")).entryList(QDir::Files), cells);
    }

    void anOutputReplacesNothingElse()
    {
        WindowDriver driver;
        const QString iris = pathText(sourceFile("resources/samples/iris.csv"));
        const QString other = driver.write("other.csv", "a,b\n1,2\n");
        const QString both = driver.file("both.csv");
        for (const QStringList& call : {QStringList{"train", iris, "-o", other},
                                        {"train", iris, "-o", driver.write("rows.json", "[1]")},
                                        {"train", iris, "-o", both, "--trace", both},
                                        {"evaluate", iris, "--project", other},
                                        {"evaluate", iris, "--table", both, "--figure", "roc=" + both}})
            QVERIFY2(runThymus(call).status > 0, qPrintable(call.join(' ')));
        QCOMPARE(driver.read("other.csv") + driver.read("rows.json"), "a,b\n1,2\n[1]");
        QVERIFY(!QFile::exists(both));
#ifdef Q_OS_UNIX
        const QString pipe = driver.file("pipe");
        QCOMPARE(QProcess::execute("mkfifo", {pipe}), 0);
        QProcess reader;
        reader.start("cat", {pipe});
        QCOMPARE(runThymus({"train", iris, "--learner", "nb", "-o", pipe}).status, 0);
        QVERIFY(std::filesystem::is_fifo(pathOf(pipe)) && reader.waitForFinished());
        VERIFY_CONTAINS(reader.readAllStandardOutput(), "thymus-model");
#endif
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
