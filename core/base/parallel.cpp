#include "core/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace thymus {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body)
{
    if (count == 1) {
        body(0);
        return;
    }
    // An isolated context: TBB would otherwise cut this loop short, silently, when a sibling of the enclosing
    // item throws, and the caller would go on with half-filled arrays.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    // An isolated region: a thread that waits here must not start another fold and double its memory.
    tbb::this_task_arena::isolate([&] {
        const auto runItem = [&](std::size_t item) {
            matchFirstThreadsArithmetic();
            body(item);
        };
        tbb::parallel_for(std::size_t{0}, count, runItem, context);
    });
}

void parallelBlocks(std::size_t count, std::size_t blockSize, const std::function<void(std::size_t, std::size_t)>& body)
{
    parallelFor(blockCount(count, blockSize),
                [&](std::size_t block) { body(block * blockSize, std::min(count, (block + 1) * blockSize)); });
}

std::size_t threadCount()
{
    return std::min(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                    static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
}

void matchFirstThreadsArithmetic()
{
#ifdef __MINGW32__
    constexpr unsigned short extendedPrecision = 0x37F;
    asm volatile("fldcw %0" : : "m"(extendedPrecision));
#endif
}

ThreadLimit::ThreadLimit(std::size_t threads)
    : m_control(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads))
{
}

} // namespace thymus
