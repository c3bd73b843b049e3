#pragma once

#include "core/project/run.h"

namespace thymus {

/// A card on the Models page.
struct ModelChoice {
    Spec spec;
    bool ticked = false;

    bool operator==(const ModelChoice&) const = default;
};

/// Everything that the user has set: one value, which undo swaps and a project stores.
struct Settings {
    DataSource source;
    Preparation preparation;
    std::vector<ModelChoice> models = cardsFor({});
    EvaluationPlan plan;
    /// For the next run.
    DecisionSettings decision;
    /// By a run's id, where the user has changed them since it finished.
    std::map<std::string, DecisionSettings> runDecisions = {};
    /// Each page's own state, as JSON text under the page's id.
    std::map<std::string, std::string> pages = {};

    /// Null if the page has stored nothing. It may come from a damaged file.
    Json pageState(const std::string& page) const;
    const DecisionSettings& decisionOf(const Run& run) const;
    /// The words that repeat the run, with its positive class, costs and thresholds.
    std::vector<std::string> commandFor(const Run& run, Run::Paths paths = Run::Paths::Whole) const;
    /// The ticked models and the baseline.
    Experiment experiment() const;
    /// A card for each learner in the catalogue, with these ticked; the default set if there are none.
    static std::vector<ModelChoice> cardsFor(const std::vector<Spec>& ticked);

    bool operator==(const Settings&) const = default;
};

struct Project {
    Settings settings;
    /// Of the data when the project was saved, to notice that it has changed.
    std::string dataHash;
    std::vector<RunPtr> runs;
    /// The results of its study, as JSON text; null if it has none. Like runs, they are not undone.
    std::shared_ptr<const std::string> study = {};
};

inline constexpr const char* projectExtension = ".thymus";

void writeProjectFile(const std::filesystem::path& path, const Project& project);
/// If the data has moved along with the project, the paths follow it.
Project readProjectFile(const std::filesystem::path& path);
/// Lets `update` see what the file holds, if anything, and writes what it returns. Other programs wait meanwhile.
void updateProjectFile(const std::filesystem::path& path, const std::function<Project(std::optional<Project>)>& update);

} // namespace thymus
