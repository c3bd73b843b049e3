#include "core/predict/column_matches.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t unseenLabelsKept = 50;

std::string unseenExamples(const ColumnMatch& match)
{
    return listedBriefly(match.unseenLabels, 5);
}

} // namespace

void ColumnMatch::addUnseenExample(const std::string& label)
{
    if (unseenLabels.size() < unseenLabelsKept && std::ranges::count(unseenLabels, label) == 0)
        unseenLabels.push_back(label);
}

void ColumnMatches::add(const ColumnMatches& later)
{
    if (fileColumns.empty()) {
        *this = later;
        return;
    }
    const auto addCounts = [](ColumnMatch& match, const ColumnMatch& more) {
        match.unseenCells += more.unseenCells;
        match.hasValues = match.hasValues || more.hasValues;
        if (match.farCells == 0) {
            match.farExample = more.farExample;
            match.trainingRange = more.trainingRange;
        }
        match.farCells += more.farCells;
        for (const std::string& label : more.unseenLabels)
            match.addUnseenExample(label);
    };
    for (std::size_t index = 0; index < predictors.size(); ++index)
        addCounts(predictors[index], later.predictors[index]);
    addCounts(target, later.target);
    rowCount += later.rowCount;
}

bool ColumnMatches::isBlank(const ColumnMatch& match) const
{
    // A few rows may well all lack a value.
    constexpr std::size_t leastRows = 5;
    return match.isRead && match.fileColumn && !match.hasValues && rowCount >= leastRows && match.name != target.name;
}

bool ColumnMatches::isInTrouble(const ColumnMatch& match) const
{
    return (match.isRead && !match.fileColumn) || match.unseenCells > 0 || match.farCells > 0 || isBlank(match);
}

void ColumnMatches::warn(const std::string& fileName, const RunContext& context) const
{
    for (const ColumnMatch& match : predictors) {
        if (match.unseenCells > 0)
            context.warn(phrase("%1: \"%2\" has values that the model has not seen (cells: %3, such as %4).", fileName,
                                match.name, match.unseenCells, unseenExamples(match)));
        if (match.farCells > 0)
            context.warn(phrase("%1: \"%2\" has values far outside its training range of %3 (cells: %4, such as %5). "
                                "Check its unit: predictions for those rows are not reliable.",
                                fileName, match.name, match.trainingRange, match.farCells, match.farExample));
        if (isBlank(match))
            context.warn(phrase("%1: \"%2\" is blank in every row, and a model can take a blank as evidence. If it was "
                                "not measured, remove the column and allow missing columns.",
                                fileName, match.name));
    }
    if (target.unseenCells > 0)
        context.warn(
            phrase("%1: rows of a class that the model has not seen are left out of the scores (rows: %2, such "
                   "as %3).",
                   fileName, target.unseenCells, unseenExamples(target)));
    if (!target.candidates.empty())
        context.warn(
            phrase("%1: the predictions are not scored, because the class \"%2\" has an ambiguous match with %3.",
                   fileName, target.name, joined(target.candidates)));
}

std::vector<std::size_t> ColumnMatches::unusedPlaces() const
{
    std::vector<bool> used(fileColumns.size());
    for (const ColumnMatch& match : predictors) {
        if (match.fileColumn)
            used[*match.fileColumn] = true;
    }
    std::vector<std::size_t> places;
    for (std::size_t column = 0; column < used.size(); ++column) {
        if (!used[column] && target.fileColumn != column)
            places.push_back(column);
    }
    return places;
}

std::vector<std::string> ColumnMatches::unusedColumns() const
{
    const std::vector<std::size_t> places = unusedPlaces();
    std::vector<std::string> names(places.size());
    std::ranges::transform(places, names.begin(), [this](std::size_t column) { return fileColumns[column]; });
    return names;
}

std::size_t ColumnMatches::columnsInTrouble() const
{
    return (target.unseenCells > 0 ? 1 : 0) +
           std::ranges::count_if(predictors, [this](const ColumnMatch& match) { return isInTrouble(match); });
}

std::string ColumnMatches::summary() const
{
    std::size_t found = 0;
    std::size_t unseen = target.unseenCells;
    std::vector<std::string> far;
    std::vector<std::string> blank;
    std::vector<std::string> renamed;
    for (const ColumnMatch& match : predictors) {
        if (!match.isRead)
            continue;
        if (match.fileColumn && looseName(fileColumns[*match.fileColumn]) != looseName(match.name))
            renamed.push_back(phrase("%1 as %2", fileColumns[*match.fileColumn], match.name));
        if (match.farCells > 0 || isBlank(match))
            (match.farCells > 0 ? far : blank).push_back(match.name);
        found += match.fileColumn ? 1 : 0;
        unseen += match.unseenCells;
    }
    return phrase("Predictors found: %1 of %2. Other columns kept: %3. Cells with unseen values: %4.", found,
                  std::ranges::count(predictors, true, &ColumnMatch::isRead), unusedPlaces().size(), unseen) +
           (renamed.empty() ? "" : ' ' + phrase("Read %1.", listedBriefly(renamed, 5))) +
           (far.empty() ? "" : ' ' + phrase("Far outside the training range: %1.", listedBriefly(far))) +
           (blank.empty() ? "" : ' ' + phrase("Blank in every row: %1.", listedBriefly(blank)));
}

Table ColumnMatches::matchTable() const
{
    Table lines{
        .title = phrase("How the columns matched"),
        .header = {phrase("In the model"), phrase("In the file"), phrase("Unseen values"), phrase("Unseen cells")},
        .textColumns = 3};
    std::vector<ColumnMatch> matches = predictors;
    if (target.fileColumn)
        matches.push_back(target);
    std::ranges::stable_partition(matches, [this](const ColumnMatch& match) { return isInTrouble(match); });
    for (const ColumnMatch& match : matches) {
        const std::string values =
            !match.isRead               ? phrase("(removed by attribute selection)")
            : !match.candidates.empty() ? phrase("(ambiguous match with %1)", joined(match.candidates))
            : match.farCells > 0        ? phrase("Such as %1; training had %2", match.farExample, match.trainingRange)
            : isBlank(match)            ? phrase("(blank in every row)")
                                        : unseenExamples(match);
        lines.rows.push_back({match.name, match.fileColumn ? fileColumns[*match.fileColumn] : phrase("(absent)"),
                              values, std::to_string(isBlank(match) ? rowCount : match.unseenCells + match.farCells)});
    }
    for (const std::string& name : unusedColumns())
        lines.rows.push_back({phrase("(not used)"), name, {}, {}});
    return lines;
}

} // namespace thymus
