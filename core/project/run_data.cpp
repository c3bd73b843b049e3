#include "core/project/run_data.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/edits/edit_recipe.h"

namespace thymus {

RunData readRunData(const Run& run, const RunContext& context)
{
    const RunContext quiet = context.withOwnWarnings().withProgress({});
    if (run.source.hash(quiet) != run.dataHash)
        throw Error(phrase("%1 has changed since this run. Train again.", run.source.path.filename().string()));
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

} // namespace thymus
