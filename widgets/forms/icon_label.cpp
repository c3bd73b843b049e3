#include "widgets/forms/icon_label.h"

#include <QPainter>
#include <QStyle>

namespace thymus {

IconLabel::IconLabel(int pixels, QIcon icon) : m_pixels(pixels), m_icon(std::move(icon))
{
    setMinimumSize(pixels, pixels);
}

void IconLabel::setIcon(QIcon icon)
{
    m_icon = std::move(icon);
    update();
}

void IconLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    m_icon.paint(&painter, QStyle::alignedRect(layoutDirection(), Qt::AlignCenter, sizeHint(), rect()));
}

} // namespace thymus
