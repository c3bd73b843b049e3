#pragma once

#include "core/base/parameters.h"
#include "core/text/vocabulary.h"

namespace thymus {

/// The settings of the Words step.
struct WordOptions {
    static constexpr const char* id = "words";
    enum class Weighting { Counts, Presence, TfIdf };
    enum class StopList { None, English, Indonesian };

    Weighting weighting = Weighting::Counts;
    /// Without its word lists.
    TokenRules cleaning;
    std::string replacementFile;
    StopList stopList = StopList::None;
    std::string stopFile;
    int ngrams = 1;
    bool runs = false;
    int leastTexts = 1;
    int top = 0;
    VocabularyOptions::Ranking ranking = VocabularyOptions::Ranking::Frequency;

    void declare(Parameters& parameters);
    static WordOptions of(const Spec& spec);

    /// Reads the files.
    TokenRules rules(const RunContext& context) const;
};

} // namespace thymus
