#include "core/eval/importance.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/folds.h"
#include "core/data/row_sample.h"
#include "core/eval/metrics.h"
#include "core/eval/training.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <atomic>

namespace thymus {
namespace {

constexpr int importanceFolds = 5;

/// Adds up the losses of any number of models, each on its own rows.
class ImportanceSums {
public:
    explicit ImportanceSums(const DataView& rows) : m_sums(rows.predictorCount())
    {
        if (m_sums.size() > maxImportancePredictors) {
            throw Error(phrase("Permutation importance takes at most %1 predictors, and this table has %2.",
                               maxImportancePredictors, m_sums.size()));
        }
        // The work grows with the square of the predictors.
        m_wantedRows = std::clamp<std::size_t>(400'000 / std::max<std::size_t>(1, m_sums.size()), 200, 2000);
        m_wantedRows = std::min(m_wantedRows, rows.labelledRows().rowCount());
        m_repeats = std::clamp<std::size_t>(100'000 / (1 + m_wantedRows * m_sums.size()), 1, 10);
    }

    bool hasEnough() const { return m_testedRows >= m_wantedRows; }

    void add(const Model& model, const DataView& offered, const RunContext& context, const RunContext& watcher)
    {
        const DataView rows = sampleOfRows(offered, m_wantedRows, context.seed());
        if (rows.rowCount() < 2)
            return;
        const Matrix intact = predictProbabilities(model, rows, context);
        std::atomic<std::size_t> done = 0;
        parallelFor(m_sums.size(), [&](std::size_t predictor) {
            addPredictor(model, rows, intact, predictor, context.child(predictor));
            const double tested = static_cast<double>(m_testedRows) +
                                  static_cast<double>(++done * rows.rowCount()) / static_cast<double>(m_sums.size());
            watcher.reportProgress(std::min(1.0, tested / static_cast<double>(m_wantedRows)));
        });
        m_testedRows += rows.rowCount();
        for (const double weight : rows.weights()) {
            m_weight += weight;
            m_squaredWeight += weight * weight;
        }
    }

    Importance result(const Schema& schema, bool heldOut) const
    {
        if (!(m_weight > 0))
            throw Error(phrase("Too few rows have a class for permutation importance."));
        Importance importance{{}, m_testedRows, heldOut};
        for (std::size_t predictor = 0; predictor < m_sums.size(); ++predictor) {
            const Sums& sums = m_sums[predictor];
            const double mean = sums.loss / m_weight;
            const double variance = std::max(0.0, sums.squaredLoss / m_weight - mean * mean);
            importance.predictors.push_back({schema.predictors[predictor]->name, mean,
                                             std::sqrt(variance * m_squaredWeight) / m_weight, sums.errors / m_weight});
        }
        std::ranges::stable_sort(importance.predictors, std::greater(), &Importance::OfPredictor::logLossAdded);
        return importance;
    }

private:
    struct Sums {
        double loss = 0;
        double squaredLoss = 0;
        double errors = 0;
    };

    void addPredictor(const Model& model, const DataView& rows, const Matrix& intact, std::size_t predictor,
                      const RunContext& context)
    {
        Sums& sums = m_sums[predictor];
        const double share = 1 / static_cast<double>(m_repeats);
        std::vector<double> added(rows.rowCount());
        for (std::size_t repeat = 0; repeat < m_repeats; ++repeat) {
            const Matrix chances =
                predictProbabilities(model, withCellsExchanged(rows, predictor, context.child(repeat).seed()), context);
            for (std::size_t row = 0; row < added.size(); ++row) {
                const auto truth = static_cast<std::size_t>(rows.labels()[row]);
                const auto isRight = [&](const Matrix& of) { return argMax(of.row(row)) == truth ? 1 : 0; };
                added[row] += share * (logLossOf(chances(row, truth)) - logLossOf(intact(row, truth)));
                sums.errors += share * rows.weights()[row] * (isRight(intact) - isRight(chances));
            }
        }
        for (std::size_t row = 0; row < added.size(); ++row) {
            sums.loss += rows.weights()[row] * added[row];
            sums.squaredLoss += rows.weights()[row] * added[row] * added[row];
        }
    }

    std::vector<Sums> m_sums;
    std::size_t m_wantedRows = 0;
    std::size_t m_repeats = 1;
    std::size_t m_testedRows = 0;
    double m_weight = 0;
    double m_squaredWeight = 0;
};

} // namespace

DataView withCellsExchanged(const DataView& rows, std::size_t predictor, std::uint64_t seed)
{
    const ColumnView cells = rows.predictor(predictor);
    const std::vector<RowIndex> order = shuffledRows(cells.size(), seed);
    const auto columnOf = [&]<class Cell>(std::span<const Cell> all) {
        Buffer<Cell> moved(order.size());
        for (std::size_t place = 0; place < order.size(); ++place)
            moved[order[place]] = all[cells.rows()[order[(place + 1) % order.size()]]];
        return std::make_shared<const Column>(cells.column().sharedAttribute(), std::move(moved));
    };
    std::vector<ColumnPtr> replacements(predictor + 1);
    replacements.back() = cells.isNumeric() ? columnOf(cells.column().numbers()) : columnOf(cells.column().codes());
    return rows.withPredictors(replacements);
}

Importance permutationImportance(const Model& model, const DataView& rows, const RunContext& context)
{
    ImportanceSums sums(rows);
    sums.add(model, rows.labelledRows(), context.child(0), context);
    return sums.result(rows.schema(), false);
}

Importance crossValidatedImportance(const DataView& rows, const Preparation& preparation, const Spec& spec,
                                    const RunContext& context)
{
    ImportanceSums sums(rows);
    const LearnerPtr learner = preparedLearner(preparation, spec);
    const auto count = static_cast<int>(std::min<std::size_t>(importanceFolds, rows.labelledRows().rowCount() / 2));
    const std::vector<Fold> folds = count < 2 ? std::vector<Fold>() : crossValidationFolds(rows, count, context.seed());
    // From the last, which under time order has the most training rows.
    for (std::size_t fold = folds.size(); fold-- > 0 && !sums.hasEnough();) {
        const RunContext own = context.child(fold).withOwnWarnings();
        sums.add(*fitModel(*learner, rows.subset(folds[fold].trainingRows()), own), rows.subset(folds[fold].testRows),
                 own, context);
    }
    return sums.result(rows.schema(), true);
}

} // namespace thymus
