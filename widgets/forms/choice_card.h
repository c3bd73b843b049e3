#pragma once

#include "widgets/forms/parts.h"

namespace thymus {

/// An icon in the accent colour, which follows the theme.
QLabel* iconLabel(const QString& name, int pixels);

/// A large button with an icon, a title and a sentence.
QPushButton* makeChoiceCard(const QString& icon, const QString& title, const QString& text,
                            std::function<void()> action);

} // namespace thymus
