#include "core/learners/hybrid/landmark_fit.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/learners/hybrid/constants.h"
#include "core/learners/hybrid/regression.h"
#include "core/learners/hybrid/ridge_kernel.h"
#include "core/learners/logistic/logistic_loss.h"
#include "core/math/minimise.h"

#include <Eigen/Eigenvalues>

#include <algorithm>

namespace thymus {
namespace hybrid {
namespace {

using Eigen::MatrixXd;

/// With K the centred similarities of the rows to the landmarks, and M those among the landmarks, the features are KB,
/// where B'MB = I and B'K'KB is diagonal. The kernel's penalty is then a plain ridge, and the features are
/// uncorrelated.
struct LandmarkFeatures {
    MatrixXd basis;
    Eigen::RowVectorXd means;
    /// The diagonal of B'K'KB.
    Eigen::VectorXd squares;
    MatrixXd values;
};

LandmarkFeatures landmarkFeatures(const Regions& landmarks, SimilarityKernel kernel, EncodedRows rows,
                                  const RunContext& context)
{
    const auto count = std::ssize(landmarks.members(0));
    MatrixXd similarities(rows.rowCount(), count);
    std::vector<float> own(landmarks.slotCount());
    landmarks.visit(std::move(rows), [&](std::size_t row, std::size_t /*region*/, std::span<const float> squares) {
        similaritiesOf(squares.data(), squares.size(), kernel.rate, kernel.laplace, own.data());
        std::copy_n(own.begin(), count, similarities.row(static_cast<Eigen::Index>(row)).begin());
    });
    const MatrixXd among = similarities.topRows(count) + landmarkJitter * MatrixXd::Identity(count, count);
    const Eigen::RowVectorXd means = similarities.colwise().mean();
    similarities.rowwise() -= means;
    MatrixXd products = MatrixXd::Zero(count, count);
    products.selfadjointView<Eigen::Lower>().rankUpdate(similarities.transpose());
    context.throwIfStopped();
    const Eigen::GeneralizedSelfAdjointEigenSolver<MatrixXd> solver(products, among);
    context.throwIfStopped();
    // The eigenvalues rise. Even the weakest ridge holds the coefficient of a smaller feature near 0.
    const Eigen::Index kept = (solver.eigenvalues().array() > std::ranges::min(landmarkRidges)).count();
    const MatrixXd basis = solver.eigenvectors().rightCols(kept);
    return {basis, means, solver.eigenvalues().tail(kept), similarities * basis};
}

/// A logistic regression on some rows, which goes on from its last solution when the ridge changes.
class RidgePath {
public:
    RidgePath(const LandmarkFeatures& features, const DataView& all, std::span<const RowIndex> rows)
        : m_features(features),
          m_loss(lossOn(features.values, all, rows)),
          m_point(MatrixXd::Zero(1 + features.values.cols(), static_cast<Eigen::Index>(all.classCount())))
    {
    }

    /// A column for each class: the intercept, then a coefficient for each feature.
    const MatrixXd& point() const { return m_point; }

    void descend(double ridge, const RunContext& context)
    {
        // A class that these rows lack needs a small ridge on the intercepts too.
        Eigen::ArrayXd ridges = Eigen::ArrayXd::Constant(m_point.rows(), ridge);
        ridges[0] *= 0.01;
        Eigen::ArrayXd curvatures(m_point.rows());
        curvatures << 1, m_features.squares / static_cast<double>(m_features.values.rows());
        // In these units the loss curves about equally in all directions.
        const Eigen::ArrayXd units = (usualVariance * m_loss.totalWeight() * curvatures + ridges).rsqrt();
        const MatrixXd start = m_point;
        const auto moveTo = [&](std::span<const double> place) {
            m_point.array() =
                start.array() + Eigen::ArrayXXd::Map(place.data(), start.rows(), start.cols()).colwise() * units;
        };
        const auto objective = [&](std::span<const double> place, std::span<double> gradient) {
            moveTo(place);
            const double loss = m_loss({m_point.data(), gradient.size()}, gradient, context);
            auto slopes = Eigen::ArrayXXd::Map(gradient.data(), start.rows(), start.cols());
            slopes = (slopes + m_point.array().colwise() * ridges).colwise() * units;
            return loss + (m_point.array().square().colwise() * ridges).sum() / 2;
        };
        moveTo(minimise(objective, std::vector<double>(m_point.size()), {.maxSteps = landmarkSteps, .tolerance = 1e-4})
                   .point);
    }

private:
    static LogisticLoss lossOn(const MatrixXd& values, const DataView& all, std::span<const RowIndex> rows)
    {
        const auto width = static_cast<std::size_t>(values.cols());
        EncodedRows cells(rows.size(), {.denseWidth = width}, {std::vector<std::size_t>(rows.size() + 1), {}, {}});
        std::vector<float> labels(rows.size());
        std::vector<float> weights(rows.size());
        for (std::size_t place = 0; place < rows.size(); ++place) {
            labels[place] = static_cast<float>(all.labels()[rows[place]]);
            weights[place] = static_cast<float>(all.weights()[rows[place]]);
        }
        for (Eigen::Index feature = 0; feature < values.cols(); ++feature) {
            for (std::size_t place = 0; place < rows.size(); ++place)
                cells.at(place, feature) = static_cast<float>(values(rows[place], feature));
        }
        return {std::move(cells),
                std::move(labels),
                std::move(weights),
                {.equations = all.classCount(), .hasReference = false}};
    }

    const LandmarkFeatures& m_features;
    LogisticLoss m_loss;
    MatrixXd m_point;
};

/// The last of `paths` is on all rows, and each of the others on the training rows of a fold.
Regression regressionOf(const LandmarkFeatures& features, std::span<const RidgePath> paths, std::span<const Fold> folds,
                        KernelSum sum, std::size_t probes)
{
    const Eigen::Index width = features.values.cols();
    const MatrixXd& point = paths.back().point();
    const MatrixXd coefficients = features.basis * point.bottomRows(width);
    Eigen::MatrixXf::Map(sum.coefficients.data(), std::ssize(sum.coefficients) / point.cols(), point.cols())
        .topRows(coefficients.rows()) = coefficients.cast<float>();
    const Eigen::RowVectorXd constant = point.row(0) - features.means * coefficients;
    Regression regression{std::move(sum), {constant.begin(), constant.end()}, Matrix(probes, point.cols())};
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        const MatrixXd& inner = paths[fold].point();
        for (const RowIndex row : folds[fold].testRows) {
            if (row < probes)
                Eigen::RowVectorXd::Map(regression.heldOut.row(row).data(), point.cols()) =
                    inner.row(0) + features.values.row(row) * inner.bottomRows(width);
        }
    }
    return regression;
}

} // namespace
} // namespace hybrid

KernelFit fitLandmarks(const KernelTask& task, const RunContext& context)
{
    using namespace hybrid;
    const std::size_t classes = task.rows.classCount();
    const std::size_t probes = task.probeWeights.size();
    const std::size_t fitted = std::min(probes, mostLandmarkCells / classes);
    Regions landmarks(task.cells.subset(rowNumbers(std::min(probes, mostLandmarks))),
                      std::vector(task.cells.shape().denseWidth, 1.0F), context.seed());
    const SimilarityKernel kernel{false, static_cast<float>(landmarkRate / landmarks.meanSquaredDistance())};
    const LandmarkFeatures features =
        landmarkFeatures(landmarks, kernel, task.cells.subset(rowNumbers(probes)), context);

    const int foldCount = probes > trialRows ? landmarkFolds : landmarkFoldsOfSmallTable;
    const std::vector<Fold> folds = task.folds.empty()
                                        ? crossValidationFolds(task.rows.slice(0, probes), foldCount, context.seed())
                                        : std::vector<Fold>(task.folds.begin(), task.folds.end());
    std::vector<RidgePath> paths;
    paths.reserve(folds.size() + 1);
    for (const Fold& fold : folds) {
        std::vector<RowIndex> rows = fold.trainingRows();
        std::erase_if(rows, [&](RowIndex row) { return row >= fitted; });
        paths.emplace_back(features, task.rows, rows);
    }
    paths.emplace_back(features, task.rows, rowNumbers(fitted));

    std::vector<Regression> regressions;
    for (const double ridge : landmarkRidges) {
        parallelFor(paths.size(), [&](std::size_t path) { paths[path].descend(ridge, context); });
        regressions.push_back(regressionOf(features, paths, folds,
                                           {kernel, std::vector<float>(classes * landmarks.slotCount())}, probes));
        regressions.back().calibrate(task.rows.labels(), task.probeWeights);
        if (regressions.size() > 1 && regressions.back().loss > regressions[regressions.size() - 2].loss)
            break;
    }
    return averaged(std::move(landmarks), regressions);
}

} // namespace thymus
