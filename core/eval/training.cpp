#include "core/eval/training.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/data/training_profile.h"
#include "core/data/value_ranges.h"
#include "core/eval/plan.h"
#include "core/eval/tuning.h"
#include "core/learners/pipeline.h"
#include "core/learners/variants.h"

#include <algorithm>

namespace thymus {

void checkTrainable(const DataView& data, const RunContext& context)
{
    const std::string& name = data.schema().target->name;
    const std::vector<double> weights = data.classWeights();
    const auto occurs = [](double weight) { return weight > 0; };
    const auto present = std::ranges::count_if(weights, occurs);
    if (present == 0)
        throw Error(phrase("No row has a value in the class column \"%1\". Choose another class.", name));
    if (present == 1) {
        throw Error(phrase("Every row has the same class, \"%1\", in column \"%2\". Choose a class column with two "
                           "or more values.",
                           data.schema().classes()[std::ranges::find_if(weights, occurs) - weights.begin()], name));
    }
    if (data.predictorCount() == 0) {
        throw Error(phrase("No column is left to predict \"%1\" from. Identifiers and names are set aside; "
                           "make at least one column a predictor.",
                           name));
    }
    if (const auto unlabelled = std::ranges::count(data.labels(), missingCode); unlabelled > 0) {
        context.warn(phrase("Rows with no value in the class column \"%1\": %2. They are not scored, and are left "
                            "out of training unless a model can learn from them.",
                            name, unlabelled));
    }
}

LearnerPtr preparedLearner(const Preparation& preparation, const Spec& spec)
{
    if (isTuned(spec))
        return makeTuningLearner(preparation, spec);
    return makePipeline(isBaseline(spec) ? Preparation() : preparation, spec);
}

ModelPtr fitModel(const Learner& learner, const DataView& rows, const RunContext& context)
{
    return learner.fit(learner.learnsFromUnlabelledRows() ? rows : rows.labelledRows(), context);
}

TrainedModel trainModel(const DataView& data, const Preparation& preparation, const Spec& spec,
                        const RunContext& context)
{
    const LearnerPtr learner = preparedLearner(preparation, spec);
    checkTrainable(data, context);
    if (isTuned(spec)) {
        const auto tuning = std::make_shared<const Tuning>(tune(data, preparation, spec, context));
        TrainedModel trained =
            trainModel(data, preparation, tuningCandidates(spec)[tuning->chosen], context.withProgress({}));
        trained.spec = spec;
        trained.tuning = tuning;
        return trained;
    }
    TrainedModel trained{spec, preparation, data.sharedSchema(), fitModel(*learner, data, context),
                         Decision{defaultPositiveClass(data)}};
    trained.ranges = valueRangesOf(data);
    trained.profile = std::make_shared<const TrainingProfile>(TrainingProfile::of(data));
    return trained;
}

Code rarestClass(std::span<const double> classWeights)
{
    Code rarest = 0;
    for (Code label = 0; label < std::ssize(classWeights); ++label) {
        if (classWeights[label] > 0 && (classWeights[rarest] <= 0 || classWeights[label] <= classWeights[rarest]))
            rarest = label;
    }
    return rarest;
}

Code rarestClass(const Column& target)
{
    std::vector<double> counts(target.attribute().labels.size());
    for (const Code code : target.codes()) {
        if (code != missingCode)
            ++counts[code];
    }
    return rarestClass(counts);
}

std::optional<Code> affirmativeClass(const std::vector<std::string>& classes)
{
    static constexpr std::pair<std::string_view, std::string_view> opposites[] = {
        {"0", "1"}, {"-1", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"}, {"f", "t"}, {"negative", "positive"}};
    const auto word = [&](Code label) {
        const std::optional<double> number = parseNumber(classes[label]);
        return number ? formatNumber(*number) : spellingKey(classes[label]);
    };
    for (Code label = 0; classes.size() == 2 && label < 2; ++label) {
        for (const auto& [no, yes] : opposites) {
            if (word(label) == yes && word(1 - label) == no)
                return label;
        }
    }
    return std::nullopt;
}

Code defaultPositiveClass(const DataView& rows)
{
    return affirmativeClass(rows.schema().classes()).value_or(rarestClass(rows.classWeights()));
}

Code classCode(const Attribute& target, const std::string& label)
{
    const std::optional<std::size_t> found = findName(target.labels, label);
    if (!found)
        throw UsageError(phrase("There is no class \"%1\". Use one of: %2.", label, joined(target.labels)));
    return static_cast<Code>(*found);
}

} // namespace thymus
