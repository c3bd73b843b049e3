#include "core/eval/evaluation.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/eval/significance.h"
#include "core/eval/training.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// Above this, folds run one at a time: each keeps the cores busy alone, and memory holds one fold's tables.
constexpr std::size_t maxCellsForParallelFolds = 100'000'000;

/// 4 GB for each model.
constexpr double maxStoredProbabilities = 500'000'000;

void warnOfTinyClasses(const DataView& data, const RunContext& context)
{
    std::vector<std::size_t> counts(data.classCount());
    for (const Code label : data.labels()) {
        if (label != missingCode)
            ++counts[label];
    }
    std::vector<std::string> single;
    for (std::size_t label = 0; label < counts.size(); ++label) {
        if (counts[label] == 1)
            single.push_back('"' + data.schema().classes()[label] + '"');
    }
    if (!single.empty()) {
        context.warn(phrase("A class with one row cannot be learned and tested at once, so that row counts as an "
                            "error when it is tested: %1.",
                            joined(single)));
    }
}

EvaluationPlan feasiblePlan(EvaluationPlan plan, const DataView& data, const RunContext& context)
{
    const auto labelled = std::ssize(data.labels()) - std::ranges::count(data.labels(), missingCode);
    if (plan.splitMethod().uses("folds") && labelled < plan.folds) {
        context.warn(phrase("There are only %1 rows for %2 folds, so leave-one-out is used.", labelled, plan.folds));
        plan.method = "leave-one-out";
    }
    if (!plan.splitMethod().uses("repeats"))
        plan.repeats = 1;
    if (plan.usesTestFile())
        return plan;
    const double testedShare = plan.splitMethod().uses("split") ? 1 - plan.trainPercent / 100 : 1;
    const double probabilities = testedShare * static_cast<double>(labelled * plan.repeats * data.classCount());
    if (probabilities > maxStoredProbabilities) {
        throw Error(phrase("Test rows × repeats × classes come to %1, but at most %2 probabilities can be kept for a "
                           "model. Use fewer repeats or a split.",
                           probabilities, maxStoredProbabilities));
    }
    warnOfTinyClasses(data, context);
    return plan;
}

/// The training and test rows of each fold, whichever way they are chosen.
class FoldViews {
public:
    FoldViews(const DataView& data, const EvaluationPlan& plan, const std::optional<DataView>& testRows) : m_data(data)
    {
        if (!plan.usesTestFile()) {
            for (int repeat = 0; repeat < plan.repeats; ++repeat)
                std::ranges::move(plan.splitMethod().split(data, plan, plan.seed + repeat),
                                  std::back_inserter(m_folds));
            return;
        }
        m_testFile = testRows.value().labelledRows();
        if (m_testFile->rowCount() == 0) {
            throw Error(phrase("No row of the test file %1 has a known class in a column \"%2\", so nothing can be "
                               "scored.",
                               plan.testFile, data.schema().target->name));
        }
        m_folds.emplace_back();
    }

    const std::vector<Fold>& folds() const { return m_folds; }
    DataView test(const Fold& fold) const { return m_testFile ? *m_testFile : m_data.subset(fold.testRows); }
    DataView training(const Fold& fold) const { return m_testFile ? m_data : m_data.subset(fold.trainingRows()); }

    TestRows pooled() const
    {
        TestRows rows;
        for (const Fold& fold : m_folds) {
            const DataView view = test(fold);
            rows.sourceRows.insert(rows.sourceRows.end(), view.sourceRows().begin(), view.sourceRows().end());
            rows.truth.insert(rows.truth.end(), view.labels().begin(), view.labels().end());
            if (view.isWeighted())
                rows.weights.insert(rows.weights.end(), view.weights().begin(), view.weights().end());
            rows.foldStarts.push_back(rows.truth.size());
        }
        const double tested = static_cast<double>(rows.truth.size()) / static_cast<double>(m_folds.size());
        const auto labelled = static_cast<double>(m_data.labelledRows().rowCount());
        rows.testToTrainingRatio = tested / (m_testFile ? labelled : labelled - tested);
        return rows;
    }

private:
    DataView m_data;
    std::optional<DataView> m_testFile;
    std::vector<Fold> m_folds;
};

/// Adds up the progress of folds that run side by side.
class FoldProgress {
public:
    FoldProgress(const RunContext& context, std::size_t items) : m_context(context), m_done(items) {}

    void set(std::size_t item, double fraction)
    {
        const std::lock_guard lock(m_mutex);
        m_sum += fraction - std::exchange(m_done[item], fraction);
        m_context.reportProgress(m_sum / static_cast<double>(m_done.size()));
    }

private:
    RunContext m_context;
    std::mutex m_mutex;
    std::vector<double> m_done;
    double m_sum = 0;
};

} // namespace

double LearnerResult::spread(Criterion criterion) const
{
    std::vector<double> values;
    for (const Scores& fold : folds) {
        if (!std::isnan(fold.by(criterion)))
            values.push_back(fold.by(criterion));
    }
    return std::sqrt(sampleVariance(values));
}

std::vector<std::size_t> Evaluation::ranking() const
{
    std::vector<std::size_t> order(results.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [this](std::size_t place) {
        const Metrics& metrics = results[place].metrics;
        const double score = std::isnan(metrics.by(plan.criterion)) ? 0 : metrics.by(plan.criterion);
        return std::tuple(isBaseline(results[place].spec), plan.criterion == Criterion::LogLoss ? score : -score,
                          metrics.logLoss);
    });
    return order;
}

void scoreResult(const Evaluation& evaluation, LearnerResult& result, CurveDetail curves)
{
    const Predictions predictions = evaluation.predictions(result);
    const std::vector<std::size_t>& starts = evaluation.rows.foldStarts;
    result.metrics = measure(predictions, curves);
    result.folds.resize(evaluation.rows.foldCount());
    parallelFor(result.folds.size(), [&](std::size_t fold) {
        const Metrics metrics = measure(predictions.slice(starts[fold], starts[fold + 1]));
        result.folds[fold] = {metrics.accuracy, metrics.auc, metrics.logLoss};
    });
}

Evaluation evaluate(const DataView& data, const Experiment& experiment, const RunContext& context,
                    const EvaluationOptions& options)
{
    std::vector<LearnerPtr> learners;
    learners.reserve(experiment.learners.size());
    for (const Spec& spec : experiment.learners)
        learners.push_back(preparedLearner(experiment.preparation, spec));
    checkTrainable(data, context);

    const EvaluationPlan plan = feasiblePlan(experiment.plan, data, context);
    const FoldViews views(data, plan, options.testRows);
    Evaluation evaluation{plan, data.sharedSchema(), views.pooled(), {}};
    const std::size_t foldCount = views.folds().size();
    const std::size_t perRepeat = foldCount / plan.repeats;
    EvaluationObserver nobody;
    EvaluationObserver& observer = options.observer ? *options.observer : nobody;
    observer.foldsPlanned(foldCount);
    FoldProgress progress(context, learners.size() * foldCount);

    for (std::size_t learner = 0; learner < learners.size(); ++learner) {
        const auto start = std::chrono::steady_clock::now();
        LearnerResult& result = evaluation.results.emplace_back();
        result.spec = experiment.learners[learner];
        result.probabilities = Matrix(evaluation.rows.truth.size(), data.classCount());
        result.foldWeights.resize(std::min(foldCount, maxFoldsWithSummaries));
        const auto runFold = [&](std::size_t index) {
            const Fold& fold = views.folds()[index];
            const auto report = [&, index](double done) { progress.set(learner * foldCount + index, done); };
            const RunContext foldContext = context.withSeed(plan.seed + index / perRepeat).child(index % perRepeat);
            foldContext.throwIfStopped();
            const ModelPtr model =
                fitModel(*learners[learner], views.training(fold),
                         foldContext.withProgress(report).withTrace(observer.traceFor(learner, index)));
            const Matrix chances = predictProbabilities(*model, views.test(fold), foldContext);
            std::ranges::copy(chances.cells(), result.probabilities.row(evaluation.rows.foldStarts[index]).data());
            if (index < result.foldWeights.size())
                result.foldWeights[index] = model->summary().weights;
            report(1);
            observer.foldFinished(learner, index);
        };
        const bool large = data.rowCount() * data.predictorCount() > maxCellsForParallelFolds;
        parallelBlocks(foldCount, large ? foldCount : 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index)
                runFold(index);
        });
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        scoreResult(evaluation, result, options.curves);
        observer.learnerFinished(learner, result);
        if (!options.keepProbabilities && foldCount > 1)
            result.probabilities = {};
    }
    return evaluation;
}

} // namespace thymus
