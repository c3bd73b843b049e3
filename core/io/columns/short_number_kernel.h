#pragma once

#include <cstddef>
#include <string_view>

namespace thymus {

/// Reads the usual cells, a sign and up to eight digits and marks, several at a time. Any other gives NaN, and then
/// the result is false. The cells are padded and lie `stride` apart.
bool parseShortNumbers(const std::string_view* cells, std::size_t stride, std::size_t count, char decimal,
                       double* numbers);

} // namespace thymus
