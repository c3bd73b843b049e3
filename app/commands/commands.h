#pragma once

#include "app/commands/command.h"

namespace thymus {

void addLearnersCommand(const Command& program);

inline void addCommands(const Command& program)
{
    addLearnersCommand(program);
}

} // namespace thymus
