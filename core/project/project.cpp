#include "core/project/project.h"

#include "core/base/text.h"
#include "core/eval/training.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

void DecisionSettings::clearThresholds()
{
    thresholds.clear();
    rule.reset();
    foldThresholds.clear();
}

void DecisionSettings::setCosts(double falsePositive, double falseNegative, const std::vector<Spec>& learners)
{
    falsePositiveCost = falsePositive;
    falseNegativeCost = falseNegative;
    if (rule && rule->kind != ThresholdRule::Kind::Cost)
        return;
    clearThresholds();
    if (falsePositive == falseNegative)
        return;
    for (const Spec& learner : learners)
        thresholds[learner.text()] = Decision{0, {}, falsePositive, falseNegative}.costThreshold();
}

void DecisionSettings::setThreshold(const Spec& learner, std::optional<double> threshold)
{
    if (rule)
        clearThresholds();
    if (threshold)
        thresholds[learner.text()] = *threshold;
    else
        thresholds.erase(learner.text());
}

Code DecisionSettings::positiveAmong(const std::vector<std::string>& classes, Code rarest) const
{
    if (const auto named = std::ranges::find(classes, positive); named != classes.end())
        return static_cast<Code>(named - classes.begin());
    return rarestIsPositive ? rarest : affirmativeClass(classes).value_or(rarest);
}

Decision DecisionSettings::decisionFor(const Evaluation& evaluation, const Spec& learner) const
{
    const std::vector<std::string>& classes = evaluation.schema->classes();
    std::vector<double> support(classes.size());
    for (std::size_t label = 0; label < classes.size(); ++label)
        support[label] = evaluation.results.front().metrics.confusion.support(label);
    Decision decision{positiveAmong(classes, rarestClass(support)), {}, falsePositiveCost, falseNegativeCost};
    // A threshold chosen for a class that this run does not have means nothing here.
    const auto threshold = thresholds.find(learner.text());
    if (threshold != thresholds.end() && (positive.empty() || positive == classes[decision.positive]))
        decision.threshold = threshold->second;
    return decision;
}

Json Settings::pageState(const std::string& page) const
{
    const auto found = pages.find(page);
    const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= maxJsonDepth; };
    const Json state = found == pages.end() ? Json() : Json::parse(found->second, shallow, false);
    return state.is_discarded() ? Json() : state;
}

const DecisionSettings& Settings::decisionOf(const Run& run) const
{
    const auto changed = runDecisions.find(run.id);
    return changed == runDecisions.end() ? run.decision : changed->second;
}

std::vector<std::string> Settings::commandFor(const Run& run, Run::Paths paths) const
{
    std::vector<std::string> words = run.command(paths);
    const auto add = [&words](const std::string& option, const std::string& value) {
        if (value.starts_with('-'))
            words.push_back(option + '=' + value);
        else
            words.insert(words.end(), {option, value});
    };
    const DecisionSettings& chosen = decisionOf(run);
    const std::vector<std::string>& classes = run.evaluation.schema->classes();
    const Code positive = chosen.decisionFor(run.evaluation, run.experiment.learners.front()).positive;
    if (classes[positive] == chosen.positive || affirmativeClass(classes).value_or(positive) != positive)
        add("--positive", classes[positive]);
    if (chosen.falsePositiveCost != 1)
        add("--false-positive-cost", formatNumber(chosen.falsePositiveCost));
    if (chosen.falseNegativeCost != 1)
        add("--false-negative-cost", formatNumber(chosen.falseNegativeCost));
    if (chosen.rule) {
        add("--threshold", chosen.rule->text());
        return words;
    }
    for (const Spec& learner : run.experiment.learners) {
        const Decision own = chosen.decisionFor(run.evaluation, learner);
        const bool equalCosts = own.falsePositiveCost == own.falseNegativeCost;
        if (own.threshold != (equalCosts ? std::nullopt : std::optional(own.costThreshold())))
            add("--threshold-for", learner.text() + '=' + (own.threshold ? formatNumber(*own.threshold) : "none"));
    }
    return words;
}

Experiment Settings::experiment() const
{
    Experiment experiment{{}, preparation, plan};
    for (const ModelChoice& model : models) {
        if ((model.ticked || isBaseline(model.spec)) && std::ranges::count(experiment.learners, model.spec) == 0)
            experiment.learners.push_back(model.spec);
    }
    // The default set runs first, in its own order, which is the quickest first.
    const std::vector<Spec> usual = defaultLearners();
    std::ranges::stable_sort(experiment.learners, {},
                             [&](const Spec& spec) { return std::ranges::find(usual, spec.id, &Spec::id); });
    return experiment.withBaseline();
}

std::vector<ModelChoice> Settings::cardsFor(const std::vector<Spec>& ticked)
{
    const std::vector<Spec> wanted = ticked.empty() ? defaultLearners() : ticked;
    std::vector<ModelChoice> cards;
    for (const LearnerEntry& entry : catalogue().learners) {
        for (const Spec& spec : wanted) {
            if (spec.id == entry.id)
                cards.push_back({spec, true});
        }
        if (cards.empty() || cards.back().spec.id != entry.id)
            cards.push_back({{entry.id, {}}, entry.family == Family::Baseline});
    }
    return cards;
}

} // namespace thymus
