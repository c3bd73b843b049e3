#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace thymus {

/// A sign, digits, a decimal mark and an exponent, and nothing else. Only finite numbers.
std::optional<double> parsePlainNumber(std::string_view text, char decimal);

/// Also as people write numbers: padded, in groups of thousands, with a currency or percent sign, in full-width
/// digits, or negative in an accountant's way.
std::optional<double> parseWrittenNumber(std::string_view text, char decimal);

/// Blank, ? or a spreadsheet's error. The text is trimmed.
bool isMissingLabel(std::string_view text);
/// Those, and words such as NA and None, which could be real values in a column of words.
bool isMissingNumber(std::string_view text);
bool isInfinity(std::string_view text);
/// Digits with a leading zero, as in a postal code.
bool isZeroPadded(std::string_view text);

std::string asciiLowered(std::string_view text);

/// The first bytes of a padded cell of one to eight bytes, in the high end of a word.
inline std::uint64_t cellWord(const char* bytes, std::size_t size)
{
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word << (64 - 8 * size);
}

/// The usual cell, a sign and up to eight digits and marks, without a branch that depends on its length. The
/// digits and the power of ten are both exact, so their quotient is correctly rounded (Clinger 1990).
inline bool parseShortNumber(std::string_view paddedCell, char decimal, double& value)
{
    constexpr std::uint64_t ones = 0x0101010101010101;
    static constexpr std::array<double, 9> divisors{1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1, 1};
    if (paddedCell.size() < 2) {
        value = paddedCell.empty() ? -1 : paddedCell[0] - '0';
        return value >= 0 && value <= 9;
    }
    const std::size_t negative = paddedCell[0] == '-' ? 1 : 0;
    const std::size_t size = paddedCell.size() - negative;
    if (size > 8)
        return false;
    std::uint64_t word = cellWord(paddedCell.data() + negative, size);
    const std::uint64_t notMark = word ^ (ones * static_cast<unsigned char>(decimal));
    const std::uint64_t marks = (notMark - ones) & ~notMark & (ones * 0x80);
    const std::uint64_t hasMark = marks != 0 ? 1 : 0;
    // The digits before the mark move up by one byte, over it.
    const std::uint64_t throughMark = (marks ^ (marks - 1)) * hasMark;
    word = (word & ~throughMark) | ((word << 8) & throughMark);
    const std::size_t digitCount = size - hasMark;
    if (digitCount == 0)
        return false;
    word ^= (ones * '0') << (64 - 8 * digitCount);
    if (((word | (word + ones * 0x76)) & (ones * 0x80)) != 0)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    const auto digits = static_cast<std::uint32_t>(word * 10000 + (word >> 32));
    const double magnitude = digits / divisors[std::countr_zero(marks) / 8];
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | (std::uint64_t{negative} << 63));
    return true;
}

} // namespace thymus
