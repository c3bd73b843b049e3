#include "core/io/xlsx/package.h"

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"

#include <orcus/sax_parser.hpp>
#include <zip.h>

#include <cstdlib>
#include <stdexcept>

namespace thymus {
namespace {

/// The parser stops where the root closes, but would run past the end of a part that is cut short.
/// This closes any open reference or quote, and is then an error.
constexpr std::string_view partEnding = R"(;'"<<<<<<<<)";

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

/// The parser aborts the program on a character reference that is past Unicode.
void checkCharacterReferences(const std::string& text)
{
    constexpr long long lastCharacter = 0x10FFFF;
    for (std::size_t at = text.find("&#"); at != std::string::npos; at = text.find("&#", at + 2)) {
        const bool hexadecimal = text[at + 2] == 'x';
        const long long character = std::strtoll(&text[at + (hexadecimal ? 3 : 2)], nullptr, hexadecimal ? 16 : 10);
        if (character < 0 || character > lastCharacter)
            refuseDamagedWorkbook();
    }
}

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
    text.reserve(entry.size + partEnding.size());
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
    if (text.empty())
        return;
    text += partEnding;
    checkCharacterReferences(text);
    SaxAdapter adapter(receiver, m_context);
    try {
        orcus::sax_parser<SaxAdapter>(text.data(), text.size(), adapter).parse();
    } catch (const orcus::general_error&) {
        refuseDamagedWorkbook();
    } catch (const std::invalid_argument&) {
        // From a character reference that is not a number.
        refuseDamagedWorkbook();
    }
}

} // namespace thymus
