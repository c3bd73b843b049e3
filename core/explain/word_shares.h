#pragma once

#include "core/explain/calculation.h"

// A text's evidence, word by word.
namespace thymus {

/// The same sum, with a part for each different word of a text in place of that text's terms. Such a part has no
/// predictors, so nothing pools it again.
std::vector<Contribution> splitIntoWords(const Schema& schema, std::vector<Contribution> parts);

struct ScoredWord {
    /// Bytes [begin, end) of the text.
    std::size_t begin = 0;
    std::size_t end = 0;
    double logOdds = 0;
};

struct ScoredText {
    std::string column;
    std::string text;
    /// In order; none overlaps another.
    std::vector<ScoredWord> words;
};

/// One row's log odds as prior + words + others.
struct WordScores {
    std::vector<ScoredText> texts;
    double prior = 0;
    double words = 0;
    /// Other columns, and the words that a text lacks.
    double others = 0;

    /// Such as "Prior 0.00, words +2.10: log odds +2.10 for good against bad."
    std::string sumText(const Schema& schema, Contrast contrast) const;
};

/// Without texts if the model does not share its score among words.
WordScores scoreWords(const Model& model, const DataView& rows, std::size_t row, Contrast contrast);

/// The predictors of the type text.
std::vector<std::size_t> textPredictors(const Schema& schema);
/// One row with a text for each of `textPredictors`. Its other columns are absent, so they are evidence of nothing.
DataView rowOfTexts(const std::shared_ptr<const Schema>& schema, const std::vector<std::string>& texts);

} // namespace thymus
