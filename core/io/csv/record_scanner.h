#pragma once

#include "core/io/text/byte_scan.h"
#include "core/io/text/text_rows.h"

#include <deque>

namespace thymus {

struct Dialect {
    /// A space stands for any run of spaces and tabs.
    char separator = ',';
    /// Zero for none.
    char quote = '"';
};

/// Splits padded text into records, as RFC 4180 says and with the liberties that real files take: any line end,
/// spaces around a quoted cell, and quotation marks that are plain text unless they start a cell.
class RecordScanner {
public:
    RecordScanner(std::string_view text, Dialect dialect, std::size_t firstLine);

    struct Record {
        std::size_t line = 0;
        /// It may be more than there was room for.
        std::size_t cellCount = 0;
        /// A cell that found no room is not blank.
        bool overflows = false;
        bool spansLines = false;
        /// A quotation mark is never closed, or takes in whole lines and then stops in the middle of a cell.
        bool broken = false;
    };

    bool atEnd() const { return m_at >= m_text.size(); }
    std::size_t offset() const { return m_at; }
    std::size_t line() const { return m_line; }
    /// The cells are padded, and live as long as both the text and the scanner.
    Record next(std::span<std::string_view> cells);

private:
    char byteAt(std::size_t at) const { return at < m_text.size() ? m_text[at] : '\n'; }
    std::size_t takeQuoted(std::size_t open, ByteMarks::Cursor& cursor, std::string_view& cell, Record& record);
    std::string_view unescaped(std::string_view cell);

    std::string_view m_text;
    Dialect m_dialect;
    ByteMarks m_marks;
    std::size_t m_at = 0;
    std::size_t m_line;
    std::deque<std::string> m_unescaped;
};

/// Finds the same quoted cells as the scanner, but jumps from one quotation mark to the next.
RowSyntax::Skim skimQuotes(std::string_view text, Dialect dialect, bool startsInCell);

} // namespace thymus
