#pragma once

#include "core/learners/model.h"

namespace thymus {

/// What all terms of one text column say about one text, with their weights applied.
struct PooledText {
    std::size_t predictor = 0;
    std::string text;
    /// In order; none overlaps another.
    std::vector<WordEvidence> words;
    /// The evidence that no word carries.
    std::vector<double> rest;

    std::string_view spelling(const WordEvidence& word) const
    {
        return std::string_view(text).substr(word.begin, word.end - word.begin);
    }
};

/// Of the parts that have words.
std::vector<PooledText> pooledTexts(const std::vector<Contribution>& parts);

} // namespace thymus
