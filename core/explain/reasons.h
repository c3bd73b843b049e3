#pragma once

#include "core/eval/trained_model.h"
#include "core/explain/calculation.h"

namespace thymus {

/// What one column, or one word of a text, adds to the log odds of a row.
struct Reason {
    /// Such as "tenure = 3, below the usual 29".
    std::string text;
    double logOdds = 0;

    /// Such as "+0.84".
    std::string figure() const;
};

enum class ReasonSides { Favouring, Both };

/// At most `count`, the largest first. Empty if the model's scores are not a sum of readable parts.
std::vector<Reason> reasonsOf(const TrainedModel& trained, const DataView& rows, std::size_t row, Contrast contrast,
                              std::size_t count, ReasonSides sides);

/// Those that speak for the favoured class, such as "tenure = 3, below the usual 29 (+0.84)".
std::vector<std::string> mainReasons(const TrainedModel& trained, const DataView& rows, std::size_t row,
                                     Contrast contrast, std::size_t count);

/// The same for each row of a batch, with a contrast for each.
std::vector<std::vector<std::string>> mainReasonsOfRows(const TrainedModel& trained, const DataView& rows,
                                                        std::span<const Contrast> contrasts, std::size_t count);

/// The median or the most frequent label of the training rows. Empty if that is not known.
std::string usualValueText(const TrainedModel& trained, std::size_t predictor);

} // namespace thymus
