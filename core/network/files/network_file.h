#pragma once

#include "core/network/network.h"

#include <filesystem>

namespace thymus {

inline constexpr std::size_t maxNetworkFileBytes = std::size_t{256} << 20;

/// Reads BIF or XMLBIF, whichever the file holds. Every refusal names the file.
Network readNetwork(const std::filesystem::path& path);

/// Whether the name ends in .bif, .xml, .xmlbif or .bifxml.
bool isNetworkFile(const std::filesystem::path& path);
/// Throws `UsageError` unless `isNetworkFile`.
void requireNetworkFile(const std::filesystem::path& path);
/// Writes BIF for .bif, and XMLBIF for the other endings.
void writeNetwork(const std::filesystem::path& path, const Network& network);

} // namespace thymus
