#pragma once

#include <QCache>
#include <QPixmap>
#include <QSet>
#include <QStyledItemDelegate>
#include <QThreadPool>

class QTableView;

namespace thymus {

/// Empty for a cell that is not the path of an image on this machine.
QString imagePathIn(const QModelIndex& index);

/// Shows a cell that holds the full path of an image as a thumbnail with its folder and name, and any other cell as
/// usual. Images are read off the UI thread, the latest asked for first. Rows grow while the model has such cells.
class ThumbnailDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    explicit ThumbnailDelegate(QTableView* view);
    ~ThumbnailDelegate() override;

    /// Null until it has been read, and if it cannot be.
    QPixmap thumbnail(const QString& path) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;

private:
    void request(const QString& path);
    void growRows();

    QTableView* m_view;
    QCache<QString, QPixmap> m_thumbnails{600};
    QSet<QString> m_requested;
    int m_requests = 0;
    QThreadPool m_pool;
};

} // namespace thymus
