#include "core/io/columns/missing_codes.h"

#include "core/base/text.h"
#include "core/data/labels.h"

#include <cmath>
#include <map>
#include <set>

namespace thymus {
namespace {

/// -9, 99, -999, 999.9 and so on.
bool isAllNines(double number)
{
    return (number == -9 || std::abs(number) >= 99) &&
           formatNumber(number).find_first_not_of("-9.") == std::string::npos;
}

/// As instruments write them: -200, -1000.
bool isRoundAndNegative(double number)
{
    return number < 0 && std::fmod(number, 100) == 0 &&
           formatNumber(-number).find_first_not_of('0', 1) == std::string::npos;
}

/// Also the 97, 998 and 777 of surveys, and the ends of a machine's numbers.
bool isSpelledLikeCode(double number)
{
    static const std::set<double> customary{-1, -999.25, -32'768, 32'767, 65'535, -2'147'483'648.0, 2'147'483'647};
    const bool fillValue = std::abs(number) == 1e20 || std::abs(number) == 1e30 || std::abs(number) == 1e99;
    if (customary.contains(number) || fillValue || isRoundAndNegative(number) || isAllNines(number))
        return true;
    if (std::abs(number) < 77 || number != std::floor(number))
        return false;
    const std::string digits = formatNumber(std::abs(number));
    const bool repeated = digits.find_first_not_of(digits[0]) == std::string::npos;
    return digits.back() >= '7' && (repeated || digits.find_first_not_of('9') + 1 == digits.size());
}

double gapTo(const NumberRange& rest, double code)
{
    return std::max(rest.low - code, code - rest.high);
}

/// `varied` says that the rest has enough different values for its range to mean something.
bool isFarOff(double code, const NumberRange& rest, bool varied)
{
    const double span = rest.high - rest.low;
    const double size = std::max(-rest.low, rest.high);
    const double gap = gapTo(rest, code);
    if (!(span > 0 && gap > 0))
        return false;
    // Below the others, a positive number is a small measurement.
    if (code > 0)
        return code > 8 * size || (varied && gap > 2 * span && code > 2 * size);
    if (rest.low < 0)
        return gap > span && code < 3 * rest.low;
    return code < -9 || (gap > span && (varied || code == -9));
}

} // namespace

MissingCodes findMissingCodes(std::span<const double> numbers, const NumberRange& range)
{
    if (range.isEmpty() || (!isSpelledLikeCode(range.low) && !isSpelledLikeCode(range.high)))
        return {};
    NumberRange rest;
    std::map<double, std::size_t> counts;
    std::size_t present = 0;
    for (const double number : numbers) {
        present += std::isnan(number) ? 0 : 1;
        if (rest.holds(number) || std::isnan(number))
            continue;
        if (counts.contains(number) || isSpelledLikeCode(number))
            ++counts[number];
        else
            rest.add(number);
    }
    constexpr std::size_t variedValues = 10;
    const bool varied = !distinctUpTo(numbers, variedValues + counts.size() - 1);
    std::vector<std::pair<double, std::size_t>> nearestFirst(counts.begin(), counts.end());
    std::ranges::stable_sort(nearestFirst, {}, [&](const auto& code) { return gapTo(rest, code.first); });

    MissingCodes codes;
    for (const auto& [code, count] : nearestFirst) {
        // Among ages, -1 is not far off, but it is the only negative number and it repeats.
        const bool onlyNegative =
            varied && count >= 3 && code < 0 && rest.low >= std::max(0.0, code + 9) && counts.begin()->first == code;
        const bool farOff = isFarOff(code, rest, varied) && (count > 1 || isAllNines(code)) &&
                            (!isRoundAndNegative(code) || (varied && gapTo(rest, code) * 2 > rest.high - rest.low));
        if ((farOff || (onlyNegative && code >= -9)) && count * 2 <= present) {
            codes.sure.push_back(code);
            continue;
        }
        if (varied && count >= 3 && isAllNines(code) && gapTo(rest, code) * 2 > rest.high - rest.low)
            codes.doubtful = code;
        rest.add(code);
    }
    return codes;
}

std::vector<double> findMissingCodes(std::span<const double> numbers, const NumberRange& range,
                                     const NumberRange& training)
{
    std::set<double> codes;
    // No code lies between -9 and 99.
    if (range.low < std::min(training.low, -8.0) || range.high > std::max(training.high, 98.0)) {
        for (const double number : numbers) {
            if (!training.holds(number) && isFarOff(number, training, false) && isAllNines(number))
                codes.insert(number);
        }
    }
    return {codes.begin(), codes.end()};
}

} // namespace thymus
