#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QDirIterator>
#include <QFile>
#include <QRegularExpression>

namespace thymus::test {
namespace {

QString contentsOf(const QString& path)
{
    QFile file(path);
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QStringList capturesIn(const QString& text, const QString& pattern)
{
    QStringList captures;
    for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        captures << match.captured(1);
    return captures;
}

/// The folders in the manual's table of layers, highest first.
QStringList documentedLayers()
{
    const QString page = contentsOf(QString::fromStdString(sourceFile("docs/architecture.md").string()));
    return capturesIn(page, R"(^\| `((?:app|widgets|core)/\w+)` \|)");
}

QStringList backwardIncludes(const QString& layer, const QString& source, const QStringList& layers)
{
    QStringList backward;
    for (const QString& used : capturesIn(source, R"(^#include \x22(\w+/\w+)/)")) {
        const bool commandUsesPage = layer == "app/commands" && used == "widgets/pages";
        if (commandUsesPage || layers.indexOf(used) < layers.indexOf(layer))
            backward << used;
    }
    return backward;
}

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void aBackwardIncludeIsFound()
    {
        const QString source = "#include \"core/base/text.h\"\n#include \"core/learners/model.h\"\n";
        QCOMPARE(backwardIncludes("core/io", source, documentedLayers()), QStringList{"core/learners"});
        QCOMPARE(backwardIncludes("core/eval", source, documentedLayers()), QStringList{});
        QCOMPARE(backwardIncludes("app/commands", "#include \"widgets/pages/page.h\"", documentedLayers()).size(), 1);
    }

    void everyFolderUsesOnlyThoseBelowIt()
    {
        const QStringList layers = documentedLayers();
        const QDir root(QString::fromStdString(sourceFile("").string()));
        for (const char* top : {"core", "widgets", "app"}) {
            for (const QString& folder : QDir(root.filePath(top)).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
                const QString layer = QString("%1/%2").arg(top, folder);
                QVERIFY2(layers.contains(layer), qPrintable(layer + " is not in docs/architecture.md"));
                QDirIterator files(root.filePath(layer), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
                while (files.hasNext()) {
                    const QString path = files.next();
                    const QStringList backward = backwardIncludes(layer, contentsOf(path), layers);
                    QVERIFY2(backward.isEmpty(), qPrintable(path + " includes " + backward.join(", ")));
                }
            }
        }
    }
};

} // namespace

THYMUS_TEST(LayersTest)

} // namespace thymus::test

#include "layers_test.moc"
