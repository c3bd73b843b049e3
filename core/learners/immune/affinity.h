#pragma once

#include "core/learners/bayes/margin_table.h"

namespace thymus {

enum class Affinity { LogLikelihood, Accuracy, Auc };

/// Draws each weight towards its centre, at a cost of stiffness × (weight - centre)², counted in rows.
struct WeightPenalty {
    std::vector<double> centres;
    std::vector<double> stiffness;

    void add(std::size_t count, double centre, double stiff);
    double cost(std::span<const double> weights) const;
};

/// Scales a penalty's centre: the more columns there are, the more of them repeat each other or say nothing.
double crowdingFactor(std::size_t predictors);

struct Antibody {
    /// None is negative.
    std::vector<double> weights;
    /// The mean over the rows, less the penalty's share; -infinity for a mutant that lost its race.
    double fitness = 0;
    /// Sums by block of rows, which a mutant is compared with while it is being measured.
    std::vector<float> blockScores = {};
};

/// Measures whole populations against the antigens, on all cores.
class AffinityMeter {
public:
    /// The table and the penalty must outlive the meter.
    AffinityMeter(const MarginTable& antigens, Affinity affinity, const WeightPenalty& penalty)
        : m_antigens(antigens), m_affinity(affinity), m_penalty(penalty)
    {
    }

    /// With `parents`, one for each antibody, it is a race (Maron and Moore, 1994): on a large table, a mutant
    /// is given up once the blocks so far put it two standard errors behind its parent.
    void measure(std::span<Antibody> antibodies, std::span<const Antibody> parents, const RunContext& context) const;

    /// Whether the affinity is smooth, and the table so long, that the next two save time.
    bool canEstimate() const;
    /// The gradient of the log likelihood on all rows, less what a sample of them makes of it.
    std::vector<double> missedSlope(std::span<const double> weights, const RunContext& context) const;
    /// From that sample, as a difference from `best`, which was measured in full. The missed slope, taken anywhere
    /// near, removes the sample's error to first order: it is a control variate.
    void estimate(std::span<Antibody> antibodies, const Antibody& best, std::span<const double> slope,
                  const RunContext& context) const;
    /// Measures in full those whose estimate is above `level`.
    void confirm(std::span<Antibody> antibodies, double level, const RunContext& context) const;

    /// On the scale from 0 to 1: accuracy, AUC, or the geometric mean of the true class's probability.
    double readable(double fitness) const;

private:
    std::size_t sampleBlocks() const;
    /// Of all rows against the sample's.
    double sampleScale() const;
    void sumBlocks(Antibody& antibody) const;
    void scoreBlocks(std::span<Antibody* const> runners, std::size_t begin, std::size_t end,
                     const RunContext& context) const;
    bool isBeaten(const Antibody& mutant, const Antibody& parent, std::size_t blocks) const;
    void measureAreas(std::span<Antibody> team, const RunContext& context) const;

    const MarginTable& m_antigens;
    Affinity m_affinity;
    const WeightPenalty& m_penalty;
};

} // namespace thymus
