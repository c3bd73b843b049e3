#include "widgets/forms/choice_card.h"

#include "widgets/theme/theme.h"

namespace thymus {

QLabel* iconLabel(const QString& name, int pixels)
{
    auto* label = new QLabel;
    const auto paint = [=] {
        label->setPixmap(themedIcon(name, &Theme::accent).pixmap(QSize(pixels, pixels), label->devicePixelRatioF()));
    };
    followTheme(label, paint);
    paint();
    return label;
}

QPushButton* makeChoiceCard(const QString& icon, const QString& title, const QString& text,
                            std::function<void()> action)
{
    QPushButton* card = makeButton({}, std::move(action), "card");
    card->setAccessibleName(title);
    card->setFixedHeight(104);

    QVBoxLayout* layout = columnOf({makeCaption(text, "muted"), nullptr}, 6);
    layout->insertLayout(0, rowOf({iconLabel(icon, 18), makeLabel(title, "heading"), nullptr}));
    layout->setContentsMargins(16, 14, 16, 8);
    card->setLayout(layout);
    return card;
}

} // namespace thymus
