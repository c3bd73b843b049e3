#pragma once

#include "core/base/buffer.h"

#include <bit>
#include <cstdint>
#include <string_view>

namespace thymus {

/// The reader loads whole words and vectors, so this many bytes must be readable after any text that it scans.
inline constexpr std::size_t textPadding = 128;

/// Ends are "\n", "\r\n" or "\r". The text is padded.
std::size_t countLineEnds(std::string_view text);

inline bool isLineEnd(char byte)
{
    return byte == '\n' || byte == '\r';
}

/// The start of the next line, given the place of a line end or the text's size.
inline std::size_t afterLineEnd(std::string_view text, std::size_t at)
{
    const bool pair = at + 1 < text.size() && text[at] == '\r' && text[at + 1] == '\n';
    return std::min(text.size(), at + (pair ? 2 : 1));
}

/// Where a few chosen bytes stand in a padded text, a bit for each place. The text's size is marked too.
class ByteMarks {
public:
    class Cursor {
    public:
        Cursor(const std::uint64_t* words, std::size_t at)
            : m_words(words), m_word(at / 64), m_bits(words[m_word] & (~std::uint64_t{0} << (at % 64)))
        {
        }

        /// Not to be called again once it has returned the text's size.
        std::size_t next()
        {
            while (m_bits == 0)
                m_bits = m_words[++m_word];
            const std::size_t at = m_word * 64 + std::countr_zero(m_bits);
            m_bits &= m_bits - 1;
            return at;
        }

    private:
        const std::uint64_t* m_words;
        std::size_t m_word;
        std::uint64_t m_bits;
    };

    ByteMarks(std::string_view text, std::string_view wanted);

    Cursor from(std::size_t at) const { return {m_words.data(), at}; }

private:
    Buffer<std::uint64_t> m_words;
};

} // namespace thymus
