#include "core/io/sheets/xlsx.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/io/archives/zip_archive.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/sheets/xlsx_cells.h"
#include "core/io/sheets/xml_part.h"

#include <QByteArray>

#include <algorithm>

// The parts and their elements are those of ECMA-376, part 1, section 18.
namespace thymus {
namespace {

struct Relationship {
    std::string id;
    std::string type;
    std::string part;
};

/// The parts that `part` refers to. The empty name stands for the package itself.
std::vector<Relationship> relationshipsOf(const ZipArchive& package, const std::string& part)
{
    const std::string folder = part.substr(0, part.rfind('/') + 1);
    const XmlPart list(package.unpacked(folder + "_rels/" + part.substr(folder.size()) + ".rels"));
    std::vector<Relationship> found;
    for (const pugi::xml_node link : list.root()) {
        std::string target(attributeOf(link, "Target"));
        std::ranges::replace(target, '\\', '/');
        std::string name = portableText(normalPath(std::filesystem::path('/' + folder) / target).relative_path());
        if (!package.contains(name))
            name = QByteArray::fromPercentEncoding(QByteArray::fromStdString(name)).toStdString();
        const std::string_view type = attributeOf(link, "Type");
        found.push_back({std::string(attributeOf(link, "Id")), std::string(type.substr(type.rfind('/') + 1)), name});
    }
    return found;
}

void readNumberStyles(const XmlPart& part, NumberStyles& styles)
{
    for (const pugi::xml_node format : childNamed(part.root(), "numFmts"))
        styles.addFormat(format.attribute("numFmtId").as_uint(), format.attribute("formatCode").value());
    for (const pugi::xml_node style : childNamed(part.root(), "cellXfs")) {
        if (isNamed(style, "xf"))
            styles.addStyle(style.attribute("numFmtId").as_uint());
    }
}

} // namespace

bool isXlsx(const TableSource& source)
{
    return ZipArchive::startsOne(source.start()) && ZipArchive(source.bytes).contains("_rels/.rels");
}

OpenedTable openXlsx(const TableSource& source)
{
    const ZipArchive package(source.bytes);
    const std::vector<Relationship> roots = relationshipsOf(package, "");
    const auto main = std::ranges::find(roots, "officeDocument", &Relationship::type);
    const XmlPart book(main != roots.end() && main->part.ends_with(".xml") ? package.unpacked(main->part)
                                                                           : Buffer<char>());
    if (!isNamed(book.root(), "workbook"))
        throw Error(phrase("This Office file is not an XLSX workbook. Save the table as XLSX or CSV."));

    XlsxTables tables;
    tables.styles.countsFrom1904 = childNamed(book.root(), "workbookPr").attribute("date1904").as_bool();
    std::map<std::string, std::string, std::less<>> partOfSheet;
    for (const Relationship& link : relationshipsOf(package, main->part)) {
        if (link.type == "worksheet")
            partOfSheet[link.id] = link.part;
        else if (link.type == "sharedStrings" && package.contains(link.part))
            tables.strings = readSharedStrings(package.unpacked(link.part), source.context);
        else if (link.type == "styles" && package.contains(link.part))
            readNumberStyles(XmlPart(package.unpacked(link.part)), tables.styles);
    }
    Workbook workbook;
    std::vector<std::string> parts;
    for (const pugi::xml_node sheet : childNamed(book.root(), "sheets")) {
        if (const auto part = partOfSheet.find(attributeOf(sheet, "id")); part != partOfSheet.end()) {
            workbook.names.push_back(xlsxText(attributeOf(sheet, "name")));
            workbook.hidden.push_back(asciiLowered(attributeOf(sheet, "state")).ends_with("hidden"));
            parts.push_back(part->second);
        }
    }
    workbook.read = [&](std::size_t sheet) {
        return readXlsxSheet(package.unpacked(parts[sheet]), tables, source.context);
    };
    return openSheet(workbook, source);
}

} // namespace thymus
