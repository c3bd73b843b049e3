#include "core/io/xlsx/package.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/text/byte_scan.h"

#include <orcus/sax_parser.hpp>
#include <zip.h>

namespace thymus {
namespace {

class SaxAdapter : public orcus::sax_handler {
public:
    SaxAdapter(XmlReceiver& receiver, const RunContext& context) : m_receiver(receiver), m_context(context) {}

    // NOLINTBEGIN(readability-identifier-naming): orcus chooses these names
    void start_element(const orcus::sax::parser_element& element)
    {
        if (++m_elements % 4096 == 0)
            m_context.throwIfStopped();
        m_receiver.open(element.name);
    }
    void end_element(const orcus::sax::parser_element& element) { m_receiver.close(element.name); }
    // NOLINTEND(readability-identifier-naming)
    void characters(std::string_view text, bool /*transient*/) { m_receiver.characters(text); }
    void attribute(const orcus::sax::parser_attribute& found) { m_receiver.attribute(found.name, found.value); }

private:
    XmlReceiver& m_receiver;
    const RunContext& m_context;
    std::size_t m_elements = 0;
};

} // namespace

void refuseDamagedWorkbook()
{
    throw Error(phrase("The file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."));
}

Package::Package(std::string_view bytes, RunContext context) : m_context(std::move(context))
{
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (archive == nullptr) {
        zip_source_free(source);
        refuseDamagedWorkbook();
    }
    m_archive.reset(archive, zip_discard);
}

bool Package::contains(const std::string& part) const
{
    return zip_name_locate(m_archive.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::string Package::unpacked(const std::string& part) const
{
    zip_stat_t entry;
    if (zip_stat(m_archive.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0)
        refuseDamagedWorkbook();
    if (entry.size > maxUnpackedMegabytes << 20) {
        throw Error(phrase("A part of the workbook unpacks to more than the limit of %1 MB. Save the sheet as CSV.",
                           maxUnpackedMegabytes));
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(m_archive.get(), entry.index, 0),
                                                                  zip_fclose);
    if (!file)
        refuseDamagedWorkbook();
    std::string text;
    text.reserve(entry.size + textPadding);
    Buffer<char> piece(std::size_t{256} << 10);
    while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
        if (count < 0 || text.size() + count > entry.size)
            refuseDamagedWorkbook();
        text.append(piece.data(), count);
        m_context.throwIfStopped();
    }
    return text;
}

void Package::parse(const std::string& part, XmlReceiver& receiver) const
{
    std::string text = unpacked(part);
    const std::size_t size = text.size();
    // On a part that is cut short, the parser looks a few bytes past the end.
    text.append(textPadding, '\0');
    SaxAdapter adapter(receiver, m_context);
    try {
        if (size > 0)
            orcus::sax_parser<SaxAdapter>(text.data(), size, adapter).parse();
    } catch (const orcus::general_error&) {
        refuseDamagedWorkbook();
    }
}

} // namespace thymus
