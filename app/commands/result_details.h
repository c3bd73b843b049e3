#pragma once

#include "app/commands/command.h"
#include "core/project/subgroups.h"
#include "core/report/result_options.h"

namespace thymus {

/// What the terminal shows of a run beyond its verdict and main tables.
struct ResultDetails {
    /// Each model's matrix, diagnostic scores and folds.
    bool everyModel = false;
    std::optional<Subgroups> subgroups = {};
    std::optional<LearningCurve> learningCurve = {};

    std::string text(const Run& run, const DecisionSettings& decisions, const ScoreChoice& choice) const;
    /// To the answer of `runAsJson`.
    void addTo(Json& answer, const Run& run, const DecisionSettings& decisions) const;
};

/// The options that stand for the controls of the Results page.
class ResultArguments {
public:
    void addTo(const Command& command);
    bool wantsDetails() const { return m_everyModel || m_learningCurve || !m_by.empty(); }
    /// Refuses a column for subgroups that the table lacks, before any work is done.
    void check(const Dataset& table) const;
    /// Works out what was asked for, and notes it in the settings for figures and reports. Without `data`, it reads
    /// the run's table again if it needs that.
    ResultDetails apply(const Run& run, const RunData* data, bool drawsLearningCurve, Settings& settings,
                        const RunContext& context) const;

private:
    std::vector<std::string> m_scores;
    std::vector<Averaging> m_averages;
    std::string m_by;
    bool m_learningCurve = false;
    bool m_everyModel = false;
};

} // namespace thymus
