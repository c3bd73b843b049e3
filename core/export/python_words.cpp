#include "core/export/python_words.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/export/python_runtime.h"
#include "core/export/step_plan.h"
#include "core/text/vocabulary.h"

#include <QString>
#include <unicode/uniset.h>

#include <algorithm>

namespace thymus::python {
namespace {

/// ICU finds the words of these scripts in its dictionaries.
constexpr const char* unspacedScripts =
    R"([[:Han:][:Ideographic:][:Hiragana:][:Word_Break=Katakana:][:Line_Break=Complex_Context:]])";

icu::UnicodeSet charactersOf(const std::string& pattern)
{
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet characters(icu::UnicodeString::fromUTF8(pattern), status);
    if (U_FAILURE(status) != 0)
        throw Error(phrase("The ICU library could not list its classes of characters (%1).", u_errorName(status)));
    return characters;
}

/// An assignment of the characters as the inside of a regular expression's class.
std::string classDefinition(const char* name, const icu::UnicodeSet& characters)
{
    constexpr std::size_t lineWidth = 90;
    const auto escaped = [](UChar32 code) {
        return QString(code <= 0xFFFF ? "\\u%1" : "\\U%1")
            .arg(code, code <= 0xFFFF ? 4 : 8, 16, QChar('0'))
            .toStdString();
    };
    std::vector<std::string> lines(1);
    for (std::int32_t range = 0; range < characters.getRangeCount(); ++range) {
        if (lines.back().size() > lineWidth)
            lines.emplace_back();
        lines.back() += escaped(characters.getRangeStart(range));
        if (characters.getRangeEnd(range) > characters.getRangeStart(range))
            lines.back() += '-' + escaped(characters.getRangeEnd(range));
    }
    return filledIn(lines.size() == 1 ? "{0} = r\"{1}\"\n" : "{0} = (\n    r\"{1}\"\n)\n",
                    {name, joined(lines, "\"\n    r\"")});
}

/// Versions of ICU differ in whether @ is a letter and whether a colon joins letters, so its word breaker is asked.
icu::UnicodeSet thoseThatJoin(icu::UnicodeSet candidates, const QString& before, const QString& after)
{
    const TokenRules rules{.removePunctuation = false};
    Tokenizer tokenizer(rules);
    for (std::int32_t index = candidates.size(); index-- > 0;) {
        const auto character = static_cast<char32_t>(candidates.charAt(index));
        if (tokenizer.split(QString(before + QString::fromUcs4(&character, 1) + after).toStdString()).size() != 1)
            candidates.remove(static_cast<UChar32>(character));
    }
    return candidates;
}

// The rules of Unicode's annex 29, as ICU has them.
constexpr std::string_view segmentPatterns = R"py(
_AFTER = rf"[{_EXTEND}\u200d]*"
_UNIT = (
    rf"(?:[{_HEBREW}]{_AFTER}(?:\x22{_AFTER}(?=[{_HEBREW}])|[{_MID_LETTER}]{_AFTER}(?=[{_LETTER}])"
    rf"|'{_AFTER}(?![{_DIGIT}{_CONNECTOR}{_EXTEND}\u200d]))?"
    rf"|[{_LETTER}]{_AFTER}(?:[{_MID_LETTER}]{_AFTER}(?=[{_LETTER}]))?"
    rf"|[{_DIGIT}]{_AFTER}(?:[{_MID_DIGIT}]{_AFTER}(?=[{_DIGIT}]))?"
    rf"|[{_CONNECTOR}]{_AFTER})"
)
_SEGMENT = re.compile(
    rf"(?:(?P<word>(?![{_CONNECTOR}]{_AFTER}(?![{_LETTER}{_DIGIT}{_CONNECTOR}{_EXTEND}\u200d]))"
    rf"{_UNIT}+(?:(?<=[{_HEBREW}])'{_AFTER})?|[\uac00-\ud7a3]+{_AFTER}|(?:[{_UNSPACED_LETTER}]{_AFTER})+)"
    rf"|[\x85\u2028\u2029]|(?:[\U0001f1e6-\U0001f1ff]{_AFTER}){{1,2}}|(?s:.){_AFTER})"
    rf"(?:(?<=\u200d)[{_PICTOGRAPH}]{_AFTER})*"
)
_NO_WORD_END = re.compile(rf"(?:[{_CONNECTOR}'\uac00-\ud7a3][{_EXTEND}\u200d]+|\u200d[{_PICTOGRAPH}]{_AFTER})$")
_UNSPACED = re.compile(f"[{_UNSPACED_LETTER}]")
_IGNORABLE = re.compile(f"[{_INVISIBLE}]")
_SYLLABLE = re.compile(f"[{_SYLLABIC}]")
_SPACE_BY_SYLLABLE = re.compile(f"(?<=[{_SYLLABIC}]) | (?=[{_SYLLABIC}])")
)py";

std::string truth(bool value)
{
    return value ? "True" : "False";
}

std::string call(const char* name, const std::vector<std::string>& arguments)
{
    return filledIn("{0}(\n    {1},\n)", {name, joined(arguments, ",\n    ")});
}

} // namespace

std::string wordPatterns()
{
    icu::UnicodeSet letters = charactersOf("[[:Word_Break=ALetter:][:Word_Break=Hebrew_Letter:]-[\\uac00-\\ud7a3]]");
    letters.removeAll(charactersOf(unspacedScripts)).addAll(thoseThatJoin(charactersOf("[\\@]"), "a", ""));
    const icu::UnicodeSet marks =
        charactersOf("[[:Word_Break=MidLetter:][:Word_Break=MidNum:][:Word_Break=MidNumLet:]\\']");
    return "# Classes of characters, for finding the ends of words.\n" + classDefinition("_LETTER", letters) +
           classDefinition("_HEBREW", charactersOf("[:Word_Break=Hebrew_Letter:]")) +
           classDefinition("_DIGIT", charactersOf("[:Word_Break=Numeric:]")) +
           classDefinition("_CONNECTOR", charactersOf("[:Word_Break=ExtendNumLet:]")) +
           classDefinition("_MID_LETTER", thoseThatJoin(marks, "a", "a")) +
           classDefinition("_MID_DIGIT", thoseThatJoin(marks, "1", "1")) +
           classDefinition("_EXTEND", charactersOf("[[:Word_Break=Extend:][:Word_Break=Format:]]")) +
           classDefinition("_PICTOGRAPH", charactersOf("[:Extended_Pictographic:]")) +
           classDefinition("_UNSPACED_LETTER", charactersOf(unspacedScripts)) +
           classDefinition("_SYLLABIC", charactersOf("[[:Han:][:Hiragana:][:Katakana:][:Hangul:]-[\\u0000-\\u2e7f]]")) +
           classDefinition("_INVISIBLE", charactersOf("[:Default_Ignorable_Code_Point:]")) +
           std::string(segmentPatterns);
}

std::string tokenizerOf(const WordSource& source)
{
    const TokenRules& rules = *source.recipe->rules;
    if (!rules.stemmer.empty())
        throw Error(phrase("Stemming cannot be exported, because Python has no stemmer of its own. Turn it off in the "
                           "Words step, and train again."));
    const icu::UnicodeSet unspaced = charactersOf(unspacedScripts);
    std::size_t unspacedFeatures = 0;
    for (FeatureId feature = 0; feature < source.vocabulary->size(); ++feature) {
        const std::string_view name = source.vocabulary->name(feature);
        const auto size = static_cast<std::int32_t>(name.size());
        unspacedFeatures += unspaced.spanUTF8(name.data(), size, USET_SPAN_NOT_CONTAINED) < size ? 1 : 0;
    }
    if (unspacedFeatures * 10 > source.vocabulary->size())
        throw Error(phrase("Texts in Chinese, Japanese or Thai cannot be exported, because Python has no dictionary to "
                           "find their words. Predict with the saved model in Thymus."));

    std::vector<std::string> removed;
    if (rules.removeLinks)
        removed.emplace_back(R"((?<!\w)(?:https?://|www\.)[\x00-\x7f]*)");
    if (rules.removeMentions)
        removed.emplace_back(R"((?<!\w)@\w+)");
    std::vector<std::string> replacements;
    replacements.reserve(rules.replacements.size());
    for (const auto& [word, replacement] : rules.replacements)
        replacements.push_back(filledIn("{0}: {1}", {literal(word), literal(replacement)}));
    std::vector<std::string> stopWords(rules.stopWords.size());
    std::ranges::transform(rules.stopWords, stopWords.begin(), literal);
    return call("_Tokenizer",
                {"removed=" + literal(joined(removed, "|")), "remove_punctuation=" + truth(rules.removePunctuation),
                 "fold_case=" + truth(rules.foldCase), "remove_digits=" + truth(rules.removeDigits),
                 "replacements=" + bracketed("{", replacements, "}", 4),
                 "stop_words=" + bracketed("frozenset([", stopWords, "])", 4),
                 "knows_unspaced_scripts=" + truth(unspacedFeatures > 0)});
}

std::string vocabularyOf(const WordSource& source)
{
    const Vocabulary& vocabulary = *source.vocabulary;
    const GramKind& kind = source.recipe->kinds[source.kind];
    std::vector<std::string> names(vocabulary.size());
    for (FeatureId feature = 0; feature < names.size(); ++feature)
        names[feature] = literal(vocabulary.name(feature));
    std::vector<std::string> idf(vocabulary.idf().size());
    std::ranges::transform(vocabulary.idf(), idf.begin(), formatNumber);
    return call("_Vocabulary",
                {"characters=" + truth(kind.characters),
                 filledIn("lengths=range({0}, {1})", {std::to_string(kind.shortest), std::to_string(kind.longest + 1)}),
                 "marks=" + truth(kind.marks), "counted=" + truth(source.recipe->counted),
                 "idf=" + bracketed("(", idf, ")", 4), "names=" + bracketed("(", names, ")", 4)});
}

} // namespace thymus::python
