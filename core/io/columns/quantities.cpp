#include "core/io/columns/quantities.h"

#include "core/base/text.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/text/typed_cells.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace thymus {
namespace {

enum class Dimension { Time, Months, Mass, Length, Volume, Bytes };

struct UnitSize {
    Dimension dimension;
    double size;
};

/// In lower case, in the singular, without a final stop.
std::string unitKey(std::string_view unit)
{
    std::string key = asciiLowered(unit.substr(0, unit.size() - (unit.ends_with('.') ? 1 : 0)));
    if (key.size() > 2 && key.ends_with('s') && key.find('/') == std::string::npos)
        key.pop_back();
    return key;
}

/// "m" is minutes beside other times, and metres elsewhere.
std::optional<UnitSize> unitSize(std::string_view unit, bool amongTimes = false)
{
    static const std::map<std::string, UnitSize> sizes = [] {
        std::map<std::string, UnitSize> all;
        const auto add = [&](Dimension dimension, double size, std::initializer_list<const char*> names) {
            for (const char* name : names)
                all.emplace(name, UnitSize{dimension, size});
        };
        add(Dimension::Time, 0.001, {"ms"});
        add(Dimension::Time, 1, {"s", "sec", "second", "detik", "秒"});
        add(Dimension::Time, 60, {"min", "minute", "menit", "分钟"});
        add(Dimension::Time, 3600, {"h", "hr", "hour", "jam", "小时"});
        add(Dimension::Time, 86'400, {"d", "day", "hari", "天"});
        add(Dimension::Time, 604'800, {"wk", "week", "minggu"});
        add(Dimension::Months, 1, {"mo", "month", "bulan", "个月"});
        add(Dimension::Months, 12, {"y", "yr", "year", "tahun", "thn", "岁"});
        add(Dimension::Mass, 0.001, {"mg"});
        add(Dimension::Mass, 1, {"g", "gr", "gram"});
        add(Dimension::Mass, 1000, {"kg", "kilogram"});
        add(Dimension::Mass, 28.349523125, {"oz"});
        add(Dimension::Mass, 453.59237, {"lb", "pound"});
        add(Dimension::Length, 1, {"mm"});
        add(Dimension::Length, 10, {"cm"});
        add(Dimension::Length, 1000, {"m", "meter", "metre"});
        add(Dimension::Length, 1e6, {"km"});
        add(Dimension::Length, 25.4, {"in", "inch", "inche", "\"", "''"});
        add(Dimension::Length, 304.8, {"ft", "feet", "'"});
        add(Dimension::Length, 1'609'344, {"mi", "mile"});
        add(Dimension::Volume, 1, {"ml", "cc"});
        add(Dimension::Volume, 1000, {"l", "liter", "litre"});
        add(Dimension::Bytes, 1, {"kb"});
        add(Dimension::Bytes, 1e3, {"mb"});
        add(Dimension::Bytes, 1e6, {"gb"});
        add(Dimension::Bytes, 1e9, {"tb"});
        return all;
    }();
    const std::string key = unitKey(unit);
    const auto found = sizes.find(amongTimes && key == "m" ? "min" : key);
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

bool isTimeUnit(std::string_view unit)
{
    const std::optional<UnitSize> size = unitSize(unit);
    return size && size->dimension == Dimension::Time;
}

std::optional<Quantity> parseClock(std::string_view text)
{
    static const QRegularExpression clock(
        R"(^(?:(\d{1,5}) days?,? )?(\d{1,6})(?::([0-5]\d)(?::([0-5]\d))?([.,]\d+)?)? ?(?:([ap])\.?m\.?)?)"
        // A time of day is local, so its zone is left out.
        R"( ?(?:Z|(?<=:\d\d:\d\d)[-+]\d\d(?::?\d\d)?|UTC|WI(?:B|TA?)|[A-Z]{2,3}T|h|hrs|Uhr)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = clock.match(QString::fromUtf8(text));
    const auto field = [&](int index) { return match.captured(index).replace(',', '.').toDouble(); };
    const bool twelveHours = match.hasCaptured(6);
    if (!match.hasMatch() || (twelveHours ? field(2) > 12 : !match.hasCaptured(3)))
        return std::nullopt;
    const bool afternoon = match.captured(6).toLower() == "p";
    const double hours = 24 * field(1) + (twelveHours ? std::fmod(field(2), 12) + (afternoon ? 12 : 0) : field(2));
    const bool hasSeconds = match.hasCaptured(4);
    const double seconds = 3600 * hours + 60 * field(3) + field(4) + field(5) * (hasSeconds ? 1 : 60);
    return Quantity{seconds / 3600, "h", false, hasSeconds || twelveHours ? 3 : 2};
}

/// Takes a number and its unit off the start of the text.
std::optional<Quantity> takeQuantity(std::string_view& text, char decimal)
{
    const std::string_view digits =
        text.substr(0, text.find_first_not_of("0123456789.,- ", text.starts_with('+') ? 1 : 0));
    const std::optional<double> value = digits.ends_with('-') ? std::nullopt : parseWrittenNumber(digits, decimal);
    if (!value)
        return std::nullopt;
    text.remove_prefix(digits.size());
    const bool open = text.starts_with('+');
    text = trimmed(text.substr(open ? 1 : 0));
    // A digit may end a unit, as in kg/m2. After a known unit it starts the next part, as in 1h30.
    std::string_view unit = text.substr(0, text.find_first_of(" 0123456789"));
    const bool compound = unit == "sq" || unit == "sq." || unit == "square" || unit == "fl" ||
                          text.find(" per ") != std::string_view::npos || text.find("10^") != std::string_view::npos;
    if (compound || (unit.size() + 1 == text.size() && (unit == "m" || !unitSize(unit))))
        unit = text;
    text = trimmed(text.substr(unit.size()));
    if (unit.ends_with(',') && !text.empty())
        unit.remove_suffix(1);
    if (text == "old")
        text = {};

    constexpr std::size_t longestUnit = 24;
    if (unit.size() > longestUnit || unit.find_first_of(":-,;+()<>=_") != std::string_view::npos ||
        (unit.starts_with('/') && unit.find_first_of("0123456789") != std::string_view::npos))
        return std::nullopt;
    if (!digits.ends_with(' ') && (unit == "k" || unit == "K" || unit == "M"))
        return Quantity{*value * (unit == "M" ? 1e6 : 1e3), {}, open};
    return Quantity{*value, std::string(unit), open};
}

/// The parts of 1h 30m or 5 ft 11 in add up, in the unit of the first.
std::optional<Quantity> parseSum(std::string_view text, char decimal)
{
    std::optional<Quantity> sum = takeQuantity(text, decimal);
    if (sum && sum->unit == "m" && (text.ends_with('s') || text.ends_with("sec")))
        sum->unit = "min";
    while (sum && !text.empty()) {
        std::optional<Quantity> part = takeQuantity(text, decimal);
        if (part && part->unit.empty())
            part->unit = sum->unit == "h" ? "min" : sum->unit == "'" ? "in" : "";
        const bool smaller = part && !part->unit.empty() && unitKey(part->unit) != unitKey(sum->unit);
        const std::optional<double> more = smaller ? valueIn(*part, sum->unit) : std::nullopt;
        if (!more)
            return std::nullopt;
        sum->value += *more;
    }
    return sum;
}

/// ISO 8601 writes a duration as P1DT2H30M.
std::optional<Quantity> parseIsoDuration(std::string_view text)
{
    std::string parts = asciiLowered(text.substr(1));
    const std::size_t time = parts.find('t');
    if (time == std::string::npos || parts.find('m') < time)
        return std::nullopt;
    if (const std::size_t minutes = parts.find('m'); minutes != std::string::npos)
        parts.insert(minutes + 1, "in");
    const std::optional<Quantity> duration = parseSum(parts.erase(time, 1), '.');
    return duration && isTimeUnit(duration->unit) ? duration : std::nullopt;
}

/// Such as USD 5 or $1.5M. The currency is its unit.
std::optional<Quantity> parseMoney(std::string_view text, char decimal)
{
    static const std::set<std::string_view> currencies{"$",   "€",   "£",   "¥",   "₹",   "Rs",  "Rs.",
                                                       "RM",  "US$", "AUD", "BRL", "CAD", "CHF", "CNY",
                                                       "EUR", "GBP", "IDR", "INR", "JPY", "USD"};
    const std::string_view currency = text.substr(0, text.find_first_of(" 0123456789"));
    std::optional<Quantity> amount =
        currencies.contains(currency) ? parseSum(trimmed(text.substr(currency.size())), decimal) : std::nullopt;
    if (!amount || !amount->unit.empty())
        return std::nullopt;
    amount->unit = currency;
    return amount;
}

} // namespace

std::optional<Quantity> parseQuantity(std::string_view text, char decimal)
{
    if (const std::optional<double> number = parseWrittenNumber(text, decimal))
        return Quantity{*number, isPercentage(text) ? "%" : ""};
    constexpr std::size_t longestQuantity = 40;
    text = shownCell(trimmed(text));
    if (text.empty() || text.size() > longestQuantity)
        return std::nullopt;
    for (const std::string_view space : {"\u00A0", "\u202F"}) {
        if (const std::size_t at = text.find(space); at != std::string_view::npos)
            return parseQuantity(std::string(text).replace(at, space.size(), " "), decimal);
    }
    for (const std::string_view sign : {"<=", ">=", "<", ">", "≤", "≥", "＜", "＞"}) {
        if (!text.starts_with(sign))
            continue;
        std::optional<Quantity> limit = parseQuantity(text.substr(sign.size()), decimal);
        if (!limit || limit->isLimit)
            return std::nullopt;
        limit->isLimit = true;
        return limit;
    }
    if (std::string_view("0123456789-+.,").find(text[0]) == std::string_view::npos) {
        const std::optional<Quantity> other = text[0] == 'P' ? parseIsoDuration(text) : parseMoney(text, decimal);
        return other && std::isfinite(other->value) ? other : std::nullopt;
    }
    const bool mayBeClock = text.find(':') != std::string_view::npos || (text.back() | 0x20) == 'm';
    const std::optional<Quantity> clock = mayBeClock ? parseClock(text) : std::nullopt;
    const std::optional<Quantity> quantity = clock ? clock : parseSum(text, decimal);
    return quantity && std::isfinite(quantity->value) ? quantity : std::nullopt;
}

std::optional<double> valueIn(const Quantity& quantity, const std::string& unit)
{
    if (quantity.unit.empty() || quantity.unit == unit || unitKey(quantity.unit) == unitKey(unit))
        return quantity.value;
    const bool times = isTimeUnit(unit) || isTimeUnit(quantity.unit);
    const std::optional<UnitSize> from = unitSize(quantity.unit, times);
    const std::optional<UnitSize> to = unitSize(unit, times);
    if (!from || !to || from->dimension != to->dimension)
        return std::nullopt;
    const double value = quantity.value * from->size / to->size;
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool isKnownUnit(const std::string& unit)
{
    return unit == "%" || unitSize(unit);
}

std::string storedSheetValue(std::string_view cell)
{
    const std::optional<Quantity> quantity = isTypedCell(cell) ? parseQuantity(cell, '.') : std::nullopt;
    if (!quantity || quantity->unit.empty())
        return std::string(cell);
    return typedCellMark +
           (quantity->unit == "%" ? formatSignificant(quantity->value / 100, 15) : formatNumber(quantity->value / 24));
}

} // namespace thymus
