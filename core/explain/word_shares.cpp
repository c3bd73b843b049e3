#include "core/explain/word_shares.h"

#include "core/base/text.h"
#include "core/data/absent_column.h"
#include "core/explain/word_pool.h"
#include "core/text/tokenizer.h"

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

void appendWordParts(const PooledText& text, const std::string& column, std::vector<Contribution>& parts)
{
    const std::size_t first = parts.size();
    std::unordered_map<std::string, std::size_t> places;
    std::vector<int> repeats;
    for (const WordEvidence& word : text.words) {
        const std::string_view written = text.spelling(word);
        const auto [place, isNew] = places.try_emplace(caseFolded(written), repeats.size());
        if (isNew) {
            parts.push_back({column, quotedBriefly(written), {}, 1, std::vector<double>(word.evidence.size())});
            repeats.push_back(0);
        }
        ++repeats[place->second];
        std::vector<double>& sum = parts[first + place->second].evidence;
        std::ranges::transform(sum, word.evidence, sum.begin(), std::plus());
    }
    for (std::size_t place = 0; place < repeats.size(); ++place) {
        if (repeats[place] > 1)
            parts[first + place].value += " × " + std::to_string(repeats[place]);
    }
    constexpr double roundingError = 1e-7;
    if (std::ranges::any_of(text.rest, [](double evidence) { return std::abs(evidence) > roundingError; }))
        parts.push_back({column, phrase("(absent words)"), {}, 1, text.rest});
}

std::string signedLogOdds(double logOdds)
{
    return (logOdds > 0 ? "+" : "") + formatFixed(logOdds, 2);
}

} // namespace

std::vector<Contribution> splitIntoWords(const Schema& schema, std::vector<Contribution> parts)
{
    const std::vector<PooledText> texts = pooledTexts(parts);
    if (texts.empty())
        return parts;
    std::erase_if(parts, [](const Contribution& part) { return !part.words.empty(); });
    for (const PooledText& text : texts)
        appendWordParts(text, schema.predictors[text.predictor]->name, parts);
    return parts;
}

WordScores scoreWords(const Model& model, const DataView& rows, std::size_t row, Contrast contrast)
{
    const std::optional<Explanation> explanation = model.explain(rows, row);
    if (!explanation)
        return {};
    const auto logOddsOf = [&](const std::vector<double>& evidence) {
        return evidence[contrast.favoured] - evidence[contrast.rival];
    };
    WordScores scores{.texts = {}, .prior = logOddsOf(explanation->prior)};
    for (const PooledText& pooled : pooledTexts(explanation->contributions)) {
        scores.texts.push_back({rows.schema().predictors[pooled.predictor]->name, pooled.text, {}});
        for (const WordEvidence& word : pooled.words) {
            scores.texts.back().words.push_back({word.begin, word.end, logOddsOf(word.evidence)});
            scores.words += logOddsOf(word.evidence);
        }
    }
    for (const Contribution& part : explanation->contributions)
        scores.others += part.weight * logOddsOf(part.evidence);
    scores.others -= scores.words;
    return scores;
}

std::string WordScores::sumText(const Schema& schema, Contrast contrast) const
{
    // Rounding the running sum, not each part, makes the printed figures add up.
    const auto rounded = [](double logOdds) { return std::round(100 * logOdds) / 100; };
    const double start = rounded(prior);
    const double total = rounded(prior + words + others);
    const double withWords = std::abs(others) < 0.005 ? total : rounded(prior + words);
    std::vector<std::string> parts{phrase("Prior %1", signedLogOdds(start)),
                                   phrase("words %1", signedLogOdds(withWords - start))};
    if (withWords != total)
        parts.push_back(phrase("other evidence %1", signedLogOdds(total - withWords)));
    return phrase("%1. Together: log odds %2 for %3 against %4.", joined(parts), signedLogOdds(total),
                  schema.classes()[contrast.favoured], schema.classes()[contrast.rival]);
}

std::vector<std::size_t> textPredictors(const Schema& schema)
{
    std::vector<std::size_t> predictors;
    for (std::size_t predictor = 0; predictor < schema.predictors.size(); ++predictor) {
        if (schema.predictors[predictor]->isText())
            predictors.push_back(predictor);
    }
    return predictors;
}

DataView rowOfTexts(const std::shared_ptr<const Schema>& schema, const std::vector<std::string>& texts)
{
    std::vector<ColumnPtr> columns;
    auto text = texts.begin();
    for (const auto& attribute : schema->predictors) {
        if (!attribute->isText()) {
            columns.push_back(absentColumn(*attribute, 1));
            continue;
        }
        columns.push_back(std::make_shared<const Column>(Attribute{attribute->name, ColumnType::Text, {*text}},
                                                         Buffer<Code>(1, trimmed(*text).empty() ? missingCode : 0)));
        ++text;
    }
    return {schema, std::move(columns), {missingCode}};
}

} // namespace thymus
