#pragma once

#include "app/commands/command.h"
#include "core/filters/filter.h"

namespace thymus {

struct PreparationArguments {
    bool impute = false;
    std::string discretize;
    /// 0 unless given.
    int bins = 0;
    std::vector<std::string> filters;

    /// Checked: throws `UsageError`. Each step can be given back as `--filter` with its `text()`.
    Preparation preparation() const;
};

void addPreparationOptions(const Command& command, PreparationArguments& arguments);

} // namespace thymus
