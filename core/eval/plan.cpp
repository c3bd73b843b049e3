#include "core/eval/plan.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t maxLeaveOneOutRows = 50'000;

std::string repetitionText(const EvaluationPlan& plan)
{
    return plan.repeats > 1 ? phrase("repeated %1 times from seed %2", plan.repeats, plan.seed)
                            : phrase("seed %1", plan.seed);
}

std::string crossValidationText(const EvaluationPlan& plan)
{
    if (plan.foldsBy.followsTime())
        return phrase("%1 folds in time order", plan.folds);
    return plan.foldsBy.keepsTogether()
               ? phrase("grouped %1-fold cross-validation (%2)", plan.folds, repetitionText(plan))
               : phrase("stratified %1-fold cross-validation (%2)", plan.folds, repetitionText(plan));
}

std::string leaveOneOutText(const EvaluationPlan& plan)
{
    return plan.foldsBy.followsTime()     ? phrase("a fold for each time, in time order")
           : plan.foldsBy.keepsTogether() ? phrase("leave-one-group-out cross-validation")
                                          : phrase("leave-one-out cross-validation");
}

std::string splitText(const EvaluationPlan& plan)
{
    const std::string shares = phrase("%1/%2", plan.trainPercent, 100 - plan.trainPercent);
    if (plan.foldsBy.followsTime())
        return phrase("a %1 split in time order", shares);
    return plan.foldsBy.keepsTogether() ? phrase("a grouped %1 split (%2)", shares, repetitionText(plan))
                                        : phrase("a stratified %1 split (%2)", shares, repetitionText(plan));
}

std::vector<ParameterInfo> declarePlan(EvaluationPlan& plan, const Spec& changes)
{
    Parameters parameters(changes);
    parameters.integer(plan.folds, {"folds", phrase("Folds"), phrase("Folds of the cross-validation")}, 2, 1000);
    parameters.real(plan.trainPercent,
                    {"split", phrase("Percentage for training"),
                     phrase("Train on this percentage of the rows and test on the rest")},
                    1, 99);
    parameters.integer(plan.repeats, {"repeats", phrase("Repeats"), phrase("Repeat with the next seeds")}, 1, 1000);
    parameters.file(plan.testFile, {"test", phrase("Test file"), phrase("Train on all rows and test on this file")});
    parameters.flag(plan.allowMissingColumns, {"allow-missing-columns", phrase("Allow absent columns"),
                                               phrase("Continue without the predictors that the test file lacks")});
    parameters.integer(plan.seed, {"seed", phrase("Seed"), phrase("Seed of all random choices")}, 0, 2'000'000'000);
    parameters.rejectUnknownKeys();
    return parameters.declared();
}

} // namespace

const std::vector<std::string>& criterionKeys()
{
    static const std::vector<std::string> keys{"accuracy", "auc", "log-loss"};
    return keys;
}

std::string criterionName(Criterion criterion)
{
    return criterion == Criterion::Accuracy ? phrase("accuracy")
           : criterion == Criterion::Auc    ? phrase("AUC")
                                            : phrase("log loss");
}

Criterion suitedCriterion(std::span<const double> classWeights)
{
    constexpr double dominantShare = 0.8;
    const double total = std::accumulate(classWeights.begin(), classWeights.end(), 0.0);
    return std::ranges::max(classWeights) > dominantShare * total ? Criterion::Auc : Criterion::Accuracy;
}

bool SplitMethod::uses(const std::string& key) const
{
    return std::ranges::count(keys, key) > 0;
}

const std::vector<SplitMethod>& splitMethods()
{
    using Plan = const EvaluationPlan&;
    static const std::vector<SplitMethod> methods{
        {"cross-validation",
         phrase("cross-validation"),
         "folds",
         {"folds", "repeats", "seed"},
         crossValidationText,
         [](const DataView& rows, Plan plan, std::uint64_t seed) {
             return crossValidationFolds(rows, plan.folds, seed);
         }},
        {"leave-one-out",
         phrase("leave-one-out"),
         "leave-one-out",
         {"seed"},
         leaveOneOutText,
         [](const DataView& rows, Plan, std::uint64_t) {
             if (rows.labelledRows().rowCount() > maxLeaveOneOutRows)
                 throw Error(
                     phrase("Leave-one-out takes at most %1 rows. Use 10-fold cross-validation.", maxLeaveOneOutRows));
             return leaveOneOutFolds(rows);
         }},
        {"split",
         phrase("a split"),
         "split",
         {"split", "repeats", "seed"},
         splitText,
         [](const DataView& rows, Plan plan, std::uint64_t seed) { return splitFolds(rows, plan.trainPercent, seed); }},
        {"test-file",
         phrase("a test file"),
         "test",
         {"test", "allow-missing-columns", "seed"},
         [](Plan plan) { return phrase("the test file %1", std::filesystem::path(plan.testFile).filename().string()); },
         nullptr}};
    return methods;
}

const SplitMethod& EvaluationPlan::splitMethod() const
{
    const auto found = std::ranges::find(splitMethods(), method, &SplitMethod::id);
    if (found == splitMethods().end())
        throw UsageError(phrase("There is no way to evaluate called \"%1\".", method));
    return *found;
}

std::vector<ParameterInfo> EvaluationPlan::parameters() const
{
    EvaluationPlan copy = *this;
    return declarePlan(copy, {method, {}});
}

Spec EvaluationPlan::spec() const
{
    Spec spec{method, {}};
    for (const ParameterInfo& parameter : parameters()) {
        if (splitMethod().uses(parameter.text.key))
            spec.parameters[parameter.text.key] = parameter.value;
    }
    return spec;
}

EvaluationPlan EvaluationPlan::with(const Spec& changes) const
{
    EvaluationPlan plan = *this;
    plan.method = changes.id.empty() ? method : changes.id;
    declarePlan(plan, {plan.splitMethod().id, changes.parameters});
    return plan;
}

std::vector<std::string> EvaluationPlan::arguments() const
{
    const SplitMethod& chosen = splitMethod();
    std::vector<std::string> words;
    if (!chosen.uses(chosen.option))
        words.push_back("--" + chosen.option);
    for (const ParameterInfo& parameter : parameters()) {
        const bool flag = parameter.kind == ParameterInfo::Kind::Flag;
        if (!chosen.uses(parameter.text.key) || (flag && parameter.value == "false"))
            continue;
        words.push_back("--" + parameter.text.key);
        if (!flag)
            words.push_back(parameter.value);
    }
    if (criterion)
        words.insert(words.end(), {"--rank-by", criterionKeys()[static_cast<std::size_t>(*criterion)]});
    return words;
}

Json EvaluationPlan::toJson() const
{
    return {{"method", method},
            {"folds", folds},
            {"repeats", repeats},
            {"seed", seed},
            {"train_percent", trainPercent},
            {"test_file", testFile},
            {"allow_missing_columns", allowMissingColumns},
            {"criterion", criterionKeys()[static_cast<std::size_t>(criterion.value_or(Criterion::Accuracy))]},
            {"criterion_chosen", criterion.has_value()},
            {"folds_by",
             {{"group", foldsBy.group},
              {"time", foldsBy.time},
              {"row_order", foldsBy.rowOrder},
              {"copies", foldsBy.copies}}}};
}

EvaluationPlan EvaluationPlan::fromJson(const Json& json)
{
    const auto number = [&](const char* key) { return formatNumber(json.at(key).get<double>()); };
    const auto criterion = std::ranges::find(criterionKeys(), json.at("criterion").get<std::string>());
    requireStored(criterion != criterionKeys().end(), "evaluation");
    EvaluationPlan plan{.testFile = json.at("test_file"), .allowMissingColumns = json.at("allow_missing_columns")};
    // Where the file does not say so, accuracy was the default and no choice.
    if (json.value("criterion_chosen", criterion != criterionKeys().begin()))
        plan.criterion = static_cast<Criterion>(criterion - criterionKeys().begin());
    if (const auto by = json.find("folds_by"); by != json.end())
        plan.foldsBy = {by->at("group"), by->at("time"), by->at("row_order"), by->at("copies")};
    return plan.with({json.at("method"),
                      {{"folds", number("folds")},
                       {"repeats", number("repeats")},
                       {"seed", number("seed")},
                       {"split", number("train_percent")}}});
}

bool isBaseline(const Spec& learner)
{
    return learnerEntry(learner.id).capabilities.baseline;
}

Experiment Experiment::withBaseline() const
{
    Experiment experiment = *this;
    if (std::ranges::none_of(learners, isBaseline))
        experiment.learners.push_back(Spec::parse("majority"));
    return experiment;
}

Json Experiment::toJson() const
{
    return {{"learners", specsToJson(learners)}, {"preparation", specsToJson(preparation)}, {"plan", plan.toJson()}};
}

Experiment Experiment::fromJson(const Json& json)
{
    return {specsFromJson(json.at("learners")), specsFromJson(json.at("preparation")),
            EvaluationPlan::fromJson(json.at("plan"))};
}

Json specsToJson(const std::vector<Spec>& specs)
{
    Json list = Json::array();
    for (const Spec& spec : specs)
        list.push_back(spec.text());
    return list;
}

std::vector<Spec> specsFromJson(const Json& json)
{
    std::vector<Spec> specs;
    for (const Json& text : json)
        specs.push_back(Spec::parse(text.get<std::string>()));
    return specs;
}

} // namespace thymus
