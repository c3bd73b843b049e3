#include "core/io/columns/written_dates.h"

#include "core/io/columns/written_numbers.h"

#include <unicode/smpdtfmt.h>
#include <unicode/tzfmt.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

// By hand, because QDateTime and ICU need a pattern for each spelling and microseconds for each try.
namespace thymus {
namespace {

struct DateField {
    int value = 0;
    std::size_t digits = 0;
    bool isMonthName = false;

    bool exists() const { return digits > 0 || isMonthName; }
};

class DateText {
public:
    explicit DateText(std::string_view text) : m_rest(text) {}

    bool atEnd() const { return m_rest.empty(); }

    bool take(std::string_view start)
    {
        const bool found = m_rest.starts_with(start);
        m_rest.remove_prefix(found ? start.size() : 0);
        return found;
    }

    DateField number(std::size_t mostDigits)
    {
        DateField field;
        for (; field.digits < mostDigits && !atEnd() && m_rest[0] >= '0' && m_rest[0] <= '9'; ++field.digits) {
            field.value = field.value * 10 + (m_rest[0] - '0');
            m_rest.remove_prefix(1);
        }
        return field;
    }

    DateField numberOrMonth()
    {
        static constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                                 "may",       "june",     "july",     "august",
                                                                 "september", "october",  "november", "december"};
        std::size_t size = 0;
        while (size < m_rest.size() && size < 10 && (m_rest[size] | 0x20) >= 'a' && (m_rest[size] | 0x20) <= 'z')
            ++size;
        if (size < 3)
            return number(4);
        const std::string word = asciiLowered(m_rest.substr(0, size));
        m_rest.remove_prefix(size);
        const auto* month = std::ranges::find_if(months, [&](std::string_view name) { return name.starts_with(word); });
        return {static_cast<int>(month - months.begin()) + 1, 0, month != months.end()};
    }

    /// Zero if there is none.
    char separator()
    {
        if (take("年") || take("月") || take("-"))
            return '-';
        if (take("/"))
            return '/';
        if (take(". ") || take("."))
            return '.';
        return take(", ") || take(" ") ? ' ' : '\0';
    }

private:
    std::string_view m_rest;
};

std::optional<std::chrono::year_month_day> takeDay(DateText& text, DateOrder order)
{
    const DateField first = text.numberOrMonth();
    const char mark = first.exists() ? text.separator() : '\0';
    if (mark == 0)
        return std::nullopt;
    const DateField second = text.numberOrMonth();
    const char secondMark = text.separator();
    const DateField third = text.number(4);
    text.take("日");
    const bool named = first.isMonthName || second.isMonthName;
    if (!second.exists() || !third.exists() || secondMark == 0 || (!named && (mark != secondMark || mark == ' ')))
        return std::nullopt;

    const bool yearFirst = first.digits == 4;
    const bool monthFirst = first.isMonthName || (!named && order == DateOrder::MonthFirst);
    const DateField& year = yearFirst ? first : third;
    const DateField& month = yearFirst || !monthFirst ? second : first;
    const DateField& day = yearFirst ? third : monthFirst ? second : first;
    // 1.2.10 is more likely a version or a section.
    const bool shortYear = year.digits == 2 && (named || mark == '/' || first.digits + second.digits == 4);
    if ((year.digits != 4 && !shortYear) || month.digits > 2 || day.digits > 2 || day.isMonthName)
        return std::nullopt;
    // POSIX's rule for two digits.
    const int fullYear = year.value + (!shortYear ? 0 : year.value < 69 ? 2000 : 1900);
    const auto date = std::chrono::year(fullYear) / month.value / day.value;
    return date.ok() && fullYear >= 1000 ? std::optional(date) : std::nullopt;
}

/// Seconds after midnight, UTC.
std::optional<double> takeTime(DateText& text)
{
    DateField hour = text.number(2);
    if (!hour.exists() || !text.take(":"))
        return std::nullopt;
    const DateField minute = text.number(2);
    double seconds = text.take(":") ? text.number(2).value : 0;
    if (text.take(".") || text.take(",")) {
        const DateField fraction = text.number(9);
        seconds += fraction.value == 0 ? 0 : fraction.value / std::pow(10.0, fraction.digits);
    }
    text.take(" ");
    if (text.take("PM") || text.take("pm"))
        hour.value = hour.value % 12 + 12;
    else if (text.take("AM") || text.take("am"))
        hour.value %= 12;
    if (minute.digits != 2 || hour.value > 24 || minute.value > 59 || seconds >= 61)
        return std::nullopt;
    if (!text.take("Z") && !text.take("UTC"))
        text.take("GMT");
    if (const int sign = text.take("+") ? 1 : text.take("-") ? -1 : 0) {
        seconds -= sign * text.number(2).value * 3600;
        text.take(":");
        seconds -= sign * text.number(2).value * 60;
    }
    return hour.value * 3600 + minute.value * 60 + seconds;
}

} // namespace

std::optional<double> parseWrittenDate(std::string_view text, DateOrder order)
{
    constexpr std::size_t shortestDate = 6;
    if (text.size() < shortestDate)
        return std::nullopt;
    DateText rest(text);
    const std::optional<std::chrono::year_month_day> day = takeDay(rest, order);
    if (!day)
        return std::nullopt;
    const std::optional<double> time = rest.take("T") || rest.take(" ") || rest.take(", ") ? takeTime(rest) : 0.0;
    if (!time || !rest.atEnd())
        return std::nullopt;
    return static_cast<double>(std::chrono::sys_days(*day).time_since_epoch().count()) * 86'400 + *time;
}

std::optional<double> parseYearFirstDate(std::string_view text)
{
    return DateText(text).number(4).digits == 4 ? parseWrittenDate(text, DateOrder::DayFirst) : std::nullopt;
}

void DateEvidence::add(std::string_view cell, std::size_t count)
{
    const std::optional<double> one = parseWrittenDate(cell, DateOrder::DayFirst);
    const std::optional<double> other = parseWrittenDate(cell, DateOrder::MonthFirst);
    dayFirst += one && !other ? count : 0;
    monthFirst += other && !one ? count : 0;
    if (one && other && *one != *other && ambiguous.empty())
        ambiguous = cell;
}

DatePattern::DatePattern(const std::string& pattern)
{
    UErrorCode status = U_ZERO_ERROR;
    const auto format = std::make_shared<icu::SimpleDateFormat>(icu::UnicodeString::fromUTF8(pattern),
                                                                icu::Locale("en_US_POSIX"), status);
    if (U_FAILURE(status) != 0)
        return;
    format->setTimeZone(*icu::TimeZone::getGMT());
    // Java also knows the short names of zones outside America, such as CET.
    if (pattern.find_first_of("zZ") != std::string::npos) {
        icu::TimeZoneFormat zones(*format->getTimeZoneFormat());
        zones.setDefaultParseOptions(UTZFMT_PARSE_OPTION_ALL_STYLES | UTZFMT_PARSE_OPTION_TZ_DATABASE_ABBREVIATIONS);
        format->setTimeZoneFormat(zones);
    }
    m_format = format;
}

std::optional<double> DatePattern::parse(std::string_view text) const
{
    if (!m_format)
        return std::nullopt;
    const auto* format = static_cast<const icu::SimpleDateFormat*>(m_format.get());
    // As in Java, loose spellings such as 1/2/2020 are fine, but the 31st of February is not.
    const std::unique_ptr<icu::Calendar> calendar(format->getCalendar()->clone());
    calendar->clear();
    calendar->setLenient(0);
    icu::ParsePosition end;
    format->parse(icu::UnicodeString::fromUTF8(text), *calendar, end);
    UErrorCode status = end.getIndex() > 0 ? U_ZERO_ERROR : U_PARSE_ERROR;
    const UDate moment = calendar->getTime(status);
    return U_SUCCESS(status) != 0 ? std::optional(moment / 1000) : std::nullopt;
}

} // namespace thymus
