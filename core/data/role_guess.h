#pragma once

#include "core/data/dataset.h"

namespace thymus {

/// Why a column is no use as a predictor.
enum class Useless { No, Empty, RowNumbers, Identifier, FreeText };

/// Distinct values alone never make a number an identifier: its name or its counting from 1 must say so too.
Useless guessUseless(const Dataset& table, std::size_t column);

struct ClassGuess {
    std::size_t column = 0;
    /// By its name, or because it comes last.
    bool obvious = false;
};

/// Among the `candidates`: one with a name such as "class" or "survived", or else the last with a few repeating
/// values. ARFF's custom is the last attribute whatever the others are called, which `lastWins` follows.
std::optional<ClassGuess> guessClass(const Dataset& table, const std::vector<std::size_t>& candidates, bool lastWins);

} // namespace thymus
