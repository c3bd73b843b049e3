#include "tests/support/testing.h"
#include "widgets/forms/table_panel.h"

namespace thymus::test {

class ThumbnailsTest : public QObject {
    Q_OBJECT

private slots:
    void aPathIsShownAsItsPicture()
    {
        const QTemporaryDir folder;
        QImage picture(300, 200, QImage::Format_RGB32);
        picture.fill(Qt::magenta);
        QVERIFY(picture.save(folder.filePath("a.png")));
        TablePanel panel;
        const int usual = panel.view()->verticalHeader()->defaultSectionSize();
        panel.setTable(
            {"", {"image"}, {{folder.filePath("a.png").toStdString()}, {folder.filePath("gone.png").toStdString()}}});
        panel.show();
        const auto showsPicture = [&](int row) {
            const QRect cell = panel.view()->visualRect(panel.view()->model()->index(row, 0));
            return panel.view()->viewport()->grab().toImage().pixelColor(cell.left() + 30, cell.center().y()) ==
                   Qt::magenta;
        };
        QTRY_VERIFY(showsPicture(0));
        QVERIFY(!showsPicture(1));
        QVERIFY(panel.view()->rowHeight(0) > usual);
        panel.setTable({"", {"word"}, {{"a.png"}}});
        QCOMPARE(panel.view()->rowHeight(0), usual);
    }
};

THYMUS_TEST(ThumbnailsTest)

} // namespace thymus::test

#include "thumbnails_test.moc"
