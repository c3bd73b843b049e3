#include "widgets/theme/theme.h"

#include <QApplication>
#include <QEvent>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPointer>
#include <QStyleFactory>
#include <QSvgRenderer>
#include <QTimer>
#include <QWidget>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace thymus {
namespace {

bool darkThemeInUse = false;

QByteArray resourceBytes(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qWarning("Missing resource %s", qPrintable(path));
    return file.readAll();
}

class ThemedIconEngine : public QIconEngine {
public:
    ThemedIconEngine(QByteArray svg, QColor Theme::* colour) : m_svg(std::move(svg)), m_colour(colour) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        const QColor colour = mode == QIcon::Disabled ? theme().tint(theme().muted, 0.45)
                              : state == QIcon::On    ? theme().accent
                                                      : theme().*m_colour;
        // A wider rectangle leaves a gap before a button's text, which Qt gives no other way to set.
        const QRect square(rect.topLeft(), QSize(rect.height(), rect.height()));
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1())).render(painter, square);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    QIconEngine* clone() const override { return new ThemedIconEngine(m_svg, m_colour); }

private:
    QByteArray m_svg;
    QColor Theme::* m_colour;
};

QPalette paletteOf(const Theme& colours)
{
    QPalette palette(colours.card, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.tint(colours.muted, 0.6));
    }
    palette.setColor(QPalette::Base, colours.card);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

QString styleSheetOf(const Theme& colours)
{
    QString sheet = QString::fromUtf8(resourceBytes(":/themes/style.qss"));
    const std::pair<const char*, QColor> tokens[] = {{"window", colours.window},
                                                     {"card", colours.card},
                                                     {"border", colours.border},
                                                     {"text", colours.text},
                                                     {"muted", colours.muted},
                                                     {"accent", colours.accent},
                                                     {"onAccent", colours.onAccent},
                                                     {"good", colours.good},
                                                     {"warning", colours.warning},
                                                     {"bad", colours.bad},
                                                     {"outline", colours.tint(colours.muted, 0.4)},
                                                     {"hover", colours.tint(colours.muted, 0.1)},
                                                     {"accentHover", colours.accent.darker(112)},
                                                     {"accentTint", colours.tint(colours.accent)},
                                                     {"goodTint", colours.tint(colours.good)},
                                                     {"warningTint", colours.tint(colours.warning)},
                                                     {"badTint", colours.tint(colours.bad)}};
    for (const auto& [name, colour] : tokens)
        sheet.replace(QString("@%1@").arg(name), colour.name());
    return sheet.replace("@variant@", colours.dark ? "dark" : "light");
}

class ThemeListener : public QObject {
public:
    ThemeListener(QWidget* widget, std::function<void()> restyle)
        : QObject(widget), m_widget(widget), m_restyle(std::move(restyle))
    {
        widget->installEventFilter(this);
        all().removeAll(nullptr);
        all().append(this);
    }

    /// Each follower gets a turn of the event loop, and the windows are painted only after the last.
    static void restyleNext()
    {
        const auto next = std::ranges::find_if(all(), [](const ThemeListener* one) {
            return one != nullptr && one->m_applied != &theme() && one->m_widget->isVisible();
        });
        const bool finished = next == all().end();
        for (QWidget* window : QApplication::topLevelWidgets()) {
            window->setUpdatesEnabled(finished);
            // A paint that fell due meanwhile leaves the window marked as waiting for one, and Qt asks for no other.
            if (finished)
                window->repaint();
        }
        if (!finished) {
            (*next)->update();
            QTimer::singleShot(0, qApp, restyleNext);
        }
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Show)
            update();
        return false;
    }

private:
    static QList<QPointer<ThemeListener>>& all()
    {
        static QList<QPointer<ThemeListener>> followers;
        return followers;
    }

    void update()
    {
        if (std::exchange(m_applied, &theme()) != &theme())
            m_restyle();
    }

    QWidget* m_widget;
    std::function<void()> m_restyle;
    const Theme* m_applied = &theme();
};

} // namespace

QColor Theme::series(std::size_t index) const
{
    static constexpr std::array<QRgb, 7> onLight{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0xB5A800};
    static constexpr std::array<QRgb, 7> onDark{0x3D9BDB, 0xE69F00, 0x14B88A, 0xCC79A7, 0xE8701A, 0x9AD3F5, 0xF0E442};
    return (dark ? onDark : onLight)[index % onLight.size()];
}

QColor Theme::tint(const QColor& colour, double share) const
{
    const auto mix = [share](float base, float added) { return std::lerp(base, added, static_cast<float>(share)); };
    return QColor::fromRgbF(mix(card.redF(), colour.redF()), mix(card.greenF(), colour.greenF()),
                            mix(card.blueF(), colour.blueF()));
}

const Theme& Theme::light()
{
    static const Theme colours{false,    0xF6F7F9, 0xFFFFFF, 0xE2E5EA, 0x1B2230, 0x5F6B7E,
                               0x2563EB, 0xFFFFFF, 0x15803D, 0xB45309, 0xC62828};
    return colours;
}

const Theme& Theme::darkTheme()
{
    static const Theme colours{true,     0x12161D, 0x1B212B, 0x2D3543, 0xE6EAF0, 0x9AA5B5,
                               0x6B9BFF, 0x0D1320, 0x4ADE80, 0xFBBF24, 0xF87171};
    return colours;
}

const Theme& theme()
{
    return darkThemeInUse ? Theme::darkTheme() : Theme::light();
}

QFont themeFont(int pixels, QFont::Weight weight)
{
    // Roboto's digits are all one width, so columns of numbers line up.
    QFont font(QStringList{"Roboto", "Sans Serif"});
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

void applyTheme(bool dark)
{
    darkThemeInUse = dark;
    if (QApplication::font() != themeFont()) {
        QApplication::setStyle(QStyleFactory::create("Fusion"));
        QApplication::setFont(themeFont());
    }
    QApplication::setPalette(paletteOf(theme()));
    ThemeListener::restyleNext();
}

void onThemeChanged(QWidget* widget, std::function<void()> restyle)
{
    new ThemeListener(widget, std::move(restyle));
}

void applyStyleSheet(QWidget* widget)
{
    const auto wear = [widget] {
        // Replacing a sheet in one step restyles each widget once for every ancestor that it has.
        widget->setStyleSheet({});
        widget->setStyleSheet(styleSheetOf(theme()));
    };
    wear();
    onThemeChanged(widget, wear);
}

QIcon themedIcon(const QString& name, QColor Theme::* colour)
{
    return QIcon(new ThemedIconEngine(resourceBytes(":/icons/" + name + ".svg"), colour));
}

} // namespace thymus
