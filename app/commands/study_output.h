#pragma once

#include "app/commands/command.h"
#include "core/study/study_summary.h"

namespace thymus {

/// How `study` and `report` look at a study, and where they export it.
struct StudyOutput {
    std::string measure = "accuracy";
    std::string reference;
    std::vector<std::string> exports;

    void addTo(const Command& command);
    /// Throws `UsageError` for a reference that is not in the plan.
    StudyFocus focus(const StudyPlan& plan) const;
    bool operator==(const StudyOutput&) const = default;
};

void exportStudyTo(const std::vector<std::filesystem::path>& paths, const Study& study, const StudyFocus& focus);
/// `typed` are the learners as the user wrote them.
void printStudy(const Study& study, const StudyFocus& focus, const std::vector<std::string>& typed,
                const Invocation& call);

} // namespace thymus
