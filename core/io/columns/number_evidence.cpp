#include "core/io/columns/number_evidence.h"

#include "core/io/columns/written_numbers.h"

namespace thymus {

void NumberEvidence::add(std::string_view cell, std::size_t count)
{
    const std::optional<double> point = parseWrittenNumber(cell, '.');
    const bool marked = !point || cell.find_first_of(".,") != std::string_view::npos;
    const std::optional<double> comma = marked ? parseWrittenNumber(cell, ',') : point;
    (point || comma || isInfinity(cell) ? numbers : words) += count;
    pointOnly += point && !comma ? count : 0;
    commaOnly += comma && !point ? count : 0;
    if (point && comma && *point != *comma && ambiguous.empty())
        ambiguous = cell;
    hundreds = hundreds || (!marked && *point >= 100 && *point < 1000);
    zeroPadded = zeroPadded || isZeroPadded(cell);
}

} // namespace thymus
