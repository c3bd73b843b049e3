#pragma once

#include "core/io/output/table.h"
#include "core/learners/model.h"

namespace thymus {

struct RankedWord {
    /// Case-folded.
    std::string text;
    /// What one occurrence adds on average to the score of the class, over the mean of the other classes.
    double logOdds = 0;
    std::size_t occurrences = 0;
};

/// The words and the phrases that speak most for each class, from the model's explanations of a sample of rows. So a
/// word's figure is all that it brings in real texts, with its share of word pairs and character runs.
struct WordRanking {
    /// By class, strongest first. All are empty if the model does not share its score among words.
    std::vector<std::vector<RankedWord>> words;
    /// Two neighbours that both speak for the class.
    std::vector<std::vector<RankedWord>> phrases;
    std::size_t sampledRows = 0;
    std::size_t leastOccurrences = 0;

    bool empty() const;
    /// The first `count` words and phrases of each class.
    Table table(const Schema& schema, std::size_t count) const;
};

WordRanking rankWords(const Model& model, const DataView& rows, const RunContext& context);

} // namespace thymus
