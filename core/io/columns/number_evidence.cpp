#include "core/io/columns/number_evidence.h"

#include "core/io/columns/quantities.h"
#include "core/io/columns/written_numbers.h"

#include <charconv>
#include <cmath>

namespace thymus {

void TickEvidence::add(std::string_view cell)
{
    std::bitset<mostOptions> ticked;
    for (std::size_t before = 0; m_possible;) {
        std::size_t option = 0;
        const auto* end = std::from_chars(cell.data(), cell.data() + cell.size(), option).ptr;
        m_possible = option > 0 && option < mostOptions && cell[0] != '0' && !ticked[option];
        if (!m_possible)
            return;
        ticked[option] = true;
        (before == 0 ? m_first : m_later)[option] = true;
        m_rising = m_rising && option > before;
        m_longList = m_longList || ticked.count() > 2;
        before = option;
        cell.remove_prefix(end - cell.data());
        if (cell.empty())
            return;
        m_possible = cell[0] == ',';
        cell.remove_prefix(cell.starts_with(", ") ? 2 : 1);
    }
}

bool TickEvidence::showsTicks() const
{
    // Decimals such as 1,5 and 2,5 rise too, but what follows their comma seldom stands alone or in front.
    const bool sameOptions = m_later.count() > 1 && (m_later & m_first).count() * 2 > m_later.count();
    const bool anyOrder = m_later.count() > 2 && m_later == m_first;
    return m_possible && (m_longList || anyOrder || (m_rising && sameOptions));
}

void NumberEvidence::add(std::string_view cell, std::size_t count)
{
    constexpr std::size_t exactDigits = 15;
    const bool marked = cell.find_first_of(".,") != std::string_view::npos;
    const auto valueUnder = [&](char mark) {
        const std::optional<Quantity> quantity = parseQuantity(cell, mark);
        return quantity ? std::optional(quantity->value) : std::nullopt;
    };
    std::optional<double> point = parseWrittenNumber(cell, '.');
    std::optional<double> comma = marked || !point ? parseWrittenNumber(cell, ',') : point;
    if (point || comma || isInfinity(cell)) {
        numbers += count;
        percentages += isPercentage(cell) ? count : 0;
        hundreds = hundreds || (!marked && point >= 100 && point < 1000);
        zeroPadded = zeroPadded || isZeroPadded(cell);
        const bool isLong = cell.size() > exactDigits && cell.find_first_not_of("0123456789") == std::string_view::npos;
        longIntegers += isLong ? count : 0;
    } else {
        words += count;
        point = valueUnder('.');
        comma = marked ? valueUnder(',') : point;
        quantities += point || comma ? count : 0;
    }
    pointOnly += point && !comma ? count : 0;
    commaOnly += comma && !point ? count : 0;
    if (point && comma && *point != *comma && ambiguous.empty())
        ambiguous = cell;
    const double value = point.value_or(comma.value_or(0));
    fractional = fractional || value != std::floor(value);
    // A word such as "other" says nothing against ticks.
    if (cell[0] <= '9')
        ticks.add(cell);
}

} // namespace thymus
