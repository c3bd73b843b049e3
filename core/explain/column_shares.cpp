#include "core/explain/column_shares.h"

#include <algorithm>
#include <iterator>

namespace thymus {

// share(j, c) = the sum over the terms T that hold column j of weight(T) × evidence(T, c) / |T|
std::vector<Contribution> sharedAmongColumns(std::vector<Contribution> parts, const DataView& rows, std::size_t row)
{
    std::vector<std::vector<double>> shares(rows.predictorCount());
    std::vector<Contribution> unowned;
    for (Contribution& part : parts) {
        const double factor = part.weight / static_cast<double>(std::max<std::size_t>(1, part.predictors.size()));
        for (double& evidence : part.evidence)
            evidence *= factor;
        for (const std::size_t predictor : part.predictors) {
            shares[predictor].resize(part.evidence.size());
            std::ranges::transform(shares[predictor], part.evidence, shares[predictor].begin(), std::plus());
        }
        if (part.predictors.empty())
            unowned.push_back({std::move(part.name), std::move(part.value), {}, 1, std::move(part.evidence)});
    }
    std::vector<Contribution> lines;
    for (std::size_t predictor = 0; predictor < shares.size(); ++predictor) {
        if (shares[predictor].empty())
            continue;
        const ColumnView cells = rows.predictor(predictor);
        lines.push_back({cells.attribute().name, cells.cellText(row), {predictor}, 1, std::move(shares[predictor])});
    }
    std::ranges::move(unowned, std::back_inserter(lines));
    return lines;
}

} // namespace thymus
