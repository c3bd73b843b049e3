#pragma once

#include <string>
#include <string_view>

// A workbook or a database knows which of its cells are numbers. Such a cell travels with a mark in front, which
// gives it one reading whatever the decimal mark of the text around it. Whole numbers and ISO dates have only one
// reading anyway, and need no mark.
namespace thymus {

inline constexpr char typedCellMark = '\x01';

inline bool isTypedCell(std::string_view cell)
{
    return cell.starts_with(typedCellMark);
}

/// As the user sees it.
inline std::string_view shownCell(std::string_view cell)
{
    return isTypedCell(cell) ? cell.substr(1) : cell;
}

} // namespace thymus
