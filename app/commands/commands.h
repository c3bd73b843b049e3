#pragma once

#include "app/commands/command.h"

namespace thymus {

void addDescribeCommand(const Command& program);
void addEvaluateCommand(const Command& program);
void addTrainCommand(const Command& program);
void addReportCommand(const Command& program);
void addPredictCommand(const Command& program);
void addExportCommand(const Command& program);
void addExplainCommand(const Command& program);
void addPrepareCommand(const Command& program);
void addExploreCommand(const Command& program);
void addStudyCommand(const Command& program);
void addLearnersCommand(const Command& program);
void addNetworkCommand(const Command& program);
void addImagesCommand(const Command& program);

inline void addCommands(const Command& program)
{
    addDescribeCommand(program);
    addExploreCommand(program);
    addEvaluateCommand(program);
    addTrainCommand(program);
    addReportCommand(program);
    addPredictCommand(program);
    addExportCommand(program);
    addExplainCommand(program);
    addPrepareCommand(program);
    addStudyCommand(program);
    addLearnersCommand(program);
    addNetworkCommand(program);
    addImagesCommand(program);
}

} // namespace thymus
