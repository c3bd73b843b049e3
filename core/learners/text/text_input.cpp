#include "core/learners/text/text_input.h"

#include "core/base/text.h"
#include "core/filters/word_columns.h"
#include "core/filters/words.h"
#include "core/learners/text/linear_term.h"
#include "core/learners/text/presence_term.h"
#include "core/learners/text/textbook_term.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t usualWordColumns = 500;
constexpr std::size_t mostWordColumns = 2000;
constexpr std::size_t mostWordCells = 100'000'000;

WordPlan defaultWordPlan(TextInput input, std::size_t columns)
{
    if (input == TextInput::Counts)
        return {};
    WordPlan plan{.rules = {.removePunctuation = false}, .counted = input == TextInput::TfIdf};
    if (input == TextInput::Evidence)
        plan.kinds = {{}, {.shortest = 2, .longest = 2, .marks = true}, GramKind::runs()};
    else if (input == TextInput::TfIdf)
        plan.vocabulary.tfIdf = true;
    else
        plan.vocabulary = {.top = std::min(columns, usualWordColumns),
                           .ranking = VocabularyOptions::Ranking::InformationGain};
    return plan;
}

} // namespace

void prepareText(TextInput input, FittedPreparation& preparation, DataView& training, const RunContext& context)
{
    const std::size_t columns = std::min(mostWordColumns, 1 + mostWordCells / (training.rowCount() + 1));
    preparation.add(fitWordPlan(defaultWordPlan(input, columns), training, context), training);
    if (input != TextInput::Columns)
        return;
    for (const auto& attribute : training.schema().predictors) {
        if (attribute->isSparse() && featureCount(*attribute) > columns) {
            context.warn(phrase("A model that takes words as ordinary columns gets only the most informative words of "
                                "\"%1\": at most %2, and fewer on a large table.",
                                attribute->name, mostWordColumns));
        }
    }
    preparation.add(fitWordColumns(training, columns, context), training);
}

void addTextTerms(Catalogue& catalogue)
{
    catalogue.densityLoaders["words"] = TextbookTerm::fromJson;
    catalogue.densityLoaders["presence"] = PresenceTerm::fromJson;
    catalogue.densityLoaders["word weights"] = LinearTerm::fromJson;
}

} // namespace thymus
