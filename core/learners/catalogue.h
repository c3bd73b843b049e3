#pragma once

#include "core/base/parameters.h"
#include "core/learners/learner.h"

#include <functional>

namespace thymus {

struct Citation {
    /// Each as "Family, Given" or just the family name.
    std::vector<std::string> authors;
    std::string title;
    std::string venue;
    int year = 0;

    std::string text() const;
};

/// In the order of the Models page.
enum class Family { Baseline, Bayes, Immune, Weighted, KernelWeighted, Network, Trees };

std::string familyName(Family family);

struct LearnerEntry {
    std::string id;
    /// Short and plain, for cards and legends.
    std::string name;
    Family family = Family::Bayes;
    /// One plain sentence.
    std::string summary;
    std::optional<Citation> citation = {};
    /// It takes row weights and is cheap enough to be boosted.
    bool boostable = false;
    /// Declares the parameters and builds the learner. It must be quick and touch no file.
    std::function<LearnerPtr(Parameters&)> make;
};

/// Reads `Model::state()` back. It must check every size and index, since files get damaged.
using ModelLoader = std::function<ModelPtr(const Json& state, const std::shared_ptr<const Schema>& schema)>;

/// Every learner and every kind of saved model. Each folder of learners adds its own.
struct Catalogue {
    std::vector<LearnerEntry> learners;
    std::map<std::string, ModelLoader> loaders;
};

const Catalogue& catalogue();

// These throw a `UsageError` that lists the valid ids, keys or values.
const LearnerEntry& learnerEntry(const std::string& id);
LearnerPtr makeLearner(const Spec& spec);
/// With nested learners' parameters after their own, under dotted keys.
std::vector<ParameterInfo> describeParameters(const Spec& spec);

/// What "Train and compare" runs unless told otherwise.
std::vector<Spec> defaultLearners();
/// The learner's name, with the settings of a variant.
std::string displayName(const Spec& spec);

/// For files, and for models that hold other models.
Json saveModel(const Model& model);
ModelPtr loadModel(const Json& json, const std::shared_ptr<const Schema>& schema);

} // namespace thymus
