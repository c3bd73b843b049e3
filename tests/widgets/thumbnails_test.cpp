#include "tests/support/testing.h"
#include "tests/support/window_driver.h"
#include "widgets/forms/table_panel.h"
#include "widgets/forms/thumbnails.h"

#include <QHeaderView>

namespace thymus::test {

class ThumbnailsTest : public QObject {
    Q_OBJECT

private slots:
    void aPathIsShownAsItsPicture()
    {
        // Paths that begin alike and are wider than the column, which would shorten them as names.
        const QTemporaryDir folder(QDir::tempPath() + '/' + QString(80, 'w'));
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

    void aFolderIsLearnedAndNewImagesArePredicted()
    {
        WindowDriver app;
        const auto paint = [&](const QString& name, const QColor& colour) {
            QDir().mkpath(QFileInfo(app.file(name)).path());
            QImage picture(30, 20, QImage::Format_RGB32);
            picture.fill(colour);
            QVERIFY(picture.save(app.file(name)));
        };
        for (int shade = 0; shade < 10; ++shade) {
            paint(QString("photos/warm/%1.png").arg(shade), QColor(250 - shade, 0, 0));
            paint(QString("photos/cold/%1.png").arg(shade), QColor(0, 0, 250 - shade));
        }
        paint("new/a.png", QColor(245, 0, 0));
        app.drop(app.file("photos"));
        app.train();
        app.showPage("predict");
        app.clickAndChoose("Choose a folder", app.file("new"));
        const auto* view = app.find<QTableView>("Predictions");
        const auto shownAt = [&](int place) {
            return view->model()->index(0, view->horizontalHeader()->logicalIndex(place)).data().toString();
        };
        QCOMPARE(shownAt(1), QDir::toNativeSeparators(app.file("new/a.png")));
        QCOMPARE(shownAt(2), "warm");
        QTRY_VERIFY(!qobject_cast<ThumbnailDelegate*>(view->itemDelegate())->thumbnail(shownAt(1)).isNull());
    }
};

THYMUS_TEST(ThumbnailsTest)

} // namespace thymus::test

#include "thumbnails_test.moc"
