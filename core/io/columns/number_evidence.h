#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace thymus {

/// What a column's cells say about whether it holds numbers, and with which decimal mark.
struct NumberEvidence {
    std::size_t numbers = 0;
    std::size_t words = 0;
    /// Numbers under only one of the marks.
    std::size_t pointOnly = 0;
    std::size_t commaOnly = 0;
    /// A cell such as 1,234, whose value depends on the mark.
    std::string ambiguous;
    /// There is a cell such as 409, next to which 1.169 is more likely in the thousands.
    bool hundreds = false;
    bool zeroPadded = false;

    /// A trimmed cell that is not missing.
    void add(std::string_view cell, std::size_t count = 1);
    /// The mark that most cells demand, or else `usual`.
    char decimal(char usual) const { return pointOnly == commaOnly ? usual : pointOnly > commaOnly ? '.' : ','; }
};

/// So few that they are slips in a column of numbers or dates, rather than its labels.
inline bool areFewStrays(std::size_t strays, std::size_t fitting)
{
    return strays * 9 <= fitting;
}

/// With fewer distinct numbers than this, a word among them makes a column of labels, as in 0, 1, 2, 3+.
inline constexpr std::size_t manyDistinctNumbers = 10;

} // namespace thymus
