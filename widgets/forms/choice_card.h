#pragma once

#include "widgets/forms/parts.h"

namespace thymus {

/// A large button with an icon, a title and a sentence.
QPushButton* makeChoiceCard(const QString& icon, const QString& title, const QString& text,
                            std::function<void()> action);

} // namespace thymus
