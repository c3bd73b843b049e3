#include "core/learners/bayes/bayes_model.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {

std::vector<std::string> BayesParts::termNames() const
{
    std::vector<std::string> names;
    names.reserve(terms.size());
    for (const TermPtr& term : terms)
        names.push_back(term->name(*schema));
    return names;
}

BayesModel::BayesModel(BayesParts parts, std::string kind) : m_parts(std::move(parts)), m_kind(std::move(kind)) {}

void BayesModel::logScores(const DataView& rows, std::span<double> scores) const
{
    for (std::size_t row = 0; row < rows.rowCount(); ++row)
        std::ranges::copy(m_parts.prior, &scores[row * m_parts.prior.size()]);
    for (std::size_t term = 0; term < m_parts.terms.size(); ++term) {
        if (m_parts.weights[term] != 0)
            m_parts.terms[term]->addEvidence(rows, m_parts.weights[term], scores);
    }
}

std::optional<Explanation> BayesModel::explain(const DataView& rows, std::size_t row) const
{
    const DataView one = rows.slice(row, row + 1);
    Explanation explanation{m_parts.prior, {}};
    for (std::size_t index = 0; index < m_parts.terms.size(); ++index) {
        const Term& term = *m_parts.terms[index];
        std::vector<std::string> values;
        for (const std::size_t predictor : term.predictors()) {
            const ColumnView cells = one.predictor(predictor);
            values.push_back(cells.isMissing(0) || cells.attribute().absent ? phrase("(missing)") : cells.cellText(0));
        }
        std::vector<double> evidence(m_parts.prior.size());
        term.addEvidence(one, 1, evidence);
        explanation.contributions.push_back({term.name(*m_parts.schema), joined(values, " × "), term.predictors(),
                                             m_parts.weights[index], std::move(evidence), term.wordEvidence(one, 0)});
    }
    return explanation;
}

bool BayesModel::visitLines(const DataView& rows, const LineVisitor& visit) const
{
    if (std::ranges::any_of(rows.schema().predictors, &Attribute::isSparse) ||
        std::ranges::any_of(m_parts.terms, [](const TermPtr& term) { return term->predictors().empty(); }))
        return false;
    Matrix evidence(rows.rowCount(), m_parts.prior.size());
    for (std::size_t term = 0; term < m_parts.terms.size(); ++term) {
        std::ranges::fill(evidence.cells(), 0.0);
        m_parts.terms[term]->addEvidence(rows, m_parts.weights[term], evidence.cells());
        visit(m_parts.terms[term]->predictors(), evidence);
    }
    return true;
}

std::vector<SimilarRow> BayesModel::similarRows(const DataView& rows, std::size_t row) const
{
    std::vector<SimilarRow> found;
    for (std::size_t term = 0; term < m_parts.terms.size(); ++term)
        m_parts.terms[term]->addSimilarRows(rows.slice(row, row + 1), m_parts.weights[term], found);
    return found;
}

ModelSummary BayesModel::summary() const
{
    ModelSummary summary{.notes = m_parts.notes};
    const std::vector<double>& shown = m_parts.shownWeights ? *m_parts.shownWeights : m_parts.weights;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const Term& term = *m_parts.terms[index];
        summary.weights.push_back({term.name(*m_parts.schema), shown[index], term.predictors()});
    }
    return summary;
}

std::shared_ptr<const ProbabilityTables> BayesModel::probabilityTables() const
{
    auto tables = std::make_shared<ProbabilityTables>();
    for (const double score : m_parts.prior)
        tables->priors.push_back(std::exp(score));
    for (std::size_t term = 0; term < m_parts.terms.size(); ++term) {
        std::optional<Likelihoods> one = m_parts.terms[term]->likelihoods(*m_parts.schema);
        if (!one || m_parts.weights[term] != 1)
            return nullptr;
        tables->predictors.push_back(std::move(*one));
    }
    const std::vector<double>& counts = m_parts.classCounts;
    const double added = m_parts.addedToClasses;
    const double total = std::accumulate(counts.begin(), counts.end(), added * static_cast<double>(counts.size()));
    const auto gives = [&](double count, double prior) { return std::abs((count + added) / total - prior) < 1e-12; };
    if (std::ranges::equal(counts, tables->priors, gives)) {
        tables->classCounts = counts;
        tables->added = added;
    }
    return tables;
}

ModelPtr BayesModel::withUnitWeights() const
{
    if (m_parts.plainTerms.empty())
        return nullptr;
    return std::make_shared<BayesModel>(BayesParts{m_parts.schema, m_parts.plainPrior, m_parts.plainTerms,
                                                   std::vector(m_parts.plainTerms.size(), 1.0)});
}

Json BayesModel::state() const
{
    Json state{{"prior", m_parts.prior}, {"weights", m_parts.weights}, {"notes", m_parts.notes}};
    Json shared = Json::array();
    Json& terms = state["terms"] = Json::array();
    std::map<const SharedPart*, std::size_t> places;
    for (const TermPtr& term : m_parts.terms) {
        terms.push_back(term->state());
        for (const SharedPart* part : term->sharedParts()) {
            const auto [place, isNew] = places.emplace(part, places.size());
            if (isNew)
                shared.push_back(part->state());
            terms.back()["axes"].push_back(place->second);
        }
    }
    if (!shared.empty())
        state["axes"] = std::move(shared);
    if (m_parts.shownWeights)
        state["shown_weights"] = *m_parts.shownWeights;
    if (!m_parts.classCounts.empty())
        state.update({{"class_counts", m_parts.classCounts}, {"added_to_classes", m_parts.addedToClasses}});
    return state;
}

BayesParts BayesModel::load(const Json& state, const std::shared_ptr<const Schema>& schema, const TermLoader& loadTerm)
{
    BayesParts parts{schema, storedScores(state.at("prior"), schema->classCount())};
    requireStored(state.at("terms").is_array(), "terms");
    for (const Json& term : state.at("terms"))
        parts.terms.push_back(loadTerm(term));
    parts.weights = storedScores(state.at("weights"), parts.terms.size());
    if (const auto shown = state.find("shown_weights"); shown != state.end())
        parts.shownWeights = storedNumbers(*shown, shown->empty() ? 0 : parts.terms.size());
    if (const auto counts = state.find("class_counts"); counts != state.end()) {
        parts.classCounts = storedScores(*counts, schema->classCount());
        parts.addedToClasses = state.at("added_to_classes").get<double>();
    }
    parts.notes = state.at("notes").get<std::vector<std::string>>();
    return parts;
}

TermPtr loadDensity(const Json& state, const Schema& schema)
{
    const auto loader = catalogue().densityLoaders.find(state.at("density").get<std::string>());
    requireStored(loader != catalogue().densityLoaders.end(), "density");
    return loader->second(state, schema);
}

std::vector<double> storedScores(const Json& json, std::size_t count)
{
    std::vector<double> scores = storedNumbers(json, count);
    requireStored(std::ranges::all_of(scores, [](double score) { return std::abs(score) < 1e100; }), "score");
    return scores;
}

} // namespace thymus
