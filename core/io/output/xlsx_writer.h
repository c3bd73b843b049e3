#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace thymus {

/// Text is never a formula. Empty text and numbers that are not finite leave the cell blank.
using XlsxCell = std::variant<std::string, double>;
using XlsxRow = std::vector<XlsxCell>;

struct XlsxSheet {
    /// Shortened, cleaned and numbered as Excel requires.
    std::string name;
    /// The first is the header: bold, and it stays in view.
    std::vector<XlsxRow> rows;
    /// For a long table: this many further rows, each made when it is written.
    std::size_t moreRows = 0;
    std::function<XlsxRow(std::size_t)> rowAt = {};
};

/// Replaces the file in one step. Throws `Error` past Excel's limits on rows, columns and cell length.
void writeXlsx(const std::filesystem::path& path, const std::vector<XlsxSheet>& sheets);

} // namespace thymus
