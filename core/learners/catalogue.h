#pragma once

#include "core/base/parameters.h"
#include "core/learners/learner.h"

#include <functional>

namespace thymus {

class Term;

struct Citation {
    /// Each as "Family, Given" or just the family name.
    std::vector<std::string> authors;
    std::string title;
    std::string venue;
    int year = 0;

    std::string text() const;
};

/// In the order of the Models page.
enum class Family { Baseline, Bayes, Immune, Weighted, KernelWeighted, Network, Trees, Standard };

std::string familyName(Family family);

enum class TextInput { Columns, Counts, Evidence, TfIdf, Unused };

/// What other code may know about a learner. Nothing else tests a learner's id.
struct Capabilities {
    /// It ignores the predictors: the score that any model must beat.
    bool baseline = false;
    /// It takes row weights and is cheap enough to be boosted.
    bool boostable = false;
    /// Naive Bayes with a weight for each attribute. Its fitted models answer `withUnitWeights`.
    bool weightsAttributes = false;
    TextInput text = TextInput::Columns;
    /// Its model file holds cells of training rows.
    bool storesRows = false;
};

/// How a learner stands to the paper that it cites: as published; with constants or formulas that could not be checked
/// against the paper; or our own method, which starts from the paper's idea.
enum class Fidelity { Published, Reconstructed, OwnVariant };

inline Fidelity reconstructed(const Spec& /*spec*/)
{
    return Fidelity::Reconstructed;
}

struct LearnerEntry {
    std::string id;
    /// Short and plain, for cards and legends.
    std::string name;
    Family family = Family::Bayes;
    /// One plain sentence.
    std::string summary;
    std::optional<Citation> citation = {};
    Capabilities capabilities = {};
    /// Declares the parameters and builds the learner. It must be quick and touch no file.
    std::function<LearnerPtr(Parameters&)> make;
    std::function<Fidelity(const Spec&)> fidelity = [](const Spec&) { return Fidelity::Published; };
};

/// Reads `Model::state()` back. It must check every size and index, since files get damaged.
using ModelLoader = std::function<ModelPtr(const Json& state, const std::shared_ptr<const Schema>& schema)>;

/// Every learner and every kind of saved model. Each folder of learners adds its own.
struct Catalogue {
    std::vector<LearnerEntry> learners;
    std::map<std::string, ModelLoader> loaders;
    /// For the terms of Bayes models, by the "density" in their state.
    std::map<std::string, std::function<std::shared_ptr<const Term>(const Json&, const Schema&)>> densityLoaders;
};

const Catalogue& catalogue();

// These throw a `UsageError` that lists the valid ids, keys or values.
const LearnerEntry& learnerEntry(const std::string& id);
/// For a spec with one value for each key.
LearnerPtr makeLearner(const Spec& spec);
/// Also for a spec that lists several values.
void checkLearner(const Spec& spec);
/// With nested learners' parameters after their own, under dotted keys.
std::vector<ParameterInfo> describeParameters(const Spec& spec);

/// What "Train and compare" runs unless told otherwise.
std::vector<Spec> defaultLearners();
/// The user's name for it, or else the learner's name with the settings of a variant.
std::string displayName(const Spec& spec);

/// For files, and for models that hold other models.
Json saveModel(const Model& model);
ModelPtr loadModel(const Json& json, const std::shared_ptr<const Schema>& schema);

} // namespace thymus
