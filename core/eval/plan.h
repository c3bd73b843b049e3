#pragma once

#include "core/base/json.h"
#include "core/filters/filter.h"

namespace thymus {

/// The score that ranks models and that the significance test compares.
enum class Criterion { Accuracy, Auc, LogLoss };

/// "accuracy", "auc" or "log-loss", in the order of the enumeration.
const std::vector<std::string>& criterionKeys();
std::string criterionName(Criterion criterion);

/// How rows are divided into training and test rows.
struct EvaluationPlan {
    enum class Method { CrossValidation, LeaveOneOut, Split, TestFile };

    static constexpr int maxFolds = 1000;
    static constexpr int maxRepeats = 1000;
    static constexpr int maxSeed = 2'000'000'000;

    Method method = Method::CrossValidation;
    int folds = 10;
    int repeats = 1;
    int seed = 1;
    double trainPercent = 70;
    std::string testFile = {};
    Criterion criterion = Criterion::Accuracy;
    /// A predictor that the test file lacks counts as missing in every row.
    bool allowMissingColumns = false;

    /// Such as "stratified 10-fold cross-validation with seed 1".
    std::string description() const;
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
