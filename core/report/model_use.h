#pragma once

#include "core/predict/call_list.h"
#include "core/predict/prediction_file.h"
#include "core/predict/profit.h"
#include "core/project/run.h"

namespace thymus {

/// A model, where it came from, and the rows that it is applied to.
struct ModelUse {
    TrainedModel model;
    /// Null for a model from a file. Otherwise `learner` is its place in the run.
    RunPtr run = {};
    std::size_t learner = 0;
    DecisionSettings decisions = {};
    /// Null until there are new rows.
    std::shared_ptr<const PredictedFile> file = {};
    std::filesystem::path filePath = {};
    std::optional<CallList> list = {};

    /// One of a run's models, with the user's decision for it.
    static ModelUse of(RunPtr run, std::size_t learner, const DecisionSettings& decisions);

    const std::string& positiveName() const { return model.schema->classes()[model.decision.positive]; }
    /// The new rows are those that the model was trained on.
    bool repeatsTraining() const;
};

/// What calls are worth, judged on rows of a known class that the model was not trained on.
struct Worth {
    /// Scaled to the new rows, or to the run's table if there are none.
    ProfitCurve curve;
    /// The judged rows are those of the file, and not the run's test rows.
    bool onFile = false;
    /// Of calling each row from `Decision::costThreshold` up.
    CallOutcome breakEven = {};
    std::optional<CallOutcome> listed = {};

    /// None if there are no such rows, or if they lack the positive class or all others.
    static std::optional<Worth> of(const ModelUse& use);
    /// Why there is none.
    static std::string obstacle(const ModelUse& use);

    /// Calling nobody, the list, from the break-even probability, and everybody. Its note says where the figures
    /// come from.
    Table table(const ModelUse& use) const;
};

/// A profit or a cost: whole from 100 up, and otherwise with at most two decimals.
std::string amountText(double amount);

} // namespace thymus
