#include "core/learners/variants.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <sstream>

namespace thymus {
namespace {

std::vector<std::string> distinctValues(std::string_view text, char separator)
{
    std::istringstream input{std::string(text)};
    std::vector<std::string> values;
    for (std::string part; std::getline(input, part, separator);) {
        if (const std::string value(trimmed(part)); !value.empty() && std::ranges::count(values, value) == 0)
            values.push_back(value);
        if (values.size() > maxVariants)
            throw UsageError(phrase("At most %1 values can be tried.", maxVariants));
    }
    return values;
}

std::vector<ParameterInfo> describePlainParameters(const Spec& spec)
{
    Parameters parameters(spec);
    learnerEntry(spec.id).make(parameters);
    std::vector<ParameterInfo> all = parameters.declared();
    for (const ParameterInfo& parent : parameters.declared()) {
        if (parent.kind != ParameterInfo::Kind::Nested)
            continue;
        for (ParameterInfo& nested : describePlainParameters(spec.child(parent.text.key, parent.value))) {
            nested.text.key = parent.text.key + '.' + nested.text.key;
            all.push_back(std::move(nested));
        }
    }
    return all;
}

std::vector<ParameterInfo> describeTunedParameters(const Spec& spec)
{
    std::vector<ParameterInfo> all = describePlainParameters(tuningCandidates(spec).front());
    for (const ValueList& list : tunedKeys(spec)) {
        for (ParameterInfo& info : all)
            info.value = info.text.key == list.key ? list.value() : info.value;
    }
    Parameters parameters(spec);
    int score = 0;
    parameters.choice(score,
                      {tuneByKey, phrase("Choose by"),
                       phrase("The score that picks a value. Automatic is accuracy, unless one class dominates.")},
                      {{0, "auto", phrase("Automatic")},
                       {1, "accuracy", phrase("Accuracy")},
                       {2, "auc", phrase("AUC")},
                       {3, "log-loss", phrase("Log loss")}});
    all.push_back(parameters.declared().front());
    return all;
}

/// Says for each learner whether it has the key.
std::vector<bool> learnersWithKey(const std::vector<Spec>& learners, const std::string& key)
{
    std::vector<bool> found;
    std::vector<std::string> keys;
    for (const Spec& learner : learners) {
        found.push_back(false);
        for (const ParameterInfo& info : describeParameters(learner)) {
            found.back() = found.back() || info.text.key == key;
            if (std::ranges::count(keys, info.text.key) == 0)
                keys.push_back(info.text.key);
        }
    }
    if (std::ranges::count(found, true) == 0) {
        throw UsageError(phrase("None of the learners has a setting \"%1\".", key) +
                         (keys.empty() ? "" : ' ' + phrase("Use one of: %1.", joined(keys))));
    }
    return found;
}

} // namespace

void checkLearner(const Spec& spec)
{
    describeParameters(spec);
    std::ranges::for_each(tuningCandidates(spec), makeLearner);
}

std::vector<ParameterInfo> describeParameters(const Spec& spec)
{
    return isTuned(spec) ? describeTunedParameters(spec) : describePlainParameters(spec);
}

ValueList ValueList::parse(const std::string& text)
{
    const std::size_t equals = std::min(text.find('='), text.size());
    ValueList list{std::string(trimmed(text.substr(0, equals))),
                   distinctValues(text.substr(std::min(equals + 1, text.size())), ',')};
    if (list.values.empty())
        throw UsageError(phrase("Write several values as key=value,value,value, not as \"%1\".", text));
    return list;
}

ValueList ValueList::ofValue(std::string key, std::string_view value)
{
    return {std::move(key), distinctValues(value, valueSeparator)};
}

std::string ValueList::value() const
{
    return joined(values, {&valueSeparator, 1});
}

std::vector<ValueList> tunedKeys(const Spec& spec)
{
    std::vector<ValueList> lists;
    Spec first = spec;
    for (const auto& [key, value] : spec.parameters) {
        ValueList list = value.find(valueSeparator) != std::string::npos && key != nameKey
                             ? ValueList::ofValue(key, value)
                             : ValueList();
        if (!list.values.empty()) {
            first.parameters[key] = list.values.front();
            lists.push_back(std::move(list));
        }
    }
    // In a file's name the separator is an ordinary character.
    for (const ParameterInfo& info : lists.empty() ? std::vector<ParameterInfo>() : describePlainParameters(first)) {
        if (info.kind == ParameterInfo::Kind::File || info.kind == ParameterInfo::Kind::Text)
            std::erase_if(lists, [&](const ValueList& list) { return list.key == info.text.key; });
    }
    return lists;
}

bool isTuned(const Spec& spec)
{
    return !tunedKeys(spec).empty();
}

std::vector<Spec> tuningCandidates(const Spec& spec)
{
    std::vector<Spec> candidates{spec.without(nameKey)};
    for (const ValueList& list : tunedKeys(spec)) {
        if (candidates.size() * list.values.size() > maxVariants)
            throw UsageError(phrase("At most %1 combinations of values can be tried. Use fewer values.", maxVariants));
        std::vector<Spec> longer;
        for (const Spec& candidate : candidates) {
            for (const std::string& value : list.values)
                longer.push_back(candidate.without(tuneByKey).with(list.key, value));
        }
        candidates = std::move(longer);
    }
    return candidates;
}

std::vector<Spec> tunedLearners(std::vector<Spec> learners, const ValueList& list)
{
    const std::vector<bool> hasKey = learnersWithKey(learners, list.key);
    for (std::size_t index = 0; index < learners.size(); ++index) {
        if (hasKey[index])
            learners[index].parameters[list.key] = list.value();
        checkLearner(learners[index]);
    }
    return learners;
}

std::vector<Spec> sweptLearners(const std::vector<Spec>& learners, const ValueList& list)
{
    const std::vector<bool> hasKey = learnersWithKey(learners, list.key);
    std::vector<Spec> swept;
    for (std::size_t index = 0; index < learners.size(); ++index) {
        for (const std::string& value : list.values) {
            Spec variant = hasKey[index] ? learners[index].with(list.key, value) : learners[index];
            if (hasKey[index] && variant.parameters.contains(nameKey))
                variant.parameters[nameKey] += " (" + list.key + '=' + value + ')';
            if (!isTuned(variant))
                variant = variant.without(tuneByKey);
            checkLearner(variant);
            if (std::ranges::count(swept, variant) == 0)
                swept.push_back(variant);
            if (swept.size() > maxVariants)
                throw UsageError(phrase("This sweep makes more than %1 learners. Use fewer values.", maxVariants));
        }
    }
    return swept;
}

void checkNamesDiffer(const std::vector<Spec>& learners)
{
    std::map<std::string, Spec> named;
    for (const Spec& learner : learners) {
        if (named.emplace(displayName(learner), learner).first->second != learner)
            throw UsageError(
                phrase("Two models are named \"%1\". Give one of them another name.", displayName(learner)));
    }
}

} // namespace thymus
