#pragma once

#include "core/data/sorted_rows.h"

namespace thymus {

/// The distinct values of some sorted rows, with their weights. Made once for any number of bins.
class SortedValues {
public:
    SortedValues(const DataView& rows, const SortedRows& sorted);

    /// A value with more than a bin's share of the rows gets a bin to itself, and the rest share the other bins.
    std::vector<double> frequencyCuts(int bins) const;

private:
    double weightOf(std::size_t value) const { return m_before[value + 1] - m_before[value]; }

    Buffer<double> m_values;
    /// The weight below each value, and then the total.
    Buffer<double> m_before;
};

/// The midpoint, or the lower value itself where rounding would reach the upper one.
double cutBetween(double lower, double upper);

} // namespace thymus
