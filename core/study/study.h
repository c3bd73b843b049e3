#pragma once

#include "core/eval/metrics.h"
#include "core/study/study_plan.h"

#include <algorithm>

namespace thymus {

/// One learner on one data set.
struct StudyCell {
    /// Over the pooled test predictions.
    Scores scores;
    std::vector<Scores> folds;
    double testToTrainingRatio = 0;
    /// Wall time over all folds.
    double seconds = 0;
    std::vector<std::string> warnings;
    /// See `ScoreSample`. A single test set has no folds to compare, so it keeps values for parts of its rows.
    std::vector<Scores> parts = {};
    std::size_t independentRows = 0;

    Json toJson() const;
    static StudyCell fromJson(const Json& json);
};

using StudyCellPtr = std::shared_ptr<const StudyCell>;

/// One data set's line of the grid.
struct StudyRow {
    std::string name;
    /// One for each learner; null until it is done.
    std::vector<StudyCellPtr> cells;
    /// Why the data set could not be read, or some learner could not be run on it.
    std::vector<std::string> problems = {};

    // Known once it has been read.
    std::size_t rows = 0;
    std::size_t predictors = 0;
    std::size_t classes = 0;
    std::string className = {};
    std::vector<std::string> ignoredColumns = {};
    /// See `tableFingerprint`.
    std::string fingerprint = {};
    /// Why its folds are not the plain ones; empty if they are.
    std::string foldsNote = {};

    bool isFinished() const { return std::ranges::count(cells, nullptr) == 0; }
};

/// A plan with the results so far. Copies share their cells.
struct Study {
    /// With no cell done.
    explicit Study(StudyPlan studyPlan);

    StudyPlan plan;
    std::vector<StudyRow> rows;

    /// The only ones that count in means, ranks and tests.
    std::vector<const StudyRow*> finishedRows() const;
    std::size_t doneCells() const;
    std::size_t cellCount() const { return rows.size() * plan.experiment.learners.size(); }

    Json toJson() const;
    static Study fromJson(const Json& json);
};

inline constexpr const char* studyExtension = ".thymus-study";
/// Beside a study's file.
inline constexpr const char* studyCellFolder = "cells";

void writeStudyFile(const std::filesystem::path& path, const Study& study);
Study readStudyFile(const std::filesystem::path& path);

} // namespace thymus
