#include "widgets/forms/parts.h"

#include "widgets/forms/icon_label.h"
#include "widgets/theme/theme.h"

#include <QAbstractItemView>
#include <QListView>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>

#include <map>

namespace thymus {
namespace {

template <class Layout>
Layout* boxOf(std::initializer_list<QWidget*> widgets, int spacing)
{
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch(1);
    }
    return layout;
}

/// Remembers its heights. Layouts ask for the same few many times over, and a QLabel sets its text anew for each.
class ParagraphLabel : public QLabel {
public:
    int heightForWidth(int width) const override
    {
        constexpr std::size_t mostHeights = 32;
        if (m_text != text() || m_font != font() || m_heights.size() > mostHeights) {
            m_text = text();
            m_font = font();
            m_heights.clear();
        }
        const auto [height, isNew] = m_heights.try_emplace(width);
        if (isNew)
            height->second = QLabel::heightForWidth(width);
        return height->second;
    }

    QSize sizeHint() const override
    {
        ensurePolished();
        const int width = std::clamp<int>(text().size(), 1, 50) * fontMetrics().averageCharWidth();
        return {width, heightForWidth(width)};
    }

    /// A long word, such as a path, must not widen the window.
    QSize minimumSizeHint() const override { return {40, fontMetrics().height()}; }

private:
    mutable QString m_text;
    mutable QFont m_font;
    mutable std::map<int, int> m_heights;
};

QLabel* styledLabel(QLabel* label, const QString& text, const char* look)
{
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setLook(label, look);
    return label;
}

} // namespace

QStringList qt(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << qt(text);
    return list;
}

QString pathText(const std::filesystem::path& path)
{
    return qt(path.string());
}

std::filesystem::path pathOf(const QString& text)
{
    return text.toStdString();
}

QString countLabel(std::size_t count)
{
    // Numbers have a decimal point in every locale, so a point must not also set off thousands.
    QString text = QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
    return QLocale().decimalPoint() == u'.' ? text : text.replace(',', QChar::Nbsp);
}

QString percentLabel(double share)
{
    return QString::number(100 * share, 'f', 1) + '%';
}

QString plainToolTip(const QString& text)
{
    const char* spacing = text.size() > 90 ? "pre-wrap" : "pre";
    return text.isEmpty() ? text : QString("<p style='white-space:%1'>%2</p>").arg(spacing, text.toHtmlEscaped());
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

void setLook(QWidget* widget, const char* look)
{
    if (widget->property("look").toString() == look)
        return;
    widget->setProperty("look", look);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

QLabel* makeLabel(const QString& text, const char* look)
{
    return styledLabel(new QLabel, text, look);
}

QLabel* makeCaption(const QString& text, const char* look)
{
    QLabel* label = styledLabel(new ParagraphLabel, text, look);
    label->setWordWrap(true);
    return label;
}

QLabel* makeParagraph(const QString& text, const char* look)
{
    QLabel* label = makeCaption(text, look);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

QPushButton* makeButton(const QString& text, std::function<void()> action, const char* look, const QString& icon)
{
    auto* button = new QPushButton(plainCaption(text));
    button->setAccessibleName(text);
    button->setFocusPolicy(Qt::TabFocus);
    button->setCursor(Qt::PointingHandCursor);
    setLook(button, look);
    if (!icon.isEmpty()) {
        button->setIcon(themedIcon(icon, QLatin1String(look) == "primary" ? &Theme::onAccent : &Theme::muted));
        button->setIconSize({text.isEmpty() ? 14 : 18, 14});
    }
    if (action)
        QObject::connect(button, &QPushButton::clicked, button, std::move(action));
    return button;
}

QPushButton* makeIconButton(const QString& icon, const QString& name, std::function<void()> action)
{
    QPushButton* button = makeButton({}, std::move(action), "quiet", icon);
    button->setAccessibleName(name);
    button->setToolTip(plainToolTip(name));
    return button;
}

QComboBox* makeCombo(const QString& name, std::function<void(int)> chosen, int characters)
{
    auto* combo = new QComboBox;
    combo->setAccessibleName(name);
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(characters);
    combo->setIconSize({10, 10});
    combo->setMaxVisibleItems(18);
    // Otherwise the list measures each of ten thousand columns.
    static_cast<QListView*>(combo->view())->setUniformItemSizes(true);
    if (chosen)
        QObject::connect(combo, &QComboBox::activated, combo, std::move(chosen));
    return combo;
}

void fillCombo(QComboBox* combo, const QStringList& entries, int current)
{
    const QSignalBlocker quiet(combo);
    combo->clear();
    combo->addItems(entries);
    combo->setCurrentIndex(current);
    int widest = 0;
    for (const QString& entry : entries.mid(0, 100))
        widest = std::max(widest, combo->fontMetrics().horizontalAdvance(entry));
    combo->view()->setMinimumWidth(std::min(widest + 48, 520));
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing)
{
    return boxOf<QHBoxLayout>(widgets, spacing);
}

QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing)
{
    return boxOf<QVBoxLayout>(widgets, spacing);
}

QWidget* widgetOf(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QScrollArea* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    setLook(content, "scrolled");
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

void scrollIntoView(QWidget* widget)
{
    for (QWidget* outer = widget->parentWidget(); outer; outer = outer->parentWidget()) {
        auto* area = qobject_cast<QScrollArea*>(outer);
        if (area == nullptr)
            continue;
        area->ensureWidgetVisible(widget);
        // Qt shows the middle of a widget that is too tall, but a person starts to read at its top.
        if (widget->height() > area->viewport()->height())
            area->ensureVisible(0, widget->mapTo(area->widget(), QPoint()).y(), 0, 0);
    }
}

void clearLayout(QLayout* layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (item->layout())
            clearLayout(item->layout());
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

Card::Card(QWidget* content) : m_body(new QVBoxLayout(this))
{
    setLook(this, "card");
    m_body->setContentsMargins(16, 12, 16, 12);
    m_body->setSpacing(8);
    if (content)
        m_body->addWidget(content);
}

ElidedLabel::ElidedLabel(const QString& text, const char* look)
{
    styledLabel(this, text, look);
}

QSize ElidedLabel::minimumSizeHint() const
{
    return {24, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    const bool fits = fontMetrics().horizontalAdvance(text()) <= contentsRect().width() + 1;
    setToolTip(fits ? QString() : plainToolTip(text()));
    QPainter painter(this);
    style()->drawItemText(
        &painter, contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine, palette(), isEnabled(),
        fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()), foregroundRole());
}

Banner::Banner() : m_icon(new IconLabel(16)), m_text(makeParagraph({})), m_buttons(rowOf({}))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 8, 6);
    layout->setSpacing(10);
    layout->addWidget(m_icon);
    layout->addWidget(m_text, 1);
    layout->addLayout(m_buttons);
    m_icon->setMinimumHeight(24);
    hide();
}

void Banner::showMessage(Tone tone, const QString& text)
{
    struct Style {
        const char* look;
        const char* icon;
        QColor Theme::* colour;
    };
    static constexpr Style styles[] = {{"info", "info-circle-fill", &Theme::accent},
                                       {"good", "check-circle-fill", &Theme::good},
                                       {"warning", "exclamation-triangle-fill", &Theme::warning},
                                       {"problem", "x-octagon-fill", &Theme::bad}};
    const Style& chosen = styles[static_cast<int>(tone)];
    setLook(this, chosen.look);
    m_icon->setIcon(themedIcon(chosen.icon, chosen.colour));
    m_text->setText(text);
    clearLayout(m_buttons);
    setVisible(!text.isEmpty());
}

void Banner::showProblem(const QString& text)
{
    showMessage(Tone::Problem, text);
    addCloseButton();
}

QPushButton* Banner::addButton(const QString& text, std::function<void()> action, const char* look)
{
    QPushButton* button = makeButton(text, std::move(action), look);
    m_buttons->addWidget(button);
    return button;
}

void Banner::addCloseButton()
{
    m_buttons->addWidget(makeIconButton("x-lg", tr("Dismiss"), [this] { hide(); }));
}

} // namespace thymus
