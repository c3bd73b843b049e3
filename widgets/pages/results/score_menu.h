#pragma once

class QPushButton;

namespace thymus {

class Workspace;

/// A button whose menu ticks the scores and the averages that tables of models show.
QPushButton* makeScoreMenuButton(Workspace& workspace);

} // namespace thymus
