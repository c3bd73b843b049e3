#include "core/learners/logistic/logistic_fit.h"

#include "core/base/parallel.h"
#include "core/math/minimise.h"
#include "core/math/softmax.h"

#include <Eigen/Cholesky>

#include <optional>

namespace thymus {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Enough to estimate the curvature of a larger table.
constexpr std::size_t curvatureRows = 8192;
constexpr int maxLogisticSteps = 500;

/// A column for each row: 1, and then its features.
MatrixXd designBlock(const EncodedRows& rows, std::size_t begin, std::size_t end)
{
    const std::size_t dense = rows.shape().denseWidth;
    const SparseEntries& sparse = rows.sparse();
    MatrixXd block = MatrixXd::Zero(1 + rows.shape().width(), end - begin);
    for (std::size_t row = begin; row < end; ++row) {
        double* cells = block.col(row - begin).data();
        *cells++ = 1;
        for (std::size_t feature = 0; feature < dense; ++feature)
            cells[feature] = rows.at(row, feature);
        for (std::size_t entry = sparse.starts[row]; entry < sparse.starts[row + 1]; ++entry)
            cells[dense + sparse.places[entry]] = sparse.values[entry];
    }
    return block;
}

/// The lower triangle of the second derivatives of -ln likelihood for the first `equations`. Block (a, b) is the sum of
/// w p_a ([a = b] - p_b) x x'.
MatrixXd logisticCurvature(const LogisticLoss& loss, const VectorXd& point, Eigen::Index equations,
                           const RunContext& context)
{
    constexpr std::size_t blockRows = 512;
    const Eigen::Index size = loss.equationSize();
    const Eigen::Index all = loss.form().equations;
    MatrixXd curvature = MatrixXd::Zero(equations * size, equations * size);
    for (std::size_t begin = 0; begin < loss.rows().rowCount(); begin += blockRows) {
        context.throwIfStopped();
        const MatrixXd design = designBlock(loss.rows(), begin, std::min(begin + blockRows, loss.rows().rowCount()));
        MatrixXd chances = MatrixXd::Zero(all + (loss.form().hasReference ? 1 : 0), design.cols());
        chances.topRows(all) = MatrixXd(point.reshaped(size, all).transpose()) * design;
        for (Eigen::Index row = 0; row < design.cols(); ++row)
            softmax({chances.col(row).data(), static_cast<std::size_t>(chances.rows())});
        parallelFor(equations, [&](std::size_t item) {
            const auto a = static_cast<Eigen::Index>(item);
            MatrixXd scaled = design.transpose();
            VectorXd factors(design.cols());
            for (Eigen::Index b = 0; b <= a; ++b) {
                for (Eigen::Index row = 0; row < design.cols(); ++row)
                    factors[row] = loss.weights()[begin + row] * chances(a, row) * ((a == b ? 1 : 0) - chances(b, row));
                scaled.noalias() = factors.asDiagonal() * design.transpose();
                curvature.block(a * size, b * size, size, size).noalias() += design * scaled;
            }
        });
    }
    return curvature;
}

/// The terms that are, to within rounding, a sum of multiples of those before them.
std::vector<bool> redundantTerms(const LogisticLoss& loss, const RunContext& context)
{
    // A Cholesky factorisation in the given order, which skips a term with no pivot left.
    MatrixXd products = logisticCurvature(loss, VectorXd::Zero(loss.pointSize()), 1, context);
    const VectorXd lengths = products.diagonal();
    std::vector<bool> redundant(lengths.size());
    for (Eigen::Index term = 0; term < lengths.size(); ++term) {
        redundant[term] = !(products(term, term) > 1e-10 * lengths[term]);
        for (Eigen::Index later = term + 1; later < lengths.size() && !redundant[term]; ++later)
            products.col(later) -= products.col(term) * (products(later, term) / products(term, term));
    }
    return redundant;
}

/// L-BFGS in coordinates in which the loss curves about equally in all directions.
class LogisticSearch {
public:
    LogisticSearch(const LogisticLoss& loss, std::vector<bool> fixed, const RunContext& context)
        : m_loss(loss), m_fixed(std::move(fixed)), m_context(context), m_point(VectorXd::Zero(loss.pointSize()))
    {
        m_fixed.resize(loss.equationSize());
    }

    void run()
    {
        const std::size_t size = m_loss.pointSize();
        if (size > maxCoefficientsWithErrors) {
            descend(maxLogisticSteps);
        } else if (m_loss.rows().rowCount() > 4 * curvatureRows) {
            const LogisticLoss sample = m_loss.sample(curvatureRows, m_context.seed());
            LogisticSearch rough(sample, m_fixed, m_context);
            rough.descend(30);
            m_point = rough.m_point;
            // The floor stands in for features that the sample lacks.
            measureCurvature(sample, 0.1);
            if (descend(40))
                return;
        }
        // Second derivatives cost about as much as a step for each two coefficients.
        const auto steps = static_cast<int>(20 + size / 2);
        for (int round = 0; size <= maxCoefficientsWithErrors && round < 4 && !descend(steps); ++round)
            measureCurvature(m_loss, 1e-3);
    }

    /// Newton's steps need no values of the loss, whose rounding ends the search early.
    Matrix finishWithCovariance()
    {
        VectorXd gradient(m_point.size());
        double value = evaluate(m_point, gradient);
        for (int step = 0; step < 12; ++step) {
            measureCurvature(m_loss, 1e-9);
            const VectorXd change = m_curvature->solve(gradient);
            const VectorXd next = m_point - change;
            const double before = std::exchange(value, evaluate(next, gradient));
            if (!(value < before + 1e-6 * m_loss.totalWeight()))
                break;
            m_point = next;
            if (change.lpNorm<Eigen::Infinity>() < 1e-4 || m_context.shouldWrapUp())
                break;
        }
        const MatrixXd inverse = m_curvature->solve(MatrixXd::Identity(m_point.size(), m_point.size()));
        Matrix covariance(m_point.size(), m_point.size());
        for (Eigen::Index a = 0; a < m_point.size(); ++a) {
            for (Eigen::Index b = 0; b < m_point.size(); ++b)
                covariance(a, b) = isFixed(a) || isFixed(b) ? 0 : inverse(a, b);
        }
        return covariance;
    }

    std::vector<double> point() const { return {m_point.begin(), m_point.end()}; }

private:
    bool isFixed(Eigen::Index at) const { return m_fixed[at % m_fixed.size()]; }

    double evaluate(const VectorXd& point, VectorXd& gradient) const
    {
        const double value =
            m_loss({point.data(), m_loss.pointSize()}, {gradient.data(), m_loss.pointSize()}, m_context);
        for (Eigen::Index at = 0; m_loss.form().ridge == 0 && at < gradient.size(); ++at)
            gradient[at] = isFixed(at) ? 0 : gradient[at];
        return value;
    }

    void measureCurvature(const LogisticLoss& on, double floor)
    {
        MatrixXd curvature = logisticCurvature(on, m_point, m_loss.form().equations, m_context);
        for (Eigen::Index at = 0; at < m_point.size(); ++at) {
            if (isFixed(at)) {
                curvature.row(at).setZero();
                curvature.col(at).setZero();
            }
            curvature(at, at) += on.form().ridge + floor * on.totalWeight() / static_cast<double>(on.rows().rowCount());
        }
        m_curvature.emplace(curvature * (m_loss.totalWeight() / on.totalWeight()));
    }

    /// With curvature L L', the search's coordinates are L' × the change of the point.
    VectorXd changeFor(const VectorXd& place) const
    {
        return m_curvature ? VectorXd(m_curvature->matrixU().solve(place)) : VectorXd(place / plainScale());
    }
    VectorXd slopeFor(const VectorXd& gradient) const
    {
        return m_curvature ? VectorXd(m_curvature->matrixL().solve(gradient)) : VectorXd(gradient / plainScale());
    }
    double plainScale() const { return std::sqrt(0.1 * m_loss.totalWeight()); }

    /// Says whether the loss is then about as low as it can be.
    bool descend(int steps)
    {
        // What is left to gain is about |slope|^2 / 2.
        const double flat = std::sqrt((m_curvature ? 2e-8 : 2e-9) * m_loss.totalWeight());
        VectorXd gradient(m_point.size());
        const double start = evaluate(m_point, gradient);
        VectorXd slope = slopeFor(gradient);
        // The solver's first step has length 1: this unit makes it Newton's.
        const double unit = slope.norm();
        if (!(unit > flat))
            return true;
        const auto pointAt = [&](std::span<const double> place) -> VectorXd {
            return m_point + changeFor(unit * Eigen::Map<const VectorXd>(place.data(), m_point.size()));
        };
        bool atStart = true;
        const auto objective = [&](std::span<const double> place, std::span<double> slopes) {
            double value = start;
            if (!std::exchange(atStart, false)) {
                value = evaluate(pointAt(place), gradient);
                slope = slopeFor(gradient);
            }
            Eigen::Map<VectorXd>(slopes.data(), slope.size()) = unit * slope;
            return value;
        };
        bool finished = false;
        const auto goOn = [&](const Minimum& best) {
            finished = slope.norm() <= flat || (best.steps > 3 && m_context.shouldWrapUp());
            return !finished;
        };
        const Minimum best = minimise(objective, std::vector<double>(m_point.size()),
                                      {.maxSteps = steps, .tolerance = 0, .onStep = goOn});
        m_point = pointAt(best.point);
        // A search that ends by itself has reached the rounding of the loss.
        return finished || best.steps < steps;
    }

    const LogisticLoss& m_loss;
    std::vector<bool> m_fixed;
    const RunContext& m_context;
    VectorXd m_point;
    std::optional<Eigen::LLT<MatrixXd>> m_curvature;
};

} // namespace

LogisticFit fitLogistic(const LogisticLoss& loss, const RunContext& context)
{
    const bool withErrors = loss.form().ridge == 0 && loss.pointSize() <= maxCoefficientsWithErrors;
    LogisticSearch search(loss, withErrors ? redundantTerms(loss, context) : std::vector<bool>(), context);
    search.run();
    Matrix covariance = withErrors ? search.finishWithCovariance() : Matrix();
    return {search.point(), std::move(covariance)};
}

} // namespace thymus
