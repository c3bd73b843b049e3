#include "app/commands/study_output.h"

#include "app/commands/drawing_support.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/study/study_tables.h"
#include "widgets/report/study_export.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

/// In the order of `studyMeasures`.
std::vector<std::string> studyMeasureKeys()
{
    std::vector<std::string> keys = criterionKeys();
    keys.emplace_back("time");
    return keys;
}

Json studyAsJson(const Study& study, const StudyFocus& focus, const std::vector<std::string>& typed)
{
    const StudySummary accuracy(study, {});
    const StudySummary summary(study, focus);
    Json answer{{"datasets", Json::array()},  {"failed", Json::object()},   {"mean_accuracy", Json::object()},
                {"standings", Json::array()}, {"cells", study.cellCount()}, {"cells_done", study.doneCells()}};
    for (const StudyRow& row : study.rows) {
        if (row.isFinished())
            answer["datasets"].push_back(row.name);
        else if (!row.problems.empty())
            answer["failed"][row.name] = row.problems;
    }
    for (std::size_t learner = 0; learner < summary.standings.size() && !summary.rows.empty(); ++learner) {
        const Spec& spec = study.plan.experiment.learners[learner];
        const auto asTyped = std::ranges::find(typed, spec, Spec::parse);
        const std::string name = asTyped != typed.end() ? *asTyped : spec.text();
        const LearnerStanding& standing = summary.standings[learner];
        answer["mean_accuracy"][name] = accuracy.standings[learner].mean / 100;
        answer["standings"].push_back({{"learner", name},
                                       {"mean", standing.mean / (focus.measure == StudyMeasure::Accuracy ? 100 : 1)},
                                       {"mean_rank", summary.friedman ? summary.friedman->meanRanks[learner] : 1},
                                       {"win_tie_loss", standing.significant.counts},
                                       {"wilcoxon_p", standing.wilcoxonP},
                                       {"holm_p", standing.adjustedP}});
    }
    if (const std::optional<FriedmanTest>& test = summary.friedman)
        answer["friedman"] = {
            {"statistic", test->statistic}, {"p", test->p}, {"critical_difference", test->criticalDifference}};
    return answer;
}

std::string studyAsText(const Study& study, const StudyFocus& focus)
{
    const StudySummary summary(study, focus);
    return joined({studyOverview(study) + '\n', tableAsText(studyGridTable(study, focus, summary)),
                   tableAsText(studyStandingsTable(study, focus, summary)), studyVerdict(study, summary) + '\n'},
                  "\n");
}

} // namespace

void StudyOutput::addTo(const Command& command)
{
    command.choice("--rank-by", measure, studyMeasureKeys(), phrase("The measure to show, rank and test a study by"));
    command.text("--reference", reference,
                 phrase("The learner to compare a study's others with; the first unless given"));
    command.list(
        "--export", exports,
        phrase(
            "A study's tables (.csv, .xlsx, .tex, .md), report (.pdf, .docx, .html) or diagram of ranks (.png, .svg)"));
}

StudyFocus StudyOutput::focus(const StudyPlan& plan) const
{
    const std::vector<std::string> keys = studyMeasureKeys();
    StudyFocus focus{studyMeasures.at(std::ranges::find(keys, measure) - keys.begin())};
    if (reference.empty())
        return focus;
    const Spec wanted = Spec::parse(reference);
    const std::vector<std::string> labels = plan.learnerLabels();
    for (; focus.reference < labels.size(); ++focus.reference) {
        if (plan.experiment.learners[focus.reference] == wanted || labels[focus.reference] == wanted.text())
            return focus;
    }
    throw UsageError(
        phrase("The reference \"%1\" is not in the study. Use one of: %2.", reference, joined(labels, "; ")));
}

void exportStudyTo(const std::vector<std::filesystem::path>& paths, const Study& study, const StudyFocus& focus)
{
    const auto drawing = std::ranges::any_of(paths, studyExportDraws) ? enableDrawing() : nullptr;
    for (const std::filesystem::path& path : paths)
        exportStudy(path, study, focus);
}

void printStudy(const Study& study, const StudyFocus& focus, const std::vector<std::string>& typed,
                const Invocation& call)
{
    if (call.wantsJson())
        call.printJson(studyAsJson(study, focus, typed));
    else
        call.print(studyAsText(study, focus));
}

} // namespace thymus
