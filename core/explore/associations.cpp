#include "core/explore/associations.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/summary.h"
#include "core/eval/comparison.h"
#include "core/math/information.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t associationColumns = 100;
/// Pairs times rows: about a second's work.
constexpr std::size_t associationCells = 300'000'000;

Matrix jointCounts(const RowGroups& down, const RowGroups& across)
{
    Matrix counts(down.names.size(), across.names.size());
    for (std::size_t row = 0; row < down.codes.size(); ++row) {
        if (down.codes[row] != missingCode && across.codes[row] != missingCode)
            ++counts(down.codes[row], across.codes[row]);
    }
    return counts;
}

/// Some rows of a column: labels as groups, or numbers as z-scores, whose sums of squares lose no digits.
struct AssociatedCells {
    RowGroups groups = {};
    std::vector<double> scores = {};
};

AssociatedCells associatedCells(const Column& column, std::span<const RowIndex> rows)
{
    AssociatedCells cells;
    if (!column.isNumeric()) {
        const RowGroups all = RowGroups::of(column, mostTabulatedLabels);
        cells.groups.names = all.names;
        for (const RowIndex row : rows)
            cells.groups.codes.push_back(all.codes[row]);
        return cells;
    }
    const ColumnSummary summary = summarise(column);
    for (const RowIndex row : rows)
        cells.scores.push_back((column.numbers()[row] - summary.mean) / summary.deviation);
    return cells;
}

struct ScoreSums {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double score)
    {
        count += 1;
        sum += score;
        squares += score * score;
    }

    /// The sum of squares about the mean; NaN if the scores are all the same.
    double variation() const
    {
        const double about = squares - sum * sum / count;
        return about > 1e-10 * squares ? about : missingNumber;
    }
};

double pearsonCorrelation(std::span<const double> first, std::span<const double> second)
{
    ScoreSums x;
    ScoreSums y;
    double products = 0;
    for (std::size_t row = 0; row < first.size(); ++row) {
        if (const double product = first[row] * second[row]; !std::isnan(product)) {
            x.add(first[row]);
            y.add(second[row]);
            products += product;
        }
    }
    return std::clamp((products - x.sum * y.sum / x.count) / std::sqrt(x.variation() * y.variation()), -1.0, 1.0);
}

// eta² = the sum of squares between the groups / the total sum of squares
double correlationRatio(std::span<const double> scores, const RowGroups& groups)
{
    ScoreSums all;
    std::vector<ScoreSums> byGroup(groups.names.size());
    for (std::size_t row = 0; row < scores.size(); ++row) {
        if (groups.codes[row] != missingCode && !std::isnan(scores[row])) {
            all.add(scores[row]);
            byGroup[groups.codes[row]].add(scores[row]);
        }
    }
    std::erase_if(byGroup, [](const ScoreSums& group) { return group.count == 0; });
    double between = 0;
    for (const ScoreSums& group : byGroup)
        between += group.count * std::pow(group.sum / group.count - all.sum / all.count, 2);
    return byGroup.size() < 2 ? missingNumber : std::sqrt(std::min(between / all.variation(), 1.0));
}

double associationOf(const AssociatedCells& one, const AssociatedCells& other)
{
    if (!one.scores.empty())
        return other.scores.empty() ? correlationRatio(one.scores, other.groups)
                                    : pearsonCorrelation(one.scores, other.scores);
    if (!other.scores.empty())
        return correlationRatio(other.scores, one.groups);
    const ChiSquaredTest test = chiSquaredTest(jointCounts(one.groups, other.groups));
    return test.degrees > 0 ? test.cramersV : missingNumber;
}

std::string chiSquaredText(const ChiSquaredTest& test)
{
    if (test.degrees == 0)
        return phrase("A chi-squared test needs two or more values in each column.");
    const std::string p = pValueText(test.p());
    const std::string text =
        phrase("Pearson's chi-squared = %1, df = %2, p %3. Cramér's V = %4.", formatFixed(test.statistic, 2),
               test.degrees, p.starts_with('<') ? p : "= " + p, formatFixed(test.cramersV, 3));
    return test.reliable ? text : text + ' ' + phrase("Some expected counts are below 5, so p is not reliable.");
}

} // namespace

CrossTab::CrossTab(RowGroups downGroups, RowGroups acrossGroups)
    : down(std::move(downGroups)), across(std::move(acrossGroups)), counts(jointCounts(down, across))
{
}

Table CrossTab::table() const
{
    Table table{.title = phrase("%1 by %2", down.columnName, across.columnName), .header = {down.columnName}};
    table.header.insert(table.header.end(), across.names.begin(), across.names.end());
    table.header.push_back(phrase("Total"));
    constexpr std::size_t mostWithShares = 7;
    const bool withShares = counts.columns() <= mostWithShares;
    const auto addLine = [&](const std::string& name, std::span<const double> cells) {
        const auto total = static_cast<std::size_t>(std::accumulate(cells.begin(), cells.end(), 0.0));
        std::vector<std::string>& line = table.rows.emplace_back(std::vector{name});
        for (const double count : cells)
            line.push_back(withShares ? countWithShare(static_cast<std::size_t>(count), total) : formatFixed(count, 0));
        line.push_back(std::to_string(total));
        return total;
    };
    for (std::size_t row = 0; row < counts.rows(); ++row)
        addLine(down.names[row], counts.row(row));
    const std::size_t counted = addLine(phrase("Total"), columnTotals(counts));
    table.note = chiSquaredText(chiSquaredTest(counts));
    if (counted < down.codes.size())
        table.note += ' ' + phrase("Rows with a missing cell are left out: %1.", down.codes.size() - counted);
    return table;
}

Associations Associations::of(const Dataset& dataset, const RunContext& context)
{
    std::vector<std::size_t> chosen = exploredColumns(dataset);
    if (chosen.size() < 2)
        throw Error(phrase("Associations need two or more columns that are in use."));
    std::vector<std::string> limits;
    if (chosen.size() > associationColumns) {
        limits.push_back(
            phrase("Of %1 columns, the first %2 and the last are shown.", chosen.size(), associationColumns - 1));
        chosen.erase(chosen.begin() + associationColumns - 1, chosen.end() - 1);
    }
    const std::size_t size = chosen.size();
    const std::vector<RowIndex> rows = spreadRows(dataset.rowCount(), 2 * associationCells / (size * size));
    if (rows.size() < dataset.rowCount())
        limits.push_back(phrase("They are measured on a sample of %1 rows.", rows.size()));

    Associations found{std::vector<ColumnPtr>(size), Matrix(size, size), joined(limits, " ")};
    std::vector<AssociatedCells> cells(size);
    parallelFor(size, [&](std::size_t place) {
        context.throwIfStopped();
        found.columns[place] = dataset.columns()[chosen[place]];
        cells[place] = associatedCells(*found.columns[place], rows);
    });
    parallelFor(size, [&](std::size_t one) {
        for (std::size_t other = 0; other <= one; ++other) {
            context.throwIfStopped();
            found.values(one, other) = found.values(other, one) = associationOf(cells[one], cells[other]);
        }
    });
    return found;
}

Table Associations::table() const
{
    constexpr std::size_t mostPairs = 30;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t one = 0; one < columns.size(); ++one) {
        for (std::size_t other = one + 1; other < columns.size(); ++other) {
            if (!std::isnan(values(one, other)))
                pairs.emplace_back(one, other);
        }
    }
    std::ranges::stable_sort(pairs, std::greater(),
                             [this](auto pair) { return std::abs(values(pair.first, pair.second)); });
    pairs.resize(std::min(pairs.size(), mostPairs));
    Table table{
        .title = phrase("Strongest associations"),
        .header = {phrase("Column"), phrase("With"), phrase("Measure"), phrase("Value")},
        .textColumns = 3,
        .note = std::string(trimmed(
            phrase("Eta is the correlation ratio. Eta and V are larger by chance for a column with many values.") +
            ' ' + limits))};
    for (const auto& [one, other] : pairs) {
        const bool numeric = columns[one]->isNumeric();
        const std::string measure = numeric != columns[other]->isNumeric() ? phrase("Eta")
                                    : numeric                              ? phrase("Pearson's r")
                                                                           : phrase("Cramér's V");
        table.rows.push_back(
            {columns[one]->name(), columns[other]->name(), measure, formatFixed(values(one, other), 3)});
    }
    return table;
}

} // namespace thymus
