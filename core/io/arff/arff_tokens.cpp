#include "core/io/arff/arff_tokens.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

bool separatesTokens(char byte)
{
    return static_cast<unsigned char>(byte) <= ' ' || byte == ',';
}

} // namespace

ArffTokens::Token ArffTokens::next()
{
    while (!m_rest.empty() && separatesTokens(m_rest[0]))
        m_rest.remove_prefix(1);
    if (m_rest.empty() || m_rest[0] == '%')
        return {};
    const char first = m_rest[0];
    if (first == '\'' || first == '"')
        return {Kind::Quoted, takeQuoted()};
    const auto endsWord = [](char byte) { return separatesTokens(byte) || byte == '{' || byte == '}' || byte == '%'; };
    const std::size_t size = std::max<std::size_t>(1, std::ranges::find_if(m_rest, endsWord) - m_rest.begin());
    const Token token{first == '{' ? Kind::Open : first == '}' ? Kind::Close : Kind::Word, m_rest.substr(0, size)};
    m_rest.remove_prefix(size);
    return token;
}

std::string_view ArffTokens::takeQuoted()
{
    std::size_t close = 1;
    bool escaped = false;
    for (; close < m_rest.size() && m_rest[close] != m_rest[0]; ++close) {
        if (m_rest[close] == '\\') {
            escaped = true;
            ++close;
        }
    }
    if (close >= m_rest.size())
        refuse(phrase("a quotation mark is not closed."));
    const std::string_view written = m_rest.substr(1, close - 1);
    m_rest.remove_prefix(close + 1);
    if (!escaped)
        return written;

    std::string& text = m_store->emplace_back();
    for (std::size_t at = 0; at < written.size(); ++at) {
        if (written[at] != '\\') {
            text += written[at];
            continue;
        }
        const char code = written[++at];
        text += code == 'n' ? '\n' : code == 't' ? '\t' : code == 'r' ? '\r' : code;
    }
    const std::size_t size = text.size();
    text.append(sizeof(std::uint64_t), '\0');
    return {text.data(), size};
}

void ArffTokens::refuse(const std::string& reason) const
{
    throw Error(phrase("Line %1: %2", m_number, reason));
}

} // namespace thymus
