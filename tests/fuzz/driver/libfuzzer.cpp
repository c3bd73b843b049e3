#include "core/base/parallel.h"
#include "tests/fuzz/json_damage.h"
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cstdlib>

namespace {

const thymus::test::FuzzTarget& chosenTarget()
{
    static const char* const name = std::getenv("THYMUS_FUZZ_TARGET");
    return thymus::test::fuzzTargets().at(name != nullptr ? name : "table");
}

} // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed)
{
    if (!chosenTarget().isStoredData || seed % 8 == 0)
        return LLVMFuzzerMutate(data, size, room);
    const std::string damaged = thymus::test::damagedJson({reinterpret_cast<const char*>(data), size}, seed);
    return std::copy_n(damaged.begin(), std::min(damaged.size(), room), data) - data;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const thymus::ThreadLimit oneThread(1);
    chosenTarget().accepts({reinterpret_cast<const char*>(data), size});
    return 0;
}
