#pragma once

#include "core/data/data_view.h"

// Smoothing, penalties and tests of significance count rows, so they need weights on the scale of rows. Weights that
// look like counts of copies are on it: whole numbers whose smallest is 1, or is at most 20 and is not within 1 of
// their largest. Any others only say how much rows matter beside each other, and are scaled to a mean of 1.
namespace thymus {

DataView withUsualScale(const DataView& rows);

/// For textbook counting, which takes weights as they are unless none reaches 1.
DataView withCountableWeights(const DataView& rows);

/// For a Bayes model: each class's weights on the usual scale. Making a whole class heavier, as balancing does, adds no
/// knowledge of its rows. It belongs in the prior alone. Rows that were made from one row share its weight.
class ScaledClasses {
public:
    explicit ScaledClasses(const DataView& rows);

    const DataView& rows() const { return m_rows; }
    /// Turns a log prior for `rows()` into one for the weights as they were given.
    std::vector<double> restored(std::vector<double> logPrior) const;

private:
    /// What each class's weights were divided by.
    std::vector<double> m_units;
    DataView m_rows;
};

} // namespace thymus
