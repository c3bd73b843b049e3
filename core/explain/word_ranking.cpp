#include "core/explain/word_ranking.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/explain/word_pool.h"
#include "core/explain/word_shares.h"
#include "core/text/column_grams.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace thymus {
namespace {

constexpr std::size_t mostRankedRows = 6000;
constexpr std::size_t mostRankedBytes = 1'000'000;
constexpr std::size_t mostRankedBytesTimesClasses = 30'000'000;
constexpr std::size_t wordsForEachClass = 50;
/// Each word of a phrase brings at least this share, or "the worst" would only repeat "worst".
constexpr double leastShareOfPhrase = 0.2;

struct WordTally {
    std::size_t occurrences = 0;
    /// By class: of the whole, and of a phrase's first word.
    std::vector<float> sums;
    std::vector<float> firstSums;
};

using WordTallies = std::unordered_map<std::string, WordTally>;

void addOverOtherClasses(const std::vector<double>& evidence, std::vector<float>& sums)
{
    sums.resize(evidence.size());
    const double total = std::accumulate(evidence.begin(), evidence.end(), 0.0);
    const auto others = static_cast<double>(std::max<std::size_t>(evidence.size() - 1, 1));
    for (std::size_t c = 0; c < sums.size(); ++c)
        sums[c] += static_cast<float>(evidence[c] - (total - evidence[c]) / others);
}

void tallyText(const PooledText& text, WordTallies& words, WordTallies& phrases)
{
    std::string previous;
    for (std::size_t index = 0; index < text.words.size(); ++index) {
        const WordEvidence& word = text.words[index];
        const std::string folded = caseFolded(text.spelling(word));
        WordTally& alone = words[folded];
        ++alone.occurrences;
        addOverOtherClasses(word.evidence, alone.sums);
        if (index > 0) {
            const WordEvidence& before = text.words[index - 1];
            WordTally& pair = phrases[previous.append(before.end < word.begin ? " " : "").append(folded)];
            ++pair.occurrences;
            addOverOtherClasses(before.evidence, pair.firstSums);
            addOverOtherClasses(before.evidence, pair.sums);
            addOverOtherClasses(word.evidence, pair.sums);
        }
        previous = folded;
    }
}

std::vector<std::vector<RankedWord>> strongestByClass(const WordTallies& tallies, std::size_t classes,
                                                      std::size_t leastOccurrences)
{
    std::vector<std::vector<RankedWord>> ranked(classes);
    for (const auto& [text, tally] : tallies) {
        for (std::size_t c = 0; c < classes && tally.occurrences >= leastOccurrences; ++c) {
            const double logOdds = tally.sums[c] / static_cast<double>(tally.occurrences);
            const double firstShare = tally.firstSums.empty() ? 0.5 : tally.firstSums[c] / tally.sums[c];
            if (logOdds >= 0.005 && std::min(firstShare, 1 - firstShare) >= leastShareOfPhrase)
                ranked[c].push_back({text, logOdds, tally.occurrences});
        }
    }
    for (std::vector<RankedWord>& list : ranked) {
        std::ranges::sort(list, [](const RankedWord& one, const RankedWord& other) {
            return std::tie(other.logOdds, one.text) < std::tie(one.logOdds, other.text);
        });
        list.resize(std::min(list.size(), wordsForEachClass));
    }
    return ranked;
}

DataView sampleToRank(const DataView& rows)
{
    std::size_t bytes = 1;
    for (const std::size_t predictor : textPredictors(rows.schema()))
        bytes += textBytesOf(rows.predictor(predictor));
    const std::size_t affordable =
        std::min(mostRankedBytes, mostRankedBytesTimesClasses / rows.classCount()) * rows.rowCount() / bytes;
    return sampleOfRows(rows, std::clamp<std::size_t>(affordable, 10, mostRankedRows), 1);
}

} // namespace

WordRanking rankWords(const Model& model, const DataView& rows, const RunContext& context)
{
    constexpr std::size_t batchRows = 64;
    if (textPredictors(rows.schema()).empty())
        return {};
    const DataView sample = sampleToRank(rows);
    WordTallies words;
    WordTallies phrases;
    for (std::size_t first = 0; first < sample.rowCount() && (first == 0 || !words.empty()); first += batchRows) {
        std::vector<std::vector<PooledText>> texts(std::min(batchRows, sample.rowCount() - first));
        parallelFor(texts.size(), [&](std::size_t item) {
            context.throwIfStopped();
            if (const std::optional<Explanation> explanation = model.explain(sample, first + item))
                texts[item] = pooledTexts(explanation->contributions);
        });
        for (const std::vector<PooledText>& ofRow : texts) {
            for (const PooledText& text : ofRow)
                tallyText(text, words, phrases);
        }
        context.reportProgress(static_cast<double>(first) / static_cast<double>(sample.rowCount()));
    }
    const std::size_t least = std::clamp<std::size_t>(sample.rowCount() / 200 / rows.classCount(), 3, 8);
    return {strongestByClass(words, rows.classCount(), least), strongestByClass(phrases, rows.classCount(), least),
            sample.rowCount(), least};
}

bool WordRanking::empty() const
{
    return std::ranges::all_of(words, [](const auto& list) { return list.empty(); });
}

Table WordRanking::table(const Schema& schema, std::size_t count) const
{
    Table table{.title = phrase("Words and phrases with the most evidence"),
                .header = {phrase("Class"), phrase("Word or phrase"), phrase("Log odds"), phrase("Occurrences")},
                .textColumns = 2,
                .note = phrase("Log odds are what one occurrence adds for the class, on average over %1 "
                               "rows. Words that occur fewer than %2 times there are not listed.",
                               sampledRows, leastOccurrences)};
    for (std::size_t c = 0; c < words.size(); ++c) {
        for (const std::vector<RankedWord>* list : {&words[c], &phrases[c]}) {
            for (const RankedWord& word : std::span(*list).first(std::min(count, list->size()))) {
                table.rows.push_back(
                    {schema.classes()[c], word.text, formatFixed(word.logOdds, 2), std::to_string(word.occurrences)});
            }
        }
    }
    return table;
}

} // namespace thymus
