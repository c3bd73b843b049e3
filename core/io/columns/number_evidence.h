#pragma once

#include <bitset>
#include <string>
#include <string_view>

namespace thymus {

/// Whether cells such as 1,4 and 2 list the options that were ticked in a form.
class TickEvidence {
public:
    void add(std::string_view cell);
    bool showsTicks() const;

private:
    static constexpr std::size_t mostOptions = 32;
    std::bitset<mostOptions> m_first;
    std::bitset<mostOptions> m_later;
    bool m_possible = true;
    bool m_rising = true;
    bool m_longList = false;
};

/// What a column's cells say about whether it holds numbers, and with which decimal mark.
struct NumberEvidence {
    std::size_t numbers = 0;
    std::size_t words = 0;
    /// Of the words, those with a unit, a limit or a clock time. Of the numbers, those in percent.
    std::size_t quantities = 0;
    std::size_t percentages = 0;
    /// Numbers under only one of the marks.
    std::size_t pointOnly = 0;
    std::size_t commaOnly = 0;
    /// A cell such as 1,234, whose value depends on the mark.
    std::string ambiguous;
    /// There is a cell such as 409, next to which 1.169 is more likely in the thousands.
    bool hundreds = false;
    bool zeroPadded = false;
    bool fractional = false;
    /// With more digits than a double holds.
    std::size_t longIntegers = 0;
    TickEvidence ticks;

    /// A trimmed cell that is not missing.
    void add(std::string_view cell, std::size_t count = 1);
    /// The mark that most cells demand, or else `usual`.
    char decimal(char usual) const { return pointOnly == commaOnly ? usual : pointOnly > commaOnly ? '.' : ','; }
    bool hasMarks() const { return pointOnly + commaOnly > 0 || !ambiguous.empty(); }
    /// The digits are names, not amounts.
    bool showsCodes() const { return zeroPadded || longIntegers * 2 > numbers || ticks.showsTicks(); }
};

/// So few that they are slips in a column of numbers or dates, rather than its labels.
inline bool areFewStrays(std::size_t strays, std::size_t fitting)
{
    return strays * 9 <= fitting;
}

/// With fewer distinct numbers than this, a word among them makes a column of labels, as in 0, 1, 2, 3+.
inline constexpr std::size_t manyDistinctNumbers = 10;

} // namespace thymus
