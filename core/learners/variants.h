#pragma once

#include "core/base/spec.h"

#include <vector>

// Beside its parameters, a learner's spec may give it a name, and may list several values of a parameter, from which
// each fit chooses one: `knn:k=1|5|15,tune-by=auc,name=Tuned`.
namespace thymus {

inline constexpr const char* nameKey = "name";
inline constexpr const char* tuneByKey = "tune-by";
inline constexpr char valueSeparator = '|';
inline constexpr std::size_t maxVariants = 200;

/// A parameter with several values.
struct ValueList {
    std::string key;
    std::vector<std::string> values;

    /// "key=a,b,c". Throws `UsageError`.
    static ValueList parse(const std::string& text);
    /// From the value in a spec.
    static ValueList ofValue(std::string key, std::string_view value);
    /// As a spec holds it.
    std::string value() const;
};

/// Empty unless the spec leaves a choice.
std::vector<ValueList> tunedKeys(const Spec& spec);
bool isTuned(const Spec& spec);
/// A spec for each combination of the values, with the last key changing fastest. Throws `UsageError` if there are too
/// many. The specs have no name.
std::vector<Spec> tuningCandidates(const Spec& spec);

// These throw `UsageError` if no learner has the key, or if a value is wrong.
/// Each learner that has the key chooses among the values.
std::vector<Spec> tunedLearners(std::vector<Spec> learners, const ValueList& list);
/// Each learner that has the key becomes one learner for each value.
std::vector<Spec> sweptLearners(const std::vector<Spec>& learners, const ValueList& list);

/// Throws `UsageError` if two different learners would be shown under one name.
void checkNamesDiffer(const std::vector<Spec>& learners);

} // namespace thymus
