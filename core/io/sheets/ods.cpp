#include "core/io/sheets/ods.h"

#include "core/base/text.h"
#include "core/io/archives/zip_archive.h"
#include "core/io/columns/quantities.h"
#include "core/io/sheets/number_style.h"
#include "core/io/sheets/sheet.h"
#include "core/io/sheets/xml_part.h"

#include <algorithm>
#include <cmath>
#include <set>

// The elements are those of OpenDocument 1.3, part 3, section 9.
namespace thymus {
namespace {

/// Groups of rows, and spans of text, may nest.
constexpr int deepestOdsNesting = 64;

/// A count that is 1 unless it is given.
std::size_t odsCount(std::string_view text)
{
    return static_cast<std::size_t>(std::clamp(parseNumber(text).value_or(1), 1.0, static_cast<double>(sheetRows)));
}

void appendOdsText(pugi::xml_node parent, std::string& text, int depth)
{
    for (const pugi::xml_node node : parent) {
        const std::string_view name = localName(node.name());
        if (name == "s" || name == "tab" || name == "line-break")
            text += ' ';
        else if (name.empty())
            text += node.value();
        else if (depth < deepestOdsNesting)
            appendOdsText(node, text, depth + 1);
    }
}

std::string odsCell(pugi::xml_node cell, SheetText& sheet)
{
    std::string_view type;
    for (const pugi::xml_attribute attribute : cell.attributes()) {
        // LibreOffice states a second type, which alone tells an error.
        if (localName(attribute.name()) == "value-type" &&
            (type.empty() || attribute.value() == std::string_view("error")))
            type = attribute.value();
    }
    if (type == "error")
        return errorCell;
    if (const std::optional<double> number = type == "string" ? std::nullopt : parseNumber(attributeOf(cell, "value")))
        return type == "percentage" ? percentCell(*number) : numberCell(*number);
    if (type == "boolean")
        return booleanCell(attributeOf(cell, "boolean-value") == "true");
    if (type == "date")
        return textCell(attributeOf(cell, "date-value"));
    const auto time = type == "time" ? parseQuantity(attributeOf(cell, "time-value"), '.') : std::nullopt;
    if (const std::optional<double> seconds = time ? valueIn(*time, "s") : std::nullopt)
        return durationCell(*seconds);
    std::string text;
    for (const pugi::xml_node paragraph : cell) {
        if (isNamed(paragraph, "p"))
            appendOdsText(paragraph, text += text.empty() ? "" : " ", 0);
    }
    sheet.uncomputed += type.empty() && childNamed(cell, "p").empty() && !attributeOf(cell, "formula").empty() ? 1 : 0;
    return textCell(text.empty() ? attributeOf(cell, "string-value") : text);
}

SheetRow odsRow(pugi::xml_node node, std::size_t row, SheetText& sheet)
{
    SheetRow cells;
    std::size_t column = 0;
    for (const pugi::xml_node cell : node) {
        const bool covered = isNamed(cell, "covered-table-cell");
        if (!covered && !isNamed(cell, "table-cell"))
            continue;
        const std::string text = covered ? "" : odsCell(cell, sheet);
        const std::size_t down = odsCount(attributeOf(cell, "number-rows-spanned"));
        const std::size_t across = odsCount(attributeOf(cell, "number-columns-spanned"));
        if (down > 1 || across > 1)
            sheet.merged.push_back({row, column, row + down - 1, column + across - 1});
        const std::size_t repeats = odsCount(attributeOf(cell, "number-columns-repeated"));
        for (std::size_t copy = 0; copy < repeats && !text.empty(); ++copy)
            cells.put(column + copy, text);
        column += repeats;
    }
    return cells;
}

void addOdsRows(pugi::xml_node parent, int depth, std::size_t& row, SheetText& sheet, const RunContext& context)
{
    for (const pugi::xml_node node : parent) {
        const std::string_view name = localName(node.name());
        if (name == "table-row") {
            context.throwIfStopped();
            const SheetRow cells = odsRow(node, row, sheet);
            const std::size_t repeats = odsCount(attributeOf(node, "number-rows-repeated"));
            for (std::size_t copy = 0; copy < repeats && cells.width > 0; ++copy)
                sheet.addRow(row + copy, cells.text, cells.width);
            row += repeats;
        } else if ((name == "table-row-group" || name.ends_with("-rows")) && depth < deepestOdsNesting) {
            addOdsRows(node, depth + 1, row, sheet, context);
        }
    }
}

} // namespace

bool isOds(const TableSource& source)
{
    if (!ZipArchive::startsOne(source.start()))
        return false;
    const ZipArchive package(source.bytes);
    return package.contains("mimetype") && package.contains("content.xml");
}

OpenedTable openOds(const TableSource& source)
{
    const XmlPart content(ZipArchive(source.bytes).unpacked("content.xml"));
    std::set<std::string_view> hiddenStyles;
    for (const pugi::xml_node style : childNamed(content.root(), "automatic-styles")) {
        if (attributeOf(childNamed(style, "table-properties"), "display") == "false")
            hiddenStyles.insert(attributeOf(style, "name"));
    }
    Workbook workbook;
    std::vector<pugi::xml_node> tables;
    for (const pugi::xml_node table : childNamed(childNamed(content.root(), "body"), "spreadsheet")) {
        if (!isNamed(table, "table"))
            continue;
        tables.push_back(table);
        workbook.names.push_back(textCell(attributeOf(table, "name")));
        workbook.hidden.push_back(hiddenStyles.contains(attributeOf(table, "style-name")));
    }
    workbook.read = [&](std::size_t index) {
        SheetText sheet;
        std::size_t row = 0;
        addOdsRows(tables[index], 0, row, sheet, source.context);
        return sheet;
    };
    return openSheet(workbook, source);
}

} // namespace thymus
