#pragma once

#include "core/io/opened_table.h"

// Formats with typed cells are turned into lines of text, so that one reader types the columns of all formats.
// No cell holds a control character, so none needs quotation marks.
namespace thymus {

inline constexpr char cellSeparator = '\x1F';

/// Line breaks and other control characters become spaces.
std::string textCell(std::string_view text);
/// With the mark of a typed cell where it needs one. Blank if it is not a number.
std::string numberCell(double number);
/// From seconds since 1970. Blank outside the years 1000 to 9999.
std::string dateCell(double seconds);
/// Such as 26:30:00.
std::string durationCell(double seconds);
std::string booleanCell(bool value);

/// Throws `Error` past the limit.
void requireTextLimit(std::size_t bytes);

/// Rows under names that the file states, so that no header is guessed. A row's number is its line's.
class RecordText {
public:
    /// Finds or adds a column.
    std::size_t columnNamed(const std::string& name);
    std::size_t addColumn(const std::string& name);
    void set(std::size_t column, std::string cell) { m_row[column] = std::move(cell); }
    void endRow();
    std::size_t rowCount() const { return m_rowCount; }

    OpenedTable open(const RunContext& context) &&;

private:
    std::vector<Attribute> m_attributes;
    std::map<std::string, std::size_t> m_places;
    std::vector<std::string> m_row;
    std::string m_text;
    std::size_t m_rowCount = 0;
};

/// The sheet, table or file that the user gave by name or by number from 1. Throws an `Error` that lists the names.
std::size_t namedPart(const std::vector<std::string>& names, const std::string& wanted);
/// Records which of a file's tables was read, and says so if that was a choice.
void noteChosenTable(OpenedTable& table, std::vector<std::string> names, std::size_t chosen,
                     const ReadOptions& options);

} // namespace thymus
