#pragma once

#include "core/eval/trained_model.h"

class QWidget;

namespace thymus {

/// Opens a dialog that asks for the kind of export and the file, and then writes it in the background.
void exportModelAs(QWidget* origin, TrainedModel model);

} // namespace thymus
