#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace thymus {

/// A sign, digits, a decimal mark and an exponent, and nothing else. Only finite numbers.
std::optional<double> parsePlainNumber(std::string_view text, char decimal);

/// Also as people write numbers: padded, in groups of thousands, with a currency or percent sign, in full-width
/// digits, or negative in an accountant's way. A typed cell is read with a point.
std::optional<double> parseWrittenNumber(std::string_view text, char decimal);

bool isPercentage(std::string_view number);

const std::set<std::string_view>& spreadsheetErrors();
/// Blank, ? or a spreadsheet's error. The text is trimmed.
bool isMissingLabel(std::string_view text);
/// Those, and words such as NA, None and Stata's .a, which could be real values in a column of words.
bool isMissingNumber(std::string_view text);
bool isInfinity(std::string_view text);
/// Digits with a leading zero, as in a postal code.
bool isZeroPadded(std::string_view text);

std::string asciiLowered(std::string_view text);

} // namespace thymus
