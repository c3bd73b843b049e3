#pragma once

#include "core/base/files.h"
#include "core/eval/metrics.h"
#include "core/io/column_matching.h"
#include "core/io/model_file.h"

namespace thymus {

/// A model's answers for the rows of a file.
struct PredictedFile {
    TrainedModel model;
    MatchedRows input;
    /// A row of classes for each row.
    Matrix probabilities;

    Code predicted(std::size_t row) const { return model.decision.decide(probabilities.row(row)); }
    /// Rows by predicted class.
    std::vector<std::size_t> counts() const;
    /// Under the model's decision; none if no row has a class that the model knows.
    std::optional<Metrics> scores() const;
    std::string countsText() const;
    /// A sentence each; empty if there are no scores, or the model has no threshold.
    std::string scoresText() const;
    std::string thresholdText() const;
    /// See `mainReasons`.
    std::vector<std::string> reasons(std::size_t row, std::size_t count) const;
    bool hasReasons() const;
};

/// As `readMatching`, with the model's missing markers added to the options.
MatchedRows readRowsFor(const TrainedModel& model, const std::filesystem::path& path, ReadOptions readOptions,
                        const MatchOptions& options, const RunContext& context);
PredictedFile predictRows(TrainedModel model, MatchedRows input, const RunContext& context);

/// The input's columns as they were written, then `predicted`, `p(LABEL)` for each class, and `reasons` columns
/// of reasons. An input column that has one of these names gets " (input)" added.
void writePredictionsAsCsv(const ByteSink& sink, const PredictedFile& file, std::size_t reasons,
                           const RunContext& context);
/// The same, as CSV or XLSX by the extension.
void writePredictionFile(const std::filesystem::path& path, const PredictedFile& file, std::size_t reasons,
                         const RunContext& context);

} // namespace thymus
