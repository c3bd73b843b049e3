#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace thymus {

/// Splits one line as WEKA does: commas and blanks separate, % starts a comment, and both kinds of quotation
/// mark take backslash escapes.
class ArffTokens {
public:
    enum class Kind { End, Word, Quoted, Open, Close };

    struct Token {
        Kind kind = Kind::End;
        std::string_view text;

        bool isValue() const { return kind == Kind::Word || kind == Kind::Quoted; }
        bool isMissing() const { return kind == Kind::Word && text == "?"; }
    };

    /// Tokens with escapes are kept in `store`, padded like the text.
    ArffTokens(std::string_view line, std::size_t number, std::deque<std::string>& store)
        : m_rest(line), m_number(number), m_store(&store)
    {
    }

    Token next();
    std::size_t lineNumber() const { return m_number; }
    /// Throws an `Error` that gives the line's number.
    [[noreturn]] void refuse(const std::string& reason) const;

private:
    std::string_view takeQuoted();

    std::string_view m_rest;
    std::size_t m_number;
    std::deque<std::string>* m_store;
};

} // namespace thymus
