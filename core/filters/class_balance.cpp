#include "core/filters/class_balance.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t maxOversampledRows = 100'000'000;

/// Keeps the total weight, so that smoothing counts for as much as before.
DataView balancedByWeights(const DataView& training)
{
    const std::vector<double> totals = training.classWeights();
    const auto present = std::ranges::count_if(totals, [](double total) { return total > 0; });
    const double target = std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(present);
    const std::span<const Code> labels = training.labels();
    std::vector<double> weights(training.weights().begin(), training.weights().end());
    for (std::size_t row = 0; row < weights.size(); ++row) {
        if (labels[row] != missingCode && totals[labels[row]] > 0)
            weights[row] *= target / totals[labels[row]];
    }
    return training.withWeights(std::move(weights));
}

/// No row is used twice before every row of its class has been used once.
DataView balancedBySampling(const DataView& training, bool upwards, std::uint64_t seed)
{
    std::vector<std::vector<RowIndex>> classes(training.classCount());
    std::vector<RowIndex> picked;
    const std::span<const Code> labels = training.labels();
    for (RowIndex row = 0; row < labels.size(); ++row)
        (labels[row] == missingCode ? picked : classes[labels[row]]).push_back(row);
    std::erase_if(classes, [](const std::vector<RowIndex>& rows) { return rows.empty(); });
    if (classes.empty())
        return training;

    const auto [fewest, most] = std::ranges::minmax_element(classes, {}, &std::vector<RowIndex>::size);
    const std::size_t target = (upwards ? most : fewest)->size();
    if (upwards && target * classes.size() > maxOversampledRows)
        throw Error(
            phrase("Repeating rows to balance the classes would make more than %1 rows. Balance by weights instead.",
                   maxOversampledRows));
    Random random(seed);
    for (std::vector<RowIndex>& rows : classes) {
        random.shuffle(rows);
        for (std::size_t draw = 0; draw < target; ++draw)
            picked.push_back(rows[draw % rows.size()]);
    }
    std::ranges::sort(picked);
    const DataView sample = training.subset(picked);
    // Equal numbers of rows are not yet equal classes if the rows came with weights.
    return sample.isWeighted() ? balancedByWeights(sample) : sample;
}

} // namespace

void BalanceOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("Weights keep every row and involve no chance. Test rows are never balanced.")},
                      {{Method::None, "none", phrase("Keep the class shares")},
                       {Method::Weights, "weights", phrase("Weight the rows")},
                       {Method::Undersample, "undersample", phrase("Sample the larger classes")},
                       {Method::Oversample, "oversample", phrase("Repeat the smaller classes")}});
}

DataView balanceClasses(const StepInput& input)
{
    const auto method = stepOptions<BalanceOptions>(specForAll(input.preparation, BalanceOptions::id)).method;
    if (method == BalanceOptions::Method::None)
        return input.training;
    if (method == BalanceOptions::Method::Weights)
        return balancedByWeights(input.training);
    return balancedBySampling(input.training, method == BalanceOptions::Method::Oversample, input.context.seed());
}

} // namespace thymus
