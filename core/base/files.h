#pragma once

#include "core/base/run_context.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace thymus {

/// Takes output piece by piece. Throws `Error` when it cannot.
using ByteSink = std::function<void(std::string_view)>;

/// Replaces the file in one step once `produce` has returned. If anything throws, the old file stays whole.
void writeFile(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Refuses, before any work is done, an output that is the input itself, lies in no folder, or has none of the
/// `extensions`. An empty path is no output and passes.
void checkOutputPath(const std::filesystem::path& output, const std::filesystem::path& input,
                     const std::vector<std::string>& extensions = {});

/// The bytes of a file, mapped where the system allows. Throws an `Error` that names the file.
class FileBytes {
public:
    explicit FileBytes(const std::filesystem::path& path);
    std::string_view view() const { return m_bytes; }

private:
    std::shared_ptr<void> m_owner;
    std::string_view m_bytes;
};

/// In lower case, with the dot.
std::string extensionOf(const std::filesystem::path& path);
/// SHA-256, in hexadecimal. For a folder, of its files' names and hashes.
std::string fileHash(const std::filesystem::path& path, const RunContext& context = RunContext());
std::string textHash(std::string_view bytes);

} // namespace thymus
