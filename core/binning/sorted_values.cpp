#include "core/binning/sorted_values.h"

#include <numeric>
#include <utility>

namespace thymus {

SortedValues::SortedValues(const DataView& rows, const SortedRows& sorted)
    : m_values(sorted.size()), m_before(sorted.size() + 1)
{
    for (std::size_t place = 0; place < sorted.size(); ++place)
        m_values[place] = sorted.value(place);
    // In place, and with no branch on whether a value is new, which the processor cannot guess.
    const double* weights = rows.isWeighted() ? rows.weights().data() : nullptr;
    std::size_t distinct = 0;
    double last = missingNumber;
    double total = m_before[0] = 0;
    for (std::size_t place = 0; place < sorted.size(); ++place) {
        const double value = m_values[place];
        distinct += static_cast<std::size_t>(!(value <= std::exchange(last, value)));
        total += weights != nullptr ? weights[sorted.row(place)] : 1;
        m_values[distinct - 1] = value;
        m_before[distinct] = total;
    }
    m_values.resize(distinct);
    m_before.resize(distinct + 1);
}

std::vector<double> SortedValues::frequencyCuts(int bins) const
{
    const std::size_t count = m_values.size();
    const double heavy = m_before.back() / bins;
    double lightLeft = m_before.back();
    std::ptrdiff_t heavyLeft = 0;
    for (std::size_t value = 0; value < count; ++value) {
        if (weightOf(value) > heavy) [[unlikely]] {
            lightLeft -= weightOf(value);
            ++heavyLeft;
        }
    }

    std::vector<double> cuts;
    for (std::size_t first = 0; first + 1 < count && std::ssize(cuts) + 1 < bins;) {
        std::size_t end = first + 1;
        if (weightOf(first) > heavy) {
            --heavyLeft;
        } else {
            const std::ptrdiff_t binsLeft = bins - std::ssize(cuts);
            const double share = binsLeft - heavyLeft > 1 ? lightLeft / static_cast<double>(binsLeft - heavyLeft)
                                                          : std::numeric_limits<double>::infinity();
            // The bin also ends where each later value can have a bin of its own.
            while (std::cmp_greater_equal(count - end, binsLeft) && weightOf(end) <= heavy &&
                   m_before[end] - m_before[first] + weightOf(end) / 2 <= share)
                ++end;
            lightLeft -= m_before[end] - m_before[first];
        }
        cuts.push_back(cutBetween(m_values[end - 1], m_values[end]));
        first = end;
    }
    return cuts;
}

double cutBetween(double lower, double upper)
{
    const double middle = std::midpoint(lower, upper);
    return middle < upper ? middle : lower;
}

} // namespace thymus
