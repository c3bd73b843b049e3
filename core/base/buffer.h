#pragma once

#include <boost/core/noinit_adaptor.hpp>

#include <vector>

namespace thymus {

/// A vector that `resize` and `Buffer(n)` leave uninitialised, for large arrays that are filled in parallel.
template <class T>
using Buffer = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

} // namespace thymus
