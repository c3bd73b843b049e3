#pragma once

#include "core/data/finding.h"
#include "core/eval/comparison.h"
#include "core/eval/threshold_rule.h"
#include "core/eval/trained_model.h"
#include "core/explain/calculation.h"
#include "core/io/read_options.h"

namespace thymus {

struct EditedTable;

struct DataSource {
    std::filesystem::path path;
    ReadOptions options;

    /// `path`, and then those that the edits append or join.
    std::vector<std::filesystem::path> files() const;
    /// The SHA-256 of each of them, with a space between.
    std::string hash(const RunContext& context) const;
    bool operator==(const DataSource&) const = default;
};

/// The user's choices about turning probabilities into answers. They change no fitted model.
struct DecisionSettings {
    /// `defaultPositiveClass` unless it names one.
    std::string positive;
    double falsePositiveCost = 1;
    double falseNegativeCost = 1;
    /// By the text of a learner's spec. Under a rule, these are for the fits on all rows and never for the test rows.
    std::map<std::string, double> thresholds;
    std::optional<ThresholdRule> rule = {};
    /// What the rule chose in the training rows of each fold of one run. See `testAnswers`.
    std::map<std::string, std::vector<double>> foldThresholds = {};
    /// In older projects, an unnamed positive class is the rarest even among "yes" and "no".
    bool rarestIsPositive = false;

    /// And the rule.
    void clearThresholds();
    /// Unequal costs give these learners `Decision::costThreshold`, unless a rule that needs no costs is in use.
    void setCosts(double falsePositive, double falseNegative, const std::vector<Spec>& learners);
    /// A typed threshold, or none. It ends a rule.
    void setThreshold(const Spec& learner, std::optional<double> threshold);
    /// The one that is named, or else the one that the labels imply, or else `rarest`.
    Code positiveAmong(const std::vector<std::string>& classes, Code rarest) const;
    /// For the learner's fit on all rows.
    Decision decisionFor(const Evaluation& evaluation, const Spec& learner) const;
    bool operator==(const DecisionSettings&) const = default;
};

/// A finished comparison, with all that its pages and its report show. It holds no cells of the data.
struct Run {
    /// Tells it from every other run, in any project.
    std::string id;
    /// Empty unless the user gave one before it ran. `runNames` gives the present one.
    std::string name;
    DataSource source;
    /// SHA-256 of the data, if it was asked for.
    std::string dataHash;
    std::size_t rowCount = 0;
    std::vector<std::string> ignoredColumns;
    /// Each edit of the table, with its effect.
    std::vector<std::string> edits;
    Experiment experiment;
    /// As they were when it finished or was saved. `Settings::decisionOf` gives the present ones.
    DecisionSettings decision;

    Evaluation evaluation;
    std::vector<Comparison> comparisons;
    /// Fitted on all rows, in the order of the results; empty unless asked for.
    std::vector<TrainedModel> models;
    /// For each of `models`; empty for one without weights.
    std::vector<TermEffects> effects;
    /// By learner: the first few folds' traces if the run was watched, and last that of the fit on all rows.
    std::vector<std::vector<Trace>> traces;

    std::vector<std::string> warnings;
    /// Local time, in ISO 8601.
    std::string finishedAt;
    /// "Stop and keep best" cut some searches short, so the command line will not repeat it.
    bool wrappedUp = false;

    /// `Short` paths start from the data's folder, so that a report does not show the user's folders.
    enum class Paths { Whole, Short };
    /// The words that repeat this run, starting with "thymus".
    std::vector<std::string> command(Paths paths = Paths::Whole) const;
};

using RunPtr = std::shared_ptr<const Run>;

/// The fold number under which an observer hears of the fit on all rows.
inline constexpr std::size_t finalFit = std::numeric_limits<std::size_t>::max();

struct RunOptions {
    bool fitFinalModels = false;
    EvaluationObserver* observer = nullptr;
    /// Thresholds, figures and projects need them; scores alone do not.
    bool keepProbabilities = true;
    /// How the dataset was made from its file; null if it has no edits.
    const EditedTable* edited = nullptr;
};

/// What "Train and compare" and `evaluate` do. Refusals name the data's file.
Run runExperiment(const Dataset& dataset, const DataSource& source, const Experiment& experiment,
                  const RunContext& context, const RunOptions& options = {});

/// The rows to learn from. Refuses, naming the file, if nothing can be learned from them.
DataView trainableRows(const Dataset& dataset, const DataSource& source, const RunContext& context);
/// The same rows with their ties, which all folds made from them follow.
DataView tiedRows(const Dataset& dataset, const DataSource& source, const RunContext& context);

/// Of a reader's findings, those that belong beside the scores.
Findings doubtsAmong(Findings findings);

} // namespace thymus
