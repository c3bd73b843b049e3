#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/learners/interaction/grid_term.h"

namespace thymus {

CodeFormula GridAxis::slotFormula(const ModelFormulas& formulas) const
{
    return formulas.predictors[m_predictor].binned(m_binning).recoded(
        [this](Code bin) { return bin == missingCode ? missingCode : m_slotOfBin[bin]; });
}

bool GridTerm::describe(ModelFormulas& formulas, double weight) const
{
    std::vector<CodeFormula> axes;
    std::vector<std::string> names;
    for (const GridAxisPtr& axis : m_axes) {
        axes.push_back(axis->slotFormula(formulas));
        names.push_back(formulas.predictors[axis->predictor()].name);
    }
    formulas.addTable(joined(names, " × "), axes, [&](std::span<const Code> found, std::size_t c) {
        std::size_t cell = 0;
        for (std::size_t axis = 0; axis < found.size(); ++axis) {
            if (found[axis] == missingCode)
                return 0.0;
            cell = cell * m_axes[axis]->slotCount() + found[axis];
        }
        return weight * step * m_evidence[cell * formulas.classCount() + c];
    });
    return true;
}

} // namespace thymus
