#pragma once

#include "core/predict/prediction_file.h"

namespace thymus {

struct FilePrediction {
    std::filesystem::path input;
    ReadOptions reading;
    MatchOptions matching;
    /// As for `writePredictionFile`.
    std::filesystem::path output;
    std::size_t reasons = 0;
    /// Called once with the outcome, perhaps from another thread while the disk is still finishing.
    std::function<void(const Answers&, const ColumnMatches&)> summarise;
};

/// Reads, predicts and writes. A large table goes to a CSV file piece by piece, and is never held in memory.
void predictFile(const TrainedModel& model, const FilePrediction& job, const RunContext& context);

} // namespace thymus
