#include "core/io/xlsx/workbook.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/csv/csv_table.h"
#include "core/io/xlsx/sheet_text.h"

#include <algorithm>

// The parts and their elements are those of ECMA-376, part 1, section 18.
namespace thymus {
namespace {

using XmlAttributes = std::map<std::string, std::string>;
using ElementVisitor = std::function<void(std::string_view element, XmlAttributes& attributes)>;

void visitElements(const Package& package, const std::string& part, const ElementVisitor& visitor)
{
    struct Receiver : XmlReceiver {
        const ElementVisitor* visitor = nullptr;
        XmlAttributes attributes;

        void attribute(std::string_view name, std::string_view value) override
        {
            attributes[std::string(name)] = value;
        }
        void open(std::string_view element) override
        {
            (*visitor)(element, attributes);
            attributes.clear();
        }
    } receiver;
    receiver.visitor = &visitor;
    package.parse(part, receiver);
}

struct Relationship {
    std::string id;
    std::string type;
    std::string part;
};

/// The parts that `part` refers to. The empty name stands for the package itself.
std::vector<Relationship> relationshipsOf(const Package& package, const std::string& part)
{
    const std::string folder = part.substr(0, part.rfind('/') + 1);
    std::vector<Relationship> found;
    visitElements(package, folder + "_rels/" + part.substr(folder.size()) + ".rels",
                  [&](std::string_view element, XmlAttributes& attributes) {
                      const std::string& target = attributes["Target"];
                      const std::string& type = attributes["Type"];
                      if (element == "Relationship") {
                          found.push_back({attributes["Id"], type.substr(type.rfind('/') + 1),
                                           target.starts_with('/') ? target.substr(1) : folder + target});
                      }
                  });
    return found;
}

bool showsDate(const std::string& id, const std::string& formatCode)
{
    if (formatCode.empty()) {
        const double builtIn = parseNumber(id).value_or(0);
        return (builtIn >= 14 && builtIn <= 22) || (builtIn >= 27 && builtIn <= 36) || builtIn == 45 || builtIn == 47 ||
               (builtIn >= 50 && builtIn <= 58);
    }
    const std::string code = asciiLowered(formatCode);
    // [h] is a duration, which stays a number.
    if (code.find("[h") != std::string::npos)
        return false;
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == '"' || code[at] == '[')
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else if (code[at] == '0' || code[at] == '#')
            return false;
        else if (std::string_view("ymdhs").find(code[at]) != std::string_view::npos)
            return true;
    }
    return false;
}

std::vector<bool> readDateStyles(const Package& package, const std::string& part)
{
    std::vector<bool> dateStyles;
    std::map<std::string, std::string> codes;
    bool inCellStyles = false;
    visitElements(package, part, [&](std::string_view element, XmlAttributes& attributes) {
        if (element == "numFmt")
            codes.emplace(attributes["numFmtId"], attributes["formatCode"]);
        else if (element == "cellXfs" || element == "cellStyleXfs")
            inCellStyles = element == "cellXfs";
        else if (element == "xf" && inCellStyles)
            dateStyles.push_back(showsDate(attributes["numFmtId"], codes[attributes["numFmtId"]]));
    });
    return dateStyles;
}

struct WorkbookIndex {
    std::vector<std::string> names;
    std::vector<std::string> parts;
    std::vector<bool> hidden;
    WorkbookTables tables;
};

WorkbookIndex readWorkbookIndex(const Package& package)
{
    if (!package.contains("_rels/.rels"))
        throw Error(phrase("This archive is not an XLSX workbook. Unpack it, or save the table as XLSX or CSV."));
    const std::vector<Relationship> roots = relationshipsOf(package, "");
    const auto workbook = std::ranges::find(roots, "officeDocument", &Relationship::type);
    if (workbook == roots.end() || !workbook->part.ends_with(".xml"))
        refuseDamagedWorkbook();

    WorkbookIndex index;
    std::map<std::string, std::string> sheetParts;
    std::map<std::string, std::string> partOfType;
    for (const Relationship& relationship : relationshipsOf(package, workbook->part)) {
        if (relationship.type == "worksheet")
            sheetParts[relationship.id] = relationship.part;
        else if (package.contains(relationship.part))
            partOfType[relationship.type] = relationship.part;
    }
    if (partOfType.contains("sharedStrings"))
        index.tables.strings = readSharedStrings(package, partOfType["sharedStrings"]);
    if (partOfType.contains("styles"))
        index.tables.dateStyles = readDateStyles(package, partOfType["styles"]);
    visitElements(package, workbook->part, [&](std::string_view element, XmlAttributes& attributes) {
        if (element == "workbookPr" && attributes.contains("date1904")) {
            index.tables.countsFrom1904 = attributes["date1904"] == "1" || attributes["date1904"] == "true";
        } else if (const auto part = sheetParts.find(attributes["id"]);
                   element == "sheet" && part != sheetParts.end()) {
            index.names.push_back(attributes["name"]);
            index.parts.push_back(part->second);
            index.hidden.push_back(asciiLowered(attributes["state"]).ends_with("hidden"));
        }
    });
    if (index.names.empty())
        refuseDamagedWorkbook();
    return index;
}

std::size_t namedSheet(const WorkbookIndex& index, const std::string& wanted)
{
    if (const std::optional<std::size_t> named = findName(index.names, wanted))
        return *named;
    for (std::size_t sheet = 0; sheet < index.names.size(); ++sheet) {
        if (std::to_string(sheet + 1) == wanted)
            return sheet;
    }
    throw Error(phrase("There is no sheet \"%1\". The sheets are: %2.", wanted, listedBriefly(index.names, 20)));
}

/// A cover sheet or a page of notes gives way to a later sheet that looks more like a table.
std::pair<std::size_t, SheetText> likeliestSheet(const Package& package, const WorkbookIndex& index)
{
    constexpr std::size_t mostSheetsTried = 20;
    const auto rank = [](const SheetText& sheet) {
        return sheet.width < 2 ? std::min<std::size_t>(sheet.filledRows, 1)
                               : std::min<std::size_t>(sheet.filledRows, 10);
    };
    std::pair<std::size_t, SheetText> best;
    for (std::size_t sheet = 0; sheet < std::min(index.names.size(), mostSheetsTried) && rank(best.second) < 10;
         ++sheet) {
        if (index.hidden[sheet])
            continue;
        SheetText text = readSheet(package, index.parts[sheet], index.tables);
        if (rank(text) > 2 * rank(best.second))
            best = {sheet, std::move(text)};
    }
    return best;
}

} // namespace

OpenedTable openWorkbook(const TextBytes& bytes, const ReadOptions& options,
                         const std::vector<std::string>& expectedNames, const RunContext& context)
{
    Buffer<char> scratch;
    const Package package(bytes.read(0, bytes.size(), scratch), context);
    const WorkbookIndex index = readWorkbookIndex(package);
    std::size_t chosen = 0;
    SheetText sheet;
    if (options.sheet.empty()) {
        std::tie(chosen, sheet) = likeliestSheet(package, index);
    } else {
        chosen = namedSheet(index, options.sheet);
        sheet = readSheet(package, index.parts[chosen], index.tables);
    }
    if (sheet.width == 0)
        throw Error(phrase("The sheet \"%1\" is empty.", index.names[chosen]));
    if (!isUtf8(sheet.text))
        refuseDamagedWorkbook();

    OpenedTable table = openCsv(TextBytes(std::move(sheet.text)),
                                {.expectedNames = expectedNames, .sheetWidth = sheet.width}, options, context);
    table.format.kind = TableFormat::Kind::Xlsx;
    table.format.sheets = index.names;
    table.format.settings.sheet = index.names[chosen];
    if (options.sheet.empty() && index.names.size() > 1) {
        table.findings.push_back({Finding::Level::Note, phrase("The sheet \"%1\" was read. The workbook has: %2.",
                                                               index.names[chosen], listedBriefly(index.names, 5))});
    }
    if (sheet.uncomputed > 0) {
        table.findings.push_back(
            {Finding::Level::Warning, phrase("Formulas that were saved without a result are missing (%1 of them). Open "
                                             "the workbook in a spreadsheet program and save it again.",
                                             sheet.uncomputed)});
    }
    return table;
}

} // namespace thymus
