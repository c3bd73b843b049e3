#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/text/tokenizer.h"

namespace thymus {

struct WordCount {
    std::string word;
    std::size_t count = 0;
};

/// Some of the texts of a column.
struct TextGroup {
    /// How many texts have 0, 1, 2... words.
    std::vector<std::size_t> lengths;
    /// The most frequent, most frequent first.
    std::vector<WordCount> words;
    /// The same without the English and Indonesian stop words.
    std::vector<WordCount> contentWords;
    std::size_t differentWords = 0;

    std::size_t textCount() const;
    /// The least length that this share of the texts do not exceed.
    std::size_t lengthAt(double share) const;
};

struct TextProfile {
    TextGroup all;
    /// Empty if the table has no class.
    std::vector<TextGroup> byClass;
};

/// For display only: it sees all rows.
TextProfile profileTexts(const Dataset& dataset, std::size_t column, const TokenRules& rules,
                         const RunContext& context);

} // namespace thymus
