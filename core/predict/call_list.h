#pragma once

#include "core/predict/answers.h"
#include "core/predict/column_matching.h"

namespace thymus {

/// Which rows to act on: those with the highest probability of the positive class.
struct CallList {
    /// At most this many.
    std::optional<std::size_t> top = {};
    /// From this probability up.
    double leastProbability = 0;

    std::size_t countAmong(const Answers& answers) const;
    /// The most probable first. Equal rows keep the file's order.
    std::vector<RowIndex> rowsAmong(const Answers& answers) const;
    bool operator==(const CallList&) const = default;
};

/// The column of the file that tells its rows apart, such as a customer number or a name, among those that the model
/// does not use.
std::optional<std::size_t> identifierColumn(const MatchedRows& input);

} // namespace thymus
