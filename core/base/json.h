#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace thymus {

using Json = nlohmann::json;

/// One of our own file formats: a JSON object that names the format and its version.
struct FileFormat {
    std::string id;
    int version = 1;
    /// What to call such a file in a message, such as "model".
    std::string noun;
};

/// Refuses other formats, later versions, and nesting deeper than `maxJsonDepth`.
Json readDocument(const std::filesystem::path& path, const FileFormat& format);
/// Hands the document to `interpret`, and reports whatever that throws as damage to the file.
void readDocument(const std::filesystem::path& path, const FileFormat& format,
                  const std::function<void(const Json&)>& interpret);
void writeDocument(const std::filesystem::path& path, const FileFormat& format, Json body);

/// Text that is not valid UTF-8 is replaced rather than refused.
std::string jsonText(const Json& json, int indent = -1);

// Checked readers for stored data: a damaged file must end in an Error, never in a wild index.
void requireStored(bool condition, const char* what);
/// A whole number in [0, limit).
std::size_t storedIndex(const Json& json, std::size_t limit);
/// Exactly `count` finite numbers.
std::vector<double> storedNumbers(const Json& json, std::size_t count);

inline constexpr int maxJsonDepth = 64;

} // namespace thymus
