#pragma once

#include "core/learners/bayes/bayes_model.h"
#include "core/learners/interaction/grid_axis.h"

#include <algorithm>

namespace thymus {

/// Evidence looked up in a table over one to four predictors.
class GridTerm : public Term {
public:
    /// A predictor has up to four terms of its own.
    enum class Detail { Plain, Fine, Steps, Trend };

    /// `evidence` is [cell][class] in units of `step`; the last axis changes fastest.
    GridTerm(std::vector<GridAxisPtr> axes, Detail detail, std::vector<std::int16_t> evidence);
    static constexpr double step = 1.0 / 1024;
    static std::int16_t inSteps(double evidence)
    {
        return static_cast<std::int16_t>(std::clamp(evidence, -31.0, 31.0) / step + std::copysign(0.5, evidence));
    }

    static std::string nameOf(const std::vector<GridAxisPtr>& axes, Detail detail, const Schema& schema);
    std::string name(const Schema& schema) const override { return nameOf(m_axes, m_detail, schema); }

    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    bool describe(ModelFormulas& formulas, double weight) const override;
    Json state() const override;
    std::vector<const SharedPart*> sharedParts() const override;

private:
    std::vector<GridAxisPtr> m_axes;
    Detail m_detail;
    std::vector<std::int16_t> m_evidence;
};

/// Reads a Bayes model whose grid terms share axes.
ModelPtr loadGridModel(const Json& state, const std::shared_ptr<const Schema>& schema);

} // namespace thymus
