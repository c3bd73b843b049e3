#include "core/learners/bayes/term.h"

#include "core/base/text.h"
#include "core/learners/model.h"

#include <stdexcept>

namespace thymus {

std::string termName(const std::vector<std::size_t>& predictors, const Schema& schema)
{
    std::vector<std::string> names;
    names.reserve(predictors.size());
    for (const std::size_t predictor : predictors)
        names.push_back(schema.predictors[predictor]->name);
    return joined(names, " × ");
}

EvidenceWriter Term::plainWriter(const DataView& rows) const
{
    return [this, rows](std::size_t begin, std::size_t end, float* evidence, std::size_t stride) {
        const std::size_t classes = rows.classCount();
        std::vector<double> scores((end - begin) * classes);
        addEvidence(rows.slice(begin, end), 1, scores);
        for (std::size_t row = 0; row < end - begin; ++row) {
            for (std::size_t c = 0; c < classes; ++c)
                evidence[c * stride + row] = static_cast<float>(scores[row * classes + c]);
        }
    };
}

std::vector<WordEvidence> Term::wordEvidence(const DataView& /*rows*/, std::size_t /*row*/) const
{
    return {};
}

EvidenceWriter Term::heldOutWriter(const DataView& /*counted*/) const
{
    throw std::logic_error("This term cannot leave a row out.");
}

} // namespace thymus
