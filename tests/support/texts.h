#pragma once

#include "core/eval/trained_model.h"

namespace thymus::test {

/// An empty text is missing.
ColumnPtr textColumn(std::string name, const std::vector<std::string>& texts);
/// A column "text" and a column "class".
Dataset textTable(const std::vector<std::string>& texts, const std::vector<std::string>& classes);
/// Twelve words each. With `signal`, that share of them come from a list that only the row's class has.
Dataset randomTexts(std::size_t rows, std::size_t classes, double signal, std::uint64_t seed = 1);

TrainedModel trainedOn(const Dataset& table, const std::string& learner, const std::string& step = {});

} // namespace thymus::test
