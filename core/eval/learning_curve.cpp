#include "core/eval/learning_curve.h"

#include "core/base/error.h"
#include "core/base/json_lists.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/eval/fold_views.h"
#include "core/eval/parallel_fits.h"
#include "core/eval/training.h"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t mostTrainingRowsScored = 2000;

/// Stratified, with whole groups, or the latest rows under a time order. All rows if they cannot be divided.
DataView shareOfRows(const DataView& rows, double percent, std::uint64_t seed)
{
    const bool latest = rows.ties() != nullptr && rows.ties()->by.followsTime();
    const std::vector<Fold> split = rows.labelledRows().rowCount() > 1
                                        ? splitFolds(rows, latest ? 100 - percent : percent, seed)
                                        : std::vector<Fold>();
    return split.empty() ? rows : rows.subset(latest ? split.front().testRows : split.front().trainingRows());
}

/// Each share is drawn from the next larger one, so that the points of a curve differ in little but their size.
/// `percents` rise from the wanted share to 100.
DataView nestedShareOfRows(DataView rows, std::span<const double> percents, std::uint64_t seed)
{
    for (std::size_t larger = percents.size() - 1; larger > 0; --larger)
        rows = shareOfRows(rows, 100 * percents[larger - 1] / percents[larger], seed);
    return rows;
}

struct CurvePoint {
    double rows = 0;
    double test = 0;
    double training = 0;
};

CurvePoint curvePoint(const Learner& learner, const FoldViews& folds, const TestRows& tested,
                      std::span<const double> percents, Criterion criterion, const DataView& data,
                      const RunContext& context, const std::function<void()>& foldFinished)
{
    Matrix pooled(tested.truth.size(), data.classCount());
    std::vector<CurvePoint> byFold(folds.count());
    forEachFit(data, folds.count(), [&](std::size_t fold) {
        const RunContext own = folds.contextOf(fold, context).withProgress({});
        own.throwIfStopped();
        const DataView rows = nestedShareOfRows(folds.training(fold), percents, own.seed());
        const ModelPtr model = fitModel(learner, rows, own);
        std::ranges::copy(predictProbabilities(*model, folds.test(fold), own).cells(),
                          pooled.row(tested.foldStarts[fold]).data());
        const DataView labelled = rows.labelledRows();
        const DataView seen = sampleOfRows(labelled, mostTrainingRowsScored, own.seed());
        const Matrix chances = predictProbabilities(*model, seen, own);
        byFold[fold].rows = static_cast<double>(labelled.rowCount());
        byFold[fold].training = measure({seen.labels(), seen.weights(), chances}).by(criterion);
        foldFinished();
    });
    CurvePoint point{0, measure({tested.truth, tested.weights, pooled}).by(criterion), 0};
    for (const CurvePoint& fold : byFold) {
        point.rows += fold.rows / static_cast<double>(byFold.size());
        point.training += fold.training / static_cast<double>(byFold.size());
    }
    return point;
}

} // namespace

Json LearningCurve::toJson() const
{
    return {{"evaluation", evaluation},
            {"rows", rows},
            {"test", packed(testScores.cells())},
            {"training", packed(trainingScores.cells())}};
}

LearningCurve LearningCurve::fromJson(const Json& json)
{
    const std::vector<double> rows = storedNumbers(json.at("rows"), json.at("rows").size());
    const std::vector<double> test = unpacked<double>(json.at("test"));
    const std::vector<double> training = unpacked<double>(json.at("training"));
    requireStored(!rows.empty() && test.size() % rows.size() == 0 && training.size() == test.size(), "learning curve");
    const Matrix blank(test.size() / rows.size(), rows.size());
    LearningCurve curve{json.at("evaluation"), rows, blank, blank};
    std::ranges::copy(test, curve.testScores.cells().begin());
    std::ranges::copy(training, curve.trainingScores.cells().begin());
    return curve;
}

LearningCurve learningCurve(const DataView& data, const std::optional<DataView>& testRows, const Experiment& experiment,
                            Criterion criterion, const RunContext& context)
{
    if (std::ranges::all_of(experiment.learners, isBaseline))
        throw Error(phrase("A learning curve needs a model other than the baseline."));
    EvaluationPlan plan = experiment.plan;
    if (plan.method == "leave-one-out")
        plan = {.seed = plan.seed};
    const RunContext quiet = context.withOwnWarnings();
    const FoldViews folds(data, plan, testRows, quiet);
    const TestRows tested = folds.pooled();

    const auto trained = static_cast<double>(folds.training(folds.count() - 1).labelledRows().rowCount());
    const auto fewestRows = static_cast<double>(std::max<std::size_t>(10, 2 * data.classCount()));
    std::vector<double> percents{5, 10, 20, 40, 60, 80};
    std::erase_if(percents, [&](double percent) { return trained * percent / 100 < fewestRows; });
    percents.push_back(100);

    const Matrix blank(experiment.learners.size(), percents.size(), missingNumber);
    LearningCurve curve{folds.plan().description(), std::vector<double>(percents.size()), blank, blank};
    const auto models = std::ssize(experiment.learners) - std::ranges::count_if(experiment.learners, isBaseline);
    const double work =
        std::accumulate(percents.begin(), percents.end(), 0.0) * static_cast<double>(models * folds.count());
    std::atomic<double> done = 0;
    for (std::size_t place = 0; place < experiment.learners.size(); ++place) {
        if (isBaseline(experiment.learners[place]))
            continue;
        const LearnerPtr learner = preparedLearner(experiment.preparation, experiment.learners[place]);
        for (std::size_t size = 0; size < percents.size(); ++size) {
            const CurvePoint point =
                curvePoint(*learner, folds, tested, std::span(percents).subspan(size), criterion, data, quiet,
                           [&] { context.reportProgress((done += percents[size]) / work); });
            curve.rows[size] = point.rows;
            curve.testScores(place, size) = point.test;
            curve.trainingScores(place, size) = point.training;
        }
    }
    return curve;
}

} // namespace thymus
