#include "core/learners/text/dual_descent.h"

#include "core/base/parallel.h"
#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace thymus {
namespace {

constexpr int mostDualPasses = 30;
/// A row whose score is this far beyond the margin, for all classes, is skipped in later passes.
constexpr float settledMargin = 0.25F;

/// Solves for several classes at once: their weights for a feature lie side by side, so one read serves all.
template <std::size_t Lanes>
class DualSolver {
public:
    /// At most `Lanes` classes.
    DualSolver(const DualProblem& problem, std::span<const Code> classes)
        : m_problem(problem), m_classes(classes), m_multipliers(problem.rows.size())
    {
        for (const ScaledFeatures& group : problem.groups)
            m_weights.emplace_back(group.squares.size());
    }

    void solve(double tolerance, const RunContext& context)
    {
        std::vector<RowIndex> active(m_problem.rows.size());
        std::iota(active.begin(), active.end(), RowIndex{0});
        Random random(context.seed());
        for (int pass = 0; pass < mostDualPasses; ++pass) {
            random.shuffle(active);
            m_moved = m_size = 0;
            std::size_t kept = 0;
            for (const RowIndex place : active) {
                context.throwIfStopped();
                if (improve(place) || pass == 0)
                    active[kept++] = place;
            }
            active.resize(kept);
            if (m_moved <= tolerance * tolerance * m_size || context.shouldWrapUp())
                return;
        }
    }

    void copyTo(LinearWeights& result) const
    {
        const std::size_t classes = result.intercepts.size();
        for (std::size_t lane = 0; lane < m_classes.size(); ++lane)
            result.intercepts[m_classes[lane]] = m_intercepts[lane];
        for (std::size_t group = 0; group < m_weights.size(); ++group) {
            for (std::size_t feature = 0; feature < m_weights[group].size(); ++feature) {
                for (std::size_t lane = 0; lane < m_classes.size(); ++lane)
                    result.weights[group][feature * classes + m_classes[lane]] = m_weights[group][feature][lane];
            }
        }
    }

private:
    struct alignas(Lanes * sizeof(float)) Values : std::array<float, Lanes> {
        void add(float factor, const Values other)
        {
            for (std::size_t lane = 0; lane < Lanes; ++lane)
                (*this)[lane] += factor * other[lane];
        }
    };

    Values scoresOf(RowIndex row) const
    {
        Values scores = m_intercepts;
        for (std::size_t group = 0; group < m_weights.size(); ++group) {
            const std::span<const FeatureId> features = sparseRow(m_problem.groups[group].cells, row).features;
            const Values* weights = m_weights[group].data();
            // Two sums, so that an addition need not wait for the one before.
            Values even{};
            Values odd{};
            for (std::size_t place = 1; place < features.size(); place += 2) {
                even.add(1, weights[features[place - 1]]);
                odd.add(1, weights[features[place]]);
            }
            if (features.size() % 2 == 1)
                even.add(1, weights[features.back()]);
            even.add(1, odd);
            scores.add(m_problem.groups[group].rowScales[row], even);
        }
        return scores;
    }

    /// With D = 1 / (2 cost × row weight), the best multiplier for one row is
    ///   a' = max(0, a - (y score - 1 + D a) / (|x|² + D)),  and then  w += (a' - a) y x.
    /// Returns false if the row is settled.
    bool improve(RowIndex place)
    {
        const RowIndex row = m_problem.rows[place];
        const Code label = m_problem.view.labels()[row];
        const auto diagonal = static_cast<float>(0.5 / (m_problem.cost * m_problem.view.weights()[row]));
        // The intercept is one more feature, with the value 1.
        const float curvature = m_problem.squaredLengths[place] + 1 + diagonal;
        const Values scores = scoresOf(row);
        Values steps{};
        bool changed = false;
        bool unsettled = false;
        for (std::size_t lane = 0; lane < m_classes.size(); ++lane) {
            const float sign = label == m_classes[lane] ? 1 : -1;
            float& multiplier = m_multipliers[place][lane];
            const float gradient = sign * scores[lane] - 1 + diagonal * multiplier;
            const float step = std::max(-multiplier, -gradient / curvature);
            multiplier += step;
            steps[lane] = sign * step;
            m_moved += step * step;
            m_size += multiplier * multiplier;
            changed |= step != 0;
            unsettled |= step != 0 || gradient < settledMargin;
        }
        if (changed)
            move(row, steps);
        return unsettled;
    }

    /// The weights are kept times their features' own scales, which scoring then need not read.
    void move(RowIndex row, const Values& steps)
    {
        m_intercepts.add(1, steps);
        for (std::size_t group = 0; group < m_weights.size(); ++group) {
            const ScaledFeatures& features = m_problem.groups[group];
            Values scaled{};
            scaled.add(features.rowScales[row], steps);
            Values* weights = m_weights[group].data();
            const float* squares = features.squares.data();
            for (const FeatureId feature : sparseRow(features.cells, row).features)
                weights[feature].add(squares[feature], scaled);
        }
    }

    const DualProblem& m_problem;
    std::span<const Code> m_classes;
    std::vector<std::vector<Values>> m_weights;
    Values m_intercepts{};
    std::vector<Values> m_multipliers;
    /// Over one pass, the sums of the squared steps and multipliers.
    double m_moved = 0;
    double m_size = 0;
};

template <std::size_t Lanes>
void solveInLanes(const DualProblem& problem, std::span<const Code> classes, double tolerance, LinearWeights& result,
                  const RunContext& context)
{
    parallelBlocks(classes.size(), Lanes, [&](std::size_t begin, std::size_t end) {
        DualSolver<Lanes> solver(problem, classes.subspan(begin, end - begin));
        solver.solve(tolerance, context);
        solver.copyTo(result);
    });
}

} // namespace

LinearWeights solveDual(const DualProblem& problem, double tolerance, const RunContext& context)
{
    const std::size_t classCount = problem.view.classCount();
    std::vector<bool> occurs(classCount);
    for (const RowIndex row : problem.rows)
        occurs[problem.view.labels()[row]] = true;
    std::vector<Code> classes;
    for (Code label = 0; label < std::ssize(occurs); ++label) {
        if (occurs[label])
            classes.push_back(label);
    }

    LinearWeights result{{}, std::vector<double>(classCount)};
    for (const ScaledFeatures& group : problem.groups)
        result.weights.emplace_back(group.squares.size() * classCount);
    if (classes.size() > 8) {
        solveInLanes<16>(problem, classes, tolerance, result, context);
    } else if (classes.size() > 2) {
        solveInLanes<4>(problem, classes, tolerance, result, context);
    } else if (classes.size() == 2) {
        // The second machine is the first with the other sign.
        solveInLanes<1>(problem, std::span(classes).first(1), tolerance, result, context);
        result.intercepts[classes[1]] = -result.intercepts[classes[0]];
        for (std::vector<float>& weights : result.weights) {
            for (std::size_t first = 0; first < weights.size(); first += classCount)
                weights[first + classes[1]] = -weights[first + classes[0]];
        }
    }
    return result;
}

} // namespace thymus
