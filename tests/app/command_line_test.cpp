#include "core/base/files.h"
#include "core/learners/catalogue.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <nlohmann/json.hpp>

namespace thymus::test {

class CommandLineTest : public QObject {
    Q_OBJECT

    const QString m_iris = pathText(sourceFile("resources/samples/iris.csv"));
    const QTemporaryDir m_folder;

private slots:
    void givesTheNumbersOfWeka()
    {
        const QString spec = "nb:numeric=mdl,missing=impute";
        for (const auto& [file, correct] : {std::pair("iris.csv", 139), std::pair("diabetes.csv", 571)}) {
            const QString data = pathText(sourceFile("resources/samples") / file);
            const Json answer =
                Json::parse(runThymus({"evaluate", data, "--learner", spec, "--json"}).output.toStdString());
            QCOMPARE(answer["results"].size(), 1U);
            QCOMPARE(answer["results"][0]["learner"].get<std::string>(), spec.toStdString());
            QCOMPARE(answer["results"][0]["correct"].get<int>(), correct);
        }
    }

    void drawsWithoutADisplay()
    {
        const CommandResult result =
            runThymus({"evaluate", m_iris, "--learner", "nb", "--roc", m_folder.filePath("roc.png"), "--figure",
                       "lift=" + m_folder.filePath("lift.svg"), "--report", m_folder.filePath("report.html"), "--title",
                       "<i>Irises</i>"});
        QCOMPARE(result.errors, "");
        QCOMPARE(QImage(m_folder.filePath("roc.png")).size(), QSize(1891, 1625));
        QVERIFY(QFile::exists(m_folder.filePath("lift.svg")));
        QVERIFY(FileBytes(pathOf(m_folder.filePath("report.html"))).view().find("<h1>&lt;i&gt;Irises") !=
                std::string_view::npos);
    }

    void listsTheLearners()
    {
        const Json all = Json::parse(runThymus({"learners", "--json"}).output.toStdString())["learners"];
        QCOMPARE(all.size(), catalogue().learners.size());
        const QString paper = runThymus({"learners", "aiswnb:preset=paper"}).output;
        VERIFY_CONTAINS(paper, "generations=50  [0 to 10000]");
        VERIFY_CONTAINS(paper, "Expert Systems with Applications");
    }

    void turnsImagesIntoATable()
    {
        for (const QString name : {"red/1.png", "red/2.png", "blue/1.png"}) {
            QImage image(8, 8, QImage::Format_RGB32);
            image.fill(QColor(name.section('/', 0, 0)));
            QVERIFY(QDir(m_folder.path()).mkpath("photos/" + name.section('/', 0, 0)));
            QVERIFY(image.save(m_folder.filePath("photos/" + name)));
        }
        const QString table = m_folder.filePath("photos.csv");
        VERIFY_CONTAINS(runThymus({"images", m_folder.filePath("photos"), "-o", table}).output,
                        "3 images in 2 classes");
        const Json columns = Json::parse(runThymus({"describe", table, "--json"}).output.toStdString())["columns"];
        QVERIFY(columns.back()["values"] == Json({{"blue", 1}, {"red", 2}}));
    }

    void refusalsNameTheCause_data()
    {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no file") << QStringList{"evaluate", "absent.csv"} << 1 << "absent.csv";
        QTest::newRow("option") << QStringList{"evaluate", m_iris, "--fold", "3"} << 2 << "--fold";
        QTest::newRow("command") << QStringList{"evalute", m_iris} << 2 << "evaluate";
        QTest::newRow("learner") << QStringList{"evaluate", m_iris, "--learner", "nv"} << 2 << "aiswnb";
        QTest::newRow("key") << QStringList{"evaluate", m_iris, "--learner", "nb:bin=3"} << 2 << "bins";
        QTest::newRow("value") << QStringList{"evaluate", m_iris, "--learner", "nb:numeric=x"} << 2 << "gaussian";
        QTest::newRow("two plans") << QStringList{"evaluate", m_iris, "--folds", "3", "--split", "70"} << 2
                                   << "--split";
        QTest::newRow("format") << QStringList{"evaluate", m_iris, "--roc", "roc.bmp"} << 2 << ".png";
        QTest::newRow("class") << QStringList{"evaluate", m_iris, "--positive", "rose"} << 2 << "Iris-setosa";
        QTest::newRow("no model") << QStringList{"predict", m_iris, m_iris} << 1 << "not a Thymus model";
    }

    void refusalsNameTheCause()
    {
        QFETCH(QStringList, words);
        QFETCH(int, status);
        QFETCH(QString, cause);
        const CommandResult result = runThymus(words);
        QCOMPARE(result.status, status);
        VERIFY_CONTAINS(result.errors, cause);
    }

    void neverWritesOverItsInput()
    {
        const QString copy = m_folder.filePath("copy.csv");
        QVERIFY(QFile::copy(m_iris, copy));
        QCOMPARE(runThymus({"train", copy, "-o", copy}).status, 2);
        QCOMPARE(runThymus({"evaluate", copy, "--roc", copy}).status, 2);
        QCOMPARE(fileHash(pathOf(copy)), fileHash(pathOf(m_iris)));
    }
};

THYMUS_TEST(CommandLineTest)

} // namespace thymus::test

#include "command_line_test.moc"
