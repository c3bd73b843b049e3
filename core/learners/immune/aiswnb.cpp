#include "core/learners/immune/aiswnb.h"

#include "core/base/names.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/immune/evolution_options.h"
#include "core/learners/immune/search_record.h"
#include "core/learners/immune/search_trace.h"
#include "core/learners/row_weights.h"
#include "core/learners/text/word_terms.h"

namespace thymus {
namespace {

/// Left out, a row of a tiny class has almost nothing to be recognised by. Its loss would be large under any useful
/// weights, and many such rows would drag all weights down. So they are no antigens, unless most rows are like
/// that.
DataView withoutTinyClasses(const DataView& rows)
{
    constexpr std::size_t leastClassRows = 5;
    std::vector<std::size_t> sizes(rows.classCount());
    for (const Code label : rows.labels())
        ++sizes[label];
    const auto largeClasses = std::ranges::count_if(sizes, [](std::size_t size) { return size >= leastClassRows; });
    if (largeClasses < 2 || largeClasses + std::ranges::count(sizes, 0U) == std::ssize(sizes))
        return rows;
    std::vector<RowIndex> kept;
    for (RowIndex row = 0; row < rows.rowCount(); ++row) {
        if (sizes[rows.labels()[row]] >= leastClassRows)
            kept.push_back(row);
    }
    return 2 * kept.size() > rows.rowCount() ? rows.subset(kept) : rows;
}

MarginTable chooseAntigens(const DataView& training, BayesParts& model, const EvolutionOptions& options,
                           const RunContext& context)
{
    if (const DataView originals = distinctRows(training); originals.rowCount() < training.rowCount()) {
        const ScaledClasses scaled(originals);
        BayesParts recounted = fitNaiveBayes(scaled.rows(), options.bayes, context);
        return chooseAntigens(scaled.rows(), recounted, options, context);
    }
    // A fold that starts after "stop and keep best" must not take long.
    constexpr std::size_t hurriedRows = 10'000;
    std::size_t limit = MarginTable::affordableRows(training.classCount(), model.terms.size());
    limit = context.shouldWrapUp() ? std::min(limit, hurriedRows) : limit;
    const std::uint64_t seed = deriveSeed(context.seed(), 0);
    const std::size_t aside = training.rowCount() * options.holdOutPercent / 100;
    if (aside == 0) {
        const DataView rows = withoutTinyClasses(training);
        if (limit < rows.rowCount())
            model.notes.push_back(phrase("Affinity was measured on a sample of %1 rows; the counts use all.", limit));
        return marginsOf(model, shuffledSample(rows, limit, seed), true, context);
    }
    const DataView mixed = shuffledSample(training, training.rowCount(), seed);
    const BayesParts counted = fitNaiveBayes(mixed.slice(aside, mixed.rowCount()), options.bayes, context);
    return marginsOf(counted, mixed.slice(0, std::min(aside, limit)), false, context);
}

WeightBounds boundsOfTerms(const BayesParts& model, const EvolutionOptions& options, const RunContext& context)
{
    WeightBounds bounds(model.terms.size(), options.search.maxWeight);
    const std::vector<std::string> names = options.limits.empty() ? std::vector<std::string>() : model.termNames();
    for (const WeightLimit& limit : options.limits) {
        // A step of preparation may have removed the column from some folds only.
        if (const std::optional<std::size_t> term = findName(names, limit.name))
            bounds.limit(*term, limit);
        else
            context.warn(phrase(
                "The weight of \"%1\" was not fixed or bounded in a fit that has no weight of that name.", limit.name));
    }
    return bounds;
}

/// The record keeps the antigens, so that any weights can be measured later.
void prepareRecord(SearchRecord& record, const PopulationSearch::Problem& problem,
                   std::shared_ptr<const MarginTable> antigens, const WeightPenalty& penalty)
{
    record = {{}, problem.options, problem.bounds, {}};
    record.affinities = [antigens = std::move(antigens), penalty,
                         affinity = problem.options.affinity](std::vector<Antibody> points, const RunContext& context) {
        const AffinityMeter meter(*antigens, affinity, penalty);
        meter.measure(points, {}, context);
        std::vector<double> affinities(points.size());
        std::ranges::transform(points, affinities.begin(),
                               [&](const Antibody& point) { return meter.readable(point.fitness); });
        return affinities;
    };
}

void evolveWeights(const EvolutionOptions& options, const DataView& training, BayesParts& model,
                   const RunContext& context)
{
    const std::size_t terms = model.terms.size();
    WeightPenalty penalty;
    penalty.add(terms, 0.6 * crowdingFactor(terms), options.restraint);
    if (std::ranges::any_of(training.schema().predictors, &Attribute::isSparse))
        model.prior = priorForWords(model, training, penalty, options.search.maxWeight, context);
    const auto antigens = std::make_shared<const MarginTable>(chooseAntigens(training, model, options, context));
    const AffinityMeter meter(*antigens, options.search.affinity, penalty);
    const WeightBounds bounds = boundsOfTerms(model, options, context);
    const PopulationSearch::Problem problem{meter, bounds, options.search, context};

    std::optional<SearchTracer> tracer;
    GenerationWatcher watcher;
    SearchRecord* record = context.trace() != nullptr ? context.trace()->searchRecord() : nullptr;
    if (record != nullptr)
        prepareRecord(*record, problem, antigens, penalty);
    if (context.trace() != nullptr)
        watcher = std::bind_front(&SearchTracer::add, &tracer.emplace(*context.trace(), problem, model, training));
    std::vector<std::vector<double>> starts;
    if (options.search.mutation != SearchOptions::Mutation::Paper) {
        for (const double level : {1.0, 0.5, 0.2, 0.05})
            starts.emplace_back(terms, level);
    }
    SearchResult result = makeSearch(problem)->run(std::move(starts), watcher, record);
    if (tracer)
        tracer->finish(*antigens, penalty, result.weights);
    model.weights = std::move(result.weights);
    model.notes.push_back(
        phrase("The search ran for %1 of at most %2 generations.", result.generations, options.search.generations));
}

LearnerPtr makeEvolvedBayes(Optimiser optimiser, Parameters& parameters)
{
    const EvolutionOptions options(optimiser, parameters);
    return makeWeightedBayes(options.bayes, std::bind_front(evolveWeights, options));
}

Fidelity fidelityOfAiswnb(const Spec& spec)
{
    Parameters parameters(spec);
    const EvolutionOptions options(Optimiser::Immune, parameters);
    return options.search.mutation == SearchOptions::Mutation::Paper ? Fidelity::Reconstructed : Fidelity::OwnVariant;
}

} // namespace

Citation aiswnbPaper()
{
    return {{"Wu, Jia", "Pan, Shirui", "Zhu, Xingquan", "Cai, Zhihua", "Zhang, Peng", "Zhang, Chengqi"},
            "Self-adaptive attribute weighting for Naive Bayes classification",
            "Expert Systems with Applications 42(3), 1487-1502",
            2015};
}

void addImmuneSearch(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "aiswnb",
        .name = phrase("Immune-weighted Bayes"),
        .family = Family::Immune,
        .summary = phrase("AISWNB: an artificial immune system searches for the weight of each column's evidence."),
        .citation = aiswnbPaper(),
        .capabilities = {.weightsAttributes = true, .text = TextInput::Evidence},
        .make = std::bind_front(makeEvolvedBayes, Optimiser::Immune),
        .fidelity = fidelityOfAiswnb,
    });
    const auto add = [&](Optimiser optimiser, const char* id, std::string name, std::string summary,
                         Citation citation) {
        catalogue.learners.push_back({
            .id = id,
            .name = std::move(name),
            .family = Family::Immune,
            .summary = std::move(summary),
            .citation = std::move(citation),
            .capabilities = {.weightsAttributes = true, .text = TextInput::Evidence},
            .make = std::bind_front(makeEvolvedBayes, optimiser),
        });
    };
    add(Optimiser::Genetic, "ganb", phrase("GA-weighted Bayes"),
        phrase("A genetic algorithm searches the same weights."),
        {{"Eshelman, Larry J.", "Schaffer, J. David"},
         "Real-coded genetic algorithms and interval-schemata",
         "Foundations of Genetic Algorithms 2, 187-202",
         1993});
    add(Optimiser::Swarm, "psonb", phrase("PSO-weighted Bayes"),
        phrase("Particle swarm optimisation searches the same weights."),
        {{"Clerc, Maurice", "Kennedy, James"},
         "The particle swarm - explosion, stability, and convergence in a multidimensional complex space",
         "IEEE Transactions on Evolutionary Computation 6(1), 58-73",
         2002});
    add(Optimiser::Differential, "denb", phrase("DE-weighted Bayes"),
        phrase("Differential evolution searches the same weights."),
        {{"Storn, Rainer", "Price, Kenneth"},
         "Differential evolution - a simple and efficient heuristic for global optimization over continuous spaces",
         "Journal of Global Optimization 11(4), 341-359",
         1997});
}

} // namespace thymus
