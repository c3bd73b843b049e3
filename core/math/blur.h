#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace thymus {

/// Copies a table and blurs its first `rows` rows into each other with a Gaussian of the given width, in rows.
/// The Gaussian's peak is 1, so whatever was counted still counts exactly once in its own row. Several `tables` of
/// one size may follow each other.
template <class Number>
void blurRows(std::span<const Number> table, std::span<Number> blurred, std::size_t columns, std::size_t rows,
              double width, std::size_t tables = 1)
{
    std::ranges::copy(table, blurred.begin());
    for (std::size_t distance = 1; distance < rows && static_cast<double>(distance) < 4 * width; ++distance) {
        const auto share = static_cast<Number>(std::exp(-0.5 * std::pow(static_cast<double>(distance) / width, 2)));
        const std::size_t offset = distance * columns;
        for (std::size_t start = 0; start < table.size(); start += table.size() / tables) {
            for (std::size_t cell = start + offset; cell < start + rows * columns; ++cell)
                blurred[cell - offset] += share * table[cell];
            for (std::size_t cell = start + offset; cell < start + rows * columns; ++cell)
                blurred[cell] += share * table[cell - offset];
        }
    }
}

} // namespace thymus
