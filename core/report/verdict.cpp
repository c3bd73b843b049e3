#include "core/report/verdict.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/report/score_tables.h"

#include <algorithm>

namespace thymus {
namespace {

class VerdictWriter {
public:
    explicit VerdictWriter(const Run& run)
        : m_run(run),
          m_evaluation(run.evaluation),
          m_criterion(m_evaluation.criterion()),
          m_models(m_evaluation.ranking())
    {
        if (m_models.size() > 1 && isBaseline(m_evaluation.results[m_models.back()].spec)) {
            m_baseline = m_models.back();
            m_models.pop_back();
        }
    }

    Verdict write() const
    {
        const std::size_t best = m_models.front();
        if (m_baseline && gain(best, *m_baseline) <= 0)
            return withNotes({noGainHeadline(), {phrase("The best is %1.", withScore(best))}});
        const bool shared = m_models.size() > 1 && gain(best, m_models[1]) == 0;
        const std::string score = text(scoreOf(best));
        Verdict verdict{m_models.size() == 1 ? phrase("%1: %2 %3.", name(best), criterionName(m_criterion), score)
                        : shared ? phrase("%1 and %2 both score best: %3 %4.", name(best), name(m_models[1]),
                                          criterionName(m_criterion), score)
                                 : phrase("%1 scores best: %2 %3.", name(best), criterionName(m_criterion), score)};
        verdict.beatsBaseline = m_baseline && bestAgainst(*m_baseline).isSignificant();
        std::vector<std::string> leads;
        if (m_baseline)
            leads.push_back(lead(shared ? name(best) : phrase("It"), *m_baseline, phrase("the majority baseline")));
        if (m_models.size() > 1 && !shared)
            leads.push_back(lead(phrase("It"), m_models[1], name(m_models[1])));
        verdict.details = {joined(leads, " "), std::string(trimmed(weightingEffect() + ' ' + worseThanBaseline()))};
        std::erase(verdict.details, "");
        return withNotes(std::move(verdict));
    }

private:
    double scoreOf(std::size_t place) const { return m_evaluation.results[place].metrics.by(m_criterion); }
    std::string text(double score) const { return scoreText(m_criterion, score); }
    std::string name(std::size_t place) const { return displayName(m_evaluation.results[place].spec); }
    std::string withScore(std::size_t place) const { return name(place) + " (" + text(scoreOf(place)) + ')'; }

    /// Positive if the first score is better; 0 if the two differ by rounding alone.
    double gainOf(double difference) const
    {
        return std::abs(difference) < 1e-12 ? 0 : m_criterion == Criterion::LogLoss ? -difference : difference;
    }

    double gain(std::size_t model, std::size_t other) const { return gainOf(scoreOf(model) - scoreOf(other)); }

    std::string noGainHeadline() const
    {
        const std::string baseline = text(scoreOf(*m_baseline));
        if (gain(m_models.front(), *m_baseline) == 0)
            return phrase("No model scores better than the majority baseline: %1 %2.", criterionName(m_criterion),
                          baseline);
        return phrase("Every model is worse than the majority baseline, whose %1 is %2.", criterionName(m_criterion),
                      baseline);
    }

    const Comparison& bestAgainst(std::size_t other) const
    {
        return *std::ranges::find_if(m_run.comparisons, [&](const Comparison& pair) {
            return pair.first == m_models.front() && pair.second == other;
        });
    }

    std::string lead(const std::string& subject, std::size_t other, const std::string& otherName) const
    {
        const Comparison& pair = bestAgainst(other);
        const std::string score = text(scoreOf(other));
        return std::isnan(pair.adjustedP)
                   ? phrase("There are too few test rows for a comparison with %1 (%2).", otherName, score)
               : pair.isSignificant()
                   ? phrase("%1 beats %2 (%3) significantly.", subject, otherName, score)
                   : phrase("%1 is not significantly better than %2 (%3).", subject, otherName, score);
    }

    std::string weightingEffect() const
    {
        const std::optional<Comparison> pair = compareWeighting(m_evaluation);
        if (!pair || std::isnan(pair->test.mean))
            return {};
        const double gained = gainOf(pair->test.mean);
        const std::string opening = gained <= 0             ? phrase("Weighting did not help")
                                    : pair->isSignificant() ? phrase("Weighting helped significantly")
                                                            : phrase("The gain from weighting is not significant");
        return phrase("%1: %2 scores %3, and %4 with all weights set to 1.", opening, name(pair->first),
                      text(scoreOf(pair->first)), text(scoreOf(pair->first) - pair->test.mean));
    }

    std::string worseThanBaseline() const
    {
        std::vector<std::string> worse;
        for (const std::size_t place : m_models) {
            if (m_baseline && gain(place, *m_baseline) < 0)
                worse.push_back(name(place));
        }
        return worse.empty() ? "" : phrase("Worse than the baseline: %1.", listedBriefly(worse, 3));
    }

    Verdict withNotes(Verdict verdict) const
    {
        verdict.foldsNote = m_evaluation.plan.foldsBy.text();
        if (!m_run.experiment.plan.criterion && m_criterion != Criterion::Accuracy)
            verdict.criterionNote =
                phrase("The models are ranked by AUC, because accuracy favours the most common class.");
        return verdict;
    }

    const Run& m_run;
    const Evaluation& m_evaluation;
    Criterion m_criterion;
    /// Best first, without the baseline.
    std::vector<std::size_t> m_models;
    std::optional<std::size_t> m_baseline;
};

} // namespace

std::vector<std::string> Verdict::lines() const
{
    std::vector<std::string> all{headline};
    all.insert(all.end(), details.begin(), details.end());
    all.insert(all.end(), {criterionNote, foldsNote});
    std::erase(all, "");
    return all;
}

Verdict verdictOf(const Run& run)
{
    return VerdictWriter(run).write();
}

std::string thresholdNote(const Run& run, const DecisionSettings& decisions)
{
    const bool differs = run.evaluation.criterion() == Criterion::Accuracy && hasThresholds(run.evaluation, decisions);
    return differs ? phrase("These accuracies and their tests are without a threshold.") : "";
}

std::vector<std::string> verdictLines(const Run& run, const DecisionSettings& decisions)
{
    std::vector<std::string> lines = verdictOf(run).lines();
    lines.push_back(thresholdNote(run, decisions));
    std::erase(lines, "");
    return lines;
}

} // namespace thymus
