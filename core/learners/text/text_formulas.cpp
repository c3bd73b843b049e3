#include "core/formula/model_formulas.h"
#include "core/learners/text/linear_term.h"
#include "core/learners/text/presence_term.h"

namespace thymus {

bool FeatureTerm::describe(ModelFormulas& formulas, double weight) const
{
    const PredictorFormula& text = formulas.predictors[predictors()[0]];
    const Formula rowScale = scaleFormula(text.value);
    formulas.add(text.name, [&](std::size_t c) {
        std::vector<double> numbers(m_table.rows());
        for (std::size_t feature = 0; feature < numbers.size(); ++feature)
            numbers[feature] = weight * formulas.relative([&](std::size_t k) { return m_table(feature, k); }, c);
        const double constant = weight * formulas.relative([this](std::size_t k) { return m_constant[k]; }, c);
        return ifElse(text.missing, 0, rowScale * wordSum(text.value, std::move(numbers), m_presence) + constant);
    });
    return true;
}

Formula FeatureTerm::scaleFormula(Formula words) const
{
    return words.graph().constant(1);
}

Formula LinearTerm::scaleFormula(Formula words) const
{
    return inverseOrZero(applied(Operation::Root, wordSum(words, {m_masses.begin(), m_masses.end()}, true)));
}

Formula PresenceTerm::scaleFormula(Formula words) const
{
    return inverseOrZero(applied(Operation::Root, applied(Operation::WordCount, words)));
}

} // namespace thymus
