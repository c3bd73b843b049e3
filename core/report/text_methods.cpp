#include "core/report/text_methods.h"

#include "core/base/text.h"
#include "core/filters/words.h"

#include <algorithm>

namespace thymus {
namespace {

/// `prepared` if a Words step has chosen the features.
std::string textInputWords(TextInput input, bool prepared)
{
    switch (input) {
    case TextInput::Columns:
        return phrase("the words with the highest information gain, each as a column");
    case TextInput::Counts:
        return prepared ? phrase("the document-term matrix") : phrase("single words, without punctuation");
    case TextInput::Evidence:
        return prepared ? phrase("the presence of each feature of the document-term matrix")
                        : phrase("the presence of words, punctuation marks, word pairs and character runs");
    case TextInput::TfIdf:
        return prepared ? phrase("the document-term matrix") : phrase("the TF-IDF of words and punctuation marks");
    case TextInput::Unused:
        break;
    }
    return {};
}

} // namespace

std::string textMethodsParagraph(const Schema& schema, const Experiment& experiment)
{
    std::vector<std::string> columns;
    for (const auto& attribute : schema.predictors) {
        if (attribute->isText())
            columns.push_back('"' + attribute->name + '"');
    }
    if (columns.empty())
        return {};
    const bool prepared = std::ranges::count(experiment.preparation, WordOptions::id, &Spec::id) > 0;
    std::vector<std::string> sentences{
        phrase("The text in %1 was split into words by the Unicode rules of the ICU library.", listedBriefly(columns)),
        prepared ? phrase("The Words step built the document-term matrix.")
                 : phrase("Case was folded; no stop words were removed and no stemming was used."),
        phrase("The vocabulary came from the training rows alone.")};
    for (const Spec& spec : experiment.learners) {
        const std::string input = textInputWords(learnerEntry(spec.id).capabilities.text, prepared);
        if (!input.empty())
            sentences.push_back(phrase("%1 used %2.", displayName(spec), input));
    }
    return joined(sentences, " ");
}

} // namespace thymus
