#pragma once

#include "core/base/files.h"
#include "core/predict/answers.h"
#include "core/predict/column_matching.h"

namespace thymus {

/// A model's answers beside the rows of their file.
struct PredictedFile : Answers {
    MatchedRows input;

    /// See `mainReasons`. They speak for the predicted class unless another is `favoured`.
    std::vector<std::string> reasons(std::size_t row, std::size_t count, std::optional<Code> favoured = {}) const;
    /// As far as the model can tell.
    bool holdsTrainingRows() const;
    bool hasReasons() const;
    /// Warns if some are wanted and the model has none.
    void checkReasons(std::size_t wanted, const RunContext& context) const;
};

/// The options with the model's missing markers added.
ReadOptions readOptionsFor(const TrainedModel& model, ReadOptions options);
/// `readMatching` with those.
MatchedRows readRowsFor(const TrainedModel& model, const std::filesystem::path& path, const ReadOptions& readOptions,
                        const MatchOptions& options, const RunContext& context);
PredictedFile predictRows(TrainedModel model, MatchedRows input, const RunContext& context);

/// The input's columns as they were written, then `predicted`, `p(LABEL)` for each class, and `reasons` columns
/// of reasons. An input column that has one of these names gets " (input)" added.
std::string predictionCsvHeader(const PredictedFile& file, std::size_t reasons);
/// The lines below that header for one part of the file's `cells`.
void appendPredictionsAsCsv(std::string& text, const PredictedFile& file, std::size_t part, std::size_t reasons,
                            const RunContext& context);
void writePredictionsAsCsv(const ByteSink& sink, const PredictedFile& file, std::size_t reasons,
                           const RunContext& context);
/// The same, as CSV or XLSX by the extension.
void writePredictionFile(const std::filesystem::path& path, const PredictedFile& file, std::size_t reasons,
                         const RunContext& context);

/// The listed rows in their order. The identifier or else `row` comes first, then the answers with reasons for the
/// positive class, and then the input's other columns.
void writeCallListAsCsv(const ByteSink& sink, const PredictedFile& file, const std::vector<RowIndex>& rows,
                        std::size_t reasons, const RunContext& context);
/// The same, as CSV or XLSX by the extension.
void writeCallListFile(const std::filesystem::path& path, const PredictedFile& file, const std::vector<RowIndex>& rows,
                       std::size_t reasons, const RunContext& context);

} // namespace thymus
