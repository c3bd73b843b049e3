#include "core/learners/interaction/term_search.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/learners/bayes/class_census.h"
#include "core/learners/interaction/constants.h"
#include "core/learners/interaction/predictor_axes.h"
#include "core/learners/interaction/trend.h"
#include "core/learners/row_weights.h"
#include "core/learners/text/word_terms.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace thymus {
namespace interaction {
namespace {

using Detail = GridTerm::Detail;
using PredictorList = std::vector<std::size_t>;

struct Candidate {
    GridPlan plan;
    /// Which of the parents and of the partners it joins.
    std::size_t parent = 0;
    std::size_t partner = 0;
    Agreement agreement = {};
};

PredictorList predictorsOfPlan(const GridPlan& plan)
{
    PredictorList predictors;
    for (const auto& coded : plan.axes)
        predictors.push_back(coded->axis->predictor());
    return predictors;
}

std::set<std::size_t> predictorSet(const GridPlan& plan)
{
    const PredictorList predictors = predictorsOfPlan(plan);
    return {predictors.begin(), predictors.end()};
}

std::size_t termCapacity(const DataView& rows, const InteractionOptions& options)
{
    return (std::ranges::any_of(rows.schema().predictors, &Attribute::isSparse) ? 2 : 1) + rows.predictorCount() +
           2 * std::min(rows.predictorCount(), mostRefinedPredictors) + 2 * static_cast<std::size_t>(options.pairs);
}

/// Weights are few, so a sample of the counted rows is enough to choose and fit them.
std::size_t probeCountFor(const DataView& rows, const InteractionOptions& options)
{
    std::size_t wanted = std::max<std::size_t>(leastProbes, probesTimesClasses / rows.classCount());
    if (std::ranges::any_of(rows.schema().predictors, &Attribute::isSparse))
        wanted = std::min(wanted, WordTerms::mostProbes);
    return std::min(
        {rows.rowCount(), wanted, MarginTable::affordableRows(rows.classCount(), termCapacity(rows, options))});
}

WeightPenalty jointPenalty(const std::vector<Candidate>& terms, double restraint)
{
    const double usual = restraint * jointStiffness * std::max(fewTerms, static_cast<double>(terms.size()) / 3);
    WeightPenalty penalty;
    for (const Candidate& term : terms) {
        // A sure term is held back less, or longer terms that contain it would take its place.
        const double stiffness =
            usual * std::clamp(std::pow(usualAgreement / term.agreement.z, 2), leastStiffening, mostStiffening);
        // A centre below 0 acts as a lasso: a term gains weight only for agreement beyond what chance gives it.
        penalty.add(1, -lasso * term.agreement.noise / (2 * stiffness), stiffness);
    }
    return penalty;
}

double reliabilityOf(const std::vector<Candidate>& candidates, std::size_t order)
{
    double best = 0;
    double above = 1e-9;
    double below = 0;
    for (const Candidate& term : candidates) {
        const double z = term.agreement.z;
        best = std::max(best, z);
        (z > 0 ? above : below) += std::pow(std::max(0.0, std::abs(z) - lasso), 2);
    }
    // Longer terms extend chosen ones, so chance favours them and has no mirror image.
    const double byMirror = order == 2 ? 1 - mirrorCost * below / above : 0;
    return std::clamp(std::max(byMirror, (best - clearAgreement) / (sureAgreement - clearAgreement)), 0.0, 1.0);
}

std::function<void(double, std::span<const double>)> startTermTrace(TraceRecorder* trace)
{
    if (trace == nullptr)
        return {};
    trace->begin({.stepKey = "step",
                  .stepLabel = phrase("Step"),
                  .valueLabel = phrase("Probability of the true class"),
                  .hint = phrase("Single columns come first. Pairs, triples and quadruples are added where they reduce "
                                 "the remaining error."),
                  .series = {{"fit", phrase("Fit to left-out training rows")},
                             {"terms", phrase("Terms in use"), TraceSeries::Style::Secondary}},
                  .reference = {},
                  .referenceLabel = {}});
    return [trace, step = 0](double logLikelihood, std::span<const double> weights) mutable {
        const auto used = static_cast<double>(std::ranges::count_if(weights, [](double weight) { return weight > 0; }));
        trace->add({step++, {std::exp(logLikelihood), used}, {weights.begin(), weights.end()}, {}, {}});
    };
}

class TermSearch {
public:
    TermSearch(const DataView& rows, const InteractionOptions& options, const RunContext& context)
        : m_options(options),
          m_context(context),
          m_rows(rows),
          m_census(rows),
          m_counter(withoutSparseColumns(rows), probeCountFor(rows, options),
                    m_census.prior(BayesOptions::Smoothing::MEstimate)),
          m_fit(rows.slice(0, m_counter.probeCount()), m_census.logPrior(BayesOptions::Smoothing::MEstimate),
                termCapacity(rows, options), {.onStep = startTermTrace(context.trace())}, context)
    {
    }

    void addSingles();
    void addJoints();
    BayesParts finish() const;
    Matrix heldOutScores() { return m_fit.scores(); }

private:
    std::vector<GridPlan> refinedSingles();
    void addTrend();
    /// False if no term of this order was worth adding.
    bool addJoint(std::size_t order);
    void addWords();
    PredictorList partnersOfLatest(std::size_t best) const;
    std::vector<Candidate> candidatesFrom(const std::vector<GridPlan>& parents,
                                          const std::vector<GridPlan>& partners) const;
    void enter(const std::vector<Candidate>& terms, const std::vector<ClassValues>& parentLifts,
               const std::vector<ClassValues>& partnerLifts, const WeightPenalty& penalty);
    std::vector<ClassValues> liftsOf(const std::vector<GridPlan>& plans) const;
    void forEach(std::size_t count, const std::function<void(std::size_t)>& body) const;

    const InteractionOptions& m_options;
    const RunContext& m_context;
    /// With the sparse columns, which the counter lacks.
    DataView m_rows;
    ClassCensus m_census;
    GridCounter m_counter;
    WeightFit m_fit;
    std::vector<PredictorAxes> m_axes;
    /// One for each weight; those of the trend and of words have no axes.
    std::vector<GridPlan> m_plans;
    std::optional<Trend> m_trend;
    /// By the place of their weight.
    std::map<std::size_t, TermGroup> m_wordGroups;
    /// Most informative first.
    PredictorList m_ranked;
    /// The terms of the last order, best first.
    std::vector<PredictorList> m_latest;
    /// How far the agreements so far stand out from chance, from 0 to 1.
    double m_reliability = 0;
};

void TermSearch::forEach(std::size_t count, const std::function<void(std::size_t)>& body) const
{
    parallelFor(count, [&](std::size_t item) {
        m_context.throwIfStopped();
        body(item);
    });
}

std::vector<ClassValues> TermSearch::liftsOf(const std::vector<GridPlan>& plans) const
{
    std::vector<ClassValues> lifts(plans.size());
    forEach(plans.size(), [&](std::size_t index) { lifts[index] = m_counter.lifts(plans[index]); });
    return lifts;
}

void TermSearch::enter(const std::vector<Candidate>& terms, const std::vector<ClassValues>& parentLifts,
                       const std::vector<ClassValues>& partnerLifts, const WeightPenalty& penalty)
{
    std::vector<GridCounts> counts(terms.size());
    forEach(terms.size(), [&](std::size_t index) { counts[index] = m_counter.countAndKeep(terms[index].plan); });
    std::vector<EvidenceWriter> writers;
    std::vector<std::string> names;
    for (const Candidate& term : terms) {
        const bool joint = term.plan.axes.size() > 1;
        const GridCounter::Table table{term.plan, counts[writers.size()], joint ? &parentLifts[term.parent] : nullptr,
                                       joint ? &partnerLifts[term.partner] : nullptr};
        writers.emplace_back(std::bind_front(&GridCounter::writeEvidence, &m_counter, table));
        m_plans.push_back(term.plan);
        names.push_back(GridTerm::nameOf(term.plan.plainAxes(), term.plan.detail, m_counter.rows().schema()));
    }
    m_fit.addTerms(writers, penalty);
    if (TraceRecorder* trace = m_context.trace())
        trace->addWeightNames(names);
}

/// A sharper view of the most informative numeric predictors, and one that is cut where the classes change.
std::vector<GridPlan> TermSearch::refinedSingles()
{
    std::vector<GridPlan> plans(2 * std::min(m_ranked.size(), mostRefinedPredictors));
    forEach(plans.size() / 2, [&](std::size_t rank) {
        const std::size_t predictor = m_ranked[rank];
        PredictorAxes& axes = m_axes[predictor];
        if (m_axes.size() > mostPartners)
            axes = axesOf(m_counter, predictor, true, rank < mostPartners ? m_options.order - 1 : 0);
        if (axes.fine) {
            plans[2 * rank] = {{axes.fine}, Detail::Fine};
            plans[2 * rank + 1] = {{axes.steps}, Detail::Steps};
        }
    });
    std::erase_if(plans, [](const GridPlan& plan) {
        return plan.axes.empty() || plan.axes[0]->axis->orderedSlots() <= (plan.detail == Detail::Fine ? 2U : 1U) ||
               plan.cellCount() > mostSingleSlots;
    });
    return plans;
}

void TermSearch::addSingles()
{
    const ClassValues residuals = m_fit.residuals();
    std::vector<Candidate> singles(m_counter.rows().predictorCount());
    m_axes.resize(singles.size());
    // Among many predictors, the ranking decides which get further axes.
    const bool few = singles.size() <= mostPartners;
    forEach(singles.size(), [&](std::size_t predictor) {
        m_axes[predictor] = axesOf(m_counter, predictor, few, few ? m_options.order - 1 : 0);
        const GridPlan plan{{m_axes[predictor].plain}};
        singles[predictor] = {.plan = plan,
                              .agreement = m_counter.agreement({plan, m_counter.countAndKeep(plan)}, residuals)};
    });
    for (std::size_t predictor = 0; predictor < singles.size(); ++predictor) {
        if (singles[predictor].plan.cellCount() > 1)
            m_ranked.push_back(predictor);
    }
    std::ranges::stable_sort(m_ranked, std::greater(),
                             [&](std::size_t predictor) { return singles[predictor].agreement.z; });
    for (const std::size_t predictor : m_ranked)
        m_latest.push_back({predictor});

    const double crowding = crowdingFactor(singles.size());
    WeightPenalty penalty;
    penalty.add(singles.size(), plain.centre * crowding, plain.stiffness / crowding);
    for (GridPlan& plan : refinedSingles()) {
        const SingleRule& rule = plan.detail == Detail::Fine ? fine : steps;
        penalty.add(1, rule.centre, rule.stiffness);
        singles.push_back({std::move(plan)});
    }
    enter(singles, {}, {}, penalty);
    addTrend();
    addWords();
    m_fit.refit(m_options.fit);
}

void TermSearch::addTrend()
{
    std::vector<GridPlan> inputs;
    for (const std::size_t predictor : m_ranked | std::views::take(mostRefinedPredictors)) {
        const auto sharp = std::ranges::find_if(m_plans, [&](const GridPlan& plan) {
            return plan.detail == Detail::Fine && plan.axes[0]->axis->predictor() == predictor;
        });
        inputs.push_back(sharp != m_plans.end() ? *sharp : m_plans[predictor]);
    }
    if (inputs.size() < 2)
        return;
    m_trend.emplace(m_counter, inputs, m_context);
    const EvidenceWriter writer = std::bind_front(&Trend::writeEvidence, &*m_trend);
    m_fit.addTerms({&writer, 1}, {{trendCentre}, {trendStiffness}});
    m_plans.push_back({{}, Detail::Trend});
    if (TraceRecorder* trace = m_context.trace())
        trace->addWeightNames({phrase("(trend of all columns)")});
}

void TermSearch::addWords()
{
    WordTerms words = WordTerms::fit(m_rows, m_counter.probeCount(), m_context);
    std::vector<EvidenceWriter> writers;
    for (TermGroup& group : words.groups) {
        writers.push_back(group.heldOut);
        if (TraceRecorder* trace = m_context.trace())
            trace->addWeightNames({group.name});
        m_wordGroups.emplace(m_plans.size(), std::move(group));
        m_plans.emplace_back();
    }
    m_fit.addTerms(writers, words.penalty);
}

std::vector<Candidate> TermSearch::candidatesFrom(const std::vector<GridPlan>& parents,
                                                  const std::vector<GridPlan>& partners) const
{
    std::vector<Candidate> candidates;
    std::set<std::set<std::size_t>> tried;
    for (std::size_t parent = 0; parent < parents.size(); ++parent) {
        for (std::size_t partner = 0; partner < partners.size(); ++partner) {
            GridPlan plan = parents[parent];
            plan.axes.push_back(partners[partner].axes[0]);
            const std::set<std::size_t> members = predictorSet(plan);
            const bool fits = plan.cellCount() * m_counter.rows().classCount() <= mostTableSize;
            if (members.size() == plan.axes.size() && fits && tried.insert(members).second)
                candidates.push_back({std::move(plan), parent, partner});
        }
    }
    return candidates;
}

PredictorList TermSearch::partnersOfLatest(std::size_t best) const
{
    PredictorList partners(m_ranked.data(), m_ranked.data() + std::min(m_ranked.size(), best));
    for (const PredictorList& term : m_latest) {
        for (const std::size_t predictor : term) {
            if (std::ranges::find(partners, predictor) == partners.end())
                partners.push_back(predictor);
        }
    }
    return partners;
}

bool TermSearch::addJoint(std::size_t order)
{
    const OrderRule& rule = orders[order - 2];
    m_latest.resize(std::min(m_latest.size(), rule.parents));
    const PredictorList involved = partnersOfLatest(rule.partners);
    std::vector<GridPlan> partners(involved.size());
    for (std::size_t index = 0; index < involved.size(); ++index)
        partners[index].axes = {m_axes[involved[index]].joint[order - 2]};
    std::vector<GridPlan> parents(m_latest.size());
    for (std::size_t index = 0; index < parents.size(); ++index) {
        for (const std::size_t predictor : m_latest[index])
            parents[index].axes.push_back(partners[std::ranges::find(involved, predictor) - involved.begin()].axes[0]);
    }

    const std::vector<ClassValues> partnerLifts = liftsOf(partners);
    // The parents of pairs are the partners themselves.
    const std::vector<ClassValues> longerLifts = order > 2 ? liftsOf(parents) : std::vector<ClassValues>();
    const std::vector<ClassValues>& parentLifts = order > 2 ? longerLifts : partnerLifts;
    const ClassValues residuals = m_fit.residuals();
    std::vector<Candidate> candidates = candidatesFrom(parents, partners);
    forEach(candidates.size(), [&](std::size_t index) {
        Candidate& term = candidates[index];
        if (!m_context.shouldWrapUp())
            term.agreement = m_counter.agreement(
                {term.plan, m_counter.count(term.plan), &parentLifts[term.parent], &partnerLifts[term.partner]},
                residuals);
    });
    m_reliability = std::max(m_reliability, reliabilityOf(candidates, order));
    std::erase_if(candidates, [&](const Candidate& term) { return !(term.agreement.z > rule.leastAgreement); });
    std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& term) { return term.agreement.z; });
    candidates.resize(std::min({candidates.size(), static_cast<std::size_t>(rule.keptShare * m_options.pairs),
                                m_counter.probeCount() / rowsPerJointTerm}));
    if (candidates.empty() || m_context.shouldWrapUp())
        return false;

    const WeightPenalty penalty = jointPenalty(candidates, m_options.restraint);
    enter(candidates, parentLifts, partnerLifts, penalty);
    m_fit.refit(m_options.fit);
    m_latest.clear();
    for (const Candidate& term : candidates)
        m_latest.push_back(predictorsOfPlan(term.plan));
    return true;
}

void TermSearch::addJoints()
{
    if (m_options.order < 2 || m_context.shouldWrapUp())
        return;
    const WeightFit::Snapshot singles = m_fit.snapshot();
    if (!addJoint(2))
        return;
    const double pairsGain = singles.loss - m_fit.snapshot().loss;
    for (int order = 3; order <= m_options.order && !m_context.shouldWrapUp(); ++order) {
        if (!addJoint(order))
            break;
    }
    const double gain = singles.loss - m_fit.snapshot().loss;
    const auto terms = static_cast<double>(m_fit.weights().size() - singles.weights.size());
    const double evident = std::max({0.0, pairsGain, gain - chanceGain * singles.loss}) / std::max(singles.loss, 1e-9);
    const double trust =
        std::max(leastTrust + trustPerGain * m_reliability * evident, gain > terms ? 1 - terms / gain : 0);
    if (trust < 1)
        m_fit.shrinkTowards(singles, trust);
}

BayesParts TermSearch::finish() const
{
    BayesParts model{m_rows.sharedSchema(), m_fit.logPrior()};
    std::vector<TermPtr> built(m_plans.size());
    // Every predictor keeps its plain term, so that the model also shows what it ignores.
    const auto isKept = [&](std::size_t index) {
        return index < m_counter.rows().predictorCount() || m_fit.weights()[index] > 1e-3;
    };
    forEach(built.size(), [&](std::size_t index) {
        if (isKept(index) && !m_plans[index].axes.empty())
            built[index] = m_counter.build(m_plans[index]);
    });
    for (std::size_t index = 0; index < built.size(); ++index) {
        const double weight = m_fit.weights()[index];
        if (built[index]) {
            model.terms.push_back(built[index]);
        } else if (const auto words = m_wordGroups.find(index); words != m_wordGroups.end()) {
            std::ranges::copy(words->second.terms, std::back_inserter(model.terms));
            for (std::size_t c = 0; c < words->second.intercepts.size(); ++c)
                model.prior[c] += weight * words->second.intercepts[c];
        } else if (isKept(index)) {
            std::ranges::copy(m_trend->terms(), std::back_inserter(model.terms));
            for (std::size_t c = 0; c < model.prior.size(); ++c)
                model.prior[c] += weight * m_trend->intercept(c);
        }
        model.weights.resize(model.terms.size(), weight);
    }
    return model;
}

} // namespace
} // namespace interaction

BayesParts searchTerms(const DataView& training, const InteractionOptions& options, const RunContext& context,
                       const ModelExtension& extend)
{
    context.throwIfStopped();
    const std::size_t limit =
        context.shouldWrapUp() ? 10'000
                               : interaction::mostCountedCells / std::max<std::size_t>(training.predictorCount(), 40);
    const ScaledClasses scaled(distinctRows(training));
    const DataView rows = shuffledSample(scaled.rows(), limit, context.seed());
    interaction::TermSearch search(rows, options, context);
    search.addSingles();
    search.addJoints();
    BayesParts model = search.finish();
    if (extend)
        extend(rows, search.heldOutScores(), model, context);
    model.prior = scaled.restored(model.prior);
    if (rows.rowCount() < scaled.rows().rowCount())
        model.notes.push_back(phrase("The tables were counted on a random sample of %1 rows.", rows.rowCount()));
    return model;
}

} // namespace thymus
