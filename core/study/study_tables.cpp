#include "core/study/study_tables.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/eval/comparison.h"
#include "core/filters/preparation.h"

#include <algorithm>

namespace thymus {
namespace {

std::string gridCellText(const StudyRow& row, std::size_t learner, const StudyFocus& focus)
{
    const StudyCellPtr& cell = row.cells[learner];
    if (!cell)
        return row.problems.empty() ? "" : phrase("failed");
    std::string text = measureText(focus.measure, measureOf(*cell, focus.measure));
    if (const double spread = spreadOf(*cell, focus.measure); !std::isnan(spread))
        text += " ± " + measureText(focus.measure, spread);
    const StudyCellPtr& reference = row.cells[focus.reference];
    const Outcome outcome = reference ? outcomeOf(*cell, *reference, focus.measure) : Outcome::Tie;
    // The mark goes first, so that numbers set to the right stay in line.
    return outcome == Outcome::Tie || outcome == Outcome::Untested
               ? text
               : std::string(outcome == Outcome::Win ? betterMark : worseMark) + ' ' + text;
}

std::vector<std::string> headerOfLearners(const Study& study, std::string corner)
{
    std::vector<std::string> header = study.plan.learnerLabels();
    header.insert(header.begin(), std::move(corner));
    return header;
}

bool hasOneTestSet(const Study& study)
{
    const EvaluationPlan& plan = study.plan.experiment.plan;
    return plan.repeats == 1 && !plan.splitMethod().uses("folds");
}

std::string studyTestName(const Study& study)
{
    return hasOneTestSet(study) ? phrase("paired t-test over the test rows") : phrase("corrected resampled t-test");
}

std::string exactOrBlank(double value)
{
    return std::isnan(value) ? "" : formatNumber(value);
}

std::vector<Table> allStudyTables(const Study& study, const StudyFocus& first)
{
    std::vector<Table> tables;
    for (const StudyMeasure measure : studyMeasures) {
        const StudyFocus focus{measure, first.reference};
        const StudySummary summary(study, focus);
        tables.insert(measure == first.measure ? tables.begin() : tables.end(),
                      {studyStandingsTable(study, focus, summary), studyGridTable(study, focus, summary)});
    }
    if (study.plan.experiment.learners.size() > 1)
        tables.push_back(studyPairsTable(study, first.measure));
    tables.push_back(studyDatasetsTable(study));
    return tables;
}

} // namespace

Table studyGridTable(const Study& study, const StudyFocus& focus, const StudySummary& summary)
{
    Table table{phrase("%1 by data set", measureName(focus.measure)), headerOfLearners(study, phrase("Data set"))};
    for (const StudyRow& row : study.rows) {
        table.rows.push_back({row.name});
        for (std::size_t learner = 0; learner < row.cells.size(); ++learner)
            table.rows.back().push_back(gridCellText(row, learner, focus));
    }
    const std::size_t counted = summary.rows.size();
    table.rows.push_back({counted == study.rows.size() ? phrase("Mean") : phrase("Mean of %1", counted)});
    for (const LearnerStanding& standing : summary.standings)
        table.rows.back().push_back(measureText(focus.measure, standing.mean));
    if (focus.measure == StudyMeasure::Time) {
        table.note = phrase("Elapsed time for all folds, on the computer that calculated the result.");
    } else if (summary.standings.size() > 1) {
        table.note = phrase("%1 better and %2 worse than %3 (%4, 5% level).", betterMark, worseMark,
                            table.header[focus.reference + 1], studyTestName(study));
        if (!hasOneTestSet(study))
            table.note = phrase("± is the standard deviation over folds.") + ' ' + table.note;
    }
    return table;
}

Table studyStandingsTable(const Study& study, const StudyFocus& focus, const StudySummary& summary)
{
    const std::vector<std::string> labels = study.plan.learnerLabels();
    Table table{phrase("%1: ranks and wins", measureName(focus.measure)),
                {phrase("Learner"), phrase("Mean"), phrase("Mean rank"), phrase("Win/tie/loss"),
                 phrase("Ahead/level/behind"), phrase("Wilcoxon p"), phrase("Holm p")}};
    for (const std::size_t learner : summary.ranking()) {
        const LearnerStanding& standing = summary.standings[learner];
        const bool compared = !std::isnan(standing.wilcoxonP);
        table.rows.push_back({labels[learner], measureText(focus.measure, standing.mean),
                              summary.friedman ? formatFixed(summary.friedman->meanRanks[learner], 2) : "–",
                              compared && focus.measure != StudyMeasure::Time ? standing.significant.text() : "–",
                              compared ? standing.plain.text() : "–", pValueText(standing.wilcoxonP),
                              pValueText(standing.adjustedP)});
    }
    if (summary.friedman) {
        table.note = phrase("Each learner against %1. A win or a loss is a data set on which the difference is "
                            "significant. Ahead and behind count all differences, significant or not.",
                            labels[focus.reference]);
    }
    return table;
}

Table studyPairsTable(const Study& study, StudyMeasure measure)
{
    Table table{phrase("%1: all pairs", measureName(measure)), headerOfLearners(study, phrase("Learner"))};
    const std::size_t count = study.plan.experiment.learners.size();
    table.rows.assign(count, std::vector<std::string>(count + 1, "–"));
    for (std::size_t learner = 0; learner < count; ++learner) {
        table.rows[learner][0] = table.header[learner + 1];
        for (std::size_t other = 0; other < learner; ++other) {
            Tally tally = tallyOf(study, learner, other, measure);
            table.rows[learner][other + 1] = tally.text();
            std::ranges::reverse(tally.counts);
            table.rows[other][learner + 1] = tally.text();
        }
    }
    table.note = phrase("Win/tie/loss of the row's learner against the column's.");
    return table;
}

Table studyDatasetsTable(const Study& study)
{
    Table table{phrase("Data sets"),
                {phrase("Data set"), phrase("Class"), phrase("Set aside"), phrase("Fingerprint"), phrase("Rows"),
                 phrase("Predictors"), phrase("Classes")}};
    table.textColumns = 4;
    std::vector<std::string> problems;
    for (const StudyRow& row : study.rows) {
        std::ranges::copy(row.problems, std::back_inserter(problems));
        if (!row.fingerprint.empty()) {
            table.rows.push_back({row.name, row.className, joined(row.ignoredColumns), row.fingerprint.substr(0, 10),
                                  std::to_string(row.rows), std::to_string(row.predictors),
                                  std::to_string(row.classes)});
        }
    }
    table.note = joined(problems, " ");
    return table;
}

Table studyResultsTable(const Study& study)
{
    Table table{
        phrase("Results"),
        {"dataset", "learner", "accuracy", "accuracy_sd", "auc", "auc_sd", "log_loss", "log_loss_sd", "seconds"}};
    table.textColumns = 2;
    for (const StudyRow& row : study.rows) {
        for (std::size_t learner = 0; learner < row.cells.size(); ++learner) {
            if (const StudyCellPtr& cell = row.cells[learner]) {
                table.rows.push_back(
                    {row.name, study.plan.experiment.learners[learner].text(), exactOrBlank(cell->scores.accuracy),
                     exactOrBlank(spreadOf(*cell, StudyMeasure::Accuracy) / 100), exactOrBlank(cell->scores.auc),
                     exactOrBlank(spreadOf(*cell, StudyMeasure::Auc)), exactOrBlank(cell->scores.logLoss),
                     exactOrBlank(spreadOf(*cell, StudyMeasure::LogLoss)), exactOrBlank(cell->seconds)});
            }
        }
    }
    return table;
}

std::string studyOverview(const Study& study, bool withProgress)
{
    const Experiment& experiment = study.plan.experiment;
    const std::string size = phrase("Data sets × learners: %1 × %2", study.rows.size(), experiment.learners.size());
    if (withProgress && study.doneCells() < study.cellCount())
        return phrase("%1; %2 of %3 cells done", size, study.doneCells(), study.cellCount());
    return size + "; " + experiment.plan.description();
}

std::string studyVerdict(const Study& study, const StudySummary& summary)
{
    if (!summary.friedman)
        return {};
    const FriedmanTest& test = *summary.friedman;
    const std::vector<std::string> labels = study.plan.learnerLabels();
    const std::vector<std::size_t> order = summary.ranking();
    const double bestRank = test.meanRanks[order.front()];
    std::vector<std::string> best;
    std::vector<std::string> close;
    for (const std::size_t learner : order) {
        if (test.meanRanks[learner] - bestRank <= test.criticalDifference)
            (test.meanRanks[learner] == bestRank ? best : close).push_back(labels[learner]);
    }
    if (summary.rows.size() == 1)
        return phrase("Best on the one data set: %1. Tests of ranks need several data sets.", joined(best));

    const std::string leader = phrase("Best mean rank over %1 data sets: %2.", summary.rows.size(), joined(best));
    const std::string evidence = phrase("Friedman statistic %1, p %2", formatFixed(test.statistic, 2),
                                        (test.p < 0.001 ? "" : "= ") + pValueText(test.p));
    if (test.p >= significanceLevel)
        return leader + ' ' + phrase("The differences in rank are not significant (%1).", evidence);
    const std::string gap = formatFixed(test.criticalDifference, 2);
    return leader + ' ' + phrase("The learners differ significantly (%1).", evidence) + ' ' +
           (close.empty() ? phrase("All other mean ranks are worse by more than the critical difference of %1.", gap)
                          : phrase("Within the critical difference of %1: %2.", gap, joined(close)));
}

std::string studyMethodText(const Study& study)
{
    const Experiment& experiment = study.plan.experiment;
    std::vector<std::string> learners;
    std::ranges::transform(experiment.learners, std::back_inserter(learners), &Spec::text);
    std::string text = phrase("These learners were evaluated with Thymus %1 on the same test rows, using %2: %3.",
                              THYMUS_VERSION, experiment.plan.description(), joined(learners, "; "));
    std::vector<std::string> steps;
    std::ranges::transform(experiment.preparation, std::back_inserter(steps), stepText);
    if (!steps.empty())
        text += ' ' + phrase("The rows were first prepared by these steps: %1.", joined(steps, "; "));
    for (const StudyRow& row : study.rows) {
        if (!row.foldsNote.empty())
            text += ' ' + phrase("%1 has other folds. %2", row.name, row.foldsNote);
    }
    text +=
        ' ' +
        phrase("Every model was fitted on the training rows alone, and scores are over the pooled test predictions.");
    if (learners.size() > 1) {
        text += ' ' + phrase("Differences on one data set were tested at the 5% level with the %1.",
                             studyTestName(study) + (hasOneTestSet(study) ? "" : " (Nadeau and Bengio, 2003)"));
    }
    if (learners.size() > 1 && study.finishedRows().size() > 1) {
        text += ' ' + phrase("Across data sets they were tested with Wilcoxon's signed ranks, Friedman's test and "
                             "Nemenyi's critical difference (Demšar, 2006).");
    }
    return text;
}

void writeStudyTables(const std::filesystem::path& path, const Study& study, const StudyFocus& focus)
{
    const std::string extension = extensionOf(path);
    if (extension == ".csv") {
        writeTableFile(path, studyResultsTable(study));
        return;
    }
    std::vector<Table> tables = allStudyTables(study, focus);
    if (extension == ".xlsx") {
        tables.push_back(studyResultsTable(study));
        writeTablesAsXlsx(path, tables);
        return;
    }
    std::vector<std::string> parts;
    parts.reserve(tables.size());
    for (const Table& table : tables)
        parts.push_back(extension == ".tex" ? tableAsLatex(table)
                                            : "## " + table.title + "\n\n" + tableAsMarkdown(table));
    writeFile(path, joined(parts, "\n"));
}

} // namespace thymus
