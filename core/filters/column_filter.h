#pragma once

#include "core/binning/binning.h"
#include "core/data/quantiles.h"
#include "core/filters/step_settings.h"

#include <algorithm>
#include <variant>

namespace thymus {

class Formula;

/// Puts a number in a numeric column's missing cells.
struct FillNumber {
    double value = 0;
};

/// Gives each label, and a missing cell, a place in `labels`.
struct Recode {
    /// Empty keeps the column's own labels.
    std::vector<std::string> labels;
    /// One for each of the column's own labels, and any other joins the last of `labels`. Empty keeps the codes.
    std::vector<Code> codes;
    Code missingTo = missingCode;
};

struct Rescale {
    double centre = 0;
    double spread = 1;

    /// The result and its square are finite.
    static constexpr double largest = 1e150;

    double applyTo(double number) const { return std::clamp((number - centre) / spread, -largest, largest); }
    Formula formulaOf(Formula number) const;

    Json toJson() const;
    static Rescale fromJson(const Json& json);
};

/// What a step has learned to do to one predictor, which may be nothing. `Bounds` caps its numbers.
using ColumnChange = std::variant<std::monostate, FillNumber, Recode, Binning, Rescale, Bounds>;

/// Learns a change for each predictor except text, in parallel, and applies them cell by cell.
FittedFilterPtr fitColumnFilter(const StepInput& input,
                                const std::function<ColumnChange(std::size_t predictor)>& learn);
FittedFilterPtr loadColumnFilter(const Json& state, const Schema& schema);

bool hasMissingCell(const ColumnView& cells);

/// `wanted`, with stars added until no label has that name.
std::string freshLabel(std::string wanted, const std::vector<std::string>& labels);

} // namespace thymus
