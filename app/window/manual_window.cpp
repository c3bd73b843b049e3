#include "app/window/manual_window.h"

#include "widgets/forms/parts.h"

#include <QDialog>
#include <QTextBrowser>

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
