#include "core/explain/column_shares.h"

#include <algorithm>
#include <iterator>

namespace thymus {

// share(j, c) = the sum over the terms T that hold column j of weight(T) × evidence(T, c) / |T|
std::vector<Contribution> sharedAmongColumns(std::vector<Contribution> parts, const DataView& rows, std::size_t row)
{
    std::vector<Contribution> lines(rows.predictorCount());
    std::vector<Contribution> unowned;
    for (Contribution& part : parts) {
        const std::size_t owners = part.predictors.size();
        const double factor = part.weight / static_cast<double>(std::max<std::size_t>(1, owners));
        for (double& evidence : part.evidence)
            evidence *= factor;
        part.weight = 1;
        part.words.clear();
        if (owners == 0) {
            unowned.push_back(std::move(part));
        } else if (Contribution& first = lines[part.predictors.front()]; owners == 1 && first.evidence.empty()) {
            first = std::move(part);
        } else {
            for (const std::size_t predictor : part.predictors) {
                std::vector<double>& sum = lines[predictor].evidence;
                sum.resize(part.evidence.size());
                std::ranges::transform(sum, part.evidence, sum.begin(), std::plus());
            }
        }
    }
    for (std::size_t predictor = 0; predictor < lines.size(); ++predictor) {
        if (Contribution& line = lines[predictor]; !line.evidence.empty()) {
            const ColumnView cells = rows.predictor(predictor);
            line.name = cells.attribute().name;
            line.value = cells.cellText(row);
            line.predictors = {predictor};
        }
    }
    std::erase_if(lines, [](const Contribution& line) { return line.evidence.empty(); });
    std::ranges::move(unowned, std::back_inserter(lines));
    return lines;
}

std::optional<Matrix> logOddsByColumn(const Model& model, const DataView& rows, std::span<const Contrast> contrasts)
{
    Matrix shares(rows.rowCount(), rows.predictorCount());
    const auto share = [&](std::span<const std::size_t> predictors, const Matrix& evidence) {
        const double factor = 1 / static_cast<double>(predictors.size());
        for (std::size_t row = 0; row < contrasts.size(); ++row) {
            const double logOdds = evidence(row, contrasts[row].favoured) - evidence(row, contrasts[row].rival);
            for (const std::size_t predictor : predictors)
                shares(row, predictor) += factor * logOdds;
        }
    };
    return model.visitLines(rows, share) ? std::optional(std::move(shares)) : std::nullopt;
}

} // namespace thymus
