#include "core/explain/similar_rows.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {

double pointsOf(const SimilarRow& row, Contrast contrast)
{
    return row.evidence[contrast.favoured] - row.evidence[contrast.rival];
}

std::vector<SimilarRow> nearestRows(const Model& model, const DataView& rows, std::size_t row)
{
    constexpr std::size_t listed = 8;
    std::vector<SimilarRow> all = model.similarRows(rows, row);
    std::ranges::stable_sort(all, std::greater(), &SimilarRow::similarity);
    all.resize(std::min(all.size(), listed));
    return all;
}

Table similarRowsTable(const Schema& schema, const std::vector<SimilarRow>& nearest, const DataView* training)
{
    constexpr std::size_t shownPredictors = 30;
    Table table{.title = phrase("Similar rows"),
                .header = {phrase("Training row"), phrase("Class"), phrase("Similarity")},
                .textColumns = 2,
                .note = phrase("The most similar training rows. A more similar row usually adds more evidence for its "
                               "own class. A similarity of 1 means equal values.")};
    const std::size_t predictors = training != nullptr ? std::min(training->predictorCount(), shownPredictors) : 0;
    for (std::size_t predictor = 0; predictor < predictors; ++predictor)
        table.header.push_back(training->schema().predictors[predictor]->name);
    for (const SimilarRow& row : nearest) {
        table.rows.push_back(
            {std::to_string(row.source + 1), schema.classes()[row.label], formatFixed(row.similarity, 2)});
        if (training == nullptr)
            continue;
        const auto place = static_cast<std::size_t>(std::ranges::find(training->sourceRows(), row.source) -
                                                    training->sourceRows().begin());
        for (std::size_t predictor = 0; predictor < predictors; ++predictor)
            table.rows.back().push_back(place < training->rowCount() ? training->predictor(predictor).cellText(place)
                                                                     : "");
    }
    return table;
}

} // namespace thymus
