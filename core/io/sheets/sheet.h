#pragma once

#include "core/io/records/cell_text.h"

// What XLSX, XLS and ODS have in common. Rows and columns count from 0.
namespace thymus {

inline constexpr std::size_t sheetRows = 1'048'576;
inline constexpr std::size_t sheetColumns = 16'384;
/// For an error cell of any kind.
inline constexpr const char* errorCell = "#N/A";

[[noreturn]] void refuseDamagedWorkbook();

/// One row's cells, put from left to right.
struct SheetRow {
    std::string text;
    std::size_t width = 0;

    void put(std::size_t column, std::string_view cell);
    void clear();
};

/// A sheet as text, with a line for each row.
struct SheetText {
    struct MergedCells {
        std::size_t top = 0;
        std::size_t left = 0;
        std::size_t bottom = 0;
        std::size_t right = 0;
    };

    std::string text;
    std::size_t rowCount = 0;
    std::size_t width = 0;
    std::size_t filledRows = 0;
    std::vector<MergedCells> merged;
    /// Formulas that were saved without their result.
    std::size_t uncomputed = 0;

    /// From top to bottom.
    void addRow(std::size_t row, std::string_view line, std::size_t lineWidth);
};

struct Workbook {
    std::vector<std::string> names;
    std::vector<bool> hidden;
    std::function<SheetText(std::size_t sheet)> read;
};

/// Opens the sheet that the options name, or else the first visible one that holds a table.
OpenedTable openSheet(const Workbook& workbook, const TableSource& source);

} // namespace thymus
