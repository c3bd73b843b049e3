#include "core/formula/model_formulas.h"
#include "core/learners/bayes/bayes_model.h"
#include "core/learners/bayes/curve_density.h"
#include "core/learners/bayes/table_density.h"

namespace thymus {

bool BayesModel::describe(ModelFormulas& formulas) const
{
    formulas.addPrior(m_parts.prior);
    for (std::size_t term = 0; term < m_parts.terms.size(); ++term) {
        if (m_parts.weights[term] != 0 && !m_parts.terms[term]->describe(formulas, m_parts.weights[term]))
            return false;
    }
    return true;
}

bool TableDensity::describe(ModelFormulas& formulas, double weight) const
{
    const PredictorFormula& predictor = formulas.predictors[predictors()[0]];
    formulas.addTable(predictor.name, {predictor.binned(m_binning)}, [&](std::span<const Code> bin, std::size_t c) {
        return bin[0] == missingCode ? 0 : weight * m_evidence(bin[0], c);
    });
    return true;
}

bool CurveDensity::describe(ModelFormulas& formulas, double weight) const
{
    if (isFlat())
        return true;
    PredictorFormula predictor = formulas.predictors[predictors()[0]];
    if (!std::isnan(m_fill))
        predictor.fill(m_fill);
    formulas.add(predictor.name, [&](std::size_t c) {
        return ifElse(predictor.missing, 0, weight * logDensityFormula(predictor.value, c));
    });
    return true;
}

Formula GaussianDensity::logDensityFormula(Formula value, std::size_t c) const
{
    return gaussianExponentOf((value - m_bells[c].mean) / m_bells[c].deviation) + logDensity(m_bells[c].mean, c);
}

Formula KernelDensity::logDensityFormula(Formula value, std::size_t c) const
{
    return logDensityOf(m_estimates[c], value);
}

} // namespace thymus
