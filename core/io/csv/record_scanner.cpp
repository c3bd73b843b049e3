#include "core/io/csv/record_scanner.h"

#include "core/base/text.h"

namespace thymus {
namespace {

std::string specialBytes(Dialect dialect)
{
    std::string bytes{'\n', '\r', dialect.separator};
    if (dialect.quote != 0)
        bytes += dialect.quote;
    if (dialect.separator == ' ')
        bytes += '\t';
    return bytes;
}

bool opensCell(std::string_view text, std::size_t quote, char separator)
{
    while (separator != ' ' && quote > 0 && text[quote - 1] == ' ')
        --quote;
    if (quote == 0)
        return true;
    const char before = text[quote - 1];
    return before == separator || isLineEnd(before) || (separator == ' ' && before == '\t');
}

} // namespace

RecordScanner::RecordScanner(std::string_view text, Dialect dialect, std::size_t firstLine)
    : m_text(text), m_dialect(dialect), m_marks(text, specialBytes(dialect)), m_line(firstLine)
{
}

RecordScanner::Record RecordScanner::next(std::span<std::string_view> cells)
{
    Record record{m_line};
    const std::string_view text = m_text;
    const Dialect dialect = m_dialect;
    const bool runsOfBlanks = dialect.separator == ' ';
    ByteMarks::Cursor cursor = m_marks.from(m_at);
    const std::size_t plainRoom = runsOfBlanks ? 0 : cells.size();
    std::size_t count = 0;
    for (std::size_t start = m_at;;) {
        std::size_t at = cursor.next();
        // The usual cells get a loop of their own, small enough to live in registers.
        for (; count < plainRoom && at < text.size() && text[at] == dialect.separator; at = cursor.next()) {
            cells[count++] = {text.data() + start, at - start};
            start = at + 1;
        }
        char byte = at < text.size() ? text[at] : '\n';
        std::string_view cell(text.data() + start, at - start);
        bool kept = !runsOfBlanks || !cell.empty();
        if (byte == dialect.quote) [[unlikely]] {
            if (at > start && !opensCell(text, at, dialect.separator))
                continue;
            // Copies, so that the common path can keep its own in registers.
            ByteMarks::Cursor inner = cursor;
            std::string_view quoted;
            at = takeQuoted(at, inner, quoted, record);
            cursor = inner;
            cell = quoted;
            byte = byteAt(at);
            kept = true;
        }
        if (kept && count < cells.size()) [[likely]]
            cells[count] = cell;
        else
            record.overflows = record.overflows || !trimmed(cell).empty();
        count += kept ? 1 : 0;
        start = at + 1;
        if (byte != dialect.separator && isLineEnd(byte)) {
            m_at = afterLineEnd(text, at);
            ++m_line;
            record.cellCount = count;
            return record;
        }
    }
}

/// Returns the place of the separator or line end after the cell.
std::size_t RecordScanner::takeQuoted(std::size_t open, ByteMarks::Cursor& cursor, std::string_view& cell,
                                      Record& record)
{
    const std::size_t firstLine = m_line;
    bool escaped = false;
    std::size_t close = cursor.next();
    for (; close < m_text.size(); close = cursor.next()) {
        if (m_text[close] == m_dialect.quote) {
            if (byteAt(close + 1) != m_dialect.quote)
                break;
            escaped = true;
            cursor.next();
        } else if (isLineEnd(m_text[close]) && afterLineEnd(m_text, close) == close + 1) {
            ++m_line;
        }
    }
    record.spansLines = record.spansLines || m_line > firstLine;
    cell = m_text.substr(open + 1, close - open - 1);
    if (close == m_text.size()) {
        record.broken = true;
        return close;
    }
    std::size_t end = cursor.next();
    while (byteAt(end) == m_dialect.quote)
        end = cursor.next();
    if (end > close + 1 && !trimmed(m_text.substr(close + 1, end - close - 1)).empty()) {
        record.broken = record.broken || m_line > firstLine;
        cell = m_text.substr(open, end - open);
    } else if (escaped) {
        cell = unescaped(cell);
    }
    return end;
}

std::string_view RecordScanner::unescaped(std::string_view cell)
{
    std::string& text = m_unescaped.emplace_back();
    text.reserve(cell.size() + sizeof(std::uint64_t));
    for (std::size_t at = 0; at < cell.size(); at += cell[at] == m_dialect.quote ? 2 : 1)
        text += cell[at];
    const std::size_t size = text.size();
    text.append(sizeof(std::uint64_t), '\0');
    return {text.data(), size};
}

RowSyntax::Skim skimQuotes(std::string_view text, Dialect dialect, bool startsInCell)
{
    constexpr std::size_t none = std::string_view::npos;
    if (dialect.quote == 0 || text.find(dialect.quote) == none)
        return {startsInCell};
    const ByteMarks quotes(text, {&dialect.quote, 1});
    ByteMarks::Cursor cursor = quotes.from(0);
    RowSyntax::Skim skim{startsInCell};
    for (std::size_t from = 0;;) {
        const std::size_t at = cursor.next();
        if (!skim.endsInCell && skim.firstRowEnd == none) {
            const std::size_t end = text.substr(0, at).find_first_of("\r\n", from);
            skim.firstRowEnd = end == none ? none : afterLineEnd(text, end);
        }
        if (at == text.size())
            return skim;
        if (!skim.endsInCell)
            skim.endsInCell = opensCell(text, at, dialect.separator);
        else if (at + 1 < text.size() && text[at + 1] == dialect.quote)
            cursor.next();
        else
            skim.endsInCell = false;
        from = at + 1;
    }
}

} // namespace thymus
