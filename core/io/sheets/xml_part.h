#pragma once

#include "core/base/buffer.h"

#include <pugixml.hpp>

#include <functional>
#include <span>
#include <string_view>

namespace thymus {

/// Without its prefix.
std::string_view localName(const char* name);
/// These go by local names, since each program chooses its own prefixes.
bool isNamed(pugi::xml_node node, std::string_view name);
pugi::xml_node childNamed(pugi::xml_node node, std::string_view name);
std::string_view attributeOf(pugi::xml_node node, std::string_view name);

/// An XML file of a workbook. Throws `Error` if it is damaged.
class XmlPart {
public:
    /// The `item` elements inside `list`, such as a sheet's rows, are cut out in pieces that can be parsed in
    /// parallel. Each piece's tree is small, and stays in the processor's cache.
    explicit XmlPart(Buffer<char> bytes, std::string_view list = {}, std::string_view item = {});

    pugi::xml_node root() const { return m_document.document_element(); }
    std::size_t pieceCount() const { return std::max<std::size_t>(m_pieces.size(), 1); }
    /// Once for each piece.
    void forEachItem(std::size_t piece, const std::function<void(pugi::xml_node)>& visit);

private:
    void cutOutItems();

    Buffer<char> m_bytes;
    std::string m_list;
    std::string m_item;
    std::vector<std::span<char>> m_pieces;
    /// All but the pieces.
    std::string m_frame;
    pugi::xml_document m_document;
};

} // namespace thymus
