#pragma once

#include "core/base/json.h"
#include "core/base/parameters.h"
#include "core/data/folds.h"
#include "core/data/row_ties.h"
#include "core/filters/filter.h"

namespace thymus {

/// The score that ranks models and that the significance test compares.
enum class Criterion { Accuracy, Auc, LogLoss };

/// "accuracy", "auc" or "log-loss", in the order of the enumeration.
const std::vector<std::string>& criterionKeys();
std::string criterionName(Criterion criterion);
/// Accuracy, or AUC where one class has so many rows that answering it always is hard to beat.
Criterion suitedCriterion(std::span<const double> classWeights);

struct EvaluationPlan;

/// A way to choose training and test rows.
struct SplitMethod {
    std::string id;
    /// To follow "Evaluate with".
    std::string name;
    /// The command-line option that chooses it: one of its keys, or a flag.
    std::string option;
    /// The parameters that it uses.
    std::vector<std::string> keys;
    std::string (*describe)(const EvaluationPlan&);
    /// The folds of one repeat. Null if the test rows come from another file.
    std::vector<Fold> (*split)(const DataView&, const EvaluationPlan&, std::uint64_t seed);

    bool uses(const std::string& key) const;
};

const std::vector<SplitMethod>& splitMethods();

/// A method with its parameters, whose keys are also their command-line options. It remembers those of other methods.
struct EvaluationPlan {
    std::string method = "cross-validation";
    int folds = 10;
    int repeats = 1;
    int seed = 1;
    double trainPercent = 70;
    std::string testFile = {};
    /// Without one, `suitedCriterion` decides.
    std::optional<Criterion> criterion = {};
    /// A predictor that the test file lacks counts as missing in every row.
    bool allowMissingColumns = false;
    /// It comes from the table, so only a plan that was carried out has it.
    FoldsBy foldsBy = {};

    const SplitMethod& splitMethod() const;
    bool usesTestFile() const { return splitMethod().split == nullptr; }
    /// Those of all methods, with their present values.
    std::vector<ParameterInfo> parameters() const;
    /// The method with the parameters that it uses.
    Spec spec() const;
    /// Takes the spec's method, if it has one, and its values. Throws `UsageError`.
    EvaluationPlan with(const Spec& changes) const;

    /// Such as "stratified 10-fold cross-validation with seed 1".
    std::string description() const { return splitMethod().describe(*this); }
    /// The words that ask `evaluate` for this plan.
    std::vector<std::string> arguments() const;

    Json toJson() const;
    static EvaluationPlan fromJson(const Json& json);
    bool operator==(const EvaluationPlan&) const = default;
};

/// Everything that decides a comparison's result, apart from the data.
struct Experiment {
    std::vector<Spec> learners;
    Preparation preparation = {};
    EvaluationPlan plan = {};

    /// With the majority baseline at the end, unless it is there already.
    Experiment withBaseline() const;

    Json toJson() const;
    static Experiment fromJson(const Json& json);
    bool operator==(const Experiment&) const = default;
};

bool isBaseline(const Spec& learner);

Json specsToJson(const std::vector<Spec>& specs);
std::vector<Spec> specsFromJson(const Json& json);

} // namespace thymus
