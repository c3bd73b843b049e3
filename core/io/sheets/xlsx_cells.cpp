#include "core/io/sheets/xlsx_cells.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/sheets/xml_part.h"
#include "core/io/text/byte_scan.h"
#include "core/io/text/typed_cells.h"

#include <QString>

#include <algorithm>
#include <atomic>
#include <charconv>

namespace thymus {
namespace {

std::size_t sheetIndex(std::string_view digits)
{
    std::size_t index = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), index).ec != std::errc())
        refuseDamagedWorkbook();
    return index;
}

/// Takes the letters off a place such as AB12. The first column is 1, and no letters give 0.
std::size_t takeColumnLetters(std::string_view& place)
{
    std::size_t column = 0;
    for (; !place.empty() && place[0] >= 'A' && column <= sheetColumns; place.remove_prefix(1))
        column = column * 26 + (place[0] & 31);
    return column;
}

/// The runs of a string, without the phonetic hints of East Asian text.
std::string richText(pugi::xml_node string)
{
    std::string text;
    for (const pugi::xml_node run : string) {
        for (const pugi::xml_node piece : isNamed(run, "t")   ? run
                                          : isNamed(run, "r") ? childNamed(run, "t")
                                                              : pugi::xml_node())
            text += piece.value();
    }
    return xlsxText(text);
}

/// Most numbers are saved in their shortest form, and can be copied. 5.0999999999999996, 4.0 and 1.5E7 cannot.
bool isShortestNumber(std::string_view text, bool& hasPoint)
{
    constexpr std::size_t exactDigits = 15;
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    std::size_t points = 0;
    for (const char byte : text) {
        if (byte != '.' && (byte < '0' || byte > '9'))
            return false;
        points += byte == '.' ? 1 : 0;
    }
    hasPoint = points > 0;
    return !text.empty() && text.size() <= exactDigits && points <= 1 && text[0] != '.' &&
           (text[0] != '0' || text.size() == 1 || text[1] == '.') && (!hasPoint || text.back() > '0');
}

/// Some of a sheet's rows.
class XlsxRows {
public:
    explicit XlsxRows(const XlsxTables& tables) : m_tables(&tables) {}

    /// Returns the size of its text.
    std::size_t add(pugi::xml_node row)
    {
        m_row.clear();
        std::size_t column = 0;
        for (pugi::xml_node cell = row.first_child(); !cell.empty(); cell = cell.next_sibling()) {
            if (isNamed(cell, "c"))
                addCell(cell, column);
        }
        const std::string_view number = row.attribute("r").value();
        m_text += m_row.text;
        m_lines.push_back(
            {number.empty() ? std::nullopt : std::optional(sheetIndex(number) - 1), m_row.text.size(), m_row.width});
        return m_row.text.size();
    }

    /// A row without a number is `nextRow`.
    void appendTo(SheetText& sheet, std::size_t& nextRow) const
    {
        std::string_view text = m_text;
        for (const Line& line : m_lines) {
            nextRow = line.row.value_or(nextRow);
            sheet.addRow(nextRow++, text.substr(0, line.size), line.width);
            text.remove_prefix(line.size);
        }
        sheet.uncomputed += m_uncomputed;
    }

private:
    struct Line {
        std::optional<std::size_t> row;
        std::size_t size = 0;
        std::size_t width = 0;
    };

    struct Cell {
        std::string_view place;
        std::string_view type;
        std::size_t style = 0;
        std::string_view value;
        pugi::xml_node inlineString;
        bool hasFormula = false;
    };

    void addCell(pugi::xml_node node, std::size_t& column)
    {
        Cell cell;
        for (pugi::xml_attribute attribute = node.first_attribute(); !attribute.empty();
             attribute = attribute.next_attribute()) {
            const char* name = attribute.name();
            if (name[0] == 'r' && name[1] == 0)
                cell.place = attribute.value();
            else if (name[0] == 't' && name[1] == 0)
                cell.type = attribute.value();
            else if (name[0] == 's' && name[1] == 0)
                cell.style = attribute.as_uint();
        }
        for (pugi::xml_node child = node.first_child(); !child.empty(); child = child.next_sibling()) {
            const std::string_view name = localName(child.name());
            if (name == "v")
                cell.value = child.child_value();
            else if (name == "is")
                cell.inlineString = child;
            cell.hasFormula = cell.hasFormula || name == "f";
        }
        const std::size_t stated = takeColumnLetters(cell.place);
        column = stated == 0 ? column + 1 : stated;
        if (column > sheetColumns)
            refuseDamagedWorkbook();
        m_row.put(column - 1, textOf(cell));
    }

    /// It lives until the next call.
    std::string_view textOf(const Cell& cell)
    {
        if (!cell.inlineString.empty() && (cell.type == "inlineStr" || cell.value.empty()))
            return m_cell = richText(cell.inlineString);
        if (cell.value.empty()) {
            m_uncomputed += cell.hasFormula && cell.type != "str" ? 1 : 0;
            return {};
        }
        if (cell.type.empty() || cell.type == "n") {
            if (bool hasPoint = false; m_tables->styles.isPlain(cell.style) && isShortestNumber(cell.value, hasPoint))
                return hasPoint ? m_cell.assign(1, typedCellMark).append(cell.value) : cell.value;
            if (const std::optional<double> number = parsePlainNumber(trimmed(cell.value), '.'))
                return m_cell = m_tables->styles.cell(*number, cell.style);
        } else if (cell.type == "s") {
            const std::size_t index = sheetIndex(trimmed(cell.value));
            if (index >= m_tables->strings.size())
                refuseDamagedWorkbook();
            return m_tables->strings[index];
        } else if (cell.type == "b") {
            return m_cell = booleanCell(trimmed(cell.value) != "0" && asciiLowered(trimmed(cell.value)) != "false");
        } else if (cell.type == "e") {
            return isMissingLabel(cell.value) ? cell.value : errorCell;
        }
        return m_cell = xlsxText(cell.value);
    }

    const XlsxTables* m_tables;
    std::string m_text;
    std::vector<Line> m_lines;
    std::size_t m_uncomputed = 0;
    SheetRow m_row;
    std::string m_cell;
};

/// From a range such as A2:B13.
std::optional<SheetText::MergedCells> mergedCellsOf(std::string_view range)
{
    const std::size_t colon = range.find(':');
    if (colon == std::string_view::npos)
        return std::nullopt;
    std::string_view last = range.substr(colon + 1);
    const std::size_t left = takeColumnLetters(range);
    const std::size_t right = takeColumnLetters(last);
    const std::size_t top = parseNumber(range.substr(0, range.find(':'))) ? sheetIndex(range) : 0;
    if (left == 0 || right == 0 || top == 0 || !parseNumber(last))
        return std::nullopt;
    return SheetText::MergedCells{top - 1, left - 1, sheetIndex(last) - 1, right - 1};
}

} // namespace

std::string xlsxText(std::string_view text)
{
    constexpr std::size_t escapeSize = 7;
    if (text.find("_x") == std::string_view::npos)
        return textCell(text);
    // In UTF-16, since two escapes may make one character.
    QString plain;
    for (std::size_t at = text.find("_x"); at != std::string_view::npos && at + escapeSize <= text.size();) {
        std::uint16_t code = 0;
        const char* end = text.data() + at + escapeSize - 1;
        const bool escaped = std::from_chars(text.data() + at + 2, end, code, 16).ptr == end && *end == '_';
        if (escaped) {
            plain.append(QString::fromUtf8(text.substr(0, at))).append(QChar(code));
            text.remove_prefix(at + escapeSize);
        }
        at = text.find("_x", escaped ? 0 : at + 1);
    }
    return textCell(plain.append(QString::fromUtf8(text)).toStdString());
}

std::vector<std::string> readSharedStrings(Buffer<char> xml, const RunContext& context)
{
    XmlPart part(std::move(xml), "sst", "si");
    std::vector<std::vector<std::string>> pieces(part.pieceCount());
    parallelFor(pieces.size(), [&](std::size_t piece) {
        context.throwIfStopped();
        part.forEachItem(piece, [&](pugi::xml_node string) { pieces[piece].push_back(richText(string)); });
    });
    std::vector<std::string> strings;
    for (std::vector<std::string>& piece : pieces)
        std::ranges::move(piece, std::back_inserter(strings));
    return strings;
}

SheetText readXlsxSheet(Buffer<char> xml, const XlsxTables& tables, const RunContext& context)
{
    XmlPart part(std::move(xml), "sheetData", "row");
    std::vector<XlsxRows> pieces(part.pieceCount(), XlsxRows(tables));
    std::atomic<std::size_t> bytes = 0;
    parallelFor(pieces.size(), [&](std::size_t piece) {
        context.throwIfStopped();
        XlsxRows rows(tables);
        part.forEachItem(piece, [&](pugi::xml_node row) { requireTextLimit(bytes += rows.add(row) + 1); });
        pieces[piece] = std::move(rows);
    });
    SheetText sheet;
    sheet.text.reserve(bytes + textPadding);
    std::size_t nextRow = 0;
    for (const XlsxRows& piece : pieces)
        piece.appendTo(sheet, nextRow);
    for (const pugi::xml_node merged : childNamed(part.root(), "mergeCells")) {
        if (const auto area = mergedCellsOf(attributeOf(merged, "ref")))
            sheet.merged.push_back(*area);
    }
    return sheet;
}

} // namespace thymus
