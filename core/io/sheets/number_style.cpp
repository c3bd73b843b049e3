#include "core/io/sheets/number_style.h"

#include "core/base/text.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/records/cell_text.h"
#include "core/io/text/typed_cells.h"

#include <cmath>

namespace thymus {

NumberStyles::Style NumberStyles::styleOfCode(const std::string& formatCode)
{
    const std::string code = asciiLowered(formatCode.substr(0, formatCode.find(';')));
    if (code.size() >= 4 && code.size() <= 20 && code.find_first_not_of('0') == std::string::npos)
        return {Kind::Padded, code.size()};
    // What is left without literal text, colours and conditions.
    std::string signs;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t afterUnit = code.find_first_not_of("hms", at + 1);
        if (code[at] == '[' && afterUnit > at + 1 && afterUnit == code.find(']', at))
            return {Kind::Duration};
        if (code[at] == '"' || code[at] == '[')
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else
            signs += code[at];
    }
    const auto has = [&](const char* any) { return signs.find_first_of(any) != std::string::npos; };
    if (signs.find_first_of("ymdhs") >= signs.find_first_of("0#"))
        return {has("%") ? Kind::Percent : Kind::Plain};
    return {has("yd") || !has("hs") ? Kind::Date : has("0") ? Kind::Duration : Kind::Clock};
}

void NumberStyles::addStyle(std::size_t formatId)
{
    const auto within = [&](std::size_t first, std::size_t last) { return formatId >= first && formatId <= last; };
    if (const auto code = m_codes.find(formatId); code != m_codes.end() && !code->second.empty())
        m_styles.push_back(styleOfCode(code->second));
    else if (within(18, 21) || formatId == 45)
        m_styles.push_back({Kind::Clock});
    else if (within(14, 22) || within(27, 36) || within(50, 58))
        m_styles.push_back({Kind::Date});
    else
        m_styles.push_back({within(46, 47) ? Kind::Duration : within(9, 10) ? Kind::Percent : Kind::Plain});
}

std::string NumberStyles::cell(double number, std::size_t style) const
{
    constexpr double day = 86'400;
    constexpr double lastSerialDay = 2'958'465;
    const auto [kind, digits] = isPlain(style) || !std::isfinite(number) ? Style() : m_styles[style];
    if (kind == Kind::Percent)
        return percentCell(number);
    if (kind == Kind::Duration)
        return durationCell(number * day);
    if (kind == Kind::Padded && number >= 0 && number == std::floor(number)) {
        const std::string text = numberCell(number);
        return std::string(digits - std::min(digits, text.size()), '0') + text;
    }
    if ((kind != Kind::Date && kind != Kind::Clock) || number < 0 || number > lastSerialDay)
        return numberCell(number);
    // A time of day has no date, or runs on past midnight.
    if (number < (kind == Kind::Clock ? 60 : 1))
        return std::string(shownCell(durationCell(std::round(number * day))));
    // Serial days count from 30 December 1899, because Excel takes 1900 for a leap year.
    const double epoch = countsFrom1904 ? 24'107 : number < 60 ? 25'568 : 25'569;
    return dateCell(std::round((number - epoch) * day));
}

std::string percentCell(double fraction)
{
    return typedCellMark + formatSignificant(fraction * 100, 15) + '%';
}

} // namespace thymus
