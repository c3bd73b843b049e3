#pragma once

#include <map>
#include <string>
#include <string_view>

namespace thymus {

/// A configuration as a value: `id` or `id:key=value,key=value`. A nested spec is a parameter that holds its
/// id, with its own keys dotted: `adaboost:base=tree,base.depth=3`. A value may be in double quotes.
struct Spec {
    std::string id;
    std::map<std::string, std::string> parameters;

    /// Checks the syntax only. Throws `UsageError`.
    static Spec parse(std::string_view text);
    std::string text() const;

    /// The nested spec under `key`; its id is `defaultId` unless given.
    Spec child(const std::string& key, const std::string& defaultId) const;
    Spec with(const std::string& key, std::string value) const;
    /// Without `key` and anything nested under it.
    Spec without(const std::string& key) const;

    bool operator==(const Spec&) const = default;
};

} // namespace thymus
