#include "core/text/gram_table.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/text/text_limits.h"

#include <algorithm>

namespace thymus {
namespace {

std::size_t totalBytes(std::span<const std::string_view> texts)
{
    std::size_t bytes = 0;
    for (const std::string_view text : texts)
        bytes += text.size();
    return bytes;
}

std::size_t textsInEachPart(std::span<const std::string_view> texts)
{
    constexpr std::size_t leastPartBytes = 300'000;
    constexpr std::size_t mostPartBytes = 500'000'000;
    const std::size_t bytes = totalBytes(texts);
    const std::size_t parts = std::max(std::min(threadCount(), bytes / leastPartBytes), 1 + bytes / mostPartBytes);
    return std::max<std::size_t>(blockCount(texts.size(), parts), 1);
}

/// An entry's note is one more than the gram's last place in `cells`, which shows whether this row has it already.
void appendGramRow(std::span<const Gram> grams, bool counted, StringIndex& names, SparseCells& cells,
                   Buffer<std::uint64_t>& hashes)
{
    hashes.resize(grams.size());
    for (std::size_t index = 0; index < grams.size(); ++index) {
        hashes[index] = StringIndex::hashOf(grams[index].name());
        names.prefetch(hashes[index]);
    }
    const std::size_t start = cells.features.size();
    std::size_t end = start;
    cells.features.resize(start + grams.size());
    if (counted)
        cells.values.resize(start + grams.size(), 0);
    for (std::size_t index = 0; index < grams.size(); ++index) {
        StringIndex::Entry& entry = names.add(grams[index].name(), hashes[index]);
        const bool first = entry.note <= start;
        cells.features[end] = entry.id;
        end += first ? 1 : 0;
        entry.note = first ? static_cast<std::uint32_t>(end) : entry.note;
        if (counted)
            ++cells.values[entry.note - 1];
    }
    cells.features.resize(end);
    cells.values.resize(counted ? end : 0);
    cells.starts.push_back(end);
}

} // namespace

GramTable::GramTable(std::vector<std::string_view> texts, TextRecipe recipe, std::string columnName)
    : m_texts(std::move(texts)),
      m_recipe(std::move(recipe)),
      m_columnName(std::move(columnName)),
      m_textsInPart(textsInEachPart(m_texts)),
      m_parts(std::max<std::size_t>(blockCount(m_texts.size(), m_textsInPart), 1))
{
    for (const std::string_view text : m_texts) {
        if (text.size() > maxTextMegabytes * 1'000'000) {
            throw Error(phrase("A text in column \"%1\" is longer than the limit of %2 MB. It starts %3. Shorten it, "
                               "or split it into several rows.",
                               m_columnName, maxTextMegabytes, quotedBriefly(text.substr(0, 200))));
        }
    }
}

void GramTable::fill(const RunContext& context)
{
    parallelFor(m_parts.size(), [&](std::size_t /*item*/) {
        if (const std::size_t index = m_nextPart++; index < m_parts.size())
            fillPart(index, context);
    });
    // Waits for the parts that other callers took.
    for (std::size_t index = 0; index < m_parts.size(); ++index)
        fillPart(index, context);
    const std::lock_guard lock(m_mergeMutex);
    if (m_names.empty() && !m_mergeFailure) {
        try {
            merge();
        } catch (...) {
            m_mergeFailure = std::current_exception();
        }
    }
    if (m_mergeFailure)
        std::rethrow_exception(m_mergeFailure);
}

void GramTable::fillPart(std::size_t index, const RunContext& context)
{
    Part& part = m_parts[index];
    const std::lock_guard lock(part.mutex);
    if (part.filled)
        return;
    const std::size_t first = index * m_textsInPart;
    const auto texts = std::span(m_texts).subspan(first, std::min(m_textsInPart, m_texts.size() - first));
    const std::vector<GramKind>& kinds = m_recipe.kinds;
    part.names.assign(kinds.size(), {});
    part.cells.assign(kinds.size(), {});
    const std::size_t bytes = totalBytes(texts);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        const std::size_t likely =
            kinds[kind].characters ? 3 * bytes : bytes / 5 * (kinds[kind].longest - kinds[kind].shortest + 1);
        part.cells[kind].features.reserve(likely);
        part.cells[kind].values.reserve(m_recipe.counted ? likely : 0);
    }

    Tokenizer tokenizer(*m_recipe.rules);
    GramFinder finder;
    Buffer<std::uint64_t> hashes;
    for (const std::string_view text : texts) {
        context.throwIfStopped();
        const Tokens& tokens = tokenizer.split(text);
        for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
            appendGramRow(finder.find(tokens, kinds[kind]), m_recipe.counted, part.names[kind], part.cells[kind],
                          hashes);
            checkSize(part.names[kind]);
        }
    }
    part.filled = true;
}

void GramTable::merge()
{
    m_names.resize(m_recipe.kinds.size());
    parallelFor(m_names.size(), [&](std::size_t kind) {
        StringIndex all = std::move(m_parts.front().names[kind]);
        for (Part& part : std::span(m_parts).subspan(1)) {
            const StringIndex own = std::move(part.names[kind]);
            std::vector<FeatureId> places(own.size());
            for (std::size_t id = 0; id < places.size(); ++id)
                places[id] = all.add(own[id]);
            checkSize(all);
            for (FeatureId& feature : part.cells[kind].features)
                feature = places[feature];
        }
        m_names[kind] = std::make_shared<const StringIndex>(std::move(all));
    });
}

void GramTable::checkSize(const StringIndex& names) const
{
    if (names.size() > maxDifferentGrams) {
        throw Error(phrase("Column \"%1\" has more different words or phrases than the limit of %2 million. Use fewer "
                           "rows, or a Words step that takes single words.",
                           m_columnName, maxDifferentGrams / 1'000'000));
    }
}

} // namespace thymus
