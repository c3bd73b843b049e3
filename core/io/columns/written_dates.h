#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Dates are seconds since 1970, UTC. One without a zone is taken as UTC, so that no result depends on the machine.
namespace thymus {

/// For 01/02/2024. A year in front or a month's name leaves no doubt.
enum class DateOrder { DayFirst, MonthFirst };

/// 2024-01-31, 31/01/2024, 31.01.2024, 31 Jan 2024, Jan 31, 2024 or 2024年1月31日, each with an optional time and zone.
std::optional<double> parseWrittenDate(std::string_view text, DateOrder order);

/// Only those that start with their year, and so need no order.
std::optional<double> parseYearFirstDate(std::string_view text);

/// What dates say about their order.
struct DateEvidence {
    /// Dates in only one of the orders.
    std::size_t dayFirst = 0;
    std::size_t monthFirst = 0;
    /// One such as 01/02/2024.
    std::string ambiguous;

    void add(std::string_view cell, std::size_t count = 1);
    /// The order that most dates demand, or else `usual`.
    DateOrder order(DateOrder usual) const
    {
        return dayFirst == monthFirst ? usual : dayFirst > monthFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
    }
};

/// A pattern of Java's SimpleDateFormat, as ARFF files declare them.
class DatePattern {
public:
    explicit DatePattern(const std::string& pattern);
    std::optional<double> parse(std::string_view text) const;

private:
    /// ICU's format, or null for a wrong pattern.
    std::shared_ptr<const void> m_format;
};

} // namespace thymus
