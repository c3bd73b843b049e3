#include "core/text/tokenizer.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QString>
#include <libstemmer.h>
#include <nlohmann/json.hpp>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>

namespace thymus {
namespace {

bool isAsciiLetter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

bool isNameByte(char byte)
{
    return isAsciiLetter(byte) || (byte >= '0' && byte <= '9') || byte == '_';
}

bool isBlankByte(char byte)
{
    return static_cast<unsigned char>(byte) <= ' ';
}

void requireIcu(UErrorCode status)
{
    if (U_FAILURE(status))
        throw Error(phrase("The ICU library could not split a text into words (%1).", u_errorName(status)));
}

/// It is slow to make, and serves one thread.
icu::BreakIterator& wordBreaker()
{
    thread_local const std::unique_ptr<icu::BreakIterator> breaker = [] {
        UErrorCode status = U_ZERO_ERROR;
        std::unique_ptr<icu::BreakIterator> made(
            icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
        requireIcu(status);
        return made;
    }();
    return *breaker;
}

std::string normalisedWord(std::string_view text, bool foldCase)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* form =
        foldCase ? icu::Normalizer2::getNFKCCasefoldInstance(status) : icu::Normalizer2::getNFKCInstance(status);
    requireIcu(status);
    std::string word;
    icu::StringByteSink<std::string> sink(&word);
    form->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
    requireIcu(status);
    constexpr std::string_view curlyApostrophe = "’";
    for (std::size_t at = 0; (at = word.find(curlyApostrophe, at)) != std::string::npos;)
        word.replace(at, curlyApostrophe.size(), 1, '\'');
    return word;
}

/// Empty if no letter or symbol is left, as of "3.5".
std::string withoutDigits(std::string_view word)
{
    QString wide = QString::fromUtf8(word);
    const qsizetype before = wide.size();
    wide.removeIf([](QChar character) { return character.isDigit(); });
    const bool onlyMarks = std::ranges::all_of(wide, [](QChar character) { return character.isPunct(); });
    return wide.size() < before && onlyMarks ? std::string() : wide.toStdString();
}

/// The length of the link or mention that starts here, if the rules remove it; otherwise 0.
std::size_t removedLength(std::string_view chunk, std::size_t at, const TokenRules& rules)
{
    if (at > 0 && isNameByte(chunk[at - 1]))
        return 0;
    const std::string_view rest = chunk.substr(at);
    const auto startsWith = [&](std::string_view start) {
        return qstrnicmp(rest.data(), static_cast<qsizetype>(std::min(rest.size(), start.size())), start.data(),
                         std::ssize(start)) == 0;
    };
    if (rules.removeLinks && (startsWith("http://") || startsWith("https://") || startsWith("www.")))
        return std::ranges::find_if(rest, [](char byte) { return (byte & 0x80) != 0; }) - rest.begin();
    if (rules.removeMentions && rest.size() > 1 && rest[0] == '@' && isNameByte(rest[1]))
        return std::find_if_not(rest.begin() + 1, rest.end(), isNameByte) - rest.begin();
    return 0;
}

} // namespace

Json TokenRules::toJson() const
{
    return {{"remove_links", removeLinks},
            {"remove_mentions", removeMentions},
            {"remove_punctuation", removePunctuation},
            {"fold_case", foldCase},
            {"replacements", replacements},
            {"remove_digits", removeDigits},
            {"stop_words", stopWords},
            {"stemmer", stemmer}};
}

TokenRules TokenRules::fromJson(const Json& json)
{
    TokenRules rules;
    json.at("remove_links").get_to(rules.removeLinks);
    json.at("remove_mentions").get_to(rules.removeMentions);
    json.at("remove_punctuation").get_to(rules.removePunctuation);
    json.at("fold_case").get_to(rules.foldCase);
    json.at("replacements").get_to(rules.replacements);
    json.at("remove_digits").get_to(rules.removeDigits);
    json.at("stop_words").get_to(rules.stopWords);
    json.at("stemmer").get_to(rules.stemmer);
    requireStored(rules.stemmer.empty() || std::ranges::count(stemmerLanguages(), rules.stemmer) > 0, "stemmer");
    return rules;
}

std::vector<std::string> stemmerLanguages()
{
    std::vector<std::string> languages;
    for (const char** name = sb_stemmer_list(); *name != nullptr; ++name)
        languages.emplace_back(*name);
    return languages;
}

std::string caseFolded(std::string_view text)
{
    return normalisedWord(text, true);
}

Tokenizer::Tokenizer(const TokenRules& rules)
    : m_rules(rules),
      m_stemmer(rules.stemmer.empty() ? nullptr : sb_stemmer_new(rules.stemmer.c_str(), "UTF_8"), sb_stemmer_delete)
{
}

const Tokens& Tokenizer::split(std::string_view text)
{
    constexpr std::size_t mostRememberedBytes = 8 << 20;
    if (m_spellings.size() > mostRememberedBytes) {
        m_chunks = {};
        m_firstWordOfChunk = {0};
        m_words.clear();
        m_spellings.clear();
    }
    // Without a branch for each byte, which the processor would guess wrong at the end of every word.
    m_chunkEnds.resize(text.size() + 1);
    std::uint32_t* const ends = m_chunkEnds.data();
    std::size_t count = 0;
    for (std::uint32_t at = 0; at < text.size(); ++at) {
        ends[count] = at;
        count += isBlankByte(text[at]) ? 1 : 0;
    }
    ends[count++] = static_cast<std::uint32_t>(text.size());

    m_found.clear();
    m_tokens.sources.clear();
    for (std::uint32_t chunk = 0, begin = 0; chunk < count; begin = ends[chunk++] + 1) {
        const std::size_t id = rememberedChunk(text.substr(begin, ends[chunk] - begin));
        for (std::size_t index = m_firstWordOfChunk[id]; index < m_firstWordOfChunk[id + 1]; ++index) {
            const auto [spelling, source] = m_words[index];
            m_found.push_back(spelling);
            m_tokens.sources.push_back({begin + source.begin, begin + source.end});
        }
    }
    joinFoundWords();
    return m_tokens;
}

std::size_t Tokenizer::rememberedChunk(std::string_view chunk)
{
    const std::size_t id = m_chunks.add(chunk, StringIndex::hashOf(chunk)).id;
    if (id + 1 == m_firstWordOfChunk.size()) [[unlikely]] {
        analyseChunk(chunk);
        m_firstWordOfChunk.push_back(m_words.size());
    }
    return id;
}

void Tokenizer::joinFoundWords()
{
    constexpr std::string_view startMark = "<s> ";
    // Most words are copied as one block of this size, so both strings need that much room at their ends.
    constexpr std::size_t block = 16;
    std::size_t size = startMark.size();
    m_tokens.starts.resize(m_found.size() + 2);
    m_tokens.starts[0] = 0;
    for (std::size_t index = 0; index < m_found.size(); ++index) {
        m_tokens.starts[index + 1] = static_cast<std::uint32_t>(size);
        size += m_found[index].end - m_found[index].begin;
    }
    m_tokens.starts.back() = static_cast<std::uint32_t>(size);
    m_tokens.joined.assign(startMark).resize(size + block);
    m_spellings.append(block, ' ');
    for (std::size_t index = 0; index < m_found.size(); ++index) {
        const auto [begin, end] = m_found[index];
        char* const place = m_tokens.joined.data() + m_tokens.starts[index + 1];
        if (end - begin <= block)
            std::memcpy(place, m_spellings.data() + begin, block);
        else
            std::memcpy(place, m_spellings.data() + begin, end - begin);
    }
    m_spellings.resize(m_spellings.size() - block);
    m_tokens.joined.replace(size, block, "</s> ");
    m_tokens.starts.push_back(static_cast<std::uint32_t>(m_tokens.joined.size()));
}

void Tokenizer::analyseChunk(std::string_view chunk)
{
    const auto size = static_cast<std::uint32_t>(chunk.size());
    // A list may also replace what the word breaker would take apart, such as ":)" or "w/o".
    if (replace(chunk, {0, size}))
        return;
    std::uint32_t begin = 0;
    for (std::uint32_t at = 0; at < size && (m_rules.removeLinks || m_rules.removeMentions); ++at) {
        if (const std::size_t length = removedLength(chunk, at, m_rules); length > 0) {
            breakWords(chunk, {begin, at});
            begin = at + length;
            at = begin - 1;
        }
    }
    breakWords(chunk, {begin, size});
}

void Tokenizer::breakWords(std::string_view chunk, TextSpan part)
{
    const std::string_view text = chunk.substr(part.begin, part.end - part.begin);
    if (std::ranges::all_of(text, isAsciiLetter)) {
        addSegment(text, part);
        return;
    }
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer source(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
    icu::BreakIterator& breaker = wordBreaker();
    breaker.setText(source.getAlias(), status);
    requireIcu(status);
    for (std::int32_t begin = breaker.first(), end = breaker.next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaker.next()) {
        if (!m_rules.removePunctuation || breaker.getRuleStatus() >= UBRK_WORD_NONE_LIMIT)
            addSegment(text.substr(begin, end - begin), {part.begin + begin, part.begin + end});
    }
}

void Tokenizer::addSegment(std::string_view segment, TextSpan source)
{
    if (!replace(segment, source))
        addWords(normalisedWord(segment, m_rules.foldCase), source);
}

bool Tokenizer::replace(std::string_view written, TextSpan source)
{
    if (m_rules.replacements.empty())
        return false;
    const auto found = m_rules.replacements.find(caseFolded(written));
    if (found == m_rules.replacements.end())
        return false;
    addWords(normalisedWord(found->second, m_rules.foldCase), source);
    return true;
}

/// A replacement can be several words, and normalising turns other kinds of space into the plain one.
void Tokenizer::addWords(std::string_view words, TextSpan source)
{
    for (std::size_t begin = 0, end = 0; begin < words.size(); begin = end + 1) {
        end = std::find_if(words.begin() + begin, words.end(), isBlankByte) - words.begin();
        const std::string_view written = words.substr(begin, end - begin);
        std::string word = m_rules.removeDigits ? withoutDigits(written) : std::string(written);
        if (!m_rules.stopWords.empty() && m_rules.stopWords.contains(caseFolded(word)))
            continue;
        if (m_stemmer) {
            const sb_symbol* stem = sb_stemmer_stem(m_stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                                                    static_cast<int>(word.size()));
            if (stem == nullptr)
                throw std::bad_alloc();
            word.assign(reinterpret_cast<const char*>(stem), sb_stemmer_length(m_stemmer.get()));
        }
        if (word.empty())
            continue;
        const auto start = static_cast<std::uint32_t>(m_spellings.size());
        m_spellings.append(word).push_back(' ');
        m_words.push_back({{start, static_cast<std::uint32_t>(m_spellings.size())}, source});
    }
}

} // namespace thymus
