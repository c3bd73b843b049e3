#include "core/eval/plan.h"

#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

const std::vector<std::string>& planMethodKeys()
{
    static const std::vector<std::string> keys{"cross-validation", "leave-one-out", "split", "test-file"};
    return keys;
}

template <class Enum>
Enum storedEnum(const Json& json, const std::vector<std::string>& keys)
{
    const auto found = std::ranges::find(keys, json.get<std::string>());
    requireStored(found != keys.end(), "evaluation");
    return static_cast<Enum>(found - keys.begin());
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

std::string EvaluationPlan::description() const
{
    const std::string repetition =
        repeats > 1 ? phrase("repeated %1 times from seed %2", repeats, seed) : phrase("seed %1", seed);
    switch (method) {
    case Method::CrossValidation:
        return phrase("stratified %1-fold cross-validation (%2)", folds, repetition);
    case Method::LeaveOneOut:
        return phrase("leave-one-out cross-validation");
    case Method::Split:
        return phrase("a stratified %1/%2 split (%3)", trainPercent, 100 - trainPercent, repetition);
    case Method::TestFile:
        return phrase("the test file %1", std::filesystem::path(testFile).filename().string());
    }
    return {};
}

std::vector<std::string> EvaluationPlan::arguments() const
{
    std::vector<std::string> words;
    if (method == Method::CrossValidation)
        words = {"--folds", std::to_string(folds), "--repeats", std::to_string(repeats)};
    else if (method == Method::Split)
        words = {"--split", formatNumber(trainPercent), "--repeats", std::to_string(repeats)};
    else if (method == Method::TestFile)
        words = {"--test", testFile};
    else
        words = {"--leave-one-out"};
    words.insert(words.end(), {"--seed", std::to_string(seed)});
    if (method == Method::TestFile && allowMissingColumns)
        words.emplace_back("--allow-missing-columns");
    if (criterion != Criterion::Accuracy)
        words.insert(words.end(), {"--rank-by", criterionKeys()[static_cast<std::size_t>(criterion)]});
    return words;
}

Json EvaluationPlan::toJson() const
{
    return {{"method", planMethodKeys()[static_cast<std::size_t>(method)]},
            {"folds", folds},
            {"repeats", repeats},
            {"seed", seed},
            {"train_percent", trainPercent},
            {"test_file", testFile},
            {"allow_missing_columns", allowMissingColumns},
            {"criterion", criterionKeys()[static_cast<std::size_t>(criterion)]}};
}

EvaluationPlan EvaluationPlan::fromJson(const Json& json)
{
    EvaluationPlan plan{storedEnum<Method>(json.at("method"), planMethodKeys()),
                        static_cast<int>(storedIndex(json.at("folds"), maxFolds + 1)),
                        static_cast<int>(storedIndex(json.at("repeats"), maxRepeats + 1)),
                        static_cast<int>(storedIndex(json.at("seed"), maxSeed + 1)),
                        json.at("train_percent").get<double>(),
                        json.at("test_file").get<std::string>(),
                        storedEnum<Criterion>(json.at("criterion"), criterionKeys()),
                        json.at("allow_missing_columns").get<bool>()};
    requireStored(plan.folds >= 2 && plan.repeats >= 1 && plan.trainPercent > 0 && plan.trainPercent < 100,
                  "evaluation");
    return plan;
}

bool isBaseline(const Spec& learner)
{
    return learner.id == "majority";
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
