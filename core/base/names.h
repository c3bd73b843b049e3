#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// A name matches exactly, or else is the only one that differs in case or padding.
namespace thymus {

/// A key under which names that differ only in case or padding are equal.
std::string looseName(std::string_view name);
/// The same for labels, which may also differ in a full stop at the end.
std::string spellingKey(std::string_view label);

/// For many searches among the same names. Not safe to share between threads.
class NameIndex {
public:
    using KeyOf = std::string (*)(std::string_view);

    /// The names must outlive the index.
    explicit NameIndex(const std::vector<std::string>& names, KeyOf keyOf = looseName);

    std::optional<std::size_t> find(std::string_view name) const;

private:
    const std::vector<std::string>& m_names;
    KeyOf m_keyOf;
    std::unordered_map<std::string_view, std::size_t> m_exact;
    /// Made when first needed. A key that several names share leads to none.
    mutable std::unordered_map<std::string, std::optional<std::size_t>> m_loose;
};

std::optional<std::size_t> findName(const std::vector<std::string>& names, std::string_view wanted);

} // namespace thymus
