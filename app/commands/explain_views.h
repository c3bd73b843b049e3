#pragma once

#include "app/commands/command.h"
#include "app/commands/new_rows_arguments.h"

namespace thymus {

/// The views of the Explain page that `explain` prints and draws.
struct ExplainViewArguments {
    std::string name;
    std::string output;
    /// 0 for as many as fit on a page.
    int levels = 0;

    void addTo(const Command& command);
};

/// `favoured` names the class of a nomogram; the model's positive class if empty.
void showExplainView(const TrainedModel& trained, const NewRowsArguments& input, const ExplainViewArguments& view,
                     const std::string& favoured, const Invocation& call);

Json outlineJson(const TreeOutline& node);

} // namespace thymus
