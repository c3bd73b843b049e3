#include "core/text/text_profile.h"

#include "core/text/column_grams.h"
#include "core/text/word_lists.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t profiledWords = 100;

TextGroup groupOfTexts(const GramTable& table, std::span<const Code> texts, const std::set<std::string>& stopWords,
                       const RunContext& context)
{
    const StringIndex& names = *table.names(0);
    TextGroup group;
    std::vector<std::size_t> counts(names.size());
    std::vector<FeatureId> used;
    for (const Code text : texts) {
        context.throwIfStopped();
        const SparseRow row = table.row(0, text);
        std::size_t length = 0;
        for (std::size_t place = 0; place < row.size(); ++place) {
            if (counts[row.features[place]] == 0)
                used.push_back(row.features[place]);
            const auto repeats = static_cast<std::size_t>(row.value(place));
            counts[row.features[place]] += repeats;
            length += repeats;
        }
        group.lengths.resize(std::max(group.lengths.size(), length + 1));
        ++group.lengths[length];
    }
    group.differentWords = used.size();
    const std::span<FeatureId> best = std::span(used).first(std::min(used.size(), profiledWords + stopWords.size()));
    std::ranges::partial_sort(used, used.begin() + std::ssize(best), [&](FeatureId one, FeatureId other) {
        return counts[one] != counts[other] ? counts[one] > counts[other] : names[one] < names[other];
    });
    for (const FeatureId word : best) {
        const WordCount entry{std::string(names[word]), counts[word]};
        if (group.words.size() < profiledWords)
            group.words.push_back(entry);
        if (group.contentWords.size() < profiledWords && !stopWords.contains(caseFolded(entry.word)))
            group.contentWords.push_back(entry);
    }
    return group;
}

} // namespace

std::size_t TextGroup::textCount() const
{
    return std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
}

std::size_t TextGroup::lengthAt(double share) const
{
    double left = share * static_cast<double>(textCount());
    std::size_t length = 0;
    while (length + 1 < lengths.size() && (left -= static_cast<double>(lengths[length])) > 0)
        ++length;
    return length;
}

TextProfile profileTexts(const Dataset& dataset, std::size_t column, const TokenRules& rules, const RunContext& context)
{
    const std::shared_ptr<const GramTable> table =
        gramsOfColumn(dataset.column(column), {std::make_shared<const TokenRules>(rules), {GramKind()}}, context);
    const Column* target = dataset.classIndex() ? &dataset.column(*dataset.classIndex()) : nullptr;
    std::vector<Code> all;
    std::vector<std::vector<Code>> byClass(target != nullptr ? target->attribute().labels.size() : 0);
    for (std::size_t row = 0; row < dataset.rowCount(); ++row) {
        const Code text = dataset.column(column).codes()[row];
        if (text < 0)
            continue;
        all.push_back(text);
        if (target != nullptr && !target->isMissing(row))
            byClass[target->codes()[row]].push_back(text);
    }
    std::set<std::string> stopWords = englishStopWords();
    stopWords.merge(indonesianStopWords());
    TextProfile profile{groupOfTexts(*table, all, stopWords, context), {}};
    for (const std::vector<Code>& texts : byClass)
        profile.byClass.push_back(groupOfTexts(*table, texts, stopWords, context));
    return profile;
}

} // namespace thymus
