#include "core/learners/text/presence_term.h"

#include "core/math/information.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

double presenceScale(std::size_t features)
{
    return features == 0 ? 0 : 1 / std::sqrt(static_cast<double>(features));
}

} // namespace

// table(f, c) = ln[(n(f, c) + a) / (sum over f of n(f, c) + a V)], less its mean over the classes, with a = 1 /
// classes.
PresenceTerm::PresenceTerm(std::size_t predictor, FeatureCounts counts)
    : FeatureTerm(predictor, true),
      m_counts(std::move(counts)),
      m_added(1 / static_cast<double>(std::max<std::size_t>(m_counts.classesWithTexts(), 1))),
      m_divisors(columnTotals(m_counts.byClass))
{
    const std::size_t features = m_counts.featureCount();
    std::vector<double> logDivisors;
    for (double& divisor : m_divisors) {
        divisor += m_added * static_cast<double>(features);
        logDivisors.push_back(std::log(divisor));
    }
    const double logAdded = std::log(m_added);
    Matrix table(features, m_divisors.size());
    for (std::size_t feature = 0; feature < features; ++feature) {
        double mean = 0;
        for (std::size_t c = 0; c < table.columns(); ++c) {
            const double count = m_counts.byClass(feature, c);
            table(feature, c) = (count > 0 ? std::log(count + m_added) : logAdded) - logDivisors[c];
            mean += m_counts.texts[c] > 0 ? m_added * table(feature, c) : 0;
        }
        for (double& evidence : table.row(feature))
            evidence -= mean;
    }
    setTable(std::move(table), {}, m_counts.texts);
}

std::shared_ptr<const PresenceTerm> PresenceTerm::fit(const DataView& training, std::size_t predictor,
                                                      const RunContext& context)
{
    auto term = std::make_shared<PresenceTerm>(predictor, FeatureCounts::of(training, predictor, true, context));
    const ColumnView cells = training.predictor(predictor);
    term->m_rowsWithFeature = rowsWithEachFeature(cells);
    for (std::size_t row = 0; row < training.rowCount(); ++row) {
        term->m_countedRows.push_back(
            {cells.column().sparse().textCodes[cells.rows()[row]], training.labels()[row], training.weights()[row]});
    }
    std::ranges::stable_sort(term->m_countedRows, {},
                             [](const CountedRow& row) { return std::pair(row.text, row.label); });
    return term;
}

double PresenceTerm::scale(const SparseRow& row) const
{
    return presenceScale(row.size());
}

void PresenceTerm::heldOutEvidence(const ColumnView& cells, std::size_t row, std::vector<FeatureId>& known,
                                   std::span<double> evidence) const
{
    const SparseRow text = sparseRow(cells, row);
    const auto copies = std::ranges::equal_range(m_countedRows, cells.column().sparse().textCodes[cells.rows()[row]],
                                                 {}, &CountedRow::text);
    const std::size_t leastRows = cells.attribute().features->leastRows() + copies.size();
    known.clear();
    std::ranges::copy_if(text.features, std::back_inserter(known),
                         [&](FeatureId feature) { return m_rowsWithFeature[feature] >= leastRows; });
    std::ranges::fill(evidence, 0);
    if (known.empty())
        return;
    for (const FeatureId feature : known) {
        for (std::size_t c = 0; c < evidence.size(); ++c)
            evidence[c] += table()(feature, c);
    }
    for (auto copy = copies.begin(); copy != copies.end();) {
        const Code label = copy->label;
        double own = 0;
        for (; copy != copies.end() && copy->label == label; ++copy)
            own += copy->weight;
        // The logarithm of a product of many ratios, taken before the product gets too small.
        double product = 1;
        for (const FeatureId feature : known) {
            const double count = m_counts.byClass(feature, label) + m_added;
            product *= std::max(count - own, m_added) / count;
            if (product < 1e-150)
                evidence[label] += std::log(std::exchange(product, 1));
        }
        const double divisor = std::max(m_divisors[label] - own * static_cast<double>(text.size()), m_added);
        evidence[label] +=
            std::log(product) - static_cast<double>(known.size()) * std::log(divisor / m_divisors[label]);
    }
    for (double& sum : evidence)
        sum *= presenceScale(known.size());
}

EvidenceWriter PresenceTerm::heldOutWriter(const DataView& counted) const
{
    return [this, counted](std::size_t begin, std::size_t end, float* evidence, std::size_t stride) {
        const ColumnView cells = counted.predictor(predictors().front());
        std::vector<FeatureId> known;
        std::vector<double> sums(counted.classCount());
        for (std::size_t row = begin; row < end; ++row) {
            heldOutEvidence(cells, row, known, sums);
            for (std::size_t c = 0; c < sums.size(); ++c)
                evidence[c * stride + row - begin] = static_cast<float>(sums[standIn(c)]);
        }
    };
}

Json PresenceTerm::state() const
{
    Json state{{"density", "presence"}, {"predictor", predictors().front()}};
    m_counts.addTo(state);
    return state;
}

TermPtr PresenceTerm::fromJson(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedPredictor(state, schema);
    return std::make_shared<PresenceTerm>(
        predictor, FeatureCounts::fromJson(state, featureCount(*schema.predictors[predictor]), schema.classCount()));
}

} // namespace thymus
