#include "widgets/forms/choice_card.h"

#include "widgets/forms/icon_label.h"
#include "widgets/theme/theme.h"

namespace thymus {

QPushButton* makeChoiceCard(const QString& icon, const QString& title, const QString& text,
                            std::function<void()> action)
{
    QPushButton* card = makeButton({}, std::move(action), "card");
    card->setAccessibleName(title);
    card->setFixedHeight(104);

    QVBoxLayout* layout = columnOf({makeCaption(text, "muted"), nullptr}, 6);
    layout->insertLayout(
        0, rowOf({new IconLabel(18, themedIcon(icon, &Theme::accent)), makeLabel(title, "heading"), nullptr}));
    layout->setContentsMargins(16, 14, 16, 8);
    card->setLayout(layout);
    return card;
}

} // namespace thymus
