#include "core/learners/boosting/boosting_run.h"

#include "core/base/parallel.h"
#include "core/learners/trees/tree_learner.h"
#include "core/learners/trees/tree_model.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>

namespace thymus {

RoundFitter makeRoundFitter(const LearnerPtr& base, const DataView& training, const RunContext& context)
{
    if (const auto* trees = dynamic_cast<const TreeLearner*>(base.get())) {
        return [table = std::make_shared<const CodedTable>(training, context), given = trees->options(),
                schema = training.sharedSchema()](std::span<const double> weights, bool needsProbabilities,
                                                  const RunContext& round) {
            TreeOptions options = given;
            options.keepsAnswers = true;
            // The vote of many trees loses no accuracy by it. The first tree may have to answer alone.
            options.rules.ranksRoughly = !needsProbabilities && weights.size() >= largeBoostingTable;
            GrownTree grown = growTree(*table, weights, options, round);
            // A leaf's probabilities lean on its parent's, so its likeliest class need not be its heaviest.
            if (needsProbabilities)
                return RoundFit{makeTreeModel(std::move(grown), schema), std::vector(weights.size(), missingCode)};
            return RoundFit{makeVotingTree(std::move(grown.tree)), std::move(grown.answers)};
        };
    }
    return [base, training](std::span<const double> weights, bool /*needsProbabilities*/, const RunContext& round) {
        std::vector<RowIndex> rows;
        std::vector<double> kept;
        for (RowIndex row = 0; row < weights.size(); ++row) {
            if (weights[row] > 0) {
                rows.push_back(row);
                kept.push_back(weights[row]);
            }
        }
        return RoundFit{base->fit(rows.empty() ? training : training.subset(rows).withWeights(std::move(kept)), round),
                        std::vector(weights.size(), missingCode)};
    };
}

void likeliestClasses(const Model& model, const DataView& rows, std::span<Code> classes)
{
    Matrix scores(rows.rowCount(), rows.classCount());
    model.logScores(rows, scores.cells());
    for (std::size_t row = 0; row < classes.size(); ++row)
        classes[row] = static_cast<Code>(argMax(scores.row(row)));
}

BoostingRun::BoostingRun(DataView training, std::vector<RowIndex> heldOut, BoostingVariant variant)
    : m_training(std::move(training)),
      m_variant(variant),
      m_heldOut(std::move(heldOut)),
      m_heldOutVotes(m_heldOut.size(), m_training.classCount()),
      m_weights(m_training.weights().begin(), m_training.weights().end())
{
    for (const RowIndex row : m_heldOut)
        m_weights[row] = 0;
    m_totalWeight = std::accumulate(m_weights.begin(), m_weights.end(), 0.0);
}

void BoostingRun::step(const RoundFitter& fit, const RunContext& context)
{
    if (m_end)
        return;
    RoundFit round = fit(m_weights, m_members.empty(), context);
    completeAnswers(round, context);
    const std::span<const Code> answers = round.answers;
    const std::span<const Code> labels = m_training.labels();
    double wrong = 0;
    for (std::size_t row = 0; row < answers.size(); ++row)
        wrong += m_weights[row] * static_cast<double>(answers[row] != labels[row]);
    m_lastError = wrong > 0 ? wrong / m_totalWeight : 0;
    if (m_members.empty() &&
        (m_variant == BoostingVariant::Samme || (m_variant == BoostingVariant::Auto && m_lastError >= 0.25))) {
        const auto present = std::ranges::count_if(m_training.classWeights(), [](double weight) { return weight > 0; });
        m_wrongClasses = std::max(1.0, static_cast<double>(present - 1));
    }

    // Reweighting puts the last model exactly at chance, so its repeat must not pass by a rounding error.
    constexpr double tolerance = 1e-9;
    if (m_lastError < tolerance)
        m_end = BoostingEnd::Faultless;
    else if (m_lastError > m_wrongClasses / (m_wrongClasses + 1) - tolerance)
        m_end = BoostingEnd::Chance;
    if (m_end && !m_members.empty())
        return;

    const double vote = m_end ? 1 : std::log(m_wrongClasses * (1 - m_lastError) / m_lastError);
    m_members.push_back({std::move(round.model), vote});
    for (std::size_t index = 0; index < m_heldOut.size(); ++index)
        m_heldOutVotes(index, answers[m_heldOut[index]]) += vote;
    if (!m_end)
        reweigh(answers, vote);
}

void BoostingRun::completeAnswers(RoundFit& round, const RunContext& context) const
{
    std::vector<RowIndex> open;
    for (RowIndex row = 0; row < round.answers.size(); ++row) {
        if (round.answers[row] == missingCode)
            open.push_back(row);
    }
    const DataView rows = m_training.subset(open);
    parallelBlocks(open.size(), 1024, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        Buffer<Code> classes(end - begin);
        likeliestClasses(*round.model, rows.slice(begin, end), classes);
        for (std::size_t index = begin; index < end; ++index)
            round.answers[open[index]] = classes[index - begin];
    });
}

void BoostingRun::reweigh(std::span<const Code> answers, double vote)
{
    const double growth = std::exp(vote);
    const double scale = 1 / (1 - m_lastError + m_lastError * growth);
    const std::array factors{scale, scale * growth};
    const std::span<const Code> labels = m_training.labels();
    for (std::size_t row = 0; row < answers.size(); ++row)
        m_weights[row] *= factors[answers[row] != labels[row] ? 1 : 0];
    m_totalWeight = std::accumulate(m_weights.begin(), m_weights.end(), 0.0);
}

} // namespace thymus
