#include "core/io/xlsx/sheet_text.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/column.h"
#include "core/data/table_limits.h"
#include "core/io/text/byte_scan.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace thymus {
namespace {

constexpr std::size_t excelRows = 1'048'576;
constexpr std::size_t excelColumns = 16'384;

std::size_t sheetIndex(std::string_view digits)
{
    std::size_t index = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), index).ec != std::errc())
        refuseDamagedWorkbook();
    return index;
}

/// Gathers the text of the `t` and `v` elements, without the phonetic hints of East Asian text.
class TextReceiver : public XmlReceiver {
public:
    void open(std::string_view element) override
    {
        m_phonetic = m_phonetic || element == "rPh";
        m_listening = !m_phonetic && (element == "v" || element == "t");
    }
    void close(std::string_view element) override
    {
        m_listening = false;
        m_phonetic = m_phonetic && element != "rPh";
    }
    void characters(std::string_view text) override
    {
        if (m_listening)
            m_text += text;
    }

protected:
    /// On one line, so that a row's number is its line's.
    std::string takeText()
    {
        constexpr std::string_view carriageReturn = "_x000D_";
        std::string text;
        for (std::size_t at = 0; at < m_text.size(); ++at) {
            if (m_text[at] == '_' && std::string_view(m_text).substr(at).starts_with(carriageReturn))
                at += carriageReturn.size() - 1;
            else
                text += isLineEnd(m_text[at]) ? ' ' : m_text[at];
        }
        m_text.clear();
        return text;
    }

private:
    std::string m_text;
    bool m_listening = false;
    bool m_phonetic = false;
};

class StringsReceiver : public TextReceiver {
public:
    void close(std::string_view element) override
    {
        TextReceiver::close(element);
        if (element == "si")
            strings.push_back(takeText());
    }

    std::vector<std::string> strings;
};

/// Serial days count from 30 December 1899, because Excel takes 1900 for a leap year.
std::string serialDateText(double days, bool countsFrom1904)
{
    const double epoch = countsFrom1904 ? 24'107 : days < 60 ? 25'568 : 25'569;
    std::string text = valueText(ColumnType::Date, std::round((days - epoch) * 86'400));
    if (days >= 1)
        return text;
    return text.size() > 11 ? text.substr(11) : "00:00:00";
}

class SheetReceiver : public TextReceiver {
public:
    explicit SheetReceiver(const WorkbookTables& tables) : m_tables(tables) {}

    void attribute(std::string_view name, std::string_view value) override
    {
        if (name.size() == 1 && (name[0] == 'r' || name[0] == 's' || name[0] == 't'))
            (name[0] == 'r' ? m_next.place : name[0] == 's' ? m_next.style : m_next.type) = value;
    }

    void open(std::string_view element) override
    {
        TextReceiver::open(element);
        if (element == "c")
            startCell();
        else if (element == "row")
            startRow();
        else if (element == "f")
            m_hasFormula = true;
        m_next.place.clear();
        m_next.style.clear();
        m_next.type.clear();
    }

    void close(std::string_view element) override
    {
        TextReceiver::close(element);
        if (element == "c")
            writeCell(cellText());
    }

    SheetText sheet;

private:
    struct Attributes {
        std::string place;
        std::string style;
        std::string type;
    };

    void startRow()
    {
        const std::size_t row = m_next.place.empty() ? m_row + 1 : sheetIndex(m_next.place);
        if (row <= m_row || row > excelRows)
            refuseDamagedWorkbook();
        sheet.text.append(row - std::max<std::size_t>(m_row, 1), '\n');
        m_row = row;
        m_column = m_written = 0;
    }

    void startCell()
    {
        std::size_t column = 0;
        for (std::size_t at = 0; at < 4 && at < m_next.place.size() && m_next.place[at] >= 'A'; ++at)
            column = column * 26 + (m_next.place[at] - 'A' + 1);
        column = column == 0 ? m_column + 1 : column;
        if (column <= m_column || column > excelColumns)
            refuseDamagedWorkbook();
        m_column = column;
        m_hasFormula = false;
        std::swap(m_cell, m_next);
    }

    std::string cellText()
    {
        std::string text = takeText();
        if (text.empty()) {
            sheet.uncomputed += m_hasFormula && m_cell.type != "str" ? 1 : 0;
            return text;
        }
        if (m_cell.type == "s") {
            const std::size_t index = sheetIndex(text);
            if (index >= m_tables.strings.size())
                refuseDamagedWorkbook();
            return m_tables.strings[index];
        }
        if (m_cell.type == "b")
            return text == "0" ? "FALSE" : "TRUE";
        const std::optional<double> number =
            m_cell.type.empty() || m_cell.type == "n" ? parseNumber(text) : std::nullopt;
        if (!number)
            return text;
        constexpr double lastSerialDay = 2'958'465;
        const std::size_t style = m_cell.style.empty() ? 0 : sheetIndex(m_cell.style);
        if (style < m_tables.dateStyles.size() && m_tables.dateStyles[style] && *number >= 0 &&
            *number <= lastSerialDay)
            return serialDateText(*number, m_tables.countsFrom1904);
        // Excel saves 5.1 as 5.0999999999999996.
        return text.size() > 15 ? formatNumber(*number) : text;
    }

    void writeCell(const std::string& cell)
    {
        if (cell.empty() || m_column <= m_written)
            return;
        sheet.filledRows += m_written == 0 ? 1 : 0;
        sheet.text.append(m_column - std::max<std::size_t>(m_written, 1), ',');
        m_written = m_column;
        sheet.width = std::max(sheet.width, m_column);
        if (std::ranges::none_of(cell, [](char byte) { return byte == ',' || byte == '"'; })) {
            sheet.text += cell;
        } else {
            sheet.text += '"';
            for (const char byte : cell)
                sheet.text.append(byte == '"' ? 2 : 1, byte);
            sheet.text += '"';
        }
        if (sheet.text.size() > maxUnpackedMegabytes << 19)
            throw Error(phrase("The sheet holds more text than the limit of %1 MB.", maxUnpackedMegabytes / 2));
    }

    const WorkbookTables& m_tables;
    Attributes m_next;
    Attributes m_cell;
    bool m_hasFormula = false;
    // These count from 1.
    std::size_t m_row = 0;
    std::size_t m_column = 0;
    std::size_t m_written = 0;
};

} // namespace

std::vector<std::string> readSharedStrings(const Package& package, const std::string& part)
{
    StringsReceiver receiver;
    package.parse(part, receiver);
    return std::move(receiver.strings);
}

SheetText readSheet(const Package& package, const std::string& part, const WorkbookTables& tables)
{
    SheetReceiver receiver(tables);
    package.parse(part, receiver);
    return std::move(receiver.sheet);
}

} // namespace thymus
