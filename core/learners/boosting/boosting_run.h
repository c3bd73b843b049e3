#pragma once

#include "core/learners/learner.h"

#include <functional>

namespace thymus {

/// `Auto` is M1 if the first model errs on less than a quarter of the weight, and SAMME otherwise. A weak learner
/// needs SAMME, but under a strong one SAMME piles nearly all the weight on a few rows.
enum class BoostingVariant { Auto, M1, Samme };

/// Why boosting ended. The values are stored in model files.
enum class BoostingEnd { AllRounds = 0, Faultless = 1, Chance = 2, WrappedUp = 3 };

/// From so many rows on, boosting saves time in ways that a small table cannot afford.
inline constexpr std::size_t largeBoostingTable = 10'000;

struct RoundFit {
    ModelPtr model;
    /// For each training row: the model's likeliest class if fitting found it already, and otherwise `missingCode`.
    std::vector<Code> answers;
};

/// Fits the base learner to the training rows under new weights; rows of weight 0 must take no part. Unless
/// `needsProbabilities`, the model will only be asked for its likeliest class.
using RoundFitter =
    std::function<RoundFit(std::span<const double> weights, bool needsProbabilities, const RunContext& context)>;

/// Trees share one table of byte codes over all rounds; any other learner is simply fitted again.
RoundFitter makeRoundFitter(const LearnerPtr& base, const DataView& training, const RunContext& context);

/// The class that the model finds likeliest for each row of a small batch.
void likeliestClasses(const Model& model, const DataView& rows, std::span<Code> classes);

struct BoostedMember {
    ModelPtr model;
    double vote = 0;
};

/// AdaBoost (Freund and Schapire, 1996) a round at a time. With weighted error e a model's vote is
/// ln((1 - e)/e), plus ln(C - 1) in SAMME (Zhu, Zou, Rosset and Hastie, 2009), and the weights of the rows that
/// it gets wrong are multiplied by exp(vote). Weights keep their first sum, so smoothing keeps its meaning.
class BoostingRun {
public:
    /// `heldOut` rows are not learned from, but their votes are counted.
    BoostingRun(DataView training, std::vector<RowIndex> heldOut, BoostingVariant variant);

    /// Adds a model, or ends the run, or both. Does nothing once the run has ended.
    void step(const RoundFitter& fit, const RunContext& context);

    /// None while it can go on.
    std::optional<BoostingEnd> end() const { return m_end; }
    const std::vector<BoostedMember>& members() const { return m_members; }
    /// Of the latest model, under the weights that it was fitted to.
    double lastError() const { return m_lastError; }

    const std::vector<RowIndex>& heldOut() const { return m_heldOut; }
    /// A row for each held-out row, with the votes so far by class.
    const Matrix& heldOutVotes() const { return m_heldOutVotes; }

private:
    void completeAnswers(RoundFit& round, const RunContext& context) const;
    void reweigh(std::span<const Code> answers, double vote);

    DataView m_training;
    BoostingVariant m_variant;
    std::vector<RowIndex> m_heldOut;
    Matrix m_heldOutVotes;
    std::vector<double> m_weights;
    double m_totalWeight = 0;
    /// How many wrong answers a guess chooses from: 1 in M1.
    double m_wrongClasses = 1;
    std::vector<BoostedMember> m_members;
    double m_lastError = 0;
    std::optional<BoostingEnd> m_end;
};

} // namespace thymus
