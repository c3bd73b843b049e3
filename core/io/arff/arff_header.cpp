#include "core/io/arff/arff_header.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/arff/arff_syntax.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/text/byte_scan.h"

#include <unordered_set>

namespace thymus {
namespace {

/// The lines of a text, one by one. A line lives until the next is asked for.
class HeaderLines {
public:
    HeaderLines(const TextBytes& text, std::size_t offset) : m_text(text), m_offset(offset) {}

    std::optional<std::string_view> next()
    {
        // A head may end between the two bytes of a line end, so its last line is read again with the next head.
        if (m_rest.find_first_of("\r\n") + 1 >= m_rest.size())
            m_rest = headOf(m_text, m_offset, m_scratch);
        if (m_rest.empty())
            return std::nullopt;
        const std::string_view line = m_rest.substr(0, m_rest.find_first_of("\r\n"));
        const std::size_t size = afterLineEnd(m_rest, line.size());
        m_rest.remove_prefix(size);
        m_offset += size;
        ++m_number;
        return line;
    }

    std::size_t number() const { return m_number; }
    TextPart remainder() const { return {m_offset, m_text.size() - m_offset, m_number + 1}; }

private:
    const TextBytes& m_text;
    std::size_t m_offset;
    std::size_t m_number = 0;
    Buffer<char> m_scratch;
    std::string_view m_rest;
};

void takeLabels(ArffTokens& tokens, Attribute& attribute)
{
    attribute.type = ColumnType::Nominal;
    attribute.declared = true;
    std::unordered_set<std::string_view> seen;
    for (ArffTokens::Token label = tokens.next(); label.kind != ArffTokens::Kind::Close; label = tokens.next()) {
        if (!label.isValue())
            tokens.refuse(phrase("the values of %1 need a closing brace on the same line.", attribute.name));
        if (!seen.insert(label.text).second)
            tokens.refuse(phrase("%1 declares the value %2 twice.", attribute.name, quotedBriefly(label.text)));
        attribute.labels.emplace_back(label.text);
    }
}

void takeAttribute(ArffTokens& tokens, OpenedTable& table)
{
    const ArffTokens::Token name = tokens.next();
    if (!name.isValue())
        tokens.refuse(phrase("the attribute has no name."));
    Attribute& attribute = table.attributes.emplace_back(Attribute{std::string(name.text)});
    std::string& datePattern = table.declarations.emplace_back().datePattern;
    requireColumnLimit(table.attributes.size());

    const ArffTokens::Token type = tokens.next();
    const std::string word = asciiLowered(type.text);
    if (type.kind == ArffTokens::Kind::Open) {
        takeLabels(tokens, attribute);
    } else if (word == "string") {
        attribute.type = ColumnType::Text;
    } else if (word == "date") {
        attribute.type = ColumnType::Date;
        const ArffTokens::Token pattern = tokens.next();
        datePattern = pattern.isValue() ? pattern.text : "yyyy-MM-dd'T'HH:mm:ss";
    } else if (word == "relational") {
        tokens.refuse(phrase("%1 is a relational attribute, a table inside each cell. Thymus reads flat tables only: "
                             "flatten it first, as WEKA's MultiInstanceToPropositional filter does.",
                             attribute.name));
    } else if (word != "numeric" && word != "real" && word != "integer") {
        tokens.refuse(phrase("%1 has the unknown type %2. Use numeric, string, date or a list in braces, and quote a "
                             "name that holds a space.",
                             attribute.name, quotedBriefly(type.text)));
    }
}

} // namespace

bool isArff(const TableSource& source)
{
    HeaderLines lines(source.bytes, source.offset);
    while (const std::optional<std::string_view> line = lines.next()) {
        const std::string start = asciiLowered(trimmed(*line).substr(0, 10));
        if (!start.empty() && start[0] != '%')
            return start.starts_with("@relation") || start == "@attribute";
    }
    return false;
}

OpenedTable openArff(const TableSource& source)
{
    OpenedTable table;
    HeaderLines lines(source.bytes, source.offset);
    while (const std::optional<std::string_view> line = lines.next()) {
        source.context.throwIfStopped();
        if (!isUtf8(*line))
            throw NotUtf8();
        std::deque<std::string> unescaped;
        ArffTokens tokens(*line, lines.number(), unescaped);
        const ArffTokens::Token first = tokens.next();
        const std::string keyword = asciiLowered(first.text);
        if (keyword == "@attribute") {
            takeAttribute(tokens, table);
        } else if (keyword == "@data") {
            if (table.attributes.empty() || tokens.next().kind != ArffTokens::Kind::End)
                tokens.refuse(phrase("@data must follow the attributes, on a line of its own."));
            table.rows = std::make_shared<TextRows>(source.bytes, lines.remainder(),
                                                    std::make_unique<ArffSyntax>(table.attributes), source.context);
            return table;
        } else if (first.kind != ArffTokens::Kind::End && !keyword.starts_with("@relation")) {
            tokens.refuse(phrase("expected @attribute or @data, but found %1.", quotedBriefly(first.text)));
        }
    }
    throw Error(phrase("The ARFF header is not followed by @data."));
}

} // namespace thymus
