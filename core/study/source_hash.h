#pragma once

namespace thymus {

/// Of the core's source files, made by the build. Any change to an algorithm changes it.
extern const char* const coreSourceHash;

} // namespace thymus
