#include "core/learners/immune/aiswnb.h"

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/immune/immune_search.h"
#include "core/learners/row_weights.h"
#include "core/learners/text/word_terms.h"

namespace thymus {
namespace {

struct AiswnbOptions {
    enum class Preset { Standard, Quick, Thorough, Paper };

    Preset preset = Preset::Standard;
    ImmuneOptions search;
    /// 0 measures affinity on all training rows, leaving each out in turn.
    int holdOutPercent = 0;
    double restraint = 3;
    BayesOptions bayes{.numeric = BayesOptions::Density::Smooth};

    void applyPreset();
    void declare(Parameters& parameters);
};

void AiswnbOptions::applyPreset()
{
    if (preset == Preset::Quick) {
        search.population = 20;
        search.generations = 40;
    } else if (preset == Preset::Thorough) {
        search.population = 100;
        search.generations = 500;
        search.patience = 50;
    } else if (preset == Preset::Paper) {
        search = {.affinity = Affinity::Accuracy,
                  .mutation = ImmuneOptions::Mutation::Paper,
                  .generations = 50,
                  .patience = 10,
                  .tolerance = 0.001,
                  .maxWeight = 1};
        holdOutPercent = 20;
        restraint = 0;
        bayes = {.numeric = BayesOptions::Density::Width, .missing = BayesOptions::Missing::Impute};
    }
}

void AiswnbOptions::declare(Parameters& parameters)
{
    parameters.choice(preset, {"preset", phrase("Preset"), phrase("Sets the defaults of all other parameters.")},
                      {{Preset::Standard, "standard", phrase("Standard")},
                       {Preset::Quick, "quick", phrase("Quick")},
                       {Preset::Thorough, "thorough", phrase("Thorough")},
                       {Preset::Paper, "paper", phrase("As in the paper")}});
    applyPreset();
    parameters.choice(search.affinity, {"affinity", phrase("Affinity"), phrase("What makes one antibody better."), "f"},
                      {{Affinity::Accuracy, "acc", phrase("Accuracy")},
                       {Affinity::Auc, "auc", phrase("Area under the ROC curve")},
                       {Affinity::LogLikelihood, "cll", phrase("Log likelihood")}});
    parameters.integer(
        search.population,
        {"population", phrase("Population"), phrase("How many antibodies (weight vectors) compete."), "L"}, 2, 1000);
    parameters.integer(search.generations,
                       {"generations", phrase("Generations"), phrase("The most rounds of cloning and mutation.")}, 0,
                       10000);
    parameters.integer(
        search.patience,
        {"patience", phrase("Patience"), phrase("Stop after this many generations without gain; 0 never stops early.")},
        0, 10000);
    parameters.real(search.tolerance,
                    {"tolerance", phrase("Minimum gain"), phrase("A smaller rise in affinity is no gain."), "T"}, 0, 1);
    parameters.real(
        search.cloneShare,
        {"clones", phrase("Clone share"), phrase("The worst share is replaced by clones of the best antibody."), "c"},
        0, 0.9);
    parameters.choice(search.mutation, {"mutation", phrase("Mutation"), phrase("How an antibody changes.")},
                      {{ImmuneOptions::Mutation::Differential, "differential", phrase("Differences and noise")},
                       {ImmuneOptions::Mutation::Paper, "paper", phrase("Towards the best, as in the paper")}});
    parameters.real(search.maxWeight,
                    {"max_weight", phrase("Largest weight"), phrase("Weights lie between 0 and this.")}, 1, 10);
    parameters.real(restraint,
                    {"restraint", phrase("Regularisation"),
                     phrase("Draws the weights towards a moderate value, against overfitting."), "λ"},
                    0, 1000);
    parameters.integer(holdOutPercent,
                       {"holdout", phrase("Held-out percent"),
                        phrase("The training rows set aside to measure affinity; 0 leaves out one row at a time.")},
                       0, 90);
    bayes.declare(parameters);
}

TraceLayout immuneTraceLayout(Affinity affinity, double plainAffinity)
{
    const std::string measure = affinity == Affinity::Accuracy ? phrase("Affinity (accuracy)")
                                : affinity == Affinity::Auc    ? phrase("Affinity (AUC)")
                                                               : phrase("Affinity (probability of the true class)");
    return {.stepKey = "generation",
            .stepLabel = phrase("Generation"),
            .valueLabel = measure,
            .hint = phrase(
                "Higher is better. Affinity is measured on training rows only, less any penalty for extreme weights."),
            .series = {{"best", phrase("Best antibody")},
                       {"mean", phrase("Population mean"), TraceSeries::Style::Thin},
                       {"low", phrase("Population range"), TraceSeries::Style::Low, false},
                       {"high", phrase("Population range"), TraceSeries::Style::High, false}},
            .reference = plainAffinity,
            .referenceLabel = phrase("Naive Bayes (all weights 1)")};
}

TracePoint generationPoint(int generation, std::span<const Antibody> population, const AffinityMeter& meter)
{
    const std::vector<float> best(population.front().weights.begin(), population.front().weights.end());
    TracePoint point{generation, {}, best, best, best};
    double sum = 0;
    for (const Antibody& antibody : population) {
        sum += meter.readable(antibody.fitness);
        for (std::size_t term = 0; term < best.size(); ++term) {
            point.low[term] = std::min(point.low[term], static_cast<float>(antibody.weights[term]));
            point.high[term] = std::max(point.high[term], static_cast<float>(antibody.weights[term]));
        }
    }
    const double top = meter.readable(population.front().fitness);
    point.values = {top, std::min(top, sum / static_cast<double>(population.size())),
                    meter.readable(population.back().fitness), top};
    return point;
}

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

MarginTable chooseAntigens(const DataView& training, BayesParts& model, const AiswnbOptions& options,
                           const RunContext& context)
{
    // Rows that were made from another would vouch for it when it is left out.
    if (const DataView originals = originalRows(training); originals.rowCount() < training.rowCount()) {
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

void evolveWeights(const AiswnbOptions& options, const DataView& training, BayesParts& model, const RunContext& context)
{
    const std::size_t terms = model.terms.size();
    WeightPenalty penalty;
    penalty.add(terms, 0.6 * crowdingFactor(terms), options.restraint);
    if (std::ranges::any_of(training.schema().predictors, &Attribute::isSparse))
        model.prior = priorForWords(model, training, penalty, options.search.maxWeight, context);
    const MarginTable antigens = chooseAntigens(training, model, options, context);
    const AffinityMeter meter(antigens, options.search.affinity, penalty);

    GenerationWatcher watcher;
    if (TraceRecorder* trace = context.trace()) {
        Antibody plain{model.weights};
        meter.measure({&plain, 1}, {}, context);
        trace->begin(immuneTraceLayout(options.search.affinity, meter.readable(plain.fitness)));
        trace->addWeightNames(model.termNames());
        watcher = [&meter, trace](int generation, std::span<const Antibody> population) {
            trace->add(generationPoint(generation, population, meter));
        };
    }
    std::vector<std::vector<double>> starts;
    if (options.search.mutation != ImmuneOptions::Mutation::Paper) {
        for (const double level : {1.0, 0.5, 0.2, 0.05})
            starts.emplace_back(terms, level);
    }
    ImmuneResult result = immuneSearch(meter, terms, std::move(starts), options.search, watcher, context);
    model.weights = std::move(result.weights);
    model.notes.push_back(
        phrase("The search ran for %1 of at most %2 generations.", result.generations, options.search.generations));
}

LearnerPtr makeAiswnb(Parameters& parameters)
{
    AiswnbOptions options;
    options.declare(parameters);
    return makeWeightedBayes(options.bayes, std::bind_front(evolveWeights, options));
}

Fidelity fidelityOfAiswnb(const Spec& spec)
{
    Parameters parameters(spec);
    AiswnbOptions options;
    options.declare(parameters);
    return options.search.mutation == ImmuneOptions::Mutation::Paper ? Fidelity::Reconstructed : Fidelity::OwnVariant;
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
        .summary = phrase("AISWNB: an artificial immune system evolves how much each column's evidence counts."),
        .citation = aiswnbPaper(),
        .capabilities = {.weightsAttributes = true, .text = TextInput::Evidence},
        .make = makeAiswnb,
        .fidelity = fidelityOfAiswnb,
    });
}

} // namespace thymus
