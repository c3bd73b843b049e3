#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

#include <functional>

class QWidget;

namespace thymus {

/// The colours that the style sheet, the palette and all painting code share.
struct Theme {
    bool dark = false;
    QColor window;
    QColor card;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor onAccent;
    QColor good;
    QColor warning;
    QColor bad;

    /// Okabe and Ito's colours, which stay apart for colour-blind readers. They repeat after seven.
    QColor series(std::size_t index) const;
    /// A share of `colour` mixed into the card's background.
    QColor tint(const QColor& colour, double share = 0.12) const;

    static const Theme& light();
    static const Theme& darkTheme();
};

const Theme& theme();
/// Sets the style, palette and font of the whole application.
void applyTheme(bool dark);
/// For widgets that keep colours rather than ask for them as they paint. After a change of theme, `restyle` is called
/// once the widget can be seen.
void onThemeChanged(QWidget* widget, std::function<void()> restyle);
/// Gives a widget and all within it the style sheet of whichever theme is current. One sheet for the application would
/// restyle every hidden page at a change, and every widget each time that it is put into another.
void applyStyleSheet(QWidget* widget);
QFont themeFont(int pixels = 13, QFont::Weight weight = QFont::Normal);

/// A Bootstrap icon listed in resources/icons.txt, drawn in a colour of whichever theme is current.
QIcon themedIcon(const QString& name, QColor Theme::* colour = &Theme::muted);

} // namespace thymus
