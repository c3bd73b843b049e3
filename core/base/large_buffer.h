#pragma once

#include "core/base/buffer.h"

#include <memory>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace thymus {

/// Resizes, and asks for large pages: filling small ones spends a third of its time in page faults.
template <class Cell>
void allocateLarge(Buffer<Cell>& cells, std::size_t count)
{
    cells.resize(count);
#ifdef MADV_HUGEPAGE
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    void* start = cells.data();
    std::size_t size = count * sizeof(Cell);
    if (std::align(hugePage, hugePage, start, size) != nullptr)
        madvise(start, size / hugePage * hugePage, MADV_HUGEPAGE);
#endif
}

} // namespace thymus
