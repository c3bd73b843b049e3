#include "core/io/sheets/xml_part.h"

#include "core/io/sheets/sheet.h"

namespace thymus {
namespace {

void parseInPlace(pugi::xml_document& document, std::span<char> bytes, bool isPiece)
{
    // A blank between two runs of text is part of the cell.
    const unsigned options =
        pugi::parse_escapes | pugi::parse_cdata | pugi::parse_ws_pcdata | (isPiece ? pugi::parse_fragment : 0);
    const pugi::xml_parse_result result = document.load_buffer_inplace(
        bytes.data(), bytes.size(), options, isPiece ? pugi::encoding_utf8 : pugi::encoding_auto);
    if (result.status == pugi::status_out_of_memory)
        throw std::bad_alloc();
    if (!result && !bytes.empty())
        refuseDamagedWorkbook();
}

} // namespace

std::string_view localName(const char* name)
{
    const char* start = name;
    for (; *name != 0; ++name)
        start = *name == ':' ? name + 1 : start;
    return {start, name};
}

bool isNamed(pugi::xml_node node, std::string_view name)
{
    return localName(node.name()) == name;
}

pugi::xml_node childNamed(pugi::xml_node node, std::string_view name)
{
    return node.find_child([&](pugi::xml_node child) { return isNamed(child, name); });
}

std::string_view attributeOf(pugi::xml_node node, std::string_view name)
{
    return node.find_attribute([&](pugi::xml_attribute attribute) { return localName(attribute.name()) == name; })
        .value();
}

XmlPart::XmlPart(Buffer<char> bytes, std::string_view list, std::string_view item)
    : m_bytes(std::move(bytes)), m_list(list), m_item(item)
{
    if (!list.empty())
        cutOutItems();
    parseInPlace(m_document, m_pieces.empty() ? std::span<char>(m_bytes) : std::span<char>(m_frame), false);
}

void XmlPart::cutOutItems()
{
    constexpr std::size_t pieceBytes = std::size_t{128} << 10;
    constexpr std::size_t none = std::string_view::npos;
    const std::string_view text(m_bytes.data(), m_bytes.size());
    const std::size_t close = text.rfind(m_list + '>');
    const std::size_t end = text.rfind("</", close);
    if (close == none || end == none || text.find('>', end) != close + m_list.size())
        return;
    const std::string prefix(text.substr(end + 2, close - end - 2));
    const std::size_t open = text.find('>', text.find('<' + prefix + m_list));
    if (open >= end)
        return;
    const std::string itemEnd = "</" + prefix + m_item + '>';
    for (std::size_t begin = open + 1; begin < end; begin += m_pieces.back().size()) {
        const std::size_t cut = text.substr(0, end).find(itemEnd, begin + pieceBytes);
        m_pieces.emplace_back(m_bytes.data() + begin, (cut == none ? end : cut + itemEnd.size()) - begin);
    }
    m_frame.append(text.substr(0, open + 1)).append(text.substr(end));
}

void XmlPart::forEachItem(std::size_t piece, const std::function<void(pugi::xml_node)>& visit)
{
    pugi::xml_document own;
    pugi::xml_node list = own;
    if (m_pieces.empty())
        list = isNamed(root(), m_list) ? root() : childNamed(root(), m_list);
    else
        parseInPlace(own, m_pieces[piece], true);
    for (const pugi::xml_node item : list) {
        if (isNamed(item, m_item))
            visit(item);
    }
}

} // namespace thymus
