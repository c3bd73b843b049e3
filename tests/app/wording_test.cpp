#include "tests/support/tables.h"
#include "tests/support/testing.h"
#include "tests/support/window_driver.h"

#include <QDirIterator>
#include <QFile>
#include <QRegularExpression>

namespace thymus::test {

class WordingTest : public QObject {
    Q_OBJECT

    /// The texts that the sources of a folder give to `phrase` and `tr`.
    static QStringList messagesIn(const char* folder)
    {
        const QRegularExpression message(R"(\b(?:phrase|tr)\(\s*((?:\x22(?:[^\x22\\]|\\.)*\x22\s*)+))");
        const QRegularExpression joint(R"(\x22\s+\x22)");
        QStringList messages;
        QDirIterator files(pathText(sourceFile(folder)), {"*.cpp", "*.h"}, QDir::Files, QDirIterator::Subdirectories);
        while (files.hasNext()) {
            QFile file(files.next());
            const QString source = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
            for (const auto& match : message.globalMatch(source))
                messages << match.captured(1).remove(joint).trimmed().sliced(1).chopped(1);
        }
        return messages;
    }

private slots:
    void noMessageThatCanReachTheWindowNamesAnOption()
    {
        const QStringList messages = messagesIn("core") + messagesIn("widgets") + messagesIn("app/window");
        QVERIFY(messages.size() > 1000);
        QStringList naming = messages.filter(QRegularExpression(R"((^|[\s(])--[a-z])"));
        // The Models page teaches this one on purpose.
        QCOMPARE(naming.removeAll("On the command line: --learner %1"), 1);
        QCOMPARE(naming.join('\n'), QString());
    }

    void aRefusalNamesButtonsInTheWindowAndOptionsInTheTerminal()
    {
        WindowDriver user;
        const QByteArray rows = QByteArray("1,red,yes\n2,blue,no\n").repeated(20);
        const QString ragged = user.write("ragged.csv", "size,colour,class\n" + rows + "3,red\n" + rows);
        user.drop(ragged);
        VERIFY_CONTAINS(user.visibleText(), "skip malformed rows");
        QVERIFY(!user.visibleText().contains("--"));
        user.find<QPushButton>("Skip malformed rows");
        user.click("Pad short rows");
        VERIFY_CONTAINS(user.visibleText(), "81 rows");
        VERIFY_CONTAINS(runThymus({"describe", ragged}).errors, "skip malformed rows (--bad-rows skip)");
    }
};

THYMUS_TEST(WordingTest)

} // namespace thymus::test

#include "wording_test.moc"
