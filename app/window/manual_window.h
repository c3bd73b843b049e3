#pragma once

class QWidget;

namespace thymus {

/// Opens the pages of docs/, which are built into the program.
void showManual(QWidget* parent);

} // namespace thymus
