#include "core/eval/evaluation.h"

#include "core/base/parallel.h"
#include "core/eval/fold_views.h"
#include "core/eval/training.h"
#include "core/filters/class_balance.h"
#include "core/learners/bayes/bayes_subtraction.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"
#include "core/text/column_grams.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// Above this, folds run one at a time: each keeps the cores busy alone, and memory holds one fold's tables.
constexpr std::size_t maxCellsForParallelFolds = 100'000'000;

/// A byte of text can become three features.
std::size_t cellsToHold(const DataView& data)
{
    std::size_t cells = 0;
    for (std::size_t predictor = 0; predictor < data.predictorCount(); ++predictor) {
        const ColumnView column = data.predictor(predictor);
        cells += column.attribute().isText() ? 3 * textBytesOf(column) : column.size();
    }
    return cells;
}

/// Far under the top score a probability would round to 0, and all such rows would tie. Beyond a gap that no decision
/// notices, the gap grows by its logarithm, which keeps the order of the rows for the AUC.
class RankKeepingModel : public Model {
public:
    explicit RankKeepingModel(const Model& model) : m_model(model) {}

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        constexpr double widestGap = 600;
        m_model.logScores(rows, scores);
        for (std::size_t first = 0; first < scores.size(); first += rows.classCount()) {
            const std::span<double> row = scores.subspan(first, rows.classCount());
            const double top = std::ranges::max(row);
            for (double& score : row)
                score = top - score > widestGap ? -widestGap - std::log1p(top - score - widestGap) : score - top;
        }
    }

    std::size_t batchRows() const override { return m_model.batchRows(); }
    std::string kind() const override { return m_model.kind(); }
    Json state() const override { return m_model.state(); }

private:
    const Model& m_model;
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

/// Gives a fold's model without fitting it to the fold's training rows. Empty for most learners.
ModelWithout shortcutFor(const Experiment& experiment, std::size_t learner, const DataView& data,
                         const FoldViews& folds, const RunContext& context)
{
    const Spec& spec = experiment.learners[learner];
    // Where folds take turns, each one's own majority is the class that its test rows have least, so that
    // baseline would score under chance, and 0 under leave-one-out.
    if (const std::optional<DataView> shared = isBaseline(spec) ? folds.baselineRows() : std::nullopt) {
        return [model = fitModel(*preparedLearner({}, spec), *shared, context)](const DataView& /*test*/) {
            return model;
        };
    }
    const bool leavesOneOut = folds.plan().method == "leave-one-out" && !folds.plan().foldsBy.followsTime();
    return leavesOneOut && experiment.preparation.empty() && !isTuned(spec) ? subtractionFrom(data, spec, context)
                                                                            : ModelWithout();
}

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
        const double score = std::isnan(metrics.by(criterion())) ? 0 : metrics.by(criterion());
        return std::tuple(isBaseline(results[place].spec), criterion() == Criterion::LogLoss ? score : -score,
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
    result.sample = sampleOf(evaluation, result, evaluation.criterion());
}

Evaluation evaluate(const DataView& data, const Experiment& experiment, const RunContext& context,
                    const EvaluationOptions& options)
{
    std::vector<LearnerPtr> learners;
    learners.reserve(experiment.learners.size());
    for (const Spec& spec : experiment.learners)
        learners.push_back(preparedLearner(experiment.preparation, spec));
    checkTrainable(data, context);

    EvaluationPlan plan = experiment.plan;
    // Balancing gives up accuracy on purpose.
    const bool balances = optionsForAll<BalanceOptions>(experiment.preparation).method != BalanceOptions::Method::None;
    if (!plan.criterion)
        plan.criterion = balances ? Criterion::Auc : suitedCriterion(data.classWeights());
    const FoldViews folds(data, plan, options.testRows, context);
    Evaluation evaluation{folds.plan(), data.sharedSchema(), folds.pooled(), {}};
    EvaluationObserver nobody;
    EvaluationObserver& observer = options.observer ? *options.observer : nobody;
    observer.foldsPlanned(folds.plan(), folds.count());
    FoldProgress progress(context, learners.size() * folds.count());

    evaluation.foldRankings.resize(std::min(folds.count(), maxFoldsWithSummaries));

    for (std::size_t learner = 0; learner < learners.size(); ++learner) {
        const auto start = std::chrono::steady_clock::now();
        LearnerResult& result = evaluation.results.emplace_back();
        result.spec = experiment.learners[learner];
        result.probabilities = Matrix(evaluation.rows.truth.size(), data.classCount());
        result.foldWeights.resize(std::min(folds.count(), maxFoldsWithSummaries));
        const bool weighs = options.testWeighting && learnerEntry(result.spec.id).capabilities.weightsAttributes;
        LearnerResult unweighted;
        unweighted.probabilities = weighs ? result.probabilities : Matrix();
        std::atomic<std::size_t> unweightedFolds = 0;
        const ModelWithout shortcut = shortcutFor(experiment, learner, data, folds, context);
        const auto runFold = [&](std::size_t fold) {
            const auto report = [&, fold](double done) { progress.set(learner * folds.count() + fold, done); };
            const RunContext foldContext = folds.contextOf(fold, context);
            foldContext.throwIfStopped();
            const DataView test = folds.test(fold);
            ModelPtr model = shortcut ? shortcut(test) : nullptr;
            if (!model) {
                model = fitModel(*learners[learner], folds.training(fold),
                                 foldContext.withProgress(report).withTrace(observer.traceFor(learner, fold)));
            }
            const auto predict = [&](const Model& fitted, Matrix& pooled) {
                std::ranges::copy(predictProbabilities(RankKeepingModel(fitted), test, foldContext).cells(),
                                  pooled.row(evaluation.rows.foldStarts[fold]).data());
            };
            predict(*model, result.probabilities);
            if (const ModelPtr plain = weighs ? model->withUnitWeights() : nullptr) {
                predict(*plain, unweighted.probabilities);
                ++unweightedFolds;
            }
            if (fold < result.foldWeights.size()) {
                ModelSummary summary = model->summary();
                result.foldWeights[fold] = std::move(summary.weights);
                // All learners share the steps and the fold's seed, so one ranking stands for all.
                if (!summary.selection.empty())
                    evaluation.foldRankings[fold] = std::move(summary.selection);
            }
            report(1);
            observer.foldFinished(learner, fold);
        };
        const bool large = cellsToHold(data) > maxCellsForParallelFolds;
        parallelBlocks(folds.count(), large ? folds.count() : 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t fold = begin; fold < end; ++fold)
                runFold(fold);
        });
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        scoreResult(evaluation, result, options.curves);
        if (unweightedFolds == folds.count()) {
            scoreResult(evaluation, unweighted, CurveDetail::None);
            result.weighting = testDifference(result.sample, unweighted.sample);
        }
        observer.learnerFinished(learner, result);
        if (!options.keepProbabilities)
            result.probabilities = {};
    }
    std::erase_if(evaluation.foldRankings, [](const ColumnRanking& ranking) { return ranking.empty(); });
    return evaluation;
}

} // namespace thymus
