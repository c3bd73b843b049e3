#pragma once

#include "core/text/tokenizer.h"

namespace thymus {

/// What the features of one sparse column are: n-grams of words, or runs of characters.
struct GramKind {
    /// Runs of 3 to 5 characters, also across the ends of words; 1 to 3 where a character is a syllable, as in Chinese.
    bool characters = false;
    /// In words.
    int shortest = 1;
    int longest = 1;
    /// The start and the end of the text count as words.
    bool marks = false;

    static GramKind runs() { return {.characters = true}; }

    Json toJson() const;
    static GramKind fromJson(const Json& json);
    bool operator==(const GramKind&) const = default;
};

inline constexpr int maxGramWords = 3;

struct Gram {
    /// Not a `string_view`, which a `Buffer` would have to initialise.
    const char* letters;
    std::uint32_t size;
    /// The words that it covers.
    std::uint32_t firstWord;
    std::uint32_t lastWord;

    std::string_view name() const { return {letters, size}; }
};

/// Lists the grams of one text after another, and reuses its memory.
class GramFinder {
public:
    /// Every occurrence. The result is valid until the next call, and while the tokens are.
    std::span<const Gram> find(const Tokens& tokens, const GramKind& kind);

private:
    struct Character {
        std::uint32_t start;
        std::uint32_t word;
        bool syllable;
    };

    void findPhrases(const Tokens& tokens, const GramKind& kind);
    void listCharacters(const Tokens& tokens);
    void findRuns();

    Buffer<Gram> m_grams;
    std::string m_letters;
    std::vector<Character> m_characters;
};

} // namespace thymus
