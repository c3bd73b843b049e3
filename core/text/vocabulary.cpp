#include "core/text/vocabulary.h"

#include "core/base/json_lists.h"
#include "core/base/large_buffer.h"
#include "core/base/text.h"
#include "core/text/feature_ranking.h"
#include "core/text/text_limits.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr FeatureId noFeature = StringIndex::none;

/// The grams that at least `leastRows` of the texts have, most frequent first. Ties keep the order in which these
/// texts bring them up. `rowCounts` gets the number of texts for each of the table's grams.
std::vector<std::uint32_t> gramsByFrequency(const GramTable& table, std::size_t kind, std::span<const Code> texts,
                                            std::size_t leastRows, std::vector<std::uint32_t>& rowCounts)
{
    rowCounts.assign(table.names(kind)->size(), 0);
    Buffer<std::uint32_t> seen(rowCounts.size() + 1);
    std::size_t seenCount = 0;
    for (const Code text : texts) {
        if (text < 0)
            continue;
        for (const FeatureId gram : table.row(kind, text).features) {
            if (rowCounts[gram]++ == 0) [[unlikely]]
                seen[seenCount++] = gram;
        }
    }
    seen.resize(seenCount);
    std::erase_if(seen, [&](std::uint32_t gram) { return rowCounts[gram] < leastRows; });

    // A counting sort by the number of texts that lack the gram.
    std::vector<std::size_t> places(texts.size() + 2);
    for (const std::uint32_t gram : seen)
        ++places[texts.size() - rowCounts[gram] + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    std::vector<std::uint32_t> sorted(seen.size());
    for (const std::uint32_t gram : seen)
        sorted[places[texts.size() - rowCounts[gram]]++] = gram;
    return sorted;
}

/// Drops the places of `features` that have none, with the row's values. Returns how many are left.
std::size_t closeGaps(FeatureId* features, SparseRow row, float* values)
{
    std::size_t count = 0;
    for (std::size_t place = 0; place < row.size(); ++place) {
        features[count] = features[place];
        if (row.values != nullptr)
            values[count] = row.values[place];
        count += features[count] != noFeature ? 1 : 0;
    }
    return count;
}

} // namespace

Vocabulary::Vocabulary(const GramTable& table, std::size_t kind, std::span<const Code> texts, const DataView& training,
                       const VocabularyOptions& options, const RunContext& context)
    : m_rules(table.recipe().rules),
      m_kind(table.recipe().kinds[kind]),
      m_leastRows(options.leastRows),
      m_names(table.names(kind))
{
    const auto keep = [this](std::vector<std::uint32_t> grams, std::size_t most) {
        m_grams = std::move(grams);
        m_grams.resize(std::min(m_grams.size(), most));
        m_features.assign(m_names->size(), noFeature);
        for (FeatureId feature = 0; feature < m_grams.size(); ++feature)
            m_features[m_grams[feature]] = feature;
    };
    std::vector<std::uint32_t> rowCounts;
    std::vector<std::uint32_t> grams = gramsByFrequency(table, kind, texts, options.leastRows, rowCounts);
    context.throwIfStopped();
    const std::size_t limit = std::min(maxFeatures, maxFeaturesTimesClasses / training.classCount());
    if (grams.size() > limit && (options.top == 0 || options.top > limit)) {
        context.warn(
            phrase("The vocabulary is at its limit, so only the %1 most frequent words or phrases are used.", limit));
    }
    if (options.top > 0 && options.ranking != VocabularyOptions::Ranking::Frequency) {
        keep(grams, limit);
        const SparseCells cells = cellsOf(table, kind, texts);
        grams = featuresByDependence([&](std::size_t row) { return cells.row(row); }, size(), training,
                                     options.ranking == VocabularyOptions::Ranking::ChiSquared);
        for (std::uint32_t& gram : grams)
            gram = m_grams[gram];
    }
    keep(std::move(grams), options.top > 0 ? std::min(options.top, limit) : limit);

    // idf = ln((1 + texts) / (1 + texts with the gram)) + 1
    for (std::size_t feature = 0; feature < size() && options.tfIdf; ++feature)
        m_idf.push_back(static_cast<float>(std::log((1.0 + texts.size()) / (1.0 + rowCounts[m_grams[feature]])) + 1));
}

Vocabulary::Vocabulary(const Json& state, std::shared_ptr<const TokenRules> rules, GramKind kind)
    : m_rules(std::move(rules)),
      m_kind(kind),
      m_leastRows(storedIndex(state.at("least_rows"), std::numeric_limits<std::int32_t>::max())),
      m_idf(unpacked<float>(state.at("idf")))
{
    StringIndex names;
    const std::string_view lines = state.at("names").get_ref<const std::string&>();
    for (std::size_t begin = 0, end = 0; (end = lines.find('\n', begin)) != std::string::npos; begin = end + 1)
        m_grams.push_back(names.add(lines.substr(begin, end - begin)));
    requireStored(names.size() == size() && size() <= maxFeatures, "vocabulary");
    requireStored((m_idf.empty() || m_idf.size() == size()) &&
                      std::ranges::all_of(m_idf, [](float idf) { return idf >= 1 && idf < 100; }),
                  "inverse document frequencies");
    m_features = m_grams;
    m_names = std::make_shared<const StringIndex>(std::move(names));
}

Json Vocabulary::state() const
{
    std::string lines;
    for (FeatureId feature = 0; feature < size(); ++feature)
        lines.append(name(feature)).push_back('\n');
    return {{"names", std::move(lines)}, {"least_rows", m_leastRows}, {"idf", packed(m_idf)}};
}

FeatureId Vocabulary::find(std::string_view name) const
{
    const std::uint32_t gram = m_names->find(name);
    return gram == StringIndex::none ? noFeature : m_features[gram];
}

FeaturePlaces Vocabulary::locate(std::string_view text) const
{
    Tokenizer tokenizer(*m_rules);
    const Tokens& tokens = tokenizer.split(text);
    FeaturePlaces found{tokens.sources, {}};
    GramFinder finder;
    for (const Gram& gram : finder.find(tokens, m_kind)) {
        if (const FeatureId feature = find(gram.name()); feature != noFeature)
            found.places.push_back({feature, gram.firstWord, gram.lastWord});
    }
    return found;
}

SparseCells Vocabulary::cellsOf(const GramTable& table, std::size_t kind, std::span<const Code> texts) const
{
    const StringIndex& names = *table.names(kind);
    std::vector<FeatureId> translated(&names == m_names.get() ? 0 : names.size());
    for (std::size_t gram = 0; gram < translated.size(); ++gram)
        translated[gram] = find(names[gram]);
    const FeatureId* features = translated.empty() ? m_features.data() : translated.data();

    std::size_t most = 0;
    for (const Code text : texts)
        most += text < 0 ? 0 : table.row(kind, text).size();
    const bool counted = table.recipe().counted;
    SparseCells cells;
    allocateLarge(cells.features, most);
    allocateLarge(cells.values, counted ? most : 0);
    cells.starts.reserve(texts.size() + 1);
    std::size_t end = 0;
    for (const Code text : texts) {
        const SparseRow row = text < 0 ? SparseRow() : table.row(kind, text);
        FeatureId* const kept = cells.features.data() + end;
        bool allKnown = true;
        for (std::size_t place = 0; place < row.size(); ++place) {
            kept[place] = features[row.features[place]];
            allKnown &= kept[place] != noFeature;
        }
        if (counted && allKnown)
            std::copy_n(row.values, row.size(), cells.values.data() + end);
        end += allKnown ? row.size() : closeGaps(kept, row, cells.values.data() + (counted ? end : 0));
        cells.starts.push_back(end);
    }
    cells.features.resize(end);
    cells.values.resize(counted ? end : 0);
    if (counted && !m_idf.empty())
        weighByIdf(cells);
    return cells;
}

/// value = count × idf, and then each row is divided by its Euclidean length.
void Vocabulary::weighByIdf(SparseCells& cells) const
{
    for (std::size_t row = 0; row + 1 < cells.starts.size(); ++row) {
        double squares = 0;
        for (std::size_t at = cells.starts[row]; at < cells.starts[row + 1]; ++at) {
            cells.values[at] *= m_idf[cells.features[at]];
            squares += static_cast<double>(cells.values[at]) * cells.values[at];
        }
        const double length = std::sqrt(squares);
        for (std::size_t at = cells.starts[row]; at < cells.starts[row + 1]; ++at)
            cells.values[at] = static_cast<float>(cells.values[at] / length);
    }
}

} // namespace thymus
