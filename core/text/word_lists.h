#pragma once

#include "core/base/run_context.h"

#include <filesystem>
#include <map>
#include <set>

// All words are case-folded, as `TokenRules` needs them.
namespace thymus {

// These hold no negation, such as "not" or "tidak": it often decides the class.
std::set<std::string> englishStopWords();
std::set<std::string> indonesianStopWords();

/// Words between line ends, spaces, commas or semicolons.
std::set<std::string> readStopWords(const std::filesystem::path& path, const RunContext& context);
/// A line for each word, with what takes its place after a tab, a comma, a semicolon, "=" or a space.
std::map<std::string, std::string> readReplacements(const std::filesystem::path& path, const RunContext& context);

} // namespace thymus
