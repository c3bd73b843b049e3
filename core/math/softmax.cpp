#include "core/math/softmax.h"

#include <algorithm>
#include <cmath>

namespace thymus {

double softmax(std::span<double> scores)
{
    const double top = scores[argMax(scores)];
    double sum = 0;
    for (double& score : scores) {
        score = std::exp(score - top);
        sum += score;
    }
    for (double& score : scores)
        score /= sum;
    return top + std::log(sum);
}

std::size_t argMax(std::span<const double> values)
{
    return static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
}

} // namespace thymus
