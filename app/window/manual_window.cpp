#include "app/window/manual_window.h"

#include "widgets/forms/parts.h"
#include "widgets/theme/theme.h"

#include <QDialog>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace thymus {
namespace {

class ManualBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override
    {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return resource;
        // Markdown cannot size a picture, and a screenshot is wider than this window.
        constexpr int widest = 780;
        QImage image = QImage::fromData(resource.toByteArray());
        if (image.width() > widest) {
            image = image.scaledToWidth(qRound(widest * devicePixelRatioF()), Qt::SmoothTransformation);
            image.setDevicePixelRatio(devicePixelRatioF());
        }
        return image;
    }

protected:
    /// Markdown takes no style sheet, so its tables and headings are dressed after loading.
    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override
    {
        QTextBrowser::doSetSource(name, type);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setBorderCollapse(true);
                format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
                format.setBorderBrush(theme().border);
                format.setCellPadding(6);
                format.setTopMargin(8);
                format.setBottomMargin(12);
                table->setFormat(format);
            }
        }
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (QTextBlockFormat format = block.blockFormat(); format.headingLevel() > 1) {
                format.setTopMargin(20);
                QTextCursor(block).setBlockFormat(format);
            }
        }
    }
};

} // namespace

void showManual(QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Thymus manual"));
    dialog->resize(900, 660);

    auto* browser = new ManualBrowser;
    browser->setAccessibleName(QObject::tr("Manual"));
    browser->setOpenExternalLinks(true);
    browser->document()->setDocumentMargin(24);
    browser->setSource(QUrl("qrc:/docs/README.md"));
    QPushButton* back = makeButton(QObject::tr("Back"), [browser] { browser->backward(); }, "quiet");
    back->setEnabled(false);
    QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);

    QVBoxLayout* layout = columnOf({browser});
    layout->insertLayout(
        0, rowOf({back, makeButton(QObject::tr("Contents"), [browser] { browser->home(); }, "quiet"), nullptr}));
    layout->setContentsMargins(12, 8, 12, 12);
    dialog->setLayout(layout);
    dialog->show();
}

} // namespace thymus
