#pragma once

#include "core/filters/step_settings.h"

#include <variant>

namespace thymus {

/// Learns a change of columns, which then applies to all rows. Null if there is nothing to change.
using ColumnStage = FittedFilterPtr (*)(const StepInput&);
/// Drops, adds or reweights training rows. Other rows pass it by, so it has nothing to save.
using RowStage = DataView (*)(const StepInput&);
/// Reads a filter's state, for input of this schema.
using FilterLoader = FittedFilterPtr (*)(const Json& state, const Schema& schema);

/// One kind of step, such as `impute`. If its first parameter is `method`, the value `none` turns it off.
struct StepEntry {
    std::string id;
    std::string name;
    /// One plain sentence.
    std::string summary;
    /// It takes overrides by column.
    bool byColumn = true;
    /// The columns that it changes; null for all.
    bool (Attribute::*suits)() const = nullptr;
    /// It runs after all others, wherever it is listed.
    bool last = false;
    std::function<void(Parameters&)> declare;
    /// For a setting that only some methods use, those methods.
    std::map<std::string, std::vector<std::string>> usedBy = {};
    /// The methods that learn from the class.
    std::vector<std::string> supervised = {};
    /// They run in this order.
    std::vector<std::variant<ColumnStage, RowStage>> stages;
    /// By `FittedFilter::kind`, for the kinds that no other step has registered.
    std::map<std::string, FilterLoader> loaders = {};
};

/// In their usual order.
const std::vector<StepEntry>& preparationSteps();

// These throw a `UsageError` that lists the valid ids, keys or values.
const StepEntry& stepEntry(const std::string& id);
/// Without `column` and `order`.
std::vector<ParameterInfo> describeStep(const Spec& step);
void checkPreparation(const Preparation& preparation);

/// Steps run in the order of their first mention. But a list of only `rare`, `impute`, `discretize` and `balance` runs
/// in that order, unless one of them has `order=given`.
std::vector<const StepEntry*> runningOrder(const Preparation& preparation);
/// The one way to write these steps so that they run in `order`, which lists each of them.
Preparation arrangedSteps(Preparation preparation, const std::vector<const StepEntry*>& order);

/// None for a step that has no methods.
std::optional<ParameterInfo> methodOf(const Spec& step);
/// The settings that the step's method uses.
std::vector<ParameterInfo> methodSettings(const Spec& step);
/// With its method, and without the settings that have their default or that the method does not use.
Spec shortestStep(const Spec& step);
/// Such as "Equal width, bins 5".
std::string methodText(const Spec& step);
/// For reports, such as "Missing values (age): Median or mode".
std::string stepText(const Spec& step);

/// Filters that have learned from training rows, one after another.
class FittedPreparation {
public:
    /// Also turns `training` into the rows that a learner should get.
    static FittedPreparation fit(const Preparation& preparation, DataView& training, const RunContext& context,
                                 StepLog* log = nullptr);
    /// Appends a filter that has learned from `training`, and applies it to that. Null adds nothing.
    void add(FittedFilterPtr filter, DataView& training);
    /// Also turns `schema` into that of the prepared rows.
    static FittedPreparation fromJson(const Json& json, std::shared_ptr<const Schema>& schema);
    Json toJson() const;

    DataView apply(DataView rows) const;
    /// The raw predictors that a prepared one comes from, rising.
    std::vector<std::size_t> sourcesOf(std::size_t predictor) const;
    /// The raw predictors on which the prepared rows depend, rising. None if there is no filter.
    std::optional<std::vector<std::size_t>> predictorsRead() const;
    /// None if no step bins this prepared predictor.
    std::optional<std::vector<double>> cuts(std::size_t predictor) const;
    /// Empty unless a step selected columns.
    ColumnRanking ranking() const;
    void describe(ModelFormulas& formulas) const;

private:
    std::vector<FittedFilterPtr> m_filters;
    /// How many predictors each filter gives.
    std::vector<std::size_t> m_widths;
};

} // namespace thymus
