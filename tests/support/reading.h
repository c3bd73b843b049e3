#pragma once

#include "core/io/table_reader.h"

#include <QString>

// Reads tables from bytes given in a test.
namespace thymus::test {

/// A file that lasts as long as the test program. Each call makes a new one.
std::filesystem::path scratchFile(std::string_view bytes, const std::string& name = "table.csv");

LoadedTable readBytes(std::string_view bytes, const ReadOptions& options = {});
QString refusalOfBytes(std::string_view bytes, const ReadOptions& options = {});
/// Options as on the command line: `optionsOf({{"class", "y"}})`.
ReadOptions optionsOf(const std::vector<std::pair<std::string, std::string>>& settings);

/// Names, then rows: "x,y|1.5,a|,b".
QString flattened(const Dataset& dataset);
/// A letter for each column's type (numeric #, nominal n, text t, date d), and for its role (p, c, i).
QString typesOf(const Dataset& dataset);
QString rolesOf(const Dataset& dataset);
QString findingsText(const Findings& findings);

} // namespace thymus::test
