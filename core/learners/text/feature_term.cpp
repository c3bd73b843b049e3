#include "core/learners/text/feature_term.h"

#include "core/learners/model.h"
#include "core/math/softmax.h"
#include "core/text/text_limits.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

void FeatureTerm::setTable(Matrix table, std::vector<double> constant, std::span<const double> texts)
{
    m_table = std::move(table);
    m_constant = std::move(constant);
    m_constant.resize(texts.size());
    const std::size_t largest = argMax(texts);
    for (std::size_t c = 0; c < texts.size(); ++c) {
        m_standIns.push_back(texts[c] > 0 ? c : largest);
        m_constant[c] = m_constant[standIn(c)];
        for (std::size_t feature = 0; feature < m_table.rows() && standIn(c) != c; ++feature)
            m_table(feature, c) = m_table(feature, largest);
    }
}

std::size_t FeatureTerm::storedPredictor(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedIndex(state.at("predictor"), schema.predictors.size());
    const Attribute& attribute = *schema.predictors[predictor];
    requireStored(attribute.isSparse() && featureCount(attribute) * schema.classCount() <= maxFeaturesTimesClasses,
                  "column of words");
    return predictor;
}

void FeatureTerm::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    const ColumnView cells = rows.predictor(predictors().front());
    const std::size_t classes = rows.classCount();
    std::vector<double> sums(classes);
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        if (cells.isMissing(row))
            continue;
        const SparseRow text = sparseRow(cells, row);
        std::ranges::fill(sums, 0);
        for (std::size_t place = 0; place < text.size(); ++place) {
            const double value = m_presence ? 1 : text.value(place);
            const std::span<const double> evidence = m_table.row(text.features[place]);
            for (std::size_t c = 0; c < classes; ++c)
                sums[c] += value * evidence[c];
        }
        const double rowScale = scale(text);
        for (std::size_t c = 0; c < classes; ++c)
            scores[row * classes + c] += weight * (m_constant[c] + rowScale * sums[c]);
    }
}

std::vector<WordEvidence> FeatureTerm::wordEvidence(const DataView& rows, std::size_t row) const
{
    const ColumnView cells = rows.predictor(predictors().front());
    const SparseRow text = sparseRow(cells, row);
    const double rowScale = scale(text);
    return evidenceByWord(cells, row, rows.classCount(), [&](std::size_t place, std::size_t c) {
        return rowScale * (m_presence ? 1 : text.value(place)) * m_table(text.features[place], c);
    });
}

std::vector<WordEvidence> evidenceByWord(const ColumnView& cells, std::size_t row, std::size_t classes,
                                         const std::function<double(std::size_t, std::size_t)>& evidenceAt)
{
    const SparseRow text = sparseRow(cells, row);
    FeaturePlaces found = cells.attribute().features->locate(cells.column().sparse().text(cells.rows()[row]));
    std::ranges::sort(found.places, {}, &FeaturePlaces::Place::feature);
    std::vector<WordEvidence> words;
    words.reserve(found.words.size());
    for (const TextSpan word : found.words)
        words.push_back({word.begin, word.end, std::vector<double>(classes)});

    for (std::size_t place = 0; place < text.size(); ++place) {
        const FeatureId feature = text.features[place];
        const auto occurrences = std::ranges::equal_range(found.places, feature, {}, &FeaturePlaces::Place::feature);
        const double each = 1 / static_cast<double>(occurrences.size());
        for (const FeaturePlaces::Place& occurrence : occurrences) {
            const double share = each / (occurrence.lastWord - occurrence.firstWord + 1);
            for (std::size_t word = occurrence.firstWord; word <= occurrence.lastWord; ++word) {
                for (std::size_t c = 0; c < classes; ++c)
                    words[word].evidence[c] += share * evidenceAt(place, c);
            }
        }
    }
    return words;
}

} // namespace thymus
