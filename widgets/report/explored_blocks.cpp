#include "widgets/report/explored_blocks.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/explain/word_ranking.h"
#include "core/explain/word_shares.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/exploration.h"

namespace thymus {
namespace {

std::optional<Dataset> datasetOfRun(const Run& run, const RunContext& context)
{
    try {
        if (fileHash(run.source.path, context) != run.dataHash)
            return std::nullopt;
        return readTable(run.source.path, run.source.options, context.withOwnWarnings()).dataset;
    } catch (const Error&) {
        return std::nullopt;
    }
}

Table shortenedForReport(Table table)
{
    constexpr std::size_t mostLines = 300;
    if (table.rows.size() > mostLines) {
        table.note += ' ' + phrase("The first %1 of %2 lines are shown.", mostLines, table.rows.size());
        table.rows.resize(mostLines);
    }
    return table;
}

} // namespace

std::vector<Document::Block> exploredBlocks(const Run& run, const std::vector<std::string>& views,
                                            const RunContext& context)
{
    if (views.empty())
        return {};
    const std::optional<Dataset> dataset = datasetOfRun(run, context);
    if (!dataset) {
        const std::string reason =
            phrase("The views of the data are left out, because a file has changed or moved since this run.");
        context.warn(reason);
        return {Document::Paragraph{qt(reason)}};
    }
    std::vector<Document::Block> blocks;
    for (const std::string& view : views) {
        try {
            Exploration found = explore(*dataset, Spec::parse(view), context);
            if (found.figure)
                blocks.emplace_back(std::move(found.figure->figure));
            blocks.emplace_back(shortenedForReport(std::move(found.table)));
        } catch (const Error& refusal) {
            context.warn(phrase("The view \"%1\" is left out of the report. %2", view, refusal.what()));
        }
    }
    return blocks;
}

std::vector<Document::Block> rankedWordBlocks(const Run& run, std::size_t learner, const RunContext& context)
{
    const Schema& schema = *run.evaluation.schema;
    if (textPredictors(schema).empty() || learner >= run.models.size())
        return {};
    const std::optional<Dataset> dataset = datasetOfRun(run, context);
    if (!dataset || !dataset->classIndex())
        return {};
    const DataView rows(*dataset);
    if (rows.schema().predictorNames() != schema.predictorNames() || rows.schema().classes() != schema.classes())
        return {};
    const WordRanking ranking = rankWords(*run.models[learner].model, rows, context.withProgress({}));
    if (ranking.empty())
        return {};
    constexpr std::size_t wantedLines = 40;
    Table table = ranking.table(schema, std::max<std::size_t>(1, wantedLines / 2 / schema.classCount()));
    table.title += ": " + displayName(run.models[learner].spec);
    return {shortenedForReport(std::move(table))};
}

} // namespace thymus
