#pragma once

#include "app/commands/command.h"
#include "app/commands/convergence_output.h"
#include "app/commands/result_details.h"
#include "core/eval/importance.h"
#include "core/project/project.h"

namespace thymus {

struct FinishedRun {
    const Run& run;
    const Settings& settings;
    /// All runs of its project.
    std::vector<RunPtr> runs = {};
    /// Null unless the table has been read.
    const RunData* data = nullptr;
    /// The runs that the settings tick take the place of the run's own scores.
    bool compares = false;
};

/// The options that say what to make of a finished run, which `evaluate` and `report` share.
class RunOutput {
public:
    void addTo(const Command& command);
    /// Refuses a file that could not be written, or that is the input, before any work is done.
    void check(const std::string& input, bool compares = false) const;
    void check(const Dataset& table) const { m_results.check(table); }
    bool wantsFigures() const { return !m_roc.empty() || !m_figures.empty(); }
    bool wantsConvergence() const { return m_convergence.isWanted(); }
    bool wantsProbabilities() const { return wantsFigures() || !m_predictions.empty() || m_results.wantsDetails(); }
    bool wantsReport() const { return !m_report.empty() || !m_pack.empty(); }
    bool wantsModels() const { return wantsReport() || !m_summary.empty(); }
    /// The report, if no other file is asked for. Throws `UsageError` if one is.
    std::string onlyReport() const;

    /// Writes the files and prints the scores. `typed` are the learners as the user wrote them, if any.
    void deliver(const FinishedRun& finished, const std::vector<std::string>& typed, const Invocation& call,
                 const std::vector<Importance>& importances = {}) const;

private:
    bool draws(const std::string& kind) const;
    void writeFiles(const FinishedRun& finished, Settings settings, const RunContext& context) const;

    ResultArguments m_results;
    std::string m_roc;
    std::vector<std::string> m_figures;
    ConvergenceOutput m_convergence;
    std::string m_report;
    std::string m_pack;
    std::string m_summary;
    std::string m_table;
    std::string m_predictions;
    std::string m_title;
    std::string m_notes;
    std::vector<std::string> m_omitted;
    std::vector<std::string> m_explored;
};

} // namespace thymus
