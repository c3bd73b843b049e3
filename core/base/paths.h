#pragma once

#include <filesystem>

// Use these instead of their namesakes in std::filesystem, which under MinGW take the network path \\server\share
// for a folder of the current drive.
namespace thymus {

std::filesystem::path absolutePath(const std::filesystem::path& path);
/// Without "." and "..". The disk is not read.
std::filesystem::path normalPath(const std::filesystem::path& path);
/// Absolute and with links followed, so that two names of one file compare equal. It need not exist.
std::filesystem::path realPath(const std::filesystem::path& path);
/// With the separator "/", which every system reads.
std::string portableText(const std::filesystem::path& path);

} // namespace thymus
