#include "tests/support/workbook.h"

#include <zip.h>

#include <map>

namespace thymus::test {

void writeWorkbook(const std::filesystem::path& path, const std::string& rows, const std::string& properties)
{
    const auto link = [](const std::string& id, const std::string& type, const std::string& target) {
        return "<Relationship Id='" + id + "' Type='x/" + type + "' Target='" + target + "'/>";
    };
    const std::map<std::string, std::string> parts{
        {"_rels/.rels", "<r>" + link("a", "officeDocument", "xl/workbook.xml") + "</r>"},
        {"xl/_rels/workbook.xml.rels", "<r>" + link("a", "worksheet", "one.xml") +
                                           link("b", "worksheet", "/xl/two.xml") + link("c", "sharedStrings", "s.xml") +
                                           link("d", "styles", "f.xml") + "</r>"},
        {"xl/workbook.xml", "<?xml version='1.0'?><workbook>" + properties +
                                "<sheet name='Cover' r:id='a'/><sheet name='R&amp;D' r:id='b'/></workbook>"},
        {"xl/s.xml", "<sst><si><t>x</t></si><si><r><t>a, </t></r><r><t>\"b\"</t></r><rPh><t>hint</t></rPh></si></sst>"},
        {"xl/f.xml", "<s><numFmt numFmtId='164' formatCode='0.0&quot; days&quot;'/><cellStyleXfs><xf numFmtId='14'/>"
                     "</cellStyleXfs><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='164'/></cellXfs></s>"},
        {"xl/one.xml", "<w><row>" + wordCell("Notes") + "</row><row>" + wordCell("draft") + "</row></w>"},
        {"xl/two.xml", "<w>" + rows + "</w>"}};
    zip_t* archive = zip_open(path.string().c_str(), ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : parts)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
    zip_close(archive);
}

std::string wordCell(const std::string& text)
{
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
}

} // namespace thymus::test
