#pragma once

#include "core/io/xlsx/package.h"

namespace thymus {

/// What a sheet's cells refer to.
struct WorkbookTables {
    std::vector<std::string> strings;
    /// For each cell style, whether it shows a number as a date or a time.
    std::vector<bool> dateStyles;
    bool countsFrom1904 = false;
};

/// A sheet as comma-separated text, a line for each row, so that it is read like any other table.
struct SheetText {
    std::string text;
    std::size_t width = 0;
    std::size_t filledRows = 0;
    /// Formulas that were saved without their result.
    std::size_t uncomputed = 0;
};

std::vector<std::string> readSharedStrings(const Package& package, const std::string& part);
SheetText readSheet(const Package& package, const std::string& part, const WorkbookTables& tables);

} // namespace thymus
