#include "core/base/files.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QTemporaryDir>

namespace thymus::test {

/// A limit on the size of files stops a save part of the way. Its signal kills the program there or, if ignored,
/// makes the write fail as on a full disk.
class FailedSaveTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    std::unique_ptr<QProcess> run(const QString& limits, const QString& command) const
    {
        auto process = std::make_unique<QProcess>();
        process->setWorkingDirectory(m_folder.path());
        process->start(
            "sh", QStringList{"-c", limits + "exec \"$@\"", "sh", QCoreApplication::applicationDirPath() + "/thymus"} +
                      command.split(' '));
        process->waitForFinished(-1);
        return process;
    }

private slots:
    void initTestCase()
    {
#ifdef Q_OS_WIN
        QSKIP("Windows has no limit on the size of files.");
#endif
        const std::filesystem::path folder = m_folder.path().toStdString();
        std::filesystem::copy(sourceFile("resources/samples/diabetes.csv"), folder / "rows.csv");
        QCOMPARE(run({}, "train rows.csv --learner nb -o model.json")->exitCode(), 0);
        QCOMPARE(run({}, "evaluate rows.csv --learner nb --project run.thymus")->exitCode(), 0);
    }

    void theOldFileStaysWhole_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {"train rows.csv -o old.json", "evaluate rows.csv --learner nb --project old.thymus",
                                    "predict model.json rows.csv -o old.csv", "predict model.json rows.csv -o old.xlsx",
                                    "prepare rows.csv -o old.arff", "network structure rows.csv -o old.bif",
                                    "report run.thymus --roc old.png", "report run.thymus --roc old.svg",
                                    "report run.thymus --report old.pdf", "report run.thymus --report old.html"})
            QTest::newRow(command) << command;
    }

    void theOldFileStaysWhole()
    {
        QFETCH(QString, command);
        const QString name = command.section(' ', -1);
        const std::filesystem::path path = m_folder.filePath(name).toStdString();
        const std::string old(name.endsWith(".thymus") ? FileBytes(path.parent_path() / "run.thymus").view() : "old");
        writeFile(path, old);

        QCOMPARE(run("ulimit -c 0; ulimit -f 1; ", command)->exitStatus(), QProcess::CrashExit);
        QVERIFY(FileBytes(path).view() == old);

        const auto full = run("trap '' XFSZ; ulimit -f 1; ", command);
        QCOMPARE(full->exitStatus(), QProcess::NormalExit);
        QCOMPARE(full->exitCode(), 1);
        VERIFY_CONTAINS(full->readAllStandardError(), "Cannot write " + name);
        QVERIFY(FileBytes(path).view() == old);

        QCOMPARE(run({}, command)->exitCode(), 0);
        QVERIFY(FileBytes(path).view().size() > old.size() + 512);
    }
};

THYMUS_TEST(FailedSaveTest)

} // namespace thymus::test

#include "failed_save_test.moc"
