#pragma once

#include "widgets/forms/parts.h"

namespace thymus {

/// Replaces what `layout` holds with one sentence and at most one button, in the middle.
inline void fillEmptyState(QVBoxLayout* layout, const QString& sentence, const QString& buttonText,
                           std::function<void()> action)
{
    clearLayout(layout);
    QLabel* text = makeParagraph(sentence, "muted");
    text->setAlignment(Qt::AlignCenter);
    layout->addStretch(2);
    layout->addWidget(text);
    if (!buttonText.isEmpty())
        layout->addWidget(makeButton(buttonText, std::move(action), "primary"), 0, Qt::AlignHCenter);
    layout->addStretch(3);
}

} // namespace thymus
