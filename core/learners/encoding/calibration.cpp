#include "core/learners/encoding/calibration.h"

#include "core/math/minimise.h"
#include "core/math/softmax.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {

Calibration Calibration::fit(const Matrix& scores, std::span<const Code> labels, std::span<const double> weights)
{
    // The point is the biases and then ln slope. The loss is -ln likelihood + |point|^2.
    const std::size_t classes = scores.columns();
    const auto at = [classes](std::span<const double> point) {
        return Calibration{std::exp(std::min(point.back(), 10.0)), {point.begin(), point.begin() + classes}};
    };
    std::vector<double> chances(classes);
    const auto loss = [&](std::span<const double> point, std::span<double> gradient) {
        const Calibration calibration = at(point);
        double sum = std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
        std::ranges::transform(point, gradient.begin(), [](double value) { return 2 * value; });
        for (std::size_t row = 0; row < labels.size(); ++row) {
            std::ranges::copy(scores.row(row), chances.begin());
            calibration.apply(chances);
            const double ofTruth = chances[labels[row]];
            sum += weights[row] * (softmax(chances) - ofTruth);
            chances[labels[row]] -= 1;
            for (std::size_t c = 0; c < classes; ++c) {
                gradient[c] += weights[row] * chances[c];
                gradient.back() += weights[row] * chances[c] * scores(row, c) * calibration.slope;
            }
        }
        return sum;
    };
    return at(minimise(loss, std::vector<double>(classes + 1), {.maxSteps = 60, .tolerance = 1e-7}).point);
}

void Calibration::apply(std::span<double> scores) const
{
    for (std::size_t c = 0; c < scores.size(); ++c)
        scores[c] = slope * scores[c] + biases[c];
}

Json Calibration::toJson() const
{
    return {{"slope", slope}, {"biases", biases}};
}

Calibration Calibration::fromJson(const Json& json, std::size_t classCount)
{
    Calibration calibration{json.at("slope").get<double>(), storedNumbers(json.at("biases"), classCount)};
    requireStored(calibration.slope > 0 && calibration.slope < 1e6, "calibration");
    return calibration;
}

} // namespace thymus
