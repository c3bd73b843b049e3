#include "widgets/report/result_sections.h"

#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/result_tables.h"
#include "widgets/plots/result_figures.h"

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
    const Evaluation& evaluation = source.run.evaluation;
    const std::size_t best = evaluation.ranking().front();
    return {best,
            source.settings.decisionOf(source.run).decisionFor(evaluation, evaluation.results[best].spec).positive};
}

Figure bestChart(const ResultSource& source, const std::string& key)
{
    return std::ranges::find(resultCharts(), key, &ResultChart::key)->draw(source.run, bestFocus(source));
}

ResultBlocks scoreBlocks(const ResultSource& source)
{
    return {leaderboardTable(source.run.evaluation)};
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
    const LearnerResult& best = evaluation.results[focus.learner];
    const Confusion confusion = testConfusion(evaluation, best, source.settings.decisionOf(source.run));
    ResultBlocks blocks;
    if (schema.classCount() <= widestMatrix)
        blocks.emplace_back(confusionTable(schema, confusion, displayName(best.spec)));
    blocks.emplace_back(classTable(schema, confusion, best.metrics, displayName(best.spec)));
    blocks.emplace_back(diagnosticTable(evaluation, best, confusion, focus.positive));
    return blocks;
}

ResultBlocks curveBlocks(const ResultSource& source)
{
    return {bestChart(source, "precision-recall"), bestChart(source, "lift"), bestChart(source, "calibration")};
}

ResultBlocks significanceBlocks(const ResultSource& source)
{
    if (source.run.comparisons.empty())
        return {};
    ResultBlocks blocks{comparisonTable(source.run), bestChart(source, "significance")};
    if (source.run.evaluation.rows.foldCount() > 1)
        blocks.emplace_back(bestChart(source, "folds"));
    return blocks;
}

} // namespace

std::vector<ResultSection> resultSections()
{
    return {{"scores", SectionText::tr("Scores"), scoreBlocks},
            {"roc", SectionText::tr("ROC curves"), rocBlocks},
            {"errors", SectionText::tr("Errors of the best model"), errorBlocks},
            {"curves", SectionText::tr("Precision, lift and calibration"), curveBlocks},
            {"significance", SectionText::tr("Significance"), significanceBlocks}};
}

} // namespace thymus
