#pragma once

#include "core/eval/plan.h"
#include "core/io/read_options.h"

#include <filesystem>

namespace thymus {

inline constexpr std::size_t maxStudyDatasets = 5000;
inline constexpr std::size_t maxStudyLearners = 200;

/// Data sets by learners by repeated folds.
struct StudyPlan {
    /// One for each data set: see `findDatasets`.
    std::vector<std::filesystem::path> datasets;
    /// For every data set. Options that name a column, except the class, apply where there is such a column.
    ReadOptions reading = {};
    Experiment experiment = {{}, {}, {.repeats = 10}};

    /// Throws `UsageError` unless it can be run.
    void check() const;
    /// Short and distinct: the file's stem, unless another has the same.
    std::vector<std::string> datasetNames() const;
    /// Short and distinct: the name if it has one, or else the id, with any preset and the settings that tell it from
    /// others of that id.
    std::vector<std::string> learnerLabels() const;
    /// The words that run this study, starting with "thymus".
    std::vector<std::string> command() const;

    Json toJson() const;
    static StudyPlan fromJson(const Json& json);
    bool operator==(const StudyPlan&) const = default;
};

/// The tables and the folders of images directly in a folder, in order of name. None if it is itself a folder of
/// images, which has images in two or more subfolders.
std::vector<std::filesystem::path> datasetsInFolder(const std::filesystem::path& folder);

/// A file is a data set, and so is a folder of images. Any other folder stands for the data sets in it. Each is listed
/// once.
std::vector<std::filesystem::path> findDatasets(const std::vector<std::filesystem::path>& paths);

/// The first learner is the reference, and the baseline would be a poor one.
std::vector<Spec> withBaselineLast(std::vector<Spec> learners);

/// A set of learners, or a paper's comparison with the method that it proposes first.
struct StudyPreset {
    std::string id;
    std::string name;
    Experiment experiment;
    bool fromPaper = false;
};

std::vector<StudyPreset> studyPresets();
/// The papers use WEKA's plain folds. A group or time column that the user named still holds.
ReadOptions withPaperFolds(ReadOptions options);

} // namespace thymus
