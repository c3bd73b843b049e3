#include "core/learners/catalogue.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/variants.h"

#include <nlohmann/json.hpp>

namespace thymus {

std::string Citation::text() const
{
    return joined(authors, "; ") + " (" + std::to_string(year) + "). " + title + ". " + venue + '.';
}

std::string familyName(Family family)
{
    switch (family) {
    case Family::Baseline:
        return phrase("Baseline");
    case Family::Bayes:
        return phrase("Bayes models");
    case Family::Immune:
        return phrase("Immune search and other optimisers");
    case Family::Weighted:
        return phrase("Attribute weighting");
    case Family::KernelWeighted:
        return phrase("Weighted kernel estimation");
    case Family::Network:
        return phrase("Bayesian networks");
    case Family::Trees:
        return phrase("Trees and boosting");
    case Family::Standard:
        return phrase("Other standard classifiers");
    }
    return {};
}

const LearnerEntry& learnerEntry(const std::string& id)
{
    std::vector<std::string> ids;
    for (const LearnerEntry& entry : catalogue().learners) {
        if (entry.id == id)
            return entry;
        ids.push_back(entry.id);
    }
    throw UsageError(phrase("There is no learner \"%1\". Use one of: %2.", id, joined(ids)));
}

LearnerPtr makeLearner(const Spec& spec)
{
    Parameters parameters(spec.without(nameKey));
    LearnerPtr learner = learnerEntry(spec.id).make(parameters);
    parameters.rejectUnknownKeys();
    return learner;
}

std::string displayName(const Spec& spec)
{
    if (const auto given = spec.parameters.find(nameKey); given != spec.parameters.end() && !given->second.empty())
        return given->second;
    const std::string& name = learnerEntry(spec.id).name;
    const Spec shown = spec.without(nameKey);
    if (shown.parameters.empty())
        return name;
    const std::string opened = name.ends_with(')') ? name.substr(0, name.size() - 1) + ", " : name + " (";
    return opened + shown.text().substr(spec.id.size() + 1) + ')';
}

Json saveModel(const Model& model)
{
    Json json = model.state();
    json["kind"] = model.kind();
    return json;
}

ModelPtr loadModel(const Json& json, const std::shared_ptr<const Schema>& schema)
{
    const auto loader = catalogue().loaders.find(json.at("kind").get<std::string>());
    requireStored(loader != catalogue().loaders.end(), "kind of model");
    return loader->second(json, schema);
}

} // namespace thymus
