#include "core/predict/call_list.h"

#include "core/data/role_guess.h"
#include "core/io/images/image_table.h"

#include <algorithm>
#include <tuple>

namespace thymus {

std::size_t CallList::countAmong(const Answers& answers) const
{
    std::size_t count = 0;
    for (std::size_t row = 0; row < answers.probabilities.rows(); ++row)
        count += answers.probabilities(row, answers.model.decision.positive) >= leastProbability ? 1 : 0;
    return std::min(count, top.value_or(count));
}

std::vector<RowIndex> CallList::rowsAmong(const Answers& answers) const
{
    const Code positive = answers.model.decision.positive;
    // Probabilities near 1 round to 1, so the sum of the others decides between them.
    std::vector<std::tuple<double, double, RowIndex>> keys(answers.probabilities.rows());
    for (RowIndex row = 0; row < keys.size(); ++row) {
        const std::span<const double> probabilities = answers.probabilities.row(row);
        double others = 0;
        for (Code label = 0; label < std::ssize(probabilities); ++label)
            others += label == positive ? 0 : probabilities[label];
        keys[row] = {-probabilities[positive], others, row};
    }
    std::vector<RowIndex> rows(countAmong(answers));
    const auto end = keys.begin() + std::ssize(rows);
    std::nth_element(keys.begin(), end, keys.end());
    std::sort(keys.begin(), end);
    std::transform(keys.begin(), end, rows.begin(), [](const auto& key) { return std::get<RowIndex>(key); });
    return rows;
}

std::optional<std::size_t> identifierColumn(const MatchedRows& input)
{
    if (input.table.format.name == imageFormatName)
        return 0;
    const Dataset& table = input.table.dataset;
    std::optional<std::size_t> best;
    int bestRank = 0;
    for (const std::size_t column : input.unusedPlaces()) {
        if (column >= table.columnCount())
            break;
        const Useless kind = guessUseless(table, column);
        const bool distinct = kind != Useless::No && kind != Useless::Empty;
        // A customer number is better than a name, and a name is better than a store number that repeats.
        const bool named = kind != Useless::Empty && namesIdentifier(table.column(column).name());
        const int rank = distinct && named                         ? 4
                         : distinct && kind != Useless::RowNumbers ? 3
                         : named                                   ? 2
                         : distinct                                ? 1
                                                                   : 0;
        if (rank > bestRank) {
            best = column;
            bestRank = rank;
        }
    }
    return best;
}

} // namespace thymus
