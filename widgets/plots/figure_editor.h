#pragma once

#include "widgets/plots/figure.h"

class QWidget;

namespace thymus {

class Workspace;

/// Opens the dialog that edits a figure, which is given as Thymus made it. The edits become a setting of the project.
void openFigureEditor(QWidget* parent, Workspace& workspace, const Figure& figure);

} // namespace thymus
