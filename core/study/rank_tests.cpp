#include "core/study/rank_tests.h"

#include "core/eval/significance.h"

#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/roots.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace thymus {
namespace {

double normalBelow(double z)
{
    return std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// The share of all patterns of signs whose positive ranks sum to at most `statistic`.
double exactSignedRankTail(const std::vector<double>& ranks, double statistic)
{
    // Doubled, since tied ranks end in a half.
    std::vector<double> chances(static_cast<std::size_t>(2 * statistic) + 1);
    chances[0] = std::pow(0.5, ranks.size());
    for (const double rank : ranks) {
        const auto step = static_cast<std::size_t>(2 * rank);
        for (std::size_t sum = chances.size() - 1; sum >= step; --sum)
            chances[sum] += chances[sum - step];
    }
    return std::accumulate(chances.begin(), chances.end(), 0.0);
}

} // namespace

std::vector<double> ranksOf(std::span<const double> values)
{
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    for (const double value : values) {
        const auto first = std::ranges::lower_bound(sorted, value - tieTolerance);
        const auto last = std::ranges::upper_bound(sorted, value + tieTolerance);
        ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) / 2);
    }
    return ranks;
}

SignedRankTest wilcoxonTest(std::span<const double> differences)
{
    std::vector<double> signedSizes;
    std::ranges::copy_if(differences, std::back_inserter(signedSizes),
                         [](double size) { return std::abs(size) >= tieTolerance; });
    if (signedSizes.empty())
        return {};
    std::vector<double> sizes(signedSizes.size());
    std::ranges::transform(signedSizes, sizes.begin(), [](double size) { return std::abs(size); });
    std::vector<double> ranks = ranksOf(sizes);
    double positive = 0;
    double negative = 0;
    double squares = 0;
    for (std::size_t index = 0; index < ranks.size(); ++index) {
        (signedSizes[index] > 0 ? positive : negative) += ranks[index];
        squares += ranks[index] * ranks[index];
    }

    std::ranges::sort(ranks);
    const bool plain = sizes.size() == differences.size() && std::ranges::adjacent_find(ranks) == ranks.end();
    const double statistic = std::min(positive, negative);
    const double tail = differences.size() <= (plain ? 50U : 13U)
                            ? exactSignedRankTail(ranks, statistic)
                            : normalBelow(-std::abs(positive - negative) / std::sqrt(squares));
    return {statistic, std::min(1.0, 2 * tail)};
}

FriedmanTest friedmanTest(const Matrix& losses)
{
    const auto sets = static_cast<double>(losses.rows());
    const auto methods = static_cast<double>(losses.columns());
    const double middle = (methods + 1) / 2;
    FriedmanTest test{std::vector<double>(losses.columns())};
    double within = 0;
    for (std::size_t set = 0; set < losses.rows(); ++set) {
        const std::vector<double> ranks = ranksOf(losses.row(set));
        for (std::size_t method = 0; method < ranks.size(); ++method) {
            test.meanRanks[method] += ranks[method];
            within += (ranks[method] - middle) * (ranks[method] - middle);
        }
    }
    double between = 0;
    for (double& rank : test.meanRanks) {
        rank /= sets;
        between += sets * sets * (rank - middle) * (rank - middle);
    }
    if (within > 0) {
        test.statistic = (methods - 1) * between / within;
        test.p = boost::math::gamma_q((methods - 1) / 2, test.statistic / 2);
    }
    const auto excess = [&](double range) { return normalRangeTail(range, losses.columns()) - significanceLevel; };
    const double range =
        boost::math::tools::bisect(excess, 1.0, 20.0, boost::math::tools::eps_tolerance<double>(32)).first;
    test.criticalDifference = range * std::sqrt(methods * (methods + 1) / (12 * sets));
    return test;
}

double normalRangeTail(double range, std::size_t count)
{
    // With the greatest value at z, all the others must lie within the range below it. The trapezoid rule is
    // exact to rounding for an integrand this smooth.
    constexpr int steps = 90;
    constexpr double width = 0.1;
    double inside = 0;
    for (int step = -steps; step <= steps; ++step) {
        const double z = step * width;
        inside += std::exp(-z * z / 2) * std::pow(normalBelow(z) - normalBelow(z - range), count - 1);
    }
    return std::max(0.0, 1 - static_cast<double>(count) * inside * width / std::sqrt(2 * std::numbers::pi));
}

std::vector<std::pair<std::size_t, std::size_t>> indistinguishableRuns(std::span<const double> risingRanks,
                                                                       double criticalDifference)
{
    std::vector<std::pair<std::size_t, std::size_t>> runs;
    for (std::size_t first = 0, last = 0; first < risingRanks.size(); ++first) {
        while (last + 1 < risingRanks.size() && risingRanks[last + 1] - risingRanks[first] <= criticalDifference)
            ++last;
        if (last > first && (runs.empty() || last > runs.back().second))
            runs.emplace_back(first, last);
    }
    return runs;
}

} // namespace thymus
