#include "core/io/columns/written_numbers.h"

#include "core/base/text.h"
#include "core/io/text/typed_cells.h"

#include <QString>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace thymus {
namespace {

constexpr std::size_t longestWrittenNumber = 64;

bool isAsciiDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/// Full-width digits, no-break spaces and typographic signs become their ASCII likes, and any currency sign $.
std::string withAsciiSigns(std::string_view text)
{
    if (std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; }))
        return std::string(text);
    std::string plain;
    for (const QChar character : QString::fromUtf8(text)) {
        const char16_t code = character.unicode();
        if (code < 0x80)
            plain += static_cast<char>(code);
        else if (character.category() == QChar::Symbol_Currency)
            plain += '$';
        else if (code > 0xFF00 && code < 0xFF5F)
            plain += static_cast<char>(code - 0xFEE0);
        else
            plain += character.isSpace() ? ' ' : code == u'−' || code == u'–' ? '-' : code == u'’' ? '\'' : '?';
    }
    return plain;
}

/// Takes signs and symbols off both ends. Returns how many said "negative".
int stripSigns(std::string_view& text)
{
    int negatives = 0;
    const auto strip = [&](std::string_view before, std::string_view after) {
        if (text.size() <= before.size() + after.size() || !text.starts_with(before) || !text.ends_with(after))
            return 0;
        text = trimmed(text.substr(before.size(), text.size() - before.size() - after.size()));
        return 1;
    };
    negatives += strip("(", ")");
    negatives += strip("-", "");
    if (strip("$", "") == 0 && strip("R$", "") == 0 && strip("Rp.", "") == 0 && strip("Rp", "") == 0 &&
        strip("", "$") == 0)
        strip("", "%");
    negatives += strip("(", ")");
    negatives += strip("-", "");
    negatives += strip("", "-");
    return negatives;
}

/// Groups of three, as in 1,234,567; in India those before the last have two.
std::optional<std::string> withoutGrouping(std::string_view text, char decimal)
{
    const std::string_view whole = text.substr(0, text.find(decimal));
    const std::size_t first = std::ranges::find_if_not(whole, isAsciiDigit) - whole.begin();
    const char mark = first < whole.size() ? whole[first] : '\0';
    if (first == 0 || first > 3 || whole[0] == '0' || (mark != ',' && mark != '.' && mark != ' ' && mark != '\''))
        return std::nullopt;
    std::string digits(whole.substr(0, first));
    for (std::size_t at = first; at < whole.size();) {
        const std::size_t end = std::min(whole.find(mark, at + 1), whole.size());
        const std::string_view group = whole.substr(at + 1, end - at - 1);
        const bool indian = mark == ',' && group.size() == 2 && end < whole.size();
        if ((group.size() != 3 && !indian) || !std::ranges::all_of(group, isAsciiDigit))
            return std::nullopt;
        digits += group;
        at = end;
    }
    return digits.append(text.substr(whole.size()));
}

} // namespace

std::optional<double> parsePlainNumber(std::string_view text, char decimal)
{
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto result = fast_float::from_chars_advanced(
        text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
    if (text.empty() || result.ec != std::errc() || result.ptr != end || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::optional<double> parseWrittenNumber(std::string_view text, char decimal)
{
    if (isTypedCell(text)) {
        text.remove_prefix(1);
        decimal = '.';
    }
    if (const std::optional<double> plain = parsePlainNumber(text, decimal))
        return plain;
    if (const std::string_view bare = trimmed(text); bare.size() < text.size())
        return parseWrittenNumber(bare, decimal);
    if (text.empty() || text.size() > longestWrittenNumber || (text[0] >= 'A' && text[0] <= 'z' && text[0] != 'R'))
        return std::nullopt;
    const std::string ascii = withAsciiSigns(text);
    std::string_view rest = trimmed(ascii);
    const int negatives = stripSigns(rest);
    std::optional<double> value = parsePlainNumber(rest, decimal);
    if (const std::optional<std::string> digits = value ? std::nullopt : withoutGrouping(rest, decimal))
        value = parsePlainNumber(*digits, decimal);
    if (!value || negatives > 1 || rest.starts_with('-'))
        return std::nullopt;
    return negatives > 0 ? -*value : *value;
}

bool isPercentage(std::string_view number)
{
    return number.find('%') != std::string_view::npos || number.ends_with("％");
}

const std::set<std::string_view>& spreadsheetErrors()
{
    static const std::set<std::string_view> errors{
        "#N/A",    "#NA",      "#NULL!",  "#DIV/0!",   "#VALUE!",   "#REF!",  "#NAME?",    "#NUM!",    "#CALC!",
        "#SPILL!", "#ERROR!",  "#NV",     "#WERT!",    "#BEZUG!",   "#ZAHL!", "#VALEUR!",  "#N/D",     "#¡DIV/0!",
        "#VALOR!", "#¡VALOR!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!", "#GETTING_DATA"};
    return errors;
}

bool isMissingLabel(std::string_view text)
{
    return text.empty() || text == "?" || (text[0] == '#' && spreadsheetErrors().contains(text));
}

bool isMissingNumber(std::string_view text)
{
    static const std::set<std::string, std::less<>> words{"na",     "n/a",  "n.a.", "n.a", "nan",  "-nan", "null",
                                                          "(null)", "none", "nil",  "nat", "<na>", "\\n",  "missing",
                                                          ".",      "..",   "-",    "--",  "–",    "—"};
    constexpr std::size_t longestWord = 7;
    const bool lettered = text.size() == 2 && text[0] == '.' && text[1] >= 'A' && text[1] <= 'z';
    return isMissingLabel(text) || lettered || (text.size() <= longestWord && words.contains(asciiLowered(text)));
}

bool isInfinity(std::string_view text)
{
    if (text.starts_with('-') || text.starts_with('+'))
        text.remove_prefix(1);
    const std::string word = asciiLowered(text.substr(0, 9));
    return word == "inf" || word == "infinity" || word == "∞";
}

bool isZeroPadded(std::string_view text)
{
    return text.size() >= 4 && text[0] == '0' && std::ranges::all_of(text, isAsciiDigit);
}

std::string asciiLowered(std::string_view text)
{
    std::string lowered(text);
    for (char& byte : lowered)
        byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    return lowered;
}

} // namespace thymus
