#include "widgets/report/model_blocks.h"

#include "core/base/text.h"
#include "core/explain/column_shares.h"
#include "core/explain/textbook.h"
#include "core/learners/catalogue.h"
#include "core/math/softmax.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/model_figures.h"
#include "widgets/plots/tree_figure.h"

namespace thymus {

std::vector<Document::Block> effectBlocks(const Run& run, std::size_t learner, ReportData& data,
                                          const RunContext& context)
{
    const TrainedModel& trained = run.models[learner];
    std::vector<Document::Block> blocks;
    if (const std::optional<DataView> rows = data.rows(); rows && rows->predictorCount() <= maxImportancePredictors) {
        const ColumnEffects effects = columnEffects(*trained.model, *rows, context);
        if (effects.lines.size() > 1)
            blocks.emplace_back(effectsFigure(trained.spec, effects, modelInk(run.experiment.learners, learner)));
    }
    for (const TrainedModel& other : run.models) {
        if (const std::optional<TreeOutline> tree = other.model->summary().tree; tree && !tree->children.empty())
            blocks.emplace_back(treeFigure(other, *tree, usualTreeLevels(*tree)));
    }
    return blocks;
}

std::vector<Document::Block> calculationBlocks(const Run& run, std::size_t learner, ReportData& data)
{
    constexpr std::size_t mostLines = 60;
    constexpr std::size_t mostClasses = 12;
    const TrainedModel& trained = run.models[learner];
    const Schema& schema = *trained.schema;
    const std::optional<DataView> rows = data.rows();
    const std::optional<Explanation> explanation = rows ? trained.model->explain(*rows, 0) : std::nullopt;
    if (!rows || !explanation || explanation->contributions.empty())
        return {};
    const std::vector<double> probabilities = rowProbabilities(*trained.model, *rows, 0);
    const Contrast contrast = Contrast::of(static_cast<Code>(argMax(probabilities)), probabilities);
    std::optional<Calculation> calculation = calculate(*trained.model, *rows, 0, contrast);
    if (!calculation)
        return {};

    const std::string name = displayName(trained.spec);
    std::string lead = phrase("%1, fitted on all rows, calculates the probabilities of row 1 as follows.", name);
    std::vector<Contribution>& parts = calculation->explanation.contributions;
    // Several terms for one column mean nothing to a reader.
    if (std::vector<Contribution> columns = sharedAmongColumns(parts, *rows, 0); columns.size() < parts.size()) {
        parts = pooledByPredictors(schema, std::move(columns), contrast);
        lead += ' ' + phrase("Each line adds up the weighted terms of one column. An interaction is shared equally "
                             "among its columns.");
    }
    if (parts.size() > mostLines || schema.classCount() > mostClasses) {
        return {Document::Paragraph{
            qt(phrase("The calculation of %1 is too long for a report. Export it from the Explain page.", name))}};
    }
    std::vector<Document::Block> blocks{Document::Paragraph{qt(lead)}};
    const auto add = [&](Table table) {
        table.title = name + ": " + table.title;
        blocks.emplace_back(std::move(table));
    };
    const auto tables = trained.model->probabilityTables();
    if (tables)
        add(productTable(schema, *tables, *explanation));
    add(calculationTable(schema, *calculation));
    if (!tables)
        add(posteriorTable(schema, *calculation));
    return blocks;
}

} // namespace thymus
