// When a thread ends, MinGW frees the memory of its thread_local objects and runs their destructors in the order in
// which the two were first needed, and the memory is needed first (GCC bug 80816). A destructor that is registered
// before anything else reverses that order.

#include <cxxabi.h>

namespace {

[[gnu::constructor(101)]] void destroyThreadLocalsBeforeTheirMemory()
{
    abi::__cxa_thread_atexit([](void*) {}, nullptr, nullptr);
}

} // namespace
