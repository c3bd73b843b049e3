#include "core/learners/model.h"

#include "core/base/parallel.h"
#include "core/math/softmax.h"

namespace thymus {

std::optional<Explanation> Model::explain(const DataView& /*rows*/, std::size_t /*row*/) const
{
    return std::nullopt;
}

Matrix predictProbabilities(const Model& model, const DataView& rows, const RunContext& context)
{
    const std::size_t classes = rows.classCount();
    Matrix probabilities(rows.rowCount(), classes);
    parallelBlocks(rows.rowCount(), model.batchRows(), [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        model.logScores(rows.slice(begin, end),
                        probabilities.cells().subspan(begin * classes, (end - begin) * classes));
        for (std::size_t row = begin; row < end; ++row)
            softmax(probabilities.row(row));
    });
    return probabilities;
}

} // namespace thymus
