#include "core/study/study.h"

#include "core/base/json_lists.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

FileFormat studyFormat()
{
    return {"thymus-study", 1, phrase("study")};
}

/// An AUC that is not defined is written as null.
Json scoresAsTriple(const Scores& scores)
{
    return {scores.accuracy, scores.auc, scores.logLoss};
}

Scores scoresFromTriple(const Json& json, double largestShare = 2)
{
    const Json& auc = json.at(1);
    const Scores scores{json.at(0).get<double>(), auc.is_null() ? missingNumber : auc.get<double>(),
                        json.at(2).get<double>()};
    requireStored(std::abs(scores.accuracy) < largestShare && !(std::abs(scores.auc) >= largestShare) &&
                      std::abs(scores.logLoss) < 500 * largestShare,
                  "score");
    return scores;
}

Json studyRowToJson(const StudyRow& row)
{
    Json cells = Json::array();
    for (const StudyCellPtr& cell : row.cells)
        cells.push_back(cell ? cell->toJson() : Json());
    return {{"name", row.name},           {"cells", std::move(cells)},     {"problems", row.problems},
            {"rows", row.rows},           {"predictors", row.predictors},  {"classes", row.classes},
            {"class", row.className},     {"ignored", row.ignoredColumns}, {"fingerprint", row.fingerprint},
            {"folds_note", row.foldsNote}};
}

void readStudyRow(const Json& json, StudyRow& row)
{
    const Json& cells = json.at("cells");
    requireStored(cells.size() == row.cells.size(), "cells");
    for (std::size_t learner = 0; learner < row.cells.size(); ++learner) {
        if (!cells.at(learner).is_null())
            row.cells[learner] = std::make_shared<StudyCell>(StudyCell::fromJson(cells.at(learner)));
    }
    constexpr std::size_t anyCount = std::numeric_limits<RowIndex>::max();
    row.rows = storedIndex(json.at("rows"), anyCount);
    row.predictors = storedIndex(json.at("predictors"), anyCount);
    row.classes = storedIndex(json.at("classes"), anyCount);
    json.at("name").get_to(row.name);
    json.at("problems").get_to(row.problems);
    json.at("class").get_to(row.className);
    json.at("ignored").get_to(row.ignoredColumns);
    json.at("fingerprint").get_to(row.fingerprint);
    row.foldsNote = json.value("folds_note", "");
}

} // namespace

Json StudyCell::toJson() const
{
    return {{"scores", scoresAsTriple(scores)},
            {"folds", listOf(folds, scoresAsTriple)},
            {"parts", listOf(parts, scoresAsTriple)},
            {"independent_rows", independentRows},
            {"test_to_training", testToTrainingRatio},
            {"seconds", seconds},
            {"warnings", warnings}};
}

StudyCell StudyCell::fromJson(const Json& json)
{
    StudyCell cell{scoresFromTriple(json.at("scores")),
                   {},
                   json.at("test_to_training").get<double>(),
                   json.at("seconds").get<double>(),
                   json.at("warnings").get<std::vector<std::string>>()};
    for (const Json& fold : json.at("folds"))
        cell.folds.push_back(scoresFromTriple(fold));
    for (const Json& part : json.value("parts", Json::array()))
        cell.parts.push_back(scoresFromTriple(part, 1e6));
    cell.independentRows = storedIndex(json.value("independent_rows", Json(0)), std::numeric_limits<RowIndex>::max());
    requireStored(!cell.folds.empty() && cell.testToTrainingRatio >= 0 && cell.seconds >= 0 && cell.seconds < 1e12,
                  "cell");
    return cell;
}

Study::Study(StudyPlan studyPlan) : plan(std::move(studyPlan))
{
    for (std::string& name : plan.datasetNames())
        rows.push_back({std::move(name), std::vector<StudyCellPtr>(plan.experiment.learners.size())});
}

std::vector<const StudyRow*> Study::finishedRows() const
{
    std::vector<const StudyRow*> finished;
    for (const StudyRow& row : rows) {
        if (!row.cells.empty() && row.isFinished())
            finished.push_back(&row);
    }
    return finished;
}

std::size_t Study::doneCells() const
{
    std::size_t done = cellCount();
    for (const StudyRow& row : rows)
        done -= static_cast<std::size_t>(std::ranges::count(row.cells, nullptr));
    return done;
}

Json Study::toJson() const
{
    // So that it can be opened from any working folder.
    StudyPlan whole = plan;
    for (std::filesystem::path& dataset : whole.datasets)
        dataset = absolutePath(dataset);
    return {{"plan", whole.toJson()}, {"rows", listOf(rows, studyRowToJson)}};
}

Study Study::fromJson(const Json& json)
{
    Study study(StudyPlan::fromJson(json.at("plan")));
    study.plan.check();
    requireStored(json.at("rows").size() == study.rows.size(), "data sets");
    for (std::size_t index = 0; index < study.rows.size(); ++index)
        readStudyRow(json.at("rows").at(index), study.rows[index]);
    return study;
}

void writeStudyFile(const std::filesystem::path& path, const Study& study)
{
    writeDocument(path, studyFormat(), study.toJson());
}

Study readStudyFile(const std::filesystem::path& path)
{
    Study study{StudyPlan()};
    readDocument(path, studyFormat(), [&](const Json& json) { study = Study::fromJson(json); });
    return study;
}

} // namespace thymus
