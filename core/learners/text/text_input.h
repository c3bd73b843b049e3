#pragma once

#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"

namespace thymus {

/// Adds the steps that bring any text in `training` into the form that a learner takes. Text that has been through
/// the user's Words step keeps that step's words. Otherwise:
///   Columns   the most informative words, each as an ordinary column
///   Counts    one sparse column of word counts
///   Evidence  sparse columns of presence, for words, word pairs and character runs
///   TfIdf     one sparse column whose rows have length 1
void prepareText(TextInput input, FittedPreparation& preparation, DataView& training, const RunContext& context);

/// The loaders of the terms for text.
void addTextTerms(Catalogue& catalogue);

} // namespace thymus
