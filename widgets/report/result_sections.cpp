#include "widgets/report/result_sections.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/diagnostic_tables.h"
#include "core/report/result_tables.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/score_figures.h"

#include <QCoreApplication>

#include <algorithm>

namespace thymus {
namespace {

using ResultBlocks = std::vector<Document::Block>;

struct SectionText {
    Q_DECLARE_TR_FUNCTIONS(SectionText)
};

ResultFocus bestFocus(const ResultSource& source)
{
    return ResultFocus::of(source.run, source.run.evaluation.ranking().front(), source.settings);
}

Figure bestChart(const ResultSource& source, const std::string& key)
{
    return std::ranges::find(resultCharts(), key, &ResultChart::key)->draw(source.run, bestFocus(source));
}

void addUnlessEmpty(ResultBlocks& blocks, Table table)
{
    if (!table.rows.empty())
        blocks.emplace_back(std::move(table));
}

ResultBlocks scoreBlocks(const ResultSource& source)
{
    const Evaluation& evaluation = source.run.evaluation;
    const ResultFocus focus = bestFocus(source);
    ResultBlocks blocks{leaderboardTable(evaluation, focus.decisions, focus.options.scores)};
    addUnlessEmpty(blocks, averagesTable(evaluation, focus.decisions, focus.options.scores));
    blocks.emplace_back(scoreBarsFigure(source.run, focus));
    return blocks;
}

ResultBlocks foldBlocks(const ResultSource& source)
{
    const Evaluation& evaluation = source.run.evaluation;
    if (!hasFoldScores(evaluation))
        return {};
    const ResultFocus focus = bestFocus(source);
    return {foldsOfModelsTable(evaluation, focus.decisions),
            foldTable(evaluation, evaluation.results[focus.learner], focus.decisions, focus.options.scores),
            foldsFigure(source.run, focus)};
}

ResultBlocks rocBlocks(const ResultSource& source)
{
    ResultBlocks blocks{bestChart(source, "roc")};
    if (source.run.evaluation.schema->classCount() > 2)
        blocks.emplace_back(bestChart(source, "roc-by-class"));
    return blocks;
}

ResultBlocks errorBlocks(const ResultSource& source)
{
    constexpr std::size_t widestMatrix = 40;
    const Evaluation& evaluation = source.run.evaluation;
    const Schema& schema = *evaluation.schema;
    const ResultFocus focus = bestFocus(source);
    ResultBlocks blocks;
    for (const std::size_t learner : evaluation.ranking()) {
        const LearnerResult& result = evaluation.results[learner];
        if (isBaseline(result.spec) && learner != focus.learner)
            continue;
        const Confusion confusion = testConfusion(evaluation, result, focus.decisions);
        if (schema.classCount() <= widestMatrix)
            blocks.emplace_back(confusionTable(schema, confusion, displayName(result.spec)));
        blocks.emplace_back(confusionFigure(source.run, ResultFocus::of(source.run, learner, source.settings)));
        if (schema.classCount() <= widestMatrix || learner == focus.learner)
            blocks.emplace_back(classTable(schema, confusion, result.metrics, displayName(result.spec)));
    }
    return blocks;
}

ResultBlocks diagnosticBlocks(const ResultSource& source)
{
    const Evaluation& evaluation = source.run.evaluation;
    const ResultFocus focus = bestFocus(source);
    ResultBlocks blocks;
    addUnlessEmpty(blocks, diagnosticsOfModelsTable(evaluation, focus.decisions));
    addUnlessEmpty(blocks, deLongTable(evaluation, focus.learner));
    if (evaluation.schema->classCount() == 2)
        blocks.emplace_back(bestChart(source, "decision-curve"));
    return blocks;
}

ResultBlocks subgroupBlocks(const ResultSource& source)
{
    const Run& run = source.run;
    const ResultFocus focus = bestFocus(source);
    if (std::ranges::count(subgroupColumns(run), focus.options.subgroupsBy) == 0)
        return {};
    try {
        const Subgroups subgroups =
            subgroupsOf(run, readRunData(run, source.context), focus.options.subgroupsBy, source.context);
        ResultBlocks blocks;
        for (const std::size_t learner : run.evaluation.ranking()) {
            if (!isBaseline(run.experiment.learners[learner]))
                blocks.emplace_back(
                    subgroupTable(run.evaluation, run.evaluation.results[learner], focus.decisions, subgroups));
        }
        return blocks;
    } catch (const Error& refusal) {
        const std::string reason = phrase("The scores by subgroup are left out. %1", refusal.what());
        source.context.warn(reason);
        return {Document::Paragraph{qt(reason)}};
    }
}

ResultBlocks learningCurveBlocks(const ResultSource& source)
{
    const ResultFocus focus = bestFocus(source);
    const LearningCurve* curve = focus.options.learningCurveOf(source.run);
    if (curve == nullptr)
        return {};
    return {learningCurveFigure(source.run, focus), learningCurveTable(source.run.evaluation, *curve)};
}

ResultBlocks comparedRunBlocks(const ResultSource& source)
{
    const RunComparison comparison = RunComparison::of(source.runs, source.settings);
    if (comparison.entries.size() < 2)
        return {};
    return {comparison.settingsTable(), comparison.scoresTable(), runsFigure(comparison)};
}

ResultBlocks curveBlocks(const ResultSource& source)
{
    return {bestChart(source, "precision-recall"), bestChart(source, "lift"), bestChart(source, "calibration")};
}

ResultBlocks significanceBlocks(const ResultSource& source)
{
    if (source.run.comparisons.empty())
        return {};
    return {comparisonTable(source.run), bestChart(source, "significance")};
}

} // namespace

std::vector<ResultSection> resultSections()
{
    return {{"scores", SectionText::tr("Scores"), scoreBlocks},
            {"runs", SectionText::tr("Runs compared"), comparedRunBlocks},
            {"roc", SectionText::tr("ROC curves"), rocBlocks},
            {"errors", SectionText::tr("Confusion matrices"), errorBlocks},
            {"diagnostics", SectionText::tr("Diagnostic scores"), diagnosticBlocks},
            {"subgroups", SectionText::tr("Subgroups"), subgroupBlocks},
            {"curves", SectionText::tr("Precision, lift and calibration"), curveBlocks},
            {"folds", SectionText::tr("Scores by fold"), foldBlocks},
            {"significance", SectionText::tr("Significance"), significanceBlocks},
            {"learning-curve", SectionText::tr("Learning curve"), learningCurveBlocks}};
}

} // namespace thymus
