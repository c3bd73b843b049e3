#pragma once

#include "core/filters/preparation.h"

#include <filesystem>

namespace thymus {

/// A table after a preparation that has learned from all of its rows.
struct PreparedTable {
    DataView before;
    DataView after;
    FittedPreparation fitted;
    /// Without a class, both views have a stand-in with one label.
    bool hasClass = true;
    StepLog log = {};
};

/// Refuses the steps that need a class if the table has none.
PreparedTable prepareTable(const Dataset& dataset, const Preparation& preparation, const RunContext& context);

/// As `writeDataset` does.
void writePreparedTable(const std::filesystem::path& path, const PreparedTable& table, const RunContext& context);

} // namespace thymus
