#include "core/project/test_answers.h"

#include "core/eval/fold_views.h"
#include "core/eval/parallel_fits.h"
#include "core/eval/threshold_choice.h"
#include "core/eval/training.h"

#include <atomic>

namespace thymus {

std::vector<Code> testAnswers(const Evaluation& evaluation, const LearnerResult& result,
                              const DecisionSettings& decisions)
{
    const TestRows& rows = evaluation.rows;
    Decision decision = decisions.decisionFor(evaluation, result.spec);
    const auto byFold = decisions.foldThresholds.find(result.spec.text());
    const bool variesByFold = decision.threshold && byFold != decisions.foldThresholds.end();
    std::vector<Code> answers(rows.truth.size());
    for (std::size_t fold = 0; fold < rows.foldCount(); ++fold) {
        if (variesByFold)
            decision.threshold = byFold->second.at(fold);
        for (std::size_t row = rows.foldStarts[fold]; row < rows.foldStarts[fold + 1]; ++row)
            answers[row] = decision.decide(result.probabilities.row(row));
    }
    return answers;
}

Confusion testConfusion(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions)
{
    return decisions.decisionFor(evaluation, result.spec).threshold
               ? Confusion::ofAnswers(evaluation.predictions(result), testAnswers(evaluation, result, decisions))
               : result.metrics.confusion;
}

Metrics testMetrics(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions)
{
    Metrics metrics = result.metrics;
    metrics.confusion = testConfusion(evaluation, result, decisions);
    metrics.accuracy = metrics.confusion.accuracy();
    return metrics;
}

Confusion foldConfusion(const Evaluation& evaluation, const LearnerResult& result, std::span<const Code> answers,
                        std::size_t fold)
{
    const std::vector<std::size_t>& starts = evaluation.rows.foldStarts;
    return Confusion::ofAnswers(evaluation.predictions(result).slice(starts[fold], starts[fold + 1]),
                                answers.subspan(starts[fold]));
}

DecisionSettings withChosenThresholds(DecisionSettings wanted, const Run& run, const DataView& rows,
                                      const RunContext& context)
{
    if (!wanted.rule)
        return wanted;
    const ThresholdRule rule = *wanted.rule;
    wanted.clearThresholds();
    wanted.rule = rule;

    // A test file tests the model that is fitted on all rows, so that model's threshold is the only one.
    const EvaluationPlan& plan = run.experiment.plan;
    std::optional<FoldViews> folds;
    if (!plan.usesTestFile())
        folds.emplace(rows, plan, std::nullopt, context.withOwnWarnings());
    const std::size_t foldCount = folds ? folds->count() : 0;
    const auto items = static_cast<double>(run.experiment.withBaseline().learners.size() - 1) * (foldCount + 1);
    std::atomic<std::size_t> done = 0;
    for (const Spec& spec : run.experiment.learners) {
        const Decision decision = wanted.decisionFor(run.evaluation, spec);
        // The baseline gives all rows the same probability, so only the costs can change its answer.
        if (isBaseline(spec)) {
            if (rule.kind == ThresholdRule::Kind::Cost)
                wanted.thresholds[spec.text()] = decision.costThreshold();
            continue;
        }
        const LearnerPtr learner = preparedLearner(run.experiment.preparation, spec);
        std::vector<double> chosen(foldCount + 1);
        forEachFit(rows, chosen.size(), [&](std::size_t fold) {
            const bool allRows = fold == foldCount;
            chosen[fold] = chooseThreshold(*learner, allRows ? rows : folds->training(fold), rule, decision,
                                           allRows ? context.withSeed(plan.seed) : folds->contextOf(fold, context));
            context.reportProgress(static_cast<double>(++done) / items);
        });
        wanted.thresholds[spec.text()] = chosen.back();
        chosen.resize(run.evaluation.rows.foldCount());
        wanted.foldThresholds[spec.text()] = std::move(chosen);
    }
    return wanted;
}

} // namespace thymus
