#pragma once

#include "core/filters/step_settings.h"
#include "core/text/word_options.h"

// The Words step replaces each text column by sparse columns, whose vocabulary comes from the training rows. They
// follow all other columns.
namespace thymus {

/// What to make of one text column.
struct WordPlan {
    TokenRules rules = {};
    /// One sparse column for each. Character runs are left out of a large corpus.
    std::vector<GramKind> kinds = {GramKind()};
    /// Otherwise presence alone.
    bool counted = true;
    VocabularyOptions vocabulary = {};

    static WordPlan of(const WordOptions& options, const RunContext& context);
};

/// Of the step for this column or else for all; the defaults if there is neither.
WordOptions wordOptionsFor(const Preparation& preparation, const std::string& column);

FittedFilterPtr fitWords(const StepInput& input);
/// The same plan for every text column. Null if there is none.
FittedFilterPtr fitWordPlan(const WordPlan& plan, const DataView& training, const RunContext& context);
FittedFilterPtr loadWords(const Json& state, const Schema& schema);

} // namespace thymus
