#include "core/explain/reasons.h"

#include "core/base/text.h"
#include "core/data/training_profile.h"
#include "core/explain/column_shares.h"
#include "core/explain/word_shares.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// A derived number has 17 digits, which nobody wants to read.
std::string readableValue(ColumnType type, double number)
{
    constexpr std::size_t longestKept = 12;
    std::string text = valueText(type, number);
    if (type == ColumnType::Numeric && text.size() > longestKept && number != std::trunc(number))
        text = formatSignificant(number, 6);
    return text;
}

std::string reasonText(const TrainedModel& trained, std::size_t predictor, const DataView& rows, std::size_t row)
{
    const ColumnView cells = rows.predictor(predictor);
    const std::string& name = cells.attribute().name;
    if (cells.isMissing(row) || cells.attribute().absent)
        return phrase("%1 is missing", name);
    const std::string value = cells.isNumeric()            ? readableValue(cells.attribute().type, cells.number(row))
                              : cells.attribute().isText() ? quotedBriefly(cells.cellText(row))
                                                           : cells.cellText(row);
    std::string stated = name + " = " + value;
    const std::string usual = usualValueText(trained, predictor);
    if (usual.empty())
        return stated;
    if (usual == value)
        return phrase("%1, as usual", stated);
    if (!cells.isNumeric())
        return phrase("%1, not the usual %2", stated, usual);
    const bool lower = cells.number(row) < trained.profile->columns[predictor].median;
    if (cells.attribute().type == ColumnType::Date)
        return lower ? phrase("%1, before the usual %2", stated, usual)
                     : phrase("%1, after the usual %2", stated, usual);
    return lower ? phrase("%1, below the usual %2", stated, usual) : phrase("%1, above the usual %2", stated, usual);
}

/// The places of the `count` largest log odds that are worth stating.
std::vector<std::size_t> largestLines(std::span<const double> logOdds, std::size_t count, ReasonSides sides)
{
    constexpr double leastLogOdds = 0.005;
    // Negated, so that the largest sort first.
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t line = 0; line < logOdds.size(); ++line) {
        const double size = sides == ReasonSides::Both ? std::abs(logOdds[line]) : logOdds[line];
        if (size >= leastLogOdds)
            ranked.emplace_back(-size, line);
    }
    std::vector<std::size_t> lines(std::min(count, ranked.size()));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(lines));
    std::ranges::transform(std::span(ranked).first(lines.size()), lines.begin(),
                           &std::pair<double, std::size_t>::second);
    return lines;
}

std::string withFigure(const Reason& reason)
{
    return reason.text + " (" + reason.figure() + ')';
}

} // namespace

std::string Reason::figure() const
{
    return (logOdds > 0 ? "+" : "") + formatFixed(logOdds, 2);
}

std::vector<Reason> reasonsOf(const TrainedModel& trained, const DataView& rows, std::size_t row, Contrast contrast,
                              std::size_t count, ReasonSides sides)
{
    std::optional<Explanation> explanation = trained.model->explain(rows, row);
    if (!explanation)
        return {};
    const std::vector<Contribution> lines =
        sharedAmongColumns(splitIntoWords(rows.schema(), std::move(explanation->contributions)), rows, row);
    std::vector<double> logOdds(lines.size());
    std::ranges::transform(lines, logOdds.begin(), [&](const Contribution& line) { return contrast.pointsOf(line); });
    std::vector<Reason> reasons;
    for (const std::size_t place : largestLines(logOdds, count, sides)) {
        const Contribution& line = lines[place];
        reasons.push_back(
            {line.predictors.empty() ? contributionText(line) : reasonText(trained, line.predictors.front(), rows, row),
             logOdds[place]});
    }
    return reasons;
}

std::vector<std::string> mainReasons(const TrainedModel& trained, const DataView& rows, std::size_t row,
                                     Contrast contrast, std::size_t count)
{
    const std::vector<Reason> reasons = reasonsOf(trained, rows, row, contrast, count, ReasonSides::Favouring);
    std::vector<std::string> texts(reasons.size());
    std::ranges::transform(reasons, texts.begin(), withFigure);
    return texts;
}

std::vector<std::vector<std::string>> mainReasonsOfRows(const TrainedModel& trained, const DataView& rows,
                                                        std::span<const Contrast> contrasts, std::size_t count)
{
    const std::optional<Matrix> shares = logOddsByColumn(*trained.model, rows, contrasts);
    std::vector<std::vector<std::string>> texts(rows.rowCount());
    for (std::size_t row = 0; row < texts.size(); ++row) {
        if (!shares) {
            texts[row] = mainReasons(trained, rows, row, contrasts[row], count);
            continue;
        }
        for (const std::size_t predictor : largestLines(shares->row(row), count, ReasonSides::Favouring))
            texts[row].push_back(withFigure({reasonText(trained, predictor, rows, row), (*shares)(row, predictor)}));
    }
    return texts;
}

std::string usualValueText(const TrainedModel& trained, std::size_t predictor)
{
    if (!trained.profile)
        return {};
    const ColumnProfile& column = trained.profile->columns[predictor];
    const Attribute& attribute = *trained.schema->predictors[predictor];
    if (!std::isnan(column.median))
        return readableValue(attribute.type, column.median);
    // Among many labels, even the most frequent one can be rare.
    constexpr double leastShare = 0.2;
    const double rows = std::accumulate(column.counts.begin(), column.counts.end(), 0.0);
    return !column.labels.empty() && column.counts.front() >= leastShare * rows
               ? attribute.labels[column.labels.front()]
               : std::string();
}

} // namespace thymus
