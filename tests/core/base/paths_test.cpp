#include "core/base/files.h"
#include "core/base/paths.h"
#include "tests/support/testing.h"

#include <QFile>
#include <QTemporaryDir>

#ifdef Q_OS_WIN
#include <share.h>
#endif

namespace thymus::test {

class PathsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void textInAPathIsUtf8()
    {
        const QString name = m_folder.filePath("好瓜 é 🍉.csv");
        const std::filesystem::path path = name.toStdString();
        QCOMPARE(path.filename().u16string(), u"好瓜 é 🍉.csv");
        writeFile(path, "a\nb\r\n");
        QVERIFY(QFile::exists(name));
        QCOMPARE(FileBytes(path).view(), "a\nb\r\n");
        QCOMPARE(portableText(path), name.toStdString());
    }

    void twoNamesOfAFileAreOne()
    {
        const std::filesystem::path folder = m_folder.path().toStdString();
        QCOMPARE(realPath(folder / "." / "absent.csv"), realPath(folder) / "absent.csv");
        QCOMPARE(portableText(normalPath("a/./b/../c.csv")), "a/c.csv");
        QVERIFY(absolutePath({}).empty());
#ifdef Q_OS_WIN
        QCOMPARE(realPath("\\\\server\\share\\a\\..\\b.csv").string(), "\\\\server\\share\\b.csv");
        QCOMPARE(portableText(normalPath(absolutePath("//server/share/b.csv"))), "//server/share/b.csv");
#endif
    }

    void aFileThatExcelHoldsStaysWhole()
    {
#ifdef Q_OS_WIN
        const std::filesystem::path path = m_folder.filePath("held.csv").toStdString();
        writeFile(path, "old");
        std::FILE* const excel = _wfsopen(path.c_str(), L"r+b", _SH_DENYWR);
        VERIFY_CONTAINS(refusalOf([&] { checkOutputPath(path, {}); }), "another program has it open");
        VERIFY_CONTAINS(refusalOf([&] { writeFile(path, "new"); }), "another program has it open");
        QCOMPARE(FileBytes(path).view(), "old");
        std::fclose(excel);
        writeFile(path, "new");
        QCOMPARE(FileBytes(path).view(), "new");
#else
        QSKIP("Only Windows lets a program hold a file.");
#endif
    }
};

THYMUS_TEST(PathsTest)

} // namespace thymus::test

#include "paths_test.moc"
