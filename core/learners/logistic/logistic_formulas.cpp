#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/learners/logistic/logistic_model.h"

namespace thymus {

bool LogisticModel::describe(ModelFormulas& formulas) const
{
    const auto slope = [&](std::size_t feature, std::size_t c) {
        return formulas.relative([&](std::size_t k) { return coefficientsOf(feature)[k]; }, c);
    };
    formulas.addPrior(m_prior);
    for (std::size_t index = 0; index < m_encoder.parts().size(); ++index) {
        const Encoder::Part& part = m_encoder.parts()[index];
        const PredictorFormula& predictor = formulas.predictors[part.predictor];
        if (predictor.isNumber()) {
            const Formula scaled =
                clamped((predictor.value - part.mean) / part.spread, -m_encoder.clip(), m_encoder.clip());
            const Formula value = ifElse(predictor.missing, 0, scaled).named(phrase("%1 standardised", predictor.name));
            formulas.add(predictor.name, [&](std::size_t c) { return slope(part.first, c) * value; });
        } else if (part.labels.empty()) {
            const Formula scale = inverseOrZero(applied(Operation::WordNorm, predictor.value));
            formulas.add(predictor.name, [&](std::size_t c) {
                std::vector<double> slopes(part.width);
                for (std::size_t word = 0; word < part.width; ++word)
                    slopes[word] = slope(part.first + word, c);
                return scale * wordSum(predictor.value, std::move(slopes), false);
            });
        } else {
            formulas.addTable(predictor.name, {predictor.labels}, [&](std::span<const Code> code, std::size_t c) {
                if (const std::int32_t place = part.placeOf(code[0]); place >= 0)
                    return coefficientsOf(part.first + place)[c] - m_labelMeans(index, c);
                return code[0] == part.labels.front() ? -m_labelMeans(index, c) : 0;
            });
        }
    }
    return true;
}

} // namespace thymus
