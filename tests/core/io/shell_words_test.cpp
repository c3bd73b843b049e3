#include "core/io/output/shell_words.h"
#include "core/io/output/table.h"
#include "tests/support/testing.h"

#include <QProcess>

namespace thymus::test {

class ShellWordsTest : public QObject {
    Q_OBJECT

private slots:
    void aPosixShellGivesTheWordsBack()
    {
#ifdef Q_OS_WIN
        QSKIP("It needs sh.");
#endif
        const std::vector<std::string> words{"printf", "%s|", "it's", "a b", "$HOME `x` *", "", "好瓜;"};
        QProcess shell;
        shell.start("sh", {"-c", QString::fromStdString(shellCommand(words))});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(shell.readAll(), "it's|a b|$HOME `x` *||好瓜;|");
    }

    void windowsGetsDoubleQuotes()
    {
        QCOMPARE(windowsCommand({"thymus", "C:\\data\\a.csv", "--learner", "nb:k=1,m=2", "", "it's <5% & 好"}),
                 "thymus C:\\data\\a.csv --learner \"nb:k=1,m=2\" \"\" \"it's <5% & 好\"");
        QCOMPARE(windowsCommand({"C:\\my data\\"}), "\"C:\\my data\\\\\"");
    }

    void textStaysTextInTheCommandPrompt()
    {
        QCOMPARE(windowsCommand({"a\"&b"}), "\"a\"\\^\"\"&b\"");
        QCOMPARE(windowsCommand({"%PATH%"}), "\"\"^%\"PATH\"^%\"\"");
        QCOMPARE(windowsCommand({"$(x)"}), "\"\"^$\"(x)\"");
        QCOMPARE(windowsCommand({"two\nlines"}), "\"two lines\"");
    }
};

THYMUS_TEST(ShellWordsTest)

} // namespace thymus::test

#include "shell_words_test.moc"
