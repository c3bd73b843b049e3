#pragma once

#include "core/learners/bayes/term.h"
#include "core/learners/model.h"

namespace thymus {

/// A Bayes model while it is being put together.
struct BayesParts {
    std::shared_ptr<const Schema> schema;
    /// ln P(c), with any fitted bias.
    std::vector<double> prior;
    std::vector<TermPtr> terms = {};
    /// One for each term.
    std::vector<double> weights = {};
    /// What the summary shows instead of `weights`, for a method whose weights act inside its terms.
    std::optional<std::vector<double>> shownWeights = {};
    std::vector<std::string> notes = {};
    /// The model before it was weighted. Empty if it was not; not saved.
    std::vector<double> plainPrior = {};
    std::vector<TermPtr> plainTerms = {};
    /// The rows of each class, and what smoothing adds to each, to show the priors as fractions. Empty in older files.
    std::vector<double> classCounts = {};
    double addedToClasses = 0;

    std::vector<std::string> termNames() const;
};

/// The one scorer: score(c) = prior(c) + the sum over terms of weight × evidence(c).
class BayesModel : public Model {
public:
    using TermLoader = std::function<TermPtr(const Json& state)>;

    explicit BayesModel(BayesParts parts, std::string kind = "bayes");
    /// `loadTerm` is called for the terms in order.
    static BayesParts load(const Json& state, const std::shared_ptr<const Schema>& schema, const TermLoader& loadTerm);

    const BayesParts& parts() const { return m_parts; }

    void logScores(const DataView& rows, std::span<double> scores) const override;
    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override;
    bool visitLines(const DataView& rows, const LineVisitor& visit) const override;
    std::vector<SimilarRow> similarRows(const DataView& rows, std::size_t row) const override;
    ModelSummary summary() const override;
    std::shared_ptr<const ProbabilityTables> probabilityTables() const override;
    ModelPtr withUnitWeights() const override;
    bool describe(ModelFormulas& formulas) const override;
    std::string kind() const override { return m_kind; }
    Json state() const override;

private:
    BayesParts m_parts;
    std::string m_kind;
};

/// Reads a term by the catalogue's loader for its "density".
TermPtr loadDensity(const Json& state, const Schema& schema);

/// `count` stored numbers that are small enough for any sum of their products to stay finite.
std::vector<double> storedScores(const Json& json, std::size_t count);

} // namespace thymus
