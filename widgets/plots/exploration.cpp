#include "widgets/plots/exploration.h"

#include "core/base/error.h"
#include "core/base/parameters.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t mostGroupsDown = 20;
/// As many as there are colours.
constexpr std::size_t mostGroupsAcross = 7;

Exploration exploreBoxes(const Dataset& dataset, const ColumnPtr& column, const ColumnPtr& by,
                         const RunContext& context)
{
    const RowGroups groups = by ? RowGroups::of(*by, mostTabulatedLabels) : RowGroups::single(dataset.rowCount());
    const std::vector<Spread> spreads = spreadsByGroup(*column, groups, context);
    return {boxTable(*column, groups, spreads), boxFigure(column, groups, spreads)};
}

Exploration exploreAssociations(const Dataset& dataset, const ColumnPtr& /*column*/, const ColumnPtr& /*by*/,
                                const RunContext& context)
{
    const Associations associations = Associations::of(dataset, context);
    return {associations.table(), associationFigure(associations)};
}

Exploration exploreCrossTab(const Dataset& /*dataset*/, const ColumnPtr& column, const ColumnPtr& by,
                            const RunContext& /*context*/)
{
    if (!by)
        throw Error(
            phrase("A cross-tabulation needs two columns, and no column is the class. Choose one to group by."));
    return {CrossTab(RowGroups::of(*column, mostTabulatedLabels), RowGroups::of(*by, mostTabulatedLabels)).table(),
            crossTabFigure({RowGroups::of(*column, mostGroupsDown), RowGroups::of(*by, mostGroupsAcross)})};
}

Exploration exploreMissing(const Dataset& dataset, const ColumnPtr& /*column*/, const ColumnPtr& /*by*/,
                           const RunContext& context)
{
    MissingPatterns missing = MissingPatterns::of(dataset, context);
    Exploration found{missing.table()};
    if (!missing.columns.empty())
        found.figure = missingFigure(std::move(missing));
    return found;
}

Exploration exploreOutliers(const Dataset& dataset, const ColumnPtr& /*column*/, const ColumnPtr& /*by*/,
                            const RunContext& context)
{
    std::vector<ColumnSpread> spreads = spreadsByOutliers(dataset, context);
    if (spreads.empty())
        throw Error(phrase("Outliers are found in numeric predictors, and this table has none."));
    Exploration found{outlierTable(spreads, dataset.rowCount())};
    if (!spreads.front().spread.outliers.empty())
        found.figure = outlierFigure(std::move(spreads));
    return found;
}

Exploration exploreStatistics(const Dataset& dataset, const ColumnPtr& /*column*/, const ColumnPtr& by,
                              const RunContext& context)
{
    return {
        statisticsTable(dataset, by ? std::optional(RowGroups::of(*by, mostTabulatedLabels)) : std::nullopt, context)};
}

ColumnPtr exploredColumn(const Dataset& dataset, const Spec& view, const std::string& key)
{
    const auto name = view.parameters.find(key);
    if (name == view.parameters.end())
        return nullptr;
    if (const std::optional<std::size_t> index = dataset.find(name->second))
        return dataset.columns()[*index];
    throw Error(
        phrase("There is no column \"%1\". The columns are: %2.", name->second, listedBriefly(dataset.columnNames())));
}

/// For a box plot, numbers with many values; for a cross-tabulation, labels.
ColumnPtr firstColumnToExplore(const Dataset& dataset, bool numeric)
{
    constexpr std::size_t mostTried = 200;
    std::vector<std::size_t> columns = exploredColumns(dataset);
    std::erase_if(columns, [&](std::size_t index) {
        return dataset.role(index) == Role::Class || (numeric && !dataset.column(index).isNumeric());
    });
    columns.resize(std::min(columns.size(), mostTried));
    if (columns.empty())
        throw Error(numeric ? phrase("A box plot needs a numeric column, and no predictor is numeric.")
                            : phrase("No column is a predictor."));
    const std::vector<RowIndex> sample = spreadRows(dataset.rowCount(), 1000);
    const auto interest = [&](std::size_t index) {
        const Column& column = dataset.column(index);
        const std::optional<std::size_t> target = dataset.classIndex();
        const bool suits = numeric ? spreadOf(column, sample, {}).five.interquartileRange() > 0 : !column.isNumeric();
        return std::pair(suits, target ? linkToClass(column, dataset.column(*target)).relevance : 0);
    };
    std::vector<std::pair<bool, double>> interests(columns.size());
    std::ranges::transform(columns, interests.begin(), interest);
    return dataset.columns()[columns[std::ranges::max_element(interests) - interests.begin()]];
}

} // namespace

const std::vector<ExploreView>& exploreViews()
{
    using Subject = ExploreView::Subject;
    static const std::vector<ExploreView> views{
        {"box", QObject::tr("Box plots"), Subject::NumericColumn, true, exploreBoxes},
        {"associations", QObject::tr("Associations"), Subject::Table, false, exploreAssociations},
        {"crosstab", QObject::tr("Cross-tabulation"), Subject::AnyColumn, true, exploreCrossTab},
        {"missing", QObject::tr("Missing cells"), Subject::Table, false, exploreMissing},
        {"outliers", QObject::tr("Outliers"), Subject::Table, false, exploreOutliers},
        {"statistics", QObject::tr("Descriptive statistics"), Subject::Table, true, exploreStatistics}};
    return views;
}

const ExploreView& exploreViewOf(const Spec& view)
{
    std::vector<std::string> keys;
    for (const ExploreView& known : exploreViews()) {
        keys.push_back(known.key);
        if (known.key != view.id)
            continue;
        Parameters parameters(view);
        std::string name;
        if (known.subject != ExploreView::Subject::Table)
            parameters.text(name, {"column", {}, {}});
        if (known.grouped)
            parameters.text(name, {"by", {}, {}});
        parameters.rejectUnknownKeys();
        return known;
    }
    throw UsageError(phrase("There is no view \"%1\". Use one of: %2.", view.id, joined(keys)));
}

Spec completedView(const Dataset& dataset, const Spec& view)
{
    const ExploreView& known = exploreViewOf(view);
    Spec complete{view.id, {}};
    if (known.subject != ExploreView::Subject::Table) {
        const bool numeric = known.subject == ExploreView::Subject::NumericColumn;
        ColumnPtr column = exploredColumn(dataset, view, "column");
        if (!column)
            column = firstColumnToExplore(dataset, numeric);
        if (numeric && !column->isNumeric())
            throw Error(phrase("A box plot needs a numeric column, and \"%1\" is not one.", column->name()));
        complete.parameters["column"] = column->name();
    }
    if (const ColumnPtr by = exploredColumn(dataset, view, "by"))
        complete.parameters["by"] = by->name();
    else if (known.grouped && dataset.classIndex())
        complete.parameters["by"] = dataset.column(*dataset.classIndex()).name();
    return complete;
}

Exploration explore(const Dataset& dataset, const Spec& view, const RunContext& context)
{
    const Spec complete = completedView(dataset, view);
    return exploreViewOf(view).make(dataset, exploredColumn(dataset, complete, "column"),
                                    exploredColumn(dataset, complete, "by"), context);
}

} // namespace thymus
