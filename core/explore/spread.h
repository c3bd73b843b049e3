#pragma once

#include "core/base/run_context.h"
#include "core/data/quantiles.h"
#include "core/data/summary.h"
#include "core/explore/groups.h"
#include "core/io/output/table.h"

// Box plots, outliers and descriptive statistics. They count rows, whatever their weights.
namespace thymus {

/// The numbers of one column in some rows.
struct Spread {
    std::string name;
    ColumnSummary summary;
    FiveNumbers five = {};
    /// The least and the greatest number that is no outlier.
    Bounds whiskers = {};
    /// By rising value.
    std::vector<RowIndex> outliers = {};
};

Spread spreadOf(const Column& column, std::span<const RowIndex> rows, std::string name);

std::vector<Spread> spreadsByGroup(const Column& column, const RowGroups& groups, const RunContext& context);
Table boxTable(const Column& column, const RowGroups& groups, const std::vector<Spread>& spreads);

struct ColumnSpread {
    ColumnPtr column;
    Spread spread;

    /// In interquartile ranges above Q3, or negative below Q1; 0 between them.
    double distanceOf(RowIndex row) const;
};

/// Of the numeric predictors, those with the most outliers first.
std::vector<ColumnSpread> spreadsByOutliers(const Dataset& dataset, const RunContext& context);
Table outlierTable(const std::vector<ColumnSpread>& spreads, std::size_t rowCount);

/// Each predictor over all rows and in each group.
Table statisticsTable(const Dataset& dataset, const std::optional<RowGroups>& groups, const RunContext& context);

} // namespace thymus
