#include "tests/support/workbook.h"

#include <zip.h>

namespace thymus::test {

void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& parts)
{
    zip_t* archive = zip_open(path.string().c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : parts)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_close(archive);
}

void writeOds(const std::filesystem::path& path, const std::string& rows)
{
    writeZip(path, {{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"},
                    {"content.xml", "<o:document-content><o:body><o:spreadsheet><t:table t:name='One'>" + rows +
                                        "</t:table></o:spreadsheet></o:body></o:document-content>"}});
}

void writeWorkbook(const std::filesystem::path& path, const std::string& rows, const std::string& properties,
                   const std::string& afterRows)
{
    const auto link = [](const std::string& id, const std::string& type, const std::string& target) {
        return "<Relationship Id='" + id + "' Type='x/" + type + "' Target='" + target + "'/>";
    };
    const std::map<std::string, std::string> parts{
        {"_rels/.rels", "<r>" + link("a", "officeDocument", "xl/workbook.xml") + "</r>"},
        {"xl/_rels/workbook.xml.rels", "<r>" + link("a", "worksheet", "../xl/./one.xml") +
                                           link("b", "worksheet", "/xl/two.xml") + link("c", "sharedStrings", "s.xml") +
                                           link("d", "styles", "f.xml") + "</r>"},
        {"xl/workbook.xml",
         "<?xml version='1.0'?><workbook>" + properties +
             "<sheets><sheet name='Cover' r:id='a'/><sheet name='R&amp;D' r:id='b'/></sheets></workbook>"},
        {"xl/s.xml", "<sst><si><t>x</t></si><si><r><t>a, </t></r><r><t>\"b\"</t></r><rPh><t>hint</t></rPh></si></sst>"},
        {"xl/f.xml",
         "<s><numFmts><numFmt numFmtId='164' formatCode='0.0&quot; days&quot;'/><numFmt numFmtId='165' "
         "formatCode='[h]:mm'/><numFmt numFmtId='166' formatCode='00000'/></numFmts><cellStyleXfs><xf numFmtId='14'/>"
         "</cellStyleXfs><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='164'/><xf numFmtId='9'/>"
         "<xf numFmtId='20'/><xf numFmtId='165'/><xf numFmtId='166'/></cellXfs></s>"},
        {"xl/one.xml",
         "<w><sheetData><row>" + wordCell("Notes") + "</row><row>" + wordCell("draft") + "</row></sheetData></w>"},
        {"xl/two.xml", "<w><sheetData>" + rows + "</sheetData>" + afterRows + "</w>"}};
    writeZip(path, parts);
}

std::string wordCell(const std::string& text)
{
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
}

} // namespace thymus::test
