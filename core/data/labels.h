#pragma once

#include "core/data/column.h"

#include <optional>

namespace thymus {

/// As a person would sort: numbers by value and first, then words without regard to case, with "a2" before "a10".
/// Returns the new place of each label.
std::vector<Code> sortNaturally(std::vector<std::string>& labels);

/// Replaces each code that is not missing with its entry in `places`.
void recode(std::span<Code> codes, std::span<const Code> places);

/// The distinct values, rising, or nothing if there are more than `limit`.
std::optional<std::vector<double>> distinctUpTo(std::span<const double> numbers, std::size_t limit);

/// The same cells as a nominal column. Null if it would have more than `limit` labels.
ColumnPtr asNominal(const ColumnPtr& column, std::size_t limit);

} // namespace thymus
