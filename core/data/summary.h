#pragma once

#include "core/base/matrix.h"
#include "core/data/column.h"

// Descriptions of a column for people to read. They count rows, whatever their weights.
namespace thymus {

struct ColumnSummary {
    std::size_t present = 0;
    std::size_t missing = 0;
    /// For each label.
    std::vector<std::size_t> counts = {};
    /// Of a numeric or date column that has values. The deviation is the sample's, over n - 1.
    double minimum = missingNumber;
    double maximum = missingNumber;
    double mean = missingNumber;
    double deviation = missingNumber;

    /// All of its values are the same one.
    bool isConstant() const;
};

ColumnSummary summarise(const Column& column);

/// What takes a sort to find. Quartiles are interpolated, as in R's and NumPy's default.
struct OrderSummary {
    std::size_t distinct = 0;
    double lowerQuartile = missingNumber;
    double median = missingNumber;
    double upperQuartile = missingNumber;
};

OrderSummary summariseOrder(const Column& column, const ColumnSummary& summary);

struct ClassHistogram {
    /// Of a numeric column: one more than there are bars, evenly spaced.
    std::vector<double> edges;
    /// Otherwise each bar's label. If there are too many, the commonest come first and `missingCode` is the rest.
    std::vector<Code> labels;
    /// Bars by classes. A last column counts the rows that have no class.
    Matrix counts;
};

/// `target` may be null.
ClassHistogram classHistogram(const Column& column, const ColumnSummary& summary, const Column* target,
                              std::size_t mostBars);

/// How well one column alone tells the class, on a few thousand rows. It guides the eye; no model uses it.
struct ClassLink {
    /// The share of the class's entropy that the column removes, less what chance would give.
    double relevance = 0;
    /// Of answering the commonest class of the other rows with a like value, and of all rows.
    double accuracy = 0;
    double baseline = 0;
    std::size_t rows = 0;
};

ClassLink linkToClass(const Column& column, const Column& target);

/// At most `count` rows, rising, spread over the whole table but with no fixed step.
std::vector<RowIndex> spreadRows(std::size_t rowCount, std::size_t count);

} // namespace thymus
