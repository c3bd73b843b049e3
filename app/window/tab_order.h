#pragma once

#include <initializer_list>

class QWidget;

namespace thymus {

/// Does what Tab does, or else Shift+Tab, among the controls under `roots` in the order of their layouts. Qt's own
/// order is that in which they were made, and pages rebuild parts of themselves. False if there is no control.
bool moveFocusInLayoutOrder(std::initializer_list<QWidget*> roots, bool forwards);

} // namespace thymus
