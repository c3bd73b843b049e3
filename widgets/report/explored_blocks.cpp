#include "widgets/report/explored_blocks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/explain/word_ranking.h"
#include "core/explain/word_shares.h"
#include "core/explore/spread.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/exploration.h"

namespace thymus {
namespace {

Table shortenedForReport(Table table, std::size_t mostLines = 300)
{
    if (table.rows.size() > mostLines) {
        table.note += ' ' + phrase("The first %1 of %2 lines are shown.", mostLines, table.rows.size());
        table.rows.resize(mostLines);
    }
    return table;
}

} // namespace

std::vector<Document::Block> descriptionBlocks(ReportData& data, const RunContext& context)
{
    constexpr std::size_t mostClasses = 7;
    constexpr std::size_t mostLines = 150;
    const std::optional<Dataset>& dataset = data.dataset();
    if (!dataset) {
        return {Document::Paragraph{
            qt(phrase("A file of the data has changed or moved since this run. So the description of the data, the "
                      "effects of the columns and the worked calculation are left out."))}};
    }
    std::optional<RowGroups> classes;
    if (const std::optional<std::size_t> target = dataset->classIndex();
        target && dataset->column(*target).attribute().labels.size() <= mostClasses)
        classes = RowGroups::of(dataset->column(*target), mostClasses);
    return {shortenedForReport(statisticsTable(*dataset, classes, context), mostLines)};
}

std::vector<Document::Block> exploredBlocks(ReportData& data, const std::vector<std::string>& views,
                                            const RunContext& context)
{
    if (views.empty())
        return {};
    const std::optional<Dataset>& dataset = data.dataset();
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

std::vector<Document::Block> rankedWordBlocks(const TrainedModel& trained, ReportData& data, const RunContext& context)
{
    const Schema& schema = *trained.schema;
    const std::optional<DataView> rows = textPredictors(schema).empty() ? std::nullopt : data.rows();
    if (!rows)
        return {};
    const WordRanking ranking = rankWords(*trained.model, *rows, context.withProgress({}));
    if (ranking.empty())
        return {};
    constexpr std::size_t wantedLines = 40;
    Table table = ranking.table(schema, std::max<std::size_t>(1, wantedLines / 2 / schema.classCount()));
    table.title += ": " + displayName(trained.spec);
    return {shortenedForReport(std::move(table))};
}

} // namespace thymus
