#include "core/eval/decision.h"

#include "core/math/softmax.h"

namespace thymus {

Code Decision::decide(std::span<const double> probabilities) const
{
    if (!threshold)
        return static_cast<Code>(argMax(probabilities));
    if (probabilities[positive] >= *threshold)
        return positive;
    Code best = positive;
    for (Code other = 0; other < std::ssize(probabilities); ++other) {
        if (other != positive && (best == positive || probabilities[other] > probabilities[best]))
            best = other;
    }
    return best;
}

} // namespace thymus
