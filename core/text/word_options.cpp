#include "core/text/word_options.h"

#include "core/base/text.h"
#include "core/text/text_limits.h"
#include "core/text/word_lists.h"

namespace thymus {

void WordOptions::declare(Parameters& parameters)
{
    using Ranking = VocabularyOptions::Ranking;
    parameters.choice(weighting,
                      {"weighting", phrase("Weighting"), phrase("What a cell of the document-term matrix holds.")},
                      {{Weighting::Counts, "counts", phrase("Counts")},
                       {Weighting::Presence, "presence", phrase("Presence")},
                       {Weighting::TfIdf, "tfidf", phrase("TF-IDF")}});
    parameters.flag(cleaning.removeLinks,
                    {"remove_links", phrase("Remove links"), phrase("A link starts with http://, https:// or www.")});
    parameters.flag(cleaning.removeMentions,
                    {"remove_mentions", phrase("Remove mentions"), phrase("A mention is a name after @.")});
    parameters.flag(cleaning.removePunctuation,
                    {"remove_punctuation", phrase("Remove punctuation"),
                     phrase("Also removes emoji. Otherwise each mark and each emoji counts as a word.")});
    parameters.flag(cleaning.foldCase, {"fold_case", phrase("Case folding"), phrase("Makes all letters lower case.")});
    parameters.file(
        replacementFile,
        {"replacements", phrase("Replacements"),
         phrase("A text file for slang and misspellings. Each line has a word, a comma and its replacement.")});
    parameters.flag(cleaning.removeDigits,
                    {"remove_digits", phrase("Remove digits"), phrase("Removes numbers, and digits inside words.")});
    parameters.choice(stopList,
                      {"stop", phrase("Stop words"), phrase("Removes very common words. Negations are kept.")},
                      {{StopList::None, "none", phrase("None")},
                       {StopList::English, "english", phrase("English")},
                       {StopList::Indonesian, "indonesian", phrase("Indonesian")}});
    parameters.file(
        stopFile, {"stop_file", phrase("Own stop words"), phrase("A text file of words to remove, one on each line.")});
    std::vector<Parameters::Option<std::string>> stemmers{{"", "none", phrase("None")}};
    for (const std::string& language : stemmerLanguages())
        stemmers.push_back({language, language, static_cast<char>(language[0] - 'a' + 'A') + language.substr(1)});
    parameters.choice(cleaning.stemmer,
                      {"stem", phrase("Stemming"), phrase("Cuts each word to its stem with a Snowball stemmer.")},
                      stemmers);
    parameters.integer(
        ngrams,
        {"ngrams", phrase("N-grams up to"), phrase("1 uses single words, 2 adds pairs of words, and 3 adds triples.")},
        1, maxGramWords);
    parameters.flag(runs, {"runs", phrase("Character runs"),
                           phrase("Adds runs of 3 to 5 characters, which also match misspelled and related words.")});
    parameters.integer(
        leastTexts,
        {"min_texts", phrase("Minimum texts"), phrase("A word is kept if at least this many training texts have it.")},
        1, 1'000'000);
    parameters.integer(top, {"top", phrase("Words to keep"), phrase("Keeps only the best ranked words; 0 keeps all.")},
                       0, maxFeatures);
    parameters.choice(ranking,
                      {"rank", phrase("Rank words by"), phrase("Decides which words stay when not all are kept.")},
                      {{Ranking::Frequency, "frequency", phrase("Document frequency")},
                       {Ranking::InformationGain, "infogain", phrase("Information gain")},
                       {Ranking::ChiSquared, "chi2", phrase("Chi-squared")}});
}

WordOptions WordOptions::of(const Spec& spec)
{
    WordOptions options;
    Parameters parameters(spec);
    options.declare(parameters);
    return options;
}

TokenRules WordOptions::rules(const RunContext& context) const
{
    TokenRules rules = cleaning;
    if (!replacementFile.empty())
        rules.replacements = readReplacements(replacementFile, context);
    if (stopList != StopList::None)
        rules.stopWords = stopList == StopList::English ? englishStopWords() : indonesianStopWords();
    if (!stopFile.empty())
        rules.stopWords.merge(readStopWords(stopFile, context));
    return rules;
}

} // namespace thymus
