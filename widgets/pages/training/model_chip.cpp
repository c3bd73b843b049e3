#include "widgets/pages/training/model_chip.h"

#include "widgets/forms/parts.h"
#include "widgets/theme/short_labels.h"

#include <QPainter>

#include <algorithm>

namespace thymus {

ModelChip::ModelChip(const QString& name, const Ink& ink) : m_ink(ink)
{
    setAccessibleName(name);
    setToolTip(plainToolTip(name));
    setLook(this, "card");
    setCheckable(true);
    setAutoExclusive(true);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

QSize ModelChip::sizeHint() const
{
    return {std::clamp(QFontMetrics(themeFont(13, QFont::Medium)).horizontalAdvance(accessibleName()) + 28, 196, 280),
            52};
}

void ModelChip::setProgress(const LiveRun::Progress& progress)
{
    m_progress = progress;
    setAccessibleDescription(progress.scores
                                 ? qt(scoreText(progress.criterion, progress.scores->by(progress.criterion)))
                             : progress.foldsDone > 0 ? tr("%1 of %2").arg(progress.foldsDone).arg(progress.foldCount)
                                                      : QString("…"));
    update();
}

QString ModelChip::shortName(const QFontMetrics& metrics, int width) const
{
    QStringList names;
    for (const QObject* sibling : parent()->children()) {
        if (const auto* chip = dynamic_cast<const ModelChip*>(sibling))
            names << chip->accessibleName();
    }
    return elidedApart(names, metrics, width).value(names.indexOf(accessibleName()));
}

void ModelChip::paintEvent(QPaintEvent* event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRect inner = rect().adjusted(12, 7, -12, -6);
    painter.setFont(themeFont(13, QFont::Medium));
    painter.setPen(theme().text);
    painter.drawText(inner, Qt::AlignLeft | Qt::AlignTop, shortName(painter.fontMetrics(), inner.width()));
    painter.setFont(themeFont(14, m_progress.scores ? QFont::Medium : QFont::Normal));
    painter.setPen(m_progress.scores ? theme().text : theme().muted);
    painter.drawText(inner, Qt::AlignRight | Qt::AlignBottom, accessibleDescription());

    // With many folds, each dot stands for a tenth of them.
    const std::size_t dots = std::min<std::size_t>(m_progress.foldCount, 10);
    painter.setPen(Qt::NoPen);
    for (std::size_t dot = 0; dot < dots; ++dot) {
        const bool done = m_progress.foldsDone * dots >= (dot + 1) * m_progress.foldCount;
        painter.setBrush(done ? m_ink.in(theme()) : theme().tint(theme().muted, 0.25));
        painter.drawEllipse(QPointF(inner.left() + 4 + 10.5 * static_cast<double>(dot), inner.bottom() - 7), 3.6, 3.6);
    }
}

} // namespace thymus
