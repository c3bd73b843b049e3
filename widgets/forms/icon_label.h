#pragma once

#include <QIcon>
#include <QWidget>

namespace thymus {

/// An icon in the middle of whatever room it gets. Unlike a label's pixmap, it follows the theme and the screen.
class IconLabel : public QWidget {
public:
    explicit IconLabel(int pixels, QIcon icon = {});

    void setIcon(QIcon icon);
    QSize sizeHint() const override { return {m_pixels, m_pixels}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_pixels;
    QIcon m_icon;
};

} // namespace thymus
