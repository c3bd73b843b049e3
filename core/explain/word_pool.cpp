#include "core/explain/word_pool.h"

#include <algorithm>

namespace thymus {
namespace {

/// A replacement can turn one written word into several, which then share its place.
void mergeWordsInOnePlace(std::vector<WordEvidence>& words)
{
    std::vector<WordEvidence> merged;
    for (WordEvidence& word : words) {
        if (merged.empty() || merged.back().begin != word.begin)
            merged.push_back(std::move(word));
        else
            std::ranges::transform(merged.back().evidence, word.evidence, merged.back().evidence.begin(), std::plus());
    }
    words = std::move(merged);
}

} // namespace

std::vector<PooledText> pooledTexts(const std::vector<Contribution>& parts)
{
    std::vector<PooledText> texts;
    for (const Contribution& part : parts) {
        if (part.words.empty())
            continue;
        const std::vector<double> zeros(part.evidence.size());
        auto text = std::ranges::find(texts, part.predictors.front(), &PooledText::predictor);
        if (text == texts.end()) {
            text = texts.insert(text, {part.predictors.front(), part.value, {}, zeros});
            for (const WordEvidence& word : part.words)
                text->words.push_back({word.begin, word.end, zeros});
        }
        // All terms of a column split its text in the same way.
        for (std::size_t c = 0; c < zeros.size(); ++c) {
            text->rest[c] += part.weight * part.evidence[c];
            for (std::size_t word = 0; word < part.words.size(); ++word) {
                const double share = part.weight * part.words[word].evidence[c];
                text->words[word].evidence[c] += share;
                text->rest[c] -= share;
            }
        }
    }
    for (PooledText& text : texts)
        mergeWordsInOnePlace(text.words);
    return texts;
}

} // namespace thymus
