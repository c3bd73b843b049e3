#pragma once

#include "core/data/table_findings.h"
#include "widgets/plots/pickable_figure.h"

namespace thymus {

/// All that the Data page shows of a table beyond its cells. It takes a pass over every column.
struct TableProfile {
    Dataset dataset;
    TableSummary summary;
    Findings findings;
    std::vector<OrderSummary> orders;
    /// Split by `colouring`.
    std::vector<ClassHistogram> histograms;
    /// The class, with the rarest ones pooled if there are more than colours. Null if there is no class.
    ColumnPtr colouring;
    /// For each of its labels, and last for rows without a class.
    std::vector<Ink> inks;

    QString colourName(std::size_t colour) const;
};

using ProfilePtr = std::shared_ptr<const TableProfile>;

/// Takes from `previous`, which may be null, what has not changed.
ProfilePtr profileTable(const Dataset& dataset, const ProfilePtr& previous, const RunContext& context);

Figure distributionFigure(const TableProfile& profile, std::size_t column);
PickableFigure scatterFigure(const TableProfile& profile, std::size_t across, std::size_t up);

QStringList columnNames(const Dataset& dataset);
QString columnTypeName(ColumnType type);
QString columnRoleName(Role role);

} // namespace thymus
