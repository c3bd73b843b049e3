#pragma once

#include "core/eval/evaluation.h"

namespace thymus {

/// The training and test rows of each fold, whichever way they are chosen.
class FoldViews {
public:
    /// Refuses a plan that these rows do not allow, or changes it and warns. `testRows` are those of a test file.
    FoldViews(const DataView& data, const EvaluationPlan& plan, const std::optional<DataView>& testRows,
              const RunContext& context);

    /// As carried out.
    const EvaluationPlan& plan() const { return m_plan; }
    std::size_t count() const { return m_folds.size(); }
    DataView test(std::size_t fold) const;
    DataView training(std::size_t fold) const;
    /// With the fold's own seed.
    RunContext contextOf(std::size_t fold, const RunContext& context) const;
    /// The whole table if the folds take turns to test and to train on it; otherwise none, and each fold fits the
    /// baseline on its training rows.
    std::optional<DataView> baselineRows() const;
    TestRows pooled() const;

private:
    void split(const RunContext& context);
    void takeTestFile(const DataView& rows, const RunContext& context);
    std::vector<RowIndex> clustersOf(const std::vector<RowIndex>& sourceRows) const;

    DataView m_data;
    EvaluationPlan m_plan;
    std::optional<DataView> m_testFile;
    std::vector<Fold> m_folds;
};

} // namespace thymus
