#include "core/learners/text/linear_term.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {

LinearTerm::LinearTerm(std::size_t predictor, std::span<const float> weights, std::vector<float> masses,
                       std::vector<double> texts)
    : FeatureTerm(predictor, true), m_masses(std::move(masses)), m_texts(std::move(texts))
{
    Matrix table(m_masses.size(), m_texts.size());
    std::ranges::copy(weights, table.cells().begin());
    setTable(std::move(table), {}, m_texts);
}

std::string LinearTerm::nameOf(const std::string& column)
{
    return phrase("%1 (SVM)", column);
}

double LinearTerm::scale(const SparseRow& row) const
{
    double mass = 0;
    for (const FeatureId feature : row.features)
        mass += m_masses[feature];
    return mass > 0 ? 1 / std::sqrt(mass) : 0;
}

Json LinearTerm::state() const
{
    return {{"density", "word weights"},
            {"predictor", predictors().front()},
            {"weights", packed(std::vector<float>(table().cells().begin(), table().cells().end()))},
            {"masses", packed(m_masses)},
            {"texts", m_texts}};
}

TermPtr LinearTerm::fromJson(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedPredictor(state, schema);
    const std::vector<float> weights = unpacked<float>(state.at("weights"));
    std::vector<float> masses = unpacked<float>(state.at("masses"));
    const auto isFinite = [](float number) { return std::isfinite(number); };
    requireStored(masses.size() == featureCount(*schema.predictors[predictor]) &&
                      weights.size() == masses.size() * schema.classCount() && std::ranges::all_of(weights, isFinite) &&
                      std::ranges::all_of(masses, isFinite),
                  "word weights");
    return std::make_shared<LinearTerm>(predictor, weights, std::move(masses),
                                        storedNumbers(state.at("texts"), schema.classCount()));
}

} // namespace thymus
