#pragma once

#include "core/text/gram_table.h"

namespace thymus {

struct VocabularyOptions {
    enum class Ranking { Frequency, InformationGain, ChiSquared };

    /// 0 keeps all.
    std::size_t top = 0;
    Ranking ranking = Ranking::Frequency;
    std::size_t leastRows = 1;
    bool tfIdf = false;
};

/// The grams of one kind that some training rows have, best ranked first.
class Vocabulary : public FeatureSet {
public:
    /// `texts` are the training rows' places in the table, or `missingCode`.
    Vocabulary(const GramTable& table, std::size_t kind, std::span<const Code> texts, const DataView& training,
               const VocabularyOptions& options, const RunContext& context);
    Vocabulary(const Json& state, std::shared_ptr<const TokenRules> rules, GramKind kind);
    Json state() const;

    std::size_t size() const override { return m_grams.size(); }
    std::string_view name(FeatureId feature) const override { return (*m_names)[m_grams[feature]]; }
    std::size_t leastRows() const override { return m_leastRows; }
    FeaturePlaces locate(std::string_view text) const override;
    const std::vector<float>& idf() const { return m_idf; }

    /// A row for each of `texts`, which are places in any table of the same recipe, or `missingCode`.
    SparseCells cellsOf(const GramTable& table, std::size_t kind, std::span<const Code> texts) const;

private:
    FeatureId find(std::string_view name) const;
    void weighByIdf(SparseCells& cells) const;

    std::shared_ptr<const TokenRules> m_rules;
    GramKind m_kind;
    std::size_t m_leastRows = 1;
    /// Shared with the table, so it also names grams that are no features.
    std::shared_ptr<const StringIndex> m_names;
    /// From a feature to its number among the names, and back.
    std::vector<std::uint32_t> m_grams;
    std::vector<FeatureId> m_features;
    /// Empty unless the values are TF-IDF.
    std::vector<float> m_idf;
};

} // namespace thymus
