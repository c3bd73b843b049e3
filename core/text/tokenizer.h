#pragma once

#include "core/base/json.h"
#include "core/data/sparse.h"
#include "core/text/string_index.h"

#include <map>
#include <set>

struct sb_stemmer;

namespace thymus {

/// How a text becomes words, in the order of the stages. It holds its word lists, so a saved model needs no file.
struct TokenRules {
    bool removeLinks = false;
    bool removeMentions = false;
    /// And emoji.
    bool removePunctuation = true;
    bool foldCase = true;
    /// From a case-folded word to the words that take its place, if any.
    std::map<std::string, std::string> replacements = {};
    bool removeDigits = false;
    /// Case-folded.
    std::set<std::string> stopWords = {};
    /// One of `stemmerLanguages()`, or empty.
    std::string stemmer = {};

    Json toJson() const;
    static TokenRules fromJson(const Json& json);
    bool operator==(const TokenRules&) const = default;
};

/// Snowball's, such as "english" and "indonesian".
std::vector<std::string> stemmerLanguages();
/// Unicode's NFKC with case folding, and one kind of apostrophe.
std::string caseFolded(std::string_view text);

/// The words of one text.
struct Tokens {
    /// "<s> not good </s> ": each word and each of the two marks, with a space after it.
    std::string joined;
    /// Where each of those starts, and last the end.
    std::vector<std::uint32_t> starts;
    /// Where each word stood in the text.
    std::vector<TextSpan> sources;

    std::size_t size() const { return sources.size(); }
    std::string_view word(std::size_t index) const
    {
        return std::string_view(joined).substr(starts[index + 1], starts[index + 2] - starts[index + 1] - 1);
    }
};

/// Splits by ICU's word breaker, which also knows the words of Chinese, Japanese and Thai. It serves one thread.
class Tokenizer {
public:
    /// The rules must outlive it.
    explicit Tokenizer(const TokenRules& rules);

    /// The result is valid until the next call.
    const Tokens& split(std::string_view text);

private:
    struct Word {
        /// In `m_spellings`, with its space.
        TextSpan spelling;
        /// In its chunk.
        TextSpan source;
    };

    std::size_t rememberedChunk(std::string_view chunk);
    void joinFoundWords();
    void analyseChunk(std::string_view chunk);
    void breakWords(std::string_view chunk, TextSpan part);
    void addSegment(std::string_view segment, TextSpan source);
    bool replace(std::string_view written, TextSpan source);
    void addWords(std::string_view words, TextSpan source);

    const TokenRules& m_rules;
    std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> m_stemmer;
    Tokens m_tokens;
    Buffer<std::uint32_t> m_chunkEnds;
    /// The spellings of the present text's words.
    std::vector<TextSpan> m_found;
    // No word crosses a space, so what lies between two spaces, a chunk, is analysed once and remembered.
    StringIndex m_chunks;
    std::vector<std::size_t> m_firstWordOfChunk{0};
    std::vector<Word> m_words;
    std::string m_spellings;
};

} // namespace thymus
