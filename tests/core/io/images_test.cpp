#include "core/base/files.h"
#include "core/io/images/image_features.h"
#include "core/io/images/image_folder.h"
#include "core/predict/column_matching.h"
#include "tests/support/testing.h"

#include <QImage>
#include <QTemporaryDir>

#include <algorithm>

namespace thymus::test {

class ImagesTest : public QObject {
    Q_OBJECT

    static void paint(const QTemporaryDir& folder, const QString& name, const QColor& colour)
    {
        QDir().mkpath(QFileInfo(folder.filePath(name)).path());
        QImage image(30, 20, QImage::Format_ARGB32);
        image.fill(colour);
        QVERIFY(image.save(folder.filePath(name)));
    }

    static double featureOf(const Dataset& table, const char* name, std::size_t row)
    {
        return table.column(*table.find(name)).numbers()[row];
    }

private slots:
    void featuresByHand()
    {
        // Upright stripes, one pixel wide: blue (grey level 1), and white (level 15).
        std::vector<std::uint32_t> colours(64, 0xffffffff);
        for (std::size_t at = 0; at < colours.size(); at += 2)
            colours[at] = 0xff0000ff;
        const std::vector<double> values = imageFeatures({8, 8, colours});
        const std::vector<std::string> names = imageFeatureNames();
        QCOMPARE(values.size(), names.size());
        const std::map<std::string, double> wanted{{"blue_vivid", 0.5},
                                                   {"white", 0.5},
                                                   {"red_vivid", 0},
                                                   {"centre_blue", 0.5},
                                                   {"hue_mean", 1.0 / 3},
                                                   {"value_deviation", 0},
                                                   {"saturation_deviation", 0.5},
                                                   {"saturation_skew", 0},
                                                   {"texture0_contrast", 196},
                                                   {"texture90_contrast", 0},
                                                   {"texture45_correlation", -1},
                                                   {"texture90_correlation", 1},
                                                   {"texture135_energy", 0.5},
                                                   {"texture0_entropy", 1},
                                                   {"texture0_homogeneity", 1.0 / 197}};
        for (const auto& [name, value] : wanted)
            COMPARE_NEAR(values.at(std::ranges::find(names, name) - names.begin()), value, 1e-6);
    }

    void aPaletteIsScaledAsSmoothlyAsFullColour()
    {
        QImage stripes(300, 300, QImage::Format_Indexed8);
        stripes.setColorTable({0xff0000ff, 0xffffff00});
        for (int pixel = 0; pixel < 300 * 300; ++pixel)
            stripes.setPixel(pixel % 300, pixel / 300, pixel % 2);
        const QTemporaryDir folder;
        QVERIFY(stripes.save(folder.filePath("a.png")));
        QVERIFY(stripes.convertToFormat(QImage::Format_RGB32).save(folder.filePath("b.png")));
        const Dataset table = readTable(folder.path().toStdString(), {}, RunContext()).dataset;
        COMPARE_NEAR(featureOf(table, "blue_vivid", 0), featureOf(table, "blue_vivid", 1), 0.05);
    }

    void aFolderIsATableAndBadImagesAreReported()
    {
        const QTemporaryDir folder;
        paint(folder, "warm/a.png", Qt::red);
        paint(folder, "warm/deeper/b.JPG", Qt::red);
        paint(folder, "cold/c.png", Qt::transparent);
        paint(folder, "cold/.hidden.png", Qt::blue);
        writeFile(folder.filePath("cold/broken.jpg").toStdString(), "not an image");
        const FileBytes whole(folder.filePath("warm/deeper/b.JPG").toStdString());
        writeFile(folder.filePath("warm/cut.jpg").toStdString(), whole.view().substr(0, whole.view().size() - 5));
        writeFile(folder.filePath("notes.txt").toStdString(), "not meant as one");
        const RunContext context;
        const Dataset table = readTable(folder.path().toStdString(), {}, context).dataset;
        QCOMPARE(table.rowCount(), 3U);
        QCOMPARE(table.classIndex(), table.columnCount() - 1);
        QCOMPARE(table.columns().back()->cellText(2), "warm");
        QCOMPARE(table.role(0), Role::Ignored);
        QCOMPARE(table.column(0).cellText(1), QDir::toNativeSeparators(folder.filePath("warm/a.png")).toStdString());
        QCOMPARE(featureOf(table, "white", 0), 1);
        QCOMPARE(featureOf(table, "red_vivid", 2), 1);
        QCOMPARE(context.warnings().size(), 2U);
        VERIFY_CONTAINS(QString::fromStdString(context.warnings()[1]), "cut off");
        VERIFY_CONTAINS(QString::fromStdString(context.warnings()[0]), "broken.jpg");

        ReadOptions options;
        options.ignored = {"white"};
        const Dataset fewer = readTable(folder.path().toStdString(), options, context).dataset;
        QCOMPARE(fewer.predictorIndices().size(), table.predictorIndices().size() - 1);

        const QTemporaryDir fresh;
        paint(fresh, "new.png", Qt::red);
        for (const QString& path : {fresh.path(), fresh.filePath("new.png")}) {
            const MatchedRows matched =
                readMatching(path.toStdString(), DataView(fewer).sharedSchema(), {}, {}, context);
            QCOMPARE(matched.rows.rowCount(), 1U);
            QCOMPARE(matched.rows.labels()[0], missingCode);
        }
    }

    void aFolderWithoutImagesIsRefused()
    {
        const QTemporaryDir folder;
        VERIFY_CONTAINS(refusalOf([&] { readImageFolder(folder.path().toStdString(), RunContext()); }),
                        "has no images");
        writeFile(folder.filePath("broken.png").toStdString(), "");
        VERIFY_CONTAINS(refusalOf([&] { readImageFolder(folder.path().toStdString(), RunContext()); }), "broken.png");
    }
};

THYMUS_TEST(ImagesTest)

} // namespace thymus::test

#include "images_test.moc"
