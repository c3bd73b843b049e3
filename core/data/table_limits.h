#pragma once

#include <cstddef>

// What the readers refuse. docs/limits.md states the same figures.
namespace thymus {

inline constexpr std::size_t maxTableColumns = 100'000;
inline constexpr std::size_t maxTableRows = 2'000'000'000;
inline constexpr std::size_t maxTableClasses = 1000;
inline constexpr std::size_t maxRowMegabytes = 32;
/// For sparse rows and sheets, where a small file can stand for a huge table.
inline constexpr std::size_t maxImpliedCells = 250'000'000;
/// One unpacked file of an archive or a workbook.
inline constexpr std::size_t maxUnpackedMegabytes = 1024;

} // namespace thymus
