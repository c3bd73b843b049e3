#pragma once

#include "core/eval/decision.h"
#include "core/filters/filter.h"
#include "core/learners/model.h"

#include <filesystem>

namespace thymus {

class EditRecipe;
struct TrainingProfile;
struct Tuning;

/// A model with all that is needed to apply it to another file.
struct TrainedModel {
    Spec spec;
    Preparation preparation;
    std::shared_ptr<const Schema> schema;
    ModelPtr model;
    Decision decision;
    /// Cells that the user declared missing in the training file, such as -999. They are missing in new rows too.
    std::vector<std::string> missingMarkers = {};
    /// Null unless the spec lists several values.
    std::shared_ptr<const Tuning> tuning = {};
    /// Null if it reads the columns of a file as they are.
    std::shared_ptr<const EditRecipe> edits = {};
    /// The least and the greatest training value of each predictor that has numbers. Empty in older files.
    std::vector<std::optional<std::pair<double, double>>> ranges = {};
    /// Null in older files.
    std::shared_ptr<const TrainingProfile> profile = {};

    Json toJson() const;
    static TrainedModel fromJson(const Json& json);
};

void writeModelFile(const std::filesystem::path& path, const TrainedModel& model);
TrainedModel readModelFile(const std::filesystem::path& path);

} // namespace thymus
