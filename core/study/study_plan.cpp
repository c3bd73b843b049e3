#include "core/study/study_plan.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/eval/training.h"
#include "core/io/folders/text_folder.h"
#include "core/io/formats.h"
#include "core/io/images/image_folder.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

namespace fs = std::filesystem;

/// Without hidden files, or the lock files that Excel leaves beside an open workbook.
std::vector<fs::path> visibleEntriesOf(const fs::path& folder)
{
    std::vector<fs::path> entries;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with('.') && !name.starts_with("~$"))
            entries.push_back(entry.path());
    }
    std::ranges::sort(entries);
    return entries;
}

/// Two subfolders of images, or of texts with no table beside them.
bool holdsClassFolders(const fs::path& folder)
{
    const std::vector<fs::path> entries = visibleEntriesOf(folder);
    const auto twoHold = [&](bool (*isWanted)(const fs::path&)) {
        return std::ranges::count_if(entries, [&](const fs::path& part) {
                   return std::ranges::any_of(visibleEntriesOf(part), isWanted);
               }) >= 2;
    };
    const auto isTable = [](const fs::path& path) { return readerByExtension(path) != nullptr && !isTextFile(path); };
    return twoHold(isImageFile) ||
           (twoHold(isTextFile) && std::ranges::none_of(entries, isTable) && holdsTextFiles(folder));
}

bool looksLikeDataset(const fs::path& path)
{
    std::error_code absent;
    // Beside data sets, these are more often notes, models and downloads.
    const std::set<std::string> doubtful{".txt", ".data", ".json", ".db", ".zip"};
    return fs::is_directory(path, absent) ? holdsClassFolders(path)
                                          : readerByExtension(path) != nullptr && !doubtful.contains(extensionOf(path));
}

std::vector<Spec> parsedSpecs(const std::vector<std::string>& texts)
{
    std::vector<Spec> specs;
    std::ranges::transform(texts, std::back_inserter(specs), Spec::parse);
    return specs;
}

} // namespace

void StudyPlan::check() const
{
    if (datasets.empty() || datasets.size() > maxStudyDatasets)
        throw UsageError(phrase("A study takes 1 to %1 data sets, not %2.", maxStudyDatasets, datasets.size()));
    const std::vector<Spec>& learners = experiment.learners;
    if (learners.empty() || learners.size() > maxStudyLearners)
        throw UsageError(phrase("A study takes 1 to %1 learners, not %2.", maxStudyLearners, learners.size()));
    for (const Spec& learner : learners) {
        preparedLearner(experiment.preparation, learner);
        if (std::ranges::count(learners, learner) > 1)
            throw UsageError(phrase("%1 is in the study twice, which would distort the ranks.", learner.text()));
    }
    checkNamesDiffer(learners);
    if (!experiment.plan.splitMethod().uses("repeats"))
        throw UsageError(phrase("A study needs cross-validation or a split."));
}

std::vector<std::string> StudyPlan::datasetNames() const
{
    std::map<fs::path, int> uses;
    for (const fs::path& path : datasets) {
        for (const fs::path& name : std::set{path.stem(), path.filename()})
            ++uses[name];
    }
    std::vector<std::string> names;
    for (const fs::path& path : datasets) {
        const fs::path name = uses[path.stem()] == 1       ? path.stem()
                              : uses[path.filename()] == 1 ? path.filename()
                                                           : path;
        names.push_back(name.string());
    }
    return names;
}

std::vector<std::string> StudyPlan::learnerLabels() const
{
    std::vector<std::string> labels;
    for (Spec learner : experiment.learners) {
        if (learner.parameters.contains(nameKey)) {
            labels.push_back(displayName(learner));
            continue;
        }
        std::erase_if(learner.parameters, [&](const auto& setting) {
            return setting.first != "preset" && std::ranges::all_of(experiment.learners, [&](const Spec& other) {
                       return other.id != learner.id || std::ranges::count(other.parameters, setting) > 0;
                   });
        });
        labels.push_back(learner.text());
    }
    return labels;
}

std::vector<std::string> StudyPlan::command() const
{
    std::vector<std::string> words{"thymus", "study"};
    for (const fs::path& path : datasets)
        words.push_back(path.string());
    for (const Spec& learner : experiment.learners)
        words.insert(words.end(), {"--learner", learner.text()});
    for (const Spec& step : experiment.preparation)
        words.insert(words.end(), {"--filter", step.text()});
    std::ranges::move(experiment.plan.arguments(), std::back_inserter(words));
    std::ranges::move(reading.arguments(), std::back_inserter(words));
    words.insert(words.end(), {"-o", "study"});
    return words;
}

Json StudyPlan::toJson() const
{
    std::vector<std::string> paths(datasets.size());
    std::ranges::transform(datasets, paths.begin(), portableText);
    return {{"datasets", paths}, {"reading", reading.toJson()}, {"experiment", experiment.toJson()}};
}

StudyPlan StudyPlan::fromJson(const Json& json)
{
    const auto paths = json.at("datasets").get<std::vector<std::string>>();
    StudyPlan plan{{paths.begin(), paths.end()},
                   ReadOptions::fromJson(json.at("reading")),
                   Experiment::fromJson(json.at("experiment"))};
    requireStored(paths.size() <= maxStudyDatasets && plan.experiment.learners.size() <= maxStudyLearners,
                  "study size");
    for (const Spec& learner : plan.experiment.learners)
        preparedLearner(plan.experiment.preparation, learner);
    return plan;
}

std::vector<fs::path> datasetsInFolder(const fs::path& folder)
{
    std::vector<fs::path> entries = holdsClassFolders(folder) ? std::vector<fs::path>() : visibleEntriesOf(folder);
    std::erase_if(entries, std::not_fn(looksLikeDataset));
    return entries;
}

std::vector<fs::path> findDatasets(const std::vector<fs::path>& paths)
{
    std::vector<fs::path> found;
    std::set<fs::path> met;
    std::error_code absent;
    const auto add = [&](const fs::path& path) {
        const fs::path real = realPath(path);
        // "photos/" and "." have no name of their own.
        if (met.insert(real).second)
            found.push_back(fs::is_directory(path, absent) ? real : path);
    };
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path, absent) || holdsClassFolders(path)) {
            add(path);
            continue;
        }
        const std::vector<fs::path> entries = datasetsInFolder(path);
        if (entries.empty())
            throw Error(phrase("%1 holds no table such as a .csv, .arff or .xlsx file, and no folders of images.",
                               path.string()));
        std::ranges::for_each(entries, add);
    }
    return found;
}

std::vector<Spec> withBaselineLast(std::vector<Spec> learners)
{
    std::ranges::stable_partition(learners, std::not_fn(isBaseline));
    return learners;
}

ReadOptions withPaperFolds(ReadOptions options)
{
    options.shuffle = options.shuffle || (options.group.empty() && options.time.empty());
    return options;
}

std::vector<StudyPreset> studyPresets()
{
    // The paper imputes, and cuts numbers into ten bins of equal width, for all of its methods.
    std::vector<std::string> wu{"aiswnb:preset=paper", "nb:numeric=width,missing=impute"};
    for (const std::string id : {"cfswnb", "grwnb", "miwnb", "refwnb", "treewnb", "sbc", "rmwnb"})
        wu.push_back(id + ":numeric=width");
    const std::vector<std::string> xie{"nbawkde-awi", "nb:numeric=mdl,missing=impute", "nbawkde", "nba-awi"};
    std::vector<Spec> quick = defaultLearners();
    std::erase_if(quick, isBaseline);
    const EvaluationPlan usualFolds = StudyPlan().experiment.plan;
    return {{"quick", phrase("Quick"), {quick, {}, usualFolds}},
            {"usual",
             phrase("Usual comparison"),
             {parsedSpecs({"aiswnb", "nb", "tree", "forest", "logistic", "knn", "svm"}), {}, usualFolds}},
            {"accurate",
             phrase("Most accurate"),
             {parsedSpecs({"hybrid", "interaction", "forest", "svm"}), {}, usualFolds}},
            {"aiswnb", phrase("Wu and others (2015): AISWNB"), {parsedSpecs(wu), {}, {.repeats = 10}}, true},
            {"xie",
             phrase("Xie, Chen and Ding (2016): kernels"),
             {parsedSpecs(xie), {}, {.method = "split", .repeats = 10}},
             true}};
}

} // namespace thymus
