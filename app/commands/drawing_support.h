#pragma once

#include <memory>

namespace thymus {

/// While the returned value lives, a command can draw figures and reports, with or without a display.
[[nodiscard]] std::shared_ptr<void> enableDrawing();

} // namespace thymus
