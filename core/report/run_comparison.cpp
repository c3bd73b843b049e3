#include "core/report/run_comparison.h"

#include "core/base/text.h"
#include "core/filters/preparation.h"
#include "core/io/edits/edit_text.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/score_tables.h"

#include <algorithm>

namespace thymus {
namespace {

using Traits = std::vector<std::string>;

std::string briefPlanText(const Run& run)
{
    const EvaluationPlan& plan = run.evaluation.plan;
    const SplitMethod& method = plan.splitMethod();
    const std::string text = method.uses("folds")   ? phrase("%1 folds", plan.folds)
                             : method.uses("split") ? phrase("%1/%2 split", plan.trainPercent, 100 - plan.trainPercent)
                             : plan.usesTestFile()
                                 ? phrase("tested on %1", std::filesystem::path(plan.testFile).filename().string())
                                 : method.name;
    return plan.repeats > 1 ? phrase("%1, %2 repeats", text, plan.repeats) : text;
}

/// Its method, such as "SMOTE", unless another step of these runs has the same one.
std::string briefStepText(const Spec& step, const std::vector<const Run*>& runs)
{
    const auto brief = [](const Spec& one) {
        const std::string method = methodText(one);
        return one.parameters.contains("method") ? method.substr(0, method.find(", ")) : stepEntry(one.id).name;
    };
    for (const Run* run : runs) {
        for (const Spec& other : run->experiment.preparation) {
            if (stepText(other) != stepText(step) && brief(other) == brief(step))
                return stepText(step);
        }
    }
    return brief(step);
}

template <class Range, class Describe>
Traits traitsOfEach(const Range& items, Describe describe)
{
    Traits traits;
    std::ranges::transform(items, std::back_inserter(traits), describe);
    return traits;
}

/// How `run` differs from the other runs on its file.
Traits differencesOf(const Run& run, const std::vector<const Run*>& runs)
{
    Traits parts;
    const auto notSharedByAll = [&](const Run& one, const auto& traitsOf) {
        Traits own = traitsOf(one);
        std::erase_if(own, [&](const std::string& trait) {
            return std::ranges::all_of(
                runs, [&](const Run* other) { return std::ranges::count(traitsOf(*other), trait) > 0; });
        });
        return own;
    };
    const auto addList = [&](const auto& traitsOf, const auto& word) {
        if (const Traits own = notSharedByAll(run, traitsOf); !own.empty())
            parts.push_back(word(listedBriefly(own, 2)));
    };
    const auto add = [&](const auto& textOf) {
        if (!textOf(run).empty())
            addList([&](const Run& one) { return Traits{textOf(one)}; }, std::identity());
    };
    add([](const Run& one) { return phrase("class %1", one.evaluation.schema->target->name); });
    add(briefPlanText);
    add([](const Run& one) { return phrase("seed %1", one.experiment.plan.seed); });
    add([](const Run& one) { return one.source.options.shuffle ? phrase("plain folds") : ""; });

    const auto steps = [&](const Run& one) {
        return traitsOfEach(one.experiment.preparation, [&](const Spec& step) { return briefStepText(step, runs); });
    };
    addList(steps, std::identity());
    Traits lacked;
    for (const Run* other : runs) {
        for (const std::string& step : notSharedByAll(run, steps).empty() ? notSharedByAll(*other, steps) : Traits()) {
            if (std::ranges::count(lacked, step) == 0)
                lacked.push_back(step);
        }
    }
    if (!lacked.empty())
        parts.push_back(phrase("without %1", listedBriefly(lacked, 2)));

    addList([](const Run& one) { return traitsOfEach(one.source.options.edits, describeEdit); }, std::identity());
    addList([](const Run& one) { return one.ignoredColumns; },
            [](const std::string& names) { return phrase("%1 ignored", names); });
    addList([](const Run& one) { return traitsOfEach(one.experiment.learners, displayName); },
            [](const std::string& names) { return phrase("with %1", names); });
    add([](const Run& one) {
        return one.experiment.plan.criterion ? phrase("ranked by %1", criterionName(one.evaluation.criterion())) : "";
    });
    return parts;
}

std::string defaultRunText(const Run& run, const std::vector<RunPtr>& runs)
{
    std::vector<const Run*> sameFile;
    for (const RunPtr& other : runs) {
        if (other->source.path == run.source.path)
            sameFile.push_back(other.get());
    }
    Traits parts = differencesOf(run, sameFile);
    const bool alike = parts.empty();
    if (alike || sameFile.size() < runs.size())
        parts.insert(parts.begin(), run.source.path.filename().string());
    // "2027-01-04T18:46:10" has its time of day from place 11.
    if (alike && run.finishedAt.size() >= 16)
        parts.push_back(run.finishedAt.substr(11, 5));
    return joined(parts);
}

} // namespace

std::vector<std::string> runNames(const std::vector<RunPtr>& runs, const ResultOptions& options)
{
    std::vector<std::string> names;
    for (const RunPtr& run : runs) {
        const auto renamed = options.runNames.find(run->id);
        const std::string& given = renamed == options.runNames.end() ? run->name : renamed->second;
        names.push_back(given.empty() ? phrase("Run %1: %2", names.size() + 1, defaultRunText(*run, runs))
                        : std::ranges::count(names, given) == 0 ? given
                                                                : phrase("%1 (run %2)", given, names.size() + 1));
    }
    return names;
}

RunComparison RunComparison::of(const std::vector<RunPtr>& runs, const Settings& settings)
{
    const ResultOptions options = ResultOptions::of(settings);
    const std::vector<std::string> names = runNames(runs, options);
    RunComparison comparison{{}, options.scores, {}};
    for (std::size_t place = 0; place < runs.size(); ++place) {
        const Evaluation& evaluation = runs[place]->evaluation;
        if (std::ranges::count(options.comparedRuns, runs[place]->id) == 0)
            continue;
        const DecisionSettings& decisions = settings.decisionOf(*runs[place]);
        Entry entry{runs[place], names[place], decisions,
                    decisions.decisionFor(evaluation, evaluation.results.front().spec).positive};
        for (const LearnerResult& result : evaluation.results)
            entry.metrics.push_back(testMetrics(evaluation, result, decisions));
        comparison.entries.push_back(std::move(entry));
        comparison.choice = comparison.choice.with(evaluation.criterion());
    }
    if (comparison.entries.empty())
        return comparison;
    // One run that ranks by AUC is enough: a run that balances the classes gives up accuracy on purpose.
    Criterion criterion = Criterion::Accuracy;
    for (const Entry& entry : comparison.entries)
        criterion = std::max(criterion, entry.run->evaluation.criterion());
    const std::vector<ScoreColumn> columns = comparison.choice.columns();
    const auto chosen = std::ranges::find(columns, options.comparedScore, &ScoreColumn::name);
    comparison.charted = chosen != columns.end() ? *chosen : ScoreChoice{.keys = {}}.with(criterion).columns().front();
    return comparison;
}

std::string RunComparison::choiceNote() const
{
    Traits positives;
    for (const Entry& entry : entries) {
        const std::string name = quotedBriefly(entry.run->evaluation.schema->classes()[entry.positive]);
        if (std::ranges::count(positives, name) == 0)
            positives.push_back(name);
    }
    return choice.note(positives.size() == 1 ? positives.front() : phrase("that of each run: %1", joined(positives)));
}

Table RunComparison::scoresTable() const
{
    const std::vector<ScoreColumn> columns = choice.columns();
    const bool thresholds = std::ranges::any_of(
        entries, [](const Entry& entry) { return hasThresholds(entry.run->evaluation, entry.decisions); });
    Table table{phrase("Scores of the compared runs"), {phrase("Run"), phrase("Model")}, {}, 2};
    std::ranges::transform(columns, std::back_inserter(table.header), &ScoreColumn::header);
    if (thresholds)
        table.header.push_back(phrase("Threshold"));
    table.note = trimmed(choiceNote() + ' ' +
                         phrase("The differences between runs are not tested, because their test rows can differ."));
    for (const Entry& entry : entries) {
        const Evaluation& evaluation = entry.run->evaluation;
        for (const std::size_t place : evaluation.ranking()) {
            const Spec& spec = evaluation.results[place].spec;
            table.rows.push_back({entry.name, displayName(spec)});
            for (const ScoreColumn& column : columns)
                table.rows.back().push_back(column.text(column.of(entry.metrics[place], entry.positive)));
            if (thresholds)
                table.rows.back().push_back(thresholdCell(evaluation, spec, entry.decisions));
        }
    }
    return table;
}

Table RunComparison::settingsTable() const
{
    Table table{phrase("Settings of the compared runs"), {phrase("Run"), phrase("Data"), phrase("Method")}, {}, 3};
    for (const Entry& entry : entries) {
        const Run& run = *entry.run;
        const Schema& schema = *run.evaluation.schema;
        const Traits steps = traitsOfEach(run.experiment.preparation, stepText);
        const std::string evaluation = phrase("Evaluated with %1.", run.evaluation.plan.description());
        table.rows.push_back({entry.name,
                              phrase("%1: %2 rows, %3 predictors, class %4", run.source.path.filename().string(),
                                     run.rowCount, schema.predictors.size(), schema.target->name),
                              steps.empty() ? evaluation : phrase("%1 %2.", evaluation, joined(steps, "; "))});
    }
    return table;
}

} // namespace thymus
