#include "core/project/run_data.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/eval/learning_curve.h"
#include "core/io/edits/edit_recipe.h"

#include <algorithm>

namespace thymus {
namespace {

Error changedSinceRun(const std::filesystem::path& file)
{
    return Error(phrase("%1 has changed since this run. Train again.", file.filename().string()));
}

} // namespace

RunData readRunData(const Run& run, const RunContext& context)
{
    const RunContext quiet = context.withOwnWarnings().withProgress({});
    if (run.source.hash(quiet) != run.dataHash)
        throw changedSinceRun(run.source.path);
    const LoadedTable table = readTable(run.source.path, run.source.options, quiet);
    return {table.dataset, table.edited};
}

ReadOptions testFileReading(const DataSource& source)
{
    ReadOptions reading = source.options.withoutRoles();
    reading.sheet.clear();
    reading.member.clear();
    reading.types.clear();
    reading.edits.clear();
    return reading;
}

MatchedRows readTestFile(const EvaluationPlan& plan, const DataSource& source, const DataView& training,
                         const EditedTable* edited, const RunContext& context)
{
    if (plan.testFile.empty())
        throw Error(phrase("Choose a test file, or another way to evaluate."));
    const MatchOptions matching{.allowMissingColumns = plan.allowMissingColumns,
                                .edits = EditRecipe::of(edited, training.schema()),
                                .ranges = valueRangesOf(training)};
    return readMatching(plan.testFile, training.sharedSchema(), testFileReading(source), matching, context.child(0));
}

std::optional<MatchedRows> readTestFileAgain(const Run& run, const RunData& data, const RunContext& context)
{
    const EvaluationPlan& plan = run.experiment.plan;
    if (!plan.usesTestFile())
        return std::nullopt;
    MatchedRows file =
        readTestFile(plan, run.source, DataView(data.dataset), data.edited.get(), context.withOwnWarnings());
    const DataView labelled = file.rows.labelledRows();
    if (!std::ranges::equal(labelled.labels(), run.evaluation.rows.truth) ||
        !std::ranges::equal(labelled.sourceRows(), run.evaluation.rows.sourceRows))
        throw changedSinceRun(plan.testFile);
    return file;
}

LearningCurve learningCurveOf(const Run& run, const RunData& data, const RunContext& context)
{
    const std::optional<MatchedRows> file = readTestFileAgain(run, data, context);
    return learningCurve(tiedRows(data.dataset, run.source, context.withOwnWarnings()),
                         file ? std::optional(file->rows) : std::nullopt, run.experiment, run.evaluation.criterion(),
                         context);
}

} // namespace thymus
