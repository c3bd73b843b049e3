#pragma once

class QWidget;

namespace thymus {

/// While the window lives, no control takes the wheel without the focus, and what is being typed takes effect before
/// any button, menu or shortcut does.
void installInputGuard(QWidget* window);

/// As if the user had left the field that has the focus.
void commitTypedText(QWidget* window);

} // namespace thymus
