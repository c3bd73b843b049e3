#include "core/filters/imputation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/sorted_rows.h"
#include "core/filters/column_filter.h"
#include "core/filters/discretization.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

using ImputeMethod = ImputeOptions::Method;

/// Weighted; halfway between two values when they split the weight evenly.
std::optional<double> medianOf(const DataView& rows, std::size_t predictor)
{
    const SortedRows sorted(rows, predictor);
    if (sorted.size() == 0)
        return std::nullopt;
    Buffer<double> upTo(sorted.size());
    for (std::size_t place = 0; place < sorted.size(); ++place)
        upTo[place] = rows.weights()[sorted.row(place)];
    std::partial_sum(upTo.begin(), upTo.end(), upTo.begin());
    const auto [lower, upper] = std::ranges::equal_range(upTo, upTo.back() / 2);
    return std::midpoint(sorted.value(lower - upTo.begin()), sorted.value(upper - upTo.begin()));
}

ColumnChange fillWithLabel(const Attribute& attribute, const std::string& label)
{
    const auto place = std::ranges::find(attribute.labels, label);
    Recode recode{{}, {}, static_cast<Code>(place - attribute.labels.begin())};
    if (place == attribute.labels.end()) {
        recode.labels = attribute.labels;
        recode.labels.push_back(label);
    }
    return recode;
}

ColumnChange numberImputation(const DataView& training, std::size_t predictor, const ImputeOptions& options,
                              const DiscretizeOptions& discretize)
{
    std::optional<double> fill;
    if (options.method == ImputeMethod::Mean || options.method == ImputeMethod::Em)
        fill = meanOf(training, predictor);
    else if (options.method == ImputeMethod::Median)
        fill = medianOf(training, predictor);
    else if (options.method == ImputeMethod::Constant)
        fill = options.number;
    else if (options.method == ImputeMethod::Own && hasMissingCell(training.predictor(predictor)))
        // No number can stand for "missing", so the column becomes ranges and "missing" one more of them.
        return discretize.fit(training, predictor, BinningOptions::Missing::OwnBin);
    return fill ? ColumnChange(FillNumber{*fill}) : ColumnChange();
}

ColumnChange labelImputation(const DataView& training, std::size_t predictor, const ImputeOptions& options)
{
    const ColumnView cells = training.predictor(predictor);
    if (options.method == ImputeMethod::Mean || options.method == ImputeMethod::Median ||
        options.method == ImputeMethod::Em) {
        const std::vector<double> weights = training.labelWeights(predictor);
        if (!weights.empty() && weights[argMax(weights)] > 0)
            return Recode{{}, {}, static_cast<Code>(argMax(weights))};
    } else if (options.method == ImputeMethod::Constant) {
        // A new label that no training row would get tells a model nothing.
        if (hasMissingCell(cells) || std::ranges::count(cells.attribute().labels, options.label) > 0)
            return fillWithLabel(cells.attribute(), options.label);
    } else if (options.method == ImputeMethod::Own && hasMissingCell(cells)) {
        return fillWithLabel(cells.attribute(), freshLabel("(missing)", cells.attribute().labels));
    }
    return {};
}

} // namespace

void ImputeOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("The mode is the most common label. Dropping leaves out training rows only: every test "
                              "row is still predicted.")},
                      {{Method::None, "none", phrase("Leave them missing")},
                       {Method::Mean, "mean", phrase("Mean or mode")},
                       {Method::Median, "median", phrase("Median or mode")},
                       {Method::Em, "em", phrase("From the other cells (EM)")},
                       {Method::Constant, "constant", phrase("A constant")},
                       {Method::Own, "own", phrase("\"Missing\" as its own value")},
                       {Method::Drop, "drop", phrase("Drop the training rows")}});
    parameters.real(number, {"number", phrase("Number"), phrase("The constant for numeric columns.")}, -1e18, 1e18);
    parameters.text(label, {"label", phrase("Label"), phrase("The constant for columns of labels.")});
    if (trimmed(label).empty())
        throw UsageError(phrase("impute: label cannot be empty."));
}

DataView dropRowsWithGaps(const StepInput& input)
{
    const DataView& training = input.training;
    const auto options = optionsByPredictor<ImputeOptions>(input);
    std::vector<RowIndex> kept = rowNumbers(training.rowCount());
    for (std::size_t predictor = 0; predictor < options.size(); ++predictor) {
        input.context.throwIfStopped();
        const ColumnView cells = training.predictor(predictor);
        if (options[predictor].method == ImputeMethod::Drop)
            std::erase_if(kept, [&](RowIndex row) { return cells.isMissing(row); });
    }
    return rowsLeft(input, kept, phrase("missing cells"),
                    phrase("Every training row has a missing cell, so dropping such rows leaves none. Fill the cells "
                           "instead, or set aside the columns with the most missing cells."));
}

FittedFilterPtr fitImputation(const StepInput& input)
{
    const auto options = optionsByPredictor<ImputeOptions>(input);
    const auto discretize = optionsByPredictor<DiscretizeOptions>(input);
    return fitColumnFilter(input, [&](std::size_t predictor) {
        return input.training.predictor(predictor).isNumeric()
                   ? numberImputation(input.training, predictor, options[predictor], discretize[predictor])
                   : labelImputation(input.training, predictor, options[predictor]);
    });
}

} // namespace thymus
