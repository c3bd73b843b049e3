#include "core/learners/text/word_terms.h"

#include "core/base/parallel.h"
#include "core/learners/text/word_machine.h"
#include "core/learners/weighting/weight_fit.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr double presenceCentre = 0.1;
constexpr double presenceStiffness = 10;
constexpr double machineCentre = 0.7;
constexpr double machineStiffness = 3;

std::size_t firstSparseColumn(const Schema& schema)
{
    return std::ranges::find_if(schema.predictors, &Attribute::isSparse) - schema.predictors.begin();
}

} // namespace

WordTerms WordTerms::fit(const DataView& rows, std::size_t probeCount, const RunContext& context)
{
    const std::size_t first = firstSparseColumn(rows.schema());
    std::vector<std::shared_ptr<const PresenceTerm>> counted(rows.predictorCount() - first);
    if (counted.empty())
        return {};
    parallelFor(counted.size(),
                [&](std::size_t index) { counted[index] = PresenceTerm::fit(rows, first + index, context); });
    WordTerms fitted;
    for (const auto& term : counted)
        fitted.groups.push_back({term->name(rows.schema()), {term}, {}, term->heldOutWriter(rows)});
    fitted.penalty.add(counted.size(), presenceCentre, presenceStiffness);
    fitted.groups.push_back(fitWordMachine(rows, counted, probeCount, context));
    fitted.penalty.add(1, machineCentre, machineStiffness);
    return fitted;
}

std::vector<double> priorForWords(const BayesParts& model, const DataView& training, const WeightPenalty& penalty,
                                  double maxWeight, const RunContext& context)
{
    const std::size_t affordable = MarginTable::affordableRows(training.classCount(), model.terms.size());
    const DataView probes = shuffledSample(training, std::min(WordTerms::mostProbes, affordable), context.seed());
    std::vector<EvidenceWriter> writers;
    writers.reserve(model.terms.size());
    for (const TermPtr& term : model.terms)
        writers.push_back(term->heldOutWriter(probes));
    WeightFit fit(probes, model.prior, writers.size(), {.maxWeight = maxWeight}, context);
    fit.addTerms(writers, penalty);
    fit.refit(WeightFit::Method::Gradient);
    return fit.logPrior();
}

DataView withoutSparseColumns(const DataView& rows)
{
    std::vector<std::size_t> others(firstSparseColumn(rows.schema()));
    std::iota(others.begin(), others.end(), std::size_t{0});
    return others.size() == rows.predictorCount() ? rows : rows.selectPredictors(others);
}

} // namespace thymus
