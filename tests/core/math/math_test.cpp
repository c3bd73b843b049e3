#include "core/base/error.h"
#include "core/base/random.h"
#include "core/math/information.h"
#include "core/math/kernel_estimate.h"
#include "core/math/minimise.h"
#include "core/math/softmax.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numbers>

namespace thymus::test {

class MathTest : public QObject {
    Q_OBJECT

    static double rosenbrock(std::span<const double> p, std::span<double> gradient)
    {
        const double bend = p[1] - p[0] * p[0];
        gradient[0] = -400 * p[0] * bend - 2 * (1 - p[0]);
        gradient[1] = 200 * bend;
        return 100 * bend * bend + (1 - p[0]) * (1 - p[0]);
    }

    static double exactLogDensity(const std::vector<WeightedValue>& sample, double width, double value)
    {
        std::vector<double> exponents;
        exponents.reserve(sample.size());
        for (const WeightedValue& item : sample)
            exponents.push_back(-0.5 * std::pow((value - item.value) / width, 2));
        return softmax(exponents) -
               std::log(static_cast<double>(sample.size()) * width * std::sqrt(2 * std::numbers::pi));
    }

private slots:
    void informationByHand()
    {
        COMPARE_NEAR(entropy(std::vector<double>{9, 5}), 0.9402859586706, 1e-12);
        COMPARE_NEAR(entropy(std::vector<double>{0.25, 0.25, 0, 0.5}), 1.5, 1e-12);
        // Outlook against play in Quinlan's weather table.
        Matrix outlook(3, 2);
        std::ranges::copy(std::vector<double>{2, 3, 4, 0, 3, 2}, outlook.cells().begin());
        COMPARE_NEAR(mutualInformation(outlook), 0.2467498197744, 1e-12);
        QCOMPARE(mutualInformation(Matrix(3, 2, 0.7)), 0.0);
    }

    void softmaxSurvivesHugeScores()
    {
        std::vector<double> scores{-5000, -5000 + std::log(3.0)};
        COMPARE_NEAR(softmax(scores), -5000 + std::log(4.0), 1e-9);
        COMPARE_NEAR(scores[0], 0.25, 1e-12);
        QCOMPARE(argMax(std::vector<double>{1, 4, 4}), 1U);
    }

    void minimiseRespectsBounds()
    {
        COMPARE_NEAR(minimise(rosenbrock, {-1, 1}, {{-2, -2}, {2, 2}}).point[0], 1, 1e-3);
        const Minimum bounded = minimise(rosenbrock, {-1, 1}, {{-2, -2}, {0.5, 2}});
        COMPARE_NEAR(bounded.point[0], 0.5, 1e-9);
        COMPARE_NEAR(bounded.point[1], 0.25, 1e-4);
    }

    void theHookCanEndTheSearch()
    {
        std::vector<double> seen;
        MinimiseOptions options{{-2, -2}, {2, 2}};
        options.onStep = [&](const Minimum& best) {
            seen.push_back(best.value);
            return best.steps < 3;
        };
        const double reached = minimise(rosenbrock, {-1, 1}, options).value;
        QCOMPARE(seen.size(), 4U);
        QCOMPARE(seen.front(), 4.0);
        QCOMPARE(seen.back(), reached);
        options.onStep = [](const Minimum&) -> bool { throw Error("from the hook"); };
        VERIFY_CONTAINS(refusalOf([&] { minimise(rosenbrock, {-1, 1}, options); }), "from the hook");
    }

    void kernelEstimateMatchesTheExactSum()
    {
        Random random(5);
        std::vector<WeightedValue> sample{{.weight = 1, .value = 1e5}};
        for (int row = 0; row < 400; ++row)
            sample.push_back({.weight = 1, .value = random.normal() + (row % 4 == 0 ? 12 : 0)});
        sortByValue(sample);
        const KernelEstimate estimate = KernelEstimate::fit(sample, 0.3);
        std::vector<double> places{1e5 - 1, 1e5, 5000, -300};
        for (int step = -80; step < 200; ++step)
            places.push_back(0.103 * step);
        for (const double place : places) {
            const double exact = exactLogDensity(sample, 0.3, place);
            COMPARE_NEAR(estimate.logDensity(place), exact, 0.005 * std::abs(exact) + 0.005);
        }
    }

    void silvermanTakesTheSmallerSpread()
    {
        std::vector<WeightedValue> sample;
        for (int value = 1; value <= 32; ++value)
            sample.push_back({.weight = 1, .value = 1.0 * value});
        COMPARE_NEAR(silvermanWidth(sample, 9), 0.9 * 9 / 2, 1e-12);
        COMPARE_NEAR(silvermanWidth(sample, 100), 0.9 * 16 / 1.34 / 2, 1e-12);
    }
};

THYMUS_TEST(MathTest)

} // namespace thymus::test

#include "math_test.moc"
