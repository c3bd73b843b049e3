#include "core/filters/class_balance.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/filters/smote.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t maxOversampledRows = 100'000'000;
constexpr std::size_t maxSmoteCells = 200'000'000;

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

/// How often each row is drawn. No row is used twice before every row of its class has been used once.
std::vector<std::size_t> drawCounts(std::size_t rowCount, std::vector<std::vector<RowIndex>> classes,
                                    std::size_t target, std::uint64_t seed)
{
    std::vector<std::size_t> counts(rowCount, 1);
    Random random(seed);
    for (std::vector<RowIndex>& rows : classes) {
        random.shuffle(rows);
        for (std::size_t place = 0; place < rows.size(); ++place)
            counts[rows[place]] = target / rows.size() + (place < target % rows.size() ? 1 : 0);
    }
    return counts;
}

DataView drawnAsRows(const DataView& training, std::span<const std::size_t> counts)
{
    if (std::accumulate(counts.begin(), counts.end(), std::size_t{0}) > maxOversampledRows)
        throw Error(
            phrase("Oversampling would make more than %1 rows. Balance by weights instead.", maxOversampledRows));
    std::vector<RowIndex> picked;
    for (RowIndex row = 0; row < counts.size(); ++row)
        picked.insert(picked.end(), counts[row], row);
    return training.subset(picked);
}

/// A learner that leaves a row out then leaves out its repeats too.
DataView drawnAsWeights(const DataView& training, std::span<const std::size_t> counts)
{
    std::vector<double> weights(counts.size());
    std::ranges::transform(counts, training.weights(), weights.begin(),
                           [](std::size_t count, double weight) { return static_cast<double>(count) * weight; });
    return training.withWeights(std::move(weights));
}

DataView balancedBySampling(const StepInput& input, const BalanceOptions& options)
{
    const DataView& training = input.training;
    std::vector<std::vector<RowIndex>> classes(training.classCount());
    const std::span<const Code> labels = training.labels();
    for (RowIndex row = 0; row < labels.size(); ++row) {
        if (labels[row] != missingCode)
            classes[labels[row]].push_back(row);
    }
    std::erase_if(classes, [](const std::vector<RowIndex>& rows) { return rows.empty(); });
    if (classes.empty())
        return training;

    const bool upwards = options.method != BalanceOptions::Method::Undersample;
    const auto [fewest, most] = std::ranges::minmax_element(classes, {}, &std::vector<RowIndex>::size);
    const std::size_t target = (upwards ? most : fewest)->size();
    if (options.method == BalanceOptions::Method::Smote) {
        if (target * classes.size() * training.predictorCount() > maxSmoteCells)
            throw Error(phrase("SMOTE would make more than %1 cells. Balance by weights instead.", maxSmoteCells));
        return withSmoteRows(training, classes, target, options.neighbours, input.context);
    }
    const std::vector<std::size_t> counts = drawCounts(labels.size(), std::move(classes), target, input.context.seed());
    return upwards && input.log == nullptr ? drawnAsWeights(training, counts) : drawnAsRows(training, counts);
}

} // namespace

void BalanceOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("Weights keep every row and are not random. Test rows are never balanced.")},
                      {{Method::None, "none", phrase("Keep the class shares")},
                       {Method::Weights, "weights", phrase("Weight the rows")},
                       {Method::Undersample, "undersample", phrase("Undersampling")},
                       {Method::Oversample, "oversample", phrase("Oversampling")},
                       {Method::Smote, "smote", phrase("SMOTE")}});
    parameters.integer(neighbours,
                       {"neighbours", phrase("Neighbours"),
                        phrase("A new row lies between a row and one of this many nearest rows of its class."), "k"},
                       1, 100);
}

DataView balanceClasses(const StepInput& input)
{
    const auto options = optionsForAll<BalanceOptions>(input.preparation);
    if (options.method == BalanceOptions::Method::None)
        return input.training;
    if (options.method == BalanceOptions::Method::Weights)
        return balancedByWeights(input.training);
    const DataView sample = balancedBySampling(input, options);
    // Equal numbers of rows are not yet equal classes if the rows came with weights.
    return input.training.isWeighted() ? balancedByWeights(sample) : sample;
}

} // namespace thymus
