#pragma once

#include <filesystem>
#include <map>

namespace thymus::test {

/// One of our parsers, with the code that trusts what it has read.
struct FuzzTarget {
    /// Throws `Error` to refuse the bytes. Anything else that it throws is a fault.
    void (*read)(std::string_view bytes);
    /// Its inputs are JSON, and its seeds are the stored fixtures as well as those in seeds/.
    bool isStoredData = false;

    /// False if the bytes were refused.
    bool accepts(std::string_view bytes) const;
};

const std::map<std::string, FuzzTarget>& fuzzTargets();

} // namespace thymus::test
