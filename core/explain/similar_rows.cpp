#include "core/explain/similar_rows.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {

double pointsOf(const SimilarRow& row, Contrast contrast)
{
    return row.evidence[contrast.favoured] - row.evidence[contrast.rival];
}

WeightiestRows weightiestRows(const Model& model, const DataView& rows, std::size_t row, Contrast contrast)
{
    constexpr std::size_t listed = 8;
    WeightiestRows weightiest{model.similarRows(rows, row)};
    std::vector<SimilarRow>& all = weightiest.rows;
    // Distant rows can have large coefficients that cancel each other, so nearness counts too.
    std::ranges::stable_sort(all, std::greater(), [&](const SimilarRow& one) {
        return one.similarity * std::abs(pointsOf(one, contrast));
    });
    for (; all.size() > listed; all.pop_back()) {
        ++weightiest.otherCount;
        weightiest.otherPoints += pointsOf(all.back(), contrast);
    }
    return weightiest;
}

Table similarRowsTable(const Schema& schema, const WeightiestRows& weightiest, Contrast contrast,
                       const DataView* training)
{
    constexpr std::size_t shownPredictors = 30;
    Table table{.title = phrase("Similar rows"),
                .header = {phrase("Training row"), phrase("Class"), phrase("Similarity"), phrase("Log odds")},
                .textColumns = 2,
                .note = phrase("What each row adds to the log odds of %1 against %2. A similarity of 1 means equal "
                               "values. The other %3 rows add %4, and the rest of the line is a constant.",
                               schema.classes()[contrast.favoured], schema.classes()[contrast.rival],
                               weightiest.otherCount, formatFixed(weightiest.otherPoints, 2))};
    const std::size_t predictors = training != nullptr ? std::min(training->predictorCount(), shownPredictors) : 0;
    for (std::size_t predictor = 0; predictor < predictors; ++predictor)
        table.header.push_back(training->schema().predictors[predictor]->name);
    for (const SimilarRow& row : weightiest.rows) {
        table.rows.push_back({std::to_string(row.source + 1), schema.classes()[row.label], formatFixed(row.similarity, 2),
                              formatFixed(pointsOf(row, contrast), 2)});
        if (training == nullptr)
            continue;
        const auto place = static_cast<std::size_t>(std::ranges::find(training->sourceRows(), row.source) -
                                                    training->sourceRows().begin());
        for (std::size_t predictor = 0; predictor < predictors; ++predictor)
            table.rows.back().push_back(place < training->rowCount() ? training->predictor(predictor).cellText(place) : "");
    }
    return table;
}

} // namespace thymus
