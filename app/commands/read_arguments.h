#pragma once

#include "app/commands/command.h"
#include "core/io/read_options.h"

namespace thymus {

/// Adds `--class`, `--ignore` and the overrides for all that the reader guesses. `options` must live until the
/// command has run.
void addReadOptions(const Command& command, ReadOptions& options);

} // namespace thymus
