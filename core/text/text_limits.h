#pragma once

#include <cstddef>

// docs/limits.md states the same figures.
namespace thymus {

inline constexpr std::size_t maxTextMegabytes = 10;
/// Different words, phrases or character runs in one column.
inline constexpr std::size_t maxDifferentGrams = 20'000'000;
/// Features of one sparse column, and those times the classes. Beyond either, the rarest are left out.
inline constexpr std::size_t maxFeatures = 2'000'000;
inline constexpr std::size_t maxFeaturesTimesClasses = 16'000'000;
/// Character runs take twenty times the memory of their text, and a large corpus gains little from them.
inline constexpr std::size_t maxMegabytesForRuns = 30;

} // namespace thymus
