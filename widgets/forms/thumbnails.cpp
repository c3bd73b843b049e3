#include "widgets/forms/thumbnails.h"

#include "core/io/images/image_folder.h"
#include "widgets/forms/parts.h"
#include "widgets/theme/theme.h"

#include <QDir>
#include <QFileInfo>
#include <QHeaderView>
#include <QHelpEvent>
#include <QImageReader>
#include <QPainter>
#include <QTableView>
#include <QToolTip>

namespace thymus {
namespace {

constexpr QSize thumbnailSize(66, 44);
constexpr int thumbnailRowHeight = 50;

QImage readThumbnail(const QString& path, QSize size)
{
    if (!QFileInfo(path).isFile())
        return {};
    QImageReader reader(path);
    reader.setAutoTransform(true);
    reader.setScaledSize(reader.size().scaled(size.width(), size.width(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    const QImage image = reader.read();
    return image.isNull() ? image : image.scaled(size, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

} // namespace

QString imagePathIn(const QModelIndex& index)
{
    const QString text = index.data().toString();
    const bool remote = text.startsWith("//") || text.startsWith("\\\\");
    return QDir::isAbsolutePath(text) && !remote && isImageFile(pathOf(text)) ? text : QString();
}

ThumbnailDelegate::ThumbnailDelegate(QTableView* view) : QStyledItemDelegate(view), m_view(view)
{
    m_pool.setMaxThreadCount(2);
}

ThumbnailDelegate::~ThumbnailDelegate()
{
    m_pool.clear();
    m_pool.waitForDone();
}

QPixmap ThumbnailDelegate::thumbnail(const QString& path) const
{
    return m_thumbnails.contains(path) ? *m_thumbnails[path] : QPixmap();
}

void ThumbnailDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    QStyledItemDelegate::initStyleOption(option, index);
    const QString path = imagePathIn(index);
    if (path.isEmpty())
        return;
    const qreal ratio = m_view->devicePixelRatioF();
    QPixmap tile(thumbnailSize * ratio);
    const QPixmap picture = thumbnail(path);
    tile.fill(picture.isNull() ? theme().tint(theme().muted) : Qt::transparent);
    QPainter(&tile).drawPixmap((tile.width() - picture.width()) / 2, (tile.height() - picture.height()) / 2, picture);
    tile.setDevicePixelRatio(ratio);
    option->icon = tile;
    option->icon.addPixmap(tile, QIcon::Selected);
    option->features |= QStyleOptionViewItem::HasDecoration;
    option->decorationSize = thumbnailSize;
    option->displayAlignment = Qt::AlignLeft | Qt::AlignVCenter;
    option->text = QFileInfo(path).dir().dirName() + '/' + QFileInfo(path).fileName();
}

void ThumbnailDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    if (const QString path = imagePathIn(index); !path.isEmpty()) {
        // Queued, since a view must not be laid out anew while it paints.
        auto* self = const_cast<ThumbnailDelegate*>(this);
        QMetaObject::invokeMethod(
            self,
            [self, path] {
                self->growRows();
                self->request(path);
            },
            Qt::QueuedConnection);
    }
    QStyledItemDelegate::paint(painter, option, index);
}

bool ThumbnailDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                                  const QModelIndex& index)
{
    const QString path = imagePathIn(index);
    if (path.isEmpty())
        return QStyledItemDelegate::helpEvent(event, view, option, index);
    QToolTip::showText(event->globalPos(), plainToolTip(path), view);
    return true;
}

void ThumbnailDelegate::request(const QString& path)
{
    if (m_thumbnails.contains(path) || m_requested.contains(path))
        return;
    m_requested.insert(path);
    const auto read = [this, path, size = thumbnailSize * m_view->devicePixelRatioF()] {
        QMetaObject::invokeMethod(
            this,
            [this, path, image = readThumbnail(path, size)] {
                m_requested.remove(path);
                m_thumbnails.insert(path, new QPixmap(QPixmap::fromImage(image)));
                m_view->viewport()->update();
            },
            Qt::QueuedConnection);
    };
    m_pool.start(read, ++m_requests);
}

void ThumbnailDelegate::growRows()
{
    QHeaderView* rows = m_view->verticalHeader();
    const int usual = rows->defaultSectionSize();
    if (usual >= thumbnailRowHeight)
        return;
    rows->setDefaultSectionSize(thumbnailRowHeight);
    connect(
        m_view->model(), &QAbstractItemModel::modelReset, rows, [rows, usual] { rows->setDefaultSectionSize(usual); },
        Qt::SingleShotConnection);
}

} // namespace thymus
