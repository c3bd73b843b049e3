#pragma once

#include <cstdint>
#include <string>

namespace thymus::test {

/// Valid JSON with a part changed, removed, repeated or moved. Changing bytes would seldom get past the syntax.
/// Text that is not JSON comes back as it is.
std::string damagedJson(std::string_view text, std::uint64_t seed);

} // namespace thymus::test
