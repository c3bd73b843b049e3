#include "app/commands/learner_arguments.h"

#include "core/base/text.h"
#include "core/learners/variants.h"
#include "core/study/study_plan.h"

#include <algorithm>

namespace thymus {

void LearnerArguments::addTo(const Command& command)
{
    std::vector<std::string> presets;
    for (const StudyPreset& preset : studyPresets())
        presets.push_back(preset.id);
    command.list("--learner", m_typed, phrase("id or id:key=value,key=value; repeat it to compare several"));
    command.choice("--preset", m_preset, presets, phrase("A set of learners. A study also takes a paper's folds"));
    command.list("--sweep", m_sweeps, phrase("key=a,b,c: each learner with that setting runs at each value"));
    addTuneOption(command, m_tunings);
}

std::optional<Experiment> LearnerArguments::preset() const
{
    const std::vector<StudyPreset> presets = studyPresets();
    const auto named = std::ranges::find(presets, m_preset, &StudyPreset::id);
    return named == presets.end() ? std::nullopt : std::optional(named->experiment);
}

ReadOptions LearnerArguments::reading(ReadOptions given) const
{
    const auto isChosenPaper = [this](const StudyPreset& preset) { return preset.fromPaper && preset.id == m_preset; };
    return std::ranges::any_of(studyPresets(), isChosenPaper) ? withPaperFolds(std::move(given)) : given;
}

std::vector<Spec> LearnerArguments::learners(const std::vector<Spec>& usual) const
{
    std::vector<Spec> learners = preset().value_or(Experiment()).learners;
    std::ranges::transform(m_typed, std::back_inserter(learners), Spec::parse);
    if (learners.empty())
        learners = usual;
    for (const std::string& sweep : m_sweeps)
        learners = sweptLearners(learners, ValueList::parse(sweep));
    learners = withTunings(std::move(learners), m_tunings);
    checkNamesDiffer(learners);
    return learners;
}

void addTuneOption(const Command& command, std::vector<std::string>& tunings)
{
    command.list("--tune", tunings,
                 phrase("key=a,b,c: each learner with that setting picks a value inside each training set"));
}

std::vector<Spec> withTunings(std::vector<Spec> learners, const std::vector<std::string>& tunings)
{
    for (const std::string& tuning : tunings)
        learners = tunedLearners(std::move(learners), ValueList::parse(tuning));
    return learners;
}

} // namespace thymus
