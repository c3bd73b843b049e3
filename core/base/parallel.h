#pragma once

#include <cstddef>
#include <functional>
#include <memory>

// Loops may nest, and an exception from any item reaches the caller. To keep results independent of the
// thread count, give each item or block its own output and add those up in order afterwards.
namespace thymus {

void parallelFor(std::size_t count, const std::function<void(std::size_t item)>& body);

/// Blocks start at multiples of `blockSize`, so `begin / blockSize` numbers them.
void parallelBlocks(std::size_t count, std::size_t blockSize,
                    const std::function<void(std::size_t begin, std::size_t end)>& body);

inline std::size_t blockCount(std::size_t count, std::size_t blockSize)
{
    return (count + blockSize - 1) / blockSize;
}

std::size_t threadCount();

/// Windows starts all threads but the first with a shorter `long double`. The loops above call this themselves.
void matchFirstThreadsArithmetic();

/// Caps the threads of the whole process while it lives.
class ThreadLimit {
public:
    explicit ThreadLimit(std::size_t threads);

private:
    std::shared_ptr<void> m_control;
};

} // namespace thymus
