#pragma once

#include "core/data/data_view.h"

#include <filesystem>

// Small tables for tests.
namespace thymus::test {

/// NaN is missing.
ColumnPtr numericColumn(std::string name, const std::vector<double>& values);
/// Labels are sorted; an empty one is missing.
ColumnPtr nominalColumn(std::string name, const std::vector<std::string>& values);
/// The last column is the class.
Dataset tableOf(const std::vector<ColumnPtr>& columns);

struct RandomTable {
    std::size_t rows = 200;
    std::size_t numeric = 3;
    std::size_t nominal = 2;
    std::size_t classes = 3;
    /// How far the classes lie apart, in standard deviations; 0 gives pure noise.
    double signal = 1;
    double missingShare = 0;
    std::uint64_t seed = 1;
};

Dataset randomTable(const RandomTable& shape);

/// A file of the source tree, such as "resources/samples/iris.csv".
std::filesystem::path sourceFile(const std::string& relativePath);

} // namespace thymus::test
