#pragma once

#include "core/data/data_view.h"

// Smoothing, penalties and tests of significance count rows, so they need weights on the scale of rows. Whole numbers
// are on it if they look like counts of copies: they are small, or the rows are the cells of a frequency table. Any
// other weights only say how much rows matter beside each other, and are scaled.
namespace thymus {

/// To a mean of 1.
DataView withUsualScale(const DataView& rows);

/// For textbook counting, which takes weights as they are unless none reaches 1.
DataView withCountableWeights(const DataView& rows);

/// A row stands for those that were made from it and for the near copies in its group, and holds their weight. They
/// would vouch for it when it is left out.
DataView distinctRows(const DataView& rows);

/// For a Bayes model: each class's weights add up to its effective number of distinct rows.
/// Making a whole class heavier, as balancing does, adds no knowledge of its rows. It belongs in the prior alone.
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
