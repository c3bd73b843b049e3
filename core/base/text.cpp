#include "core/base/text.h"

#include <QString>
#include <fast_float/fast_float.h>

#include <array>
#include <charconv>
#include <cmath>

namespace thymus {
namespace {

template <class... Format>
std::string charsOf(double value, Format... format)
{
    std::array<char, 400> buffer;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

} // namespace

void appendNumber(std::string& text, double value)
{
    // Left alone, to_chars writes 100000 as 1e+05.
    const bool ordinary = std::abs(value) >= 1e-4 && std::abs(value) < 1e17;
    std::array<char, 32> buffer;
    char* const end = buffer.data() + buffer.size();
    const auto written = ordinary ? std::to_chars(buffer.data(), end, value, std::chars_format::fixed)
                                  : std::to_chars(buffer.data(), end, value);
    text.append(buffer.data(), static_cast<std::size_t>(written.ptr - buffer.data()));
}

std::string formatNumber(double value)
{
    std::string text;
    appendNumber(text, value);
    return text;
}

std::string formatFixed(double value, int decimals)
{
    std::string text = charsOf(value, std::chars_format::fixed, decimals);
    if (text.front() == '-' && text.find_first_not_of("-0.") == std::string::npos)
        text.erase(0, 1);
    return text;
}

std::string formatSignificant(double value, int digits)
{
    const std::string rounded = charsOf(value, std::chars_format::general, digits);
    return formatNumber(parseNumber(rounded).value_or(value));
}

std::optional<double> parseNumber(std::string_view text)
{
    double value = 0;
    const char* end = text.data() + text.size();
    const auto result = fast_float::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view padding = " \t\r\n";
    const std::size_t first = text.find_first_not_of(padding);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(padding) - first + 1);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data())
            text += separator;
        text += part;
    }
    return text;
}

std::string quotedBriefly(std::string_view text)
{
    std::size_t end = std::min<std::size_t>(text.size(), 40);
    while (end < text.size() && (text[end] & 0xC0) == 0x80)
        ++end;
    return '"' + std::string(text.substr(0, end)) + (end < text.size() ? "…\"" : "\"");
}

std::string listedBriefly(const std::vector<std::string>& items, std::size_t shown)
{
    if (items.size() <= shown)
        return joined(items);
    const std::vector<std::string> first(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(shown));
    return phrase("%1 and %2 more", joined(first), items.size() - shown);
}

std::string detail::translated(const char* text, std::span<const std::string> arguments)
{
    // One pass, because chained QString::arg would also expand a "%2" inside a user's column name.
    const std::string pattern = qtTrId(text).toStdString();
    std::string result;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const auto argument = static_cast<std::size_t>(pattern[at + 1] - '1');
        if (pattern[at] == '%' && argument < arguments.size()) {
            result += arguments[argument];
            ++at;
        } else {
            result += pattern[at];
        }
    }
    return result;
}

} // namespace thymus
