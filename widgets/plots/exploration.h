#pragma once

#include "widgets/plots/explore_figures.h"

// The views of the Explore tab, of `thymus explore` and of the report. A view is asked for by a spec, such as
// `box:column=age,by=sex`.
namespace thymus {

struct Exploration {
    Table table;
    /// None if there is nothing to draw.
    std::optional<PickableFigure> figure = {};
};

struct ExploreView {
    enum class Subject { Table, NumericColumn, AnyColumn };

    std::string key;
    QString title;
    /// Unless it is the whole table, the view takes `column`.
    Subject subject;
    /// It takes `by`.
    bool grouped;
    /// Either column is null if the view does not take it. `by` is also null if the table has no class.
    Exploration (*make)(const Dataset&, const ColumnPtr& column, const ColumnPtr& by, const RunContext&);
};

const std::vector<ExploreView>& exploreViews();

/// Throws a `UsageError` that lists the valid views or keys.
const ExploreView& exploreViewOf(const Spec& view);
/// With the columns that it will show: the class for `by`, and the predictor that tells the class best for `column`.
/// Throws an `Error` if a name is unknown or no column suits.
Spec completedView(const Dataset& dataset, const Spec& view);
Exploration explore(const Dataset& dataset, const Spec& view, const RunContext& context);

} // namespace thymus
