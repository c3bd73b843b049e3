#include "core/io/output/xlsx_rows.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <xlsxwriter.h>
#include <xlsxwriter/xmlwriter.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace thymus {
namespace {

void appendSheetText(std::string& xml, const std::string& text)
{
    const auto isSpecial = [](unsigned char byte) { return byte < ' ' || byte == '&' || byte == '<' || byte == '>'; };
    if (std::ranges::none_of(text, isSpecial)) {
        xml += text;
        return;
    }
    using Escaped = std::unique_ptr<char, void (*)(void*)>;
    const Escaped printable(lxw_escape_control_characters(text.c_str()), std::free);
    xml += Escaped(lxw_escape_data(printable.get()), std::free).get();
}

std::vector<std::string> cellOpenings(std::size_t columns)
{
    std::vector<std::string> openings(columns, "<c r=\"");
    for (std::size_t column = 0; column < columns; ++column) {
        std::array<char, LXW_MAX_COL_NAME_LENGTH> name{};
        lxw_col_to_name(name.data(), static_cast<lxw_col_t>(column), LXW_FALSE);
        openings[column] += name.data();
    }
    return openings;
}

} // namespace

void writeWithPlainRows(std::string shell, const XlsxSheet& sheet, const std::filesystem::path& path,
                        const ByteSink& sink)
{
    constexpr std::size_t longestText = 32'767;
    constexpr std::size_t pieceBytes = 1 << 18;
    const std::vector<std::string> openings = cellOpenings(sheet.rows.front().size());
    std::array<char, LXW_MAX_CELL_RANGE_LENGTH> range{};
    lxw_rowcol_to_range(range.data(), 0, 0, static_cast<lxw_row_t>(sheet.rows.size() + sheet.moreRows - 1),
                        static_cast<lxw_col_t>(openings.size() - 1));
    const std::size_t dimension = shell.find('"', shell.find("<dimension ref=")) + 1;
    shell.replace(dimension, shell.find('"', dimension) - dimension, range.data());
    const std::size_t end = shell.rfind("</sheetData>");

    std::string xml = shell.substr(0, end);
    for (std::size_t row = 0; row < sheet.moreRows; ++row) {
        const std::string number = std::to_string(sheet.rows.size() + row + 1);
        const XlsxRow cells = sheet.rowAt(row);
        xml.append("<row r=\"").append(number).append("\">");
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const auto* text = std::get_if<std::string>(&cells[column]);
            if (text != nullptr ? text->empty() : !std::isfinite(std::get<double>(cells[column])))
                continue;
            xml.append(openings.at(column)).append(number);
            if (text == nullptr) {
                appendNumber(xml.append("\"><v>"), std::get<double>(cells[column]));
                xml += "</v></c>";
                continue;
            }
            if (text->size() > longestText && lxw_utf8_strlen(text->c_str()) > longestText) {
                throw Error(
                    phrase("Cannot write %1: %2", path.string(), lxw_strerror(LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED)));
            }
            const auto isBlank = [](unsigned char byte) { return byte <= ' '; };
            xml += isBlank(text->front()) || isBlank(text->back()) ? R"(" t="inlineStr"><is><t xml:space="preserve">)"
                                                                   : R"(" t="inlineStr"><is><t>)";
            appendSheetText(xml, *text);
            xml += "</t></is></c>";
        }
        xml += "</row>";
        if (xml.size() > pieceBytes) {
            sink(xml);
            xml.clear();
        }
    }
    sink(xml.append(shell, end));
}

} // namespace thymus
