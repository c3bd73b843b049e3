#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// All strings in the core are UTF-8, and no number depends on the user's locale.
namespace thymus {

/// The shortest text that reads back as the same number.
std::string formatNumber(double value);
void appendNumber(std::string& text, double value);
std::string formatFixed(double value, int decimals);
std::string formatSignificant(double value, int digits);
/// The whole text as a finite number with a decimal point.
std::optional<double> parseNumber(std::string_view text);

std::string_view trimmed(std::string_view text);

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// "1, 2, 3 and 40 more".
std::string listedBriefly(const std::vector<std::string>& items, std::size_t shown = 12);
/// A user's text in quotation marks, cut short if it is long.
std::string quotedBriefly(std::string_view text);

namespace detail {
std::string translated(const char* text, std::span<const std::string> arguments);

template <class T>
std::string argumentText(const T& value)
{
    if constexpr (std::is_integral_v<T>)
        return std::to_string(value);
    else if constexpr (std::is_floating_point_v<T>)
        return formatSignificant(value, 6);
    else
        return std::string(value);
}
} // namespace detail

/// User-visible text: a literal, translated by Qt, with %1 to %9 replaced by the arguments.
template <class... Arguments>
std::string phrase(const char* text, const Arguments&... arguments)
{
    const std::vector<std::string> texts{detail::argumentText(arguments)...};
    return detail::translated(text, texts);
}

} // namespace thymus
