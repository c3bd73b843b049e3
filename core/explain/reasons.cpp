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

std::string reasonText(const TrainedModel& trained, const Contribution& line, const DataView& rows, std::size_t row)
{
    if (line.predictors.empty())
        return contributionText(line);
    const std::size_t predictor = line.predictors.front();
    const ColumnView cells = rows.predictor(predictor);
    if (cells.isMissing(row) || cells.attribute().absent)
        return phrase("%1 is missing", line.name);
    const std::string value = cells.isNumeric()            ? readableValue(cells.attribute().type, cells.number(row))
                              : cells.attribute().isText() ? quotedBriefly(line.value)
                                                           : line.value;
    std::string stated = line.name + " = " + value;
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

} // namespace

std::string Reason::figure() const
{
    return (logOdds > 0 ? "+" : "") + formatFixed(logOdds, 2);
}

std::vector<Reason> reasonsOf(const TrainedModel& trained, const DataView& rows, std::size_t row, Contrast contrast,
                              std::size_t count, ReasonSides sides)
{
    constexpr double leastLogOdds = 0.005;
    std::optional<Explanation> explanation = trained.model->explain(rows, row);
    if (!explanation)
        return {};
    const std::vector<Contribution> lines =
        sharedAmongColumns(splitIntoWords(rows.schema(), std::move(explanation->contributions)), rows, row);
    // Negated, so that the largest sort first.
    std::vector<std::pair<double, const Contribution*>> ranked;
    for (const Contribution& line : lines) {
        const double logOdds = contrast.pointsOf(line);
        if (const double size = sides == ReasonSides::Both ? std::abs(logOdds) : logOdds; size >= leastLogOdds)
            ranked.emplace_back(-size, &line);
    }
    std::vector<Reason> reasons(std::min(count, ranked.size()));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(reasons));
    for (std::size_t rank = 0; rank < reasons.size(); ++rank)
        reasons[rank] = {reasonText(trained, *ranked[rank].second, rows, row), contrast.pointsOf(*ranked[rank].second)};
    return reasons;
}

std::vector<std::string> mainReasons(const TrainedModel& trained, const DataView& rows, std::size_t row,
                                     Contrast contrast, std::size_t count)
{
    const std::vector<Reason> reasons = reasonsOf(trained, rows, row, contrast, count, ReasonSides::Favouring);
    std::vector<std::string> texts(reasons.size());
    std::ranges::transform(reasons, texts.begin(),
                           [](const Reason& reason) { return reason.text + " (" + reason.figure() + ')'; });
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
