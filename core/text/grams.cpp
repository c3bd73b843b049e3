#include "core/text/grams.h"

#include <nlohmann/json.hpp>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace thymus {
namespace {

bool isSyllable(UChar32 character)
{
    constexpr UChar32 firstSyllable = 0x2E80;
    if (character < firstSyllable)
        return false;
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(character, &status);
    return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA ||
           script == USCRIPT_HANGUL;
}

} // namespace

Json GramKind::toJson() const
{
    return {{"characters", characters}, {"shortest", shortest}, {"longest", longest}, {"marks", marks}};
}

GramKind GramKind::fromJson(const Json& json)
{
    const GramKind kind{
        json.at("characters").get<bool>(), static_cast<int>(storedIndex(json.at("shortest"), maxGramWords + 1)),
        static_cast<int>(storedIndex(json.at("longest"), maxGramWords + 1)), json.at("marks").get<bool>()};
    requireStored(kind.shortest >= (kind.marks ? 2 : 1), "length of phrases");
    return kind;
}

std::span<const Gram> GramFinder::find(const Tokens& tokens, const GramKind& kind)
{
    m_grams.clear();
    if (tokens.size() == 0)
        return m_grams;
    if (kind.characters) {
        listCharacters(tokens);
        findRuns();
    } else {
        findPhrases(tokens, kind);
    }
    return m_grams;
}

void GramFinder::findPhrases(const Tokens& tokens, const GramKind& kind)
{
    // Word w is item w + 1, between the two marks.
    const auto words = static_cast<std::uint32_t>(tokens.size());
    const std::uint32_t end = words + (kind.marks ? 2 : 1);
    m_grams.resize(std::size_t{end} * maxGramWords);
    Gram* next = m_grams.data();
    for (std::uint32_t length = kind.shortest; length <= static_cast<std::uint32_t>(kind.longest); ++length) {
        for (std::uint32_t item = kind.marks ? 0 : 1; item + length <= end; ++item) {
            const std::uint32_t begin = tokens.starts[item];
            *next++ = {tokens.joined.data() + begin, tokens.starts[item + length] - begin - 1, std::max(item, 1U) - 1,
                       std::min(item + length - 1, words) - 1};
        }
    }
    m_grams.resize(next - m_grams.data());
}

/// With a space around each word, except beside a syllable: those scripts leave the ends of words to the reader.
void GramFinder::listCharacters(const Tokens& tokens)
{
    m_letters.clear();
    m_characters.clear();
    const auto addSpace = [this](std::uint32_t nextWord) {
        if (m_characters.empty() || !m_characters.back().syllable) {
            m_characters.push_back({static_cast<std::uint32_t>(m_letters.size()), nextWord, false});
            m_letters += ' ';
        }
    };
    for (std::uint32_t word = 0; word < tokens.size(); ++word) {
        const std::string_view spelling = tokens.word(word);
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(spelling.data());
        const auto size = static_cast<std::int32_t>(spelling.size());
        for (std::int32_t at = 0; at < size;) {
            const std::int32_t begin = at;
            UChar32 character = 0;
            U8_NEXT(bytes, at, size, character); // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro
            const bool syllable = isSyllable(character);
            if (begin == 0 && !syllable)
                addSpace(word);
            m_characters.push_back({static_cast<std::uint32_t>(m_letters.size() + begin), word, syllable});
        }
        m_letters += spelling;
    }
    addSpace(static_cast<std::uint32_t>(tokens.size()));
    m_characters.push_back({static_cast<std::uint32_t>(m_letters.size()), 0, false});
}

void GramFinder::findRuns()
{
    constexpr std::size_t lengths = 3;
    const std::size_t count = m_characters.size() - 1;
    m_grams.resize(lengths * count);
    Gram* next = m_grams.data();
    for (std::size_t first = 0; first < count; ++first) {
        const Character& start = m_characters[first];
        const std::size_t shortest = start.syllable ? 1 : 3;
        for (std::size_t end = first + shortest; end <= std::min(count, first + shortest + lengths - 1); ++end) {
            // A space belongs to the word after it, which a run that ends there has not reached.
            const Character& last = m_characters[end - 1];
            *next++ = {m_letters.data() + start.start, m_characters[end].start - start.start, start.word,
                       last.word - (m_letters[last.start] == ' ' ? 1 : 0)};
        }
    }
    m_grams.resize(next - m_grams.data());
}

} // namespace thymus
