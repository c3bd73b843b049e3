#include "core/learners/immune/evolution_options.h"

#include "core/base/text.h"

namespace thymus {
namespace {

void declareNoise(Parameters& parameters, SearchOptions& search, const std::string& usualRate)
{
    parameters.real(search.mutationRate,
                    {"mutation_rate", phrase("Mutation rate"),
                     phrase("The probability that a weight gets noise.") + ' ' + usualRate},
                    0, 1);
    parameters.real(search.mutationStrength,
                    {"mutation_strength", phrase("Mutation strength"), phrase("Multiplies the size of the noise.")}, 0,
                    100);
}

void declareOperators(Parameters& parameters, SearchOptions& search)
{
    switch (search.optimiser) {
    case Optimiser::Immune:
        parameters.real(search.cloneShare,
                        {"clones", phrase("Clone share"),
                         phrase("The worst share is replaced by clones of the best antibody."), "c"},
                        0, 0.9);
        parameters.choice(search.mutation, {"mutation", phrase("Mutation"), phrase("How an antibody changes.")},
                          {{SearchOptions::Mutation::Differential, "differential", phrase("Differences and noise")},
                           {SearchOptions::Mutation::Paper, "paper", phrase("Towards the best, as in the paper")}});
        declareNoise(parameters, search, phrase("0 means two or three weights, or all for the paper's mutation."));
        break;
    case Optimiser::Genetic:
        parameters.integer(search.tournament,
                           {"tournament", phrase("Tournament size"),
                            phrase("Each parent is the best of this many random individuals.")},
                           1, 100);
        parameters.real(
            search.crossover,
            {"crossover", phrase("Crossover rate"), phrase("The probability that a child blends two parents.")}, 0, 1);
        declareNoise(parameters, search, phrase("0 means one weight on average."));
        break;
    case Optimiser::Swarm:
        parameters.real(search.inertia,
                        {"inertia", phrase("Inertia"), phrase("The share of its velocity that a particle keeps."), "ω"},
                        0, 1);
        parameters.real(search.ownPull,
                        {"cognitive", phrase("Cognitive factor"),
                         phrase("How strongly a particle moves towards its own best position."), "c₁"},
                        0, 4);
        parameters.real(search.bestPull,
                        {"social", phrase("Social factor"),
                         phrase("How strongly a particle moves towards the best position of the swarm."), "c₂"},
                        0, 4);
        break;
    case Optimiser::Differential:
        parameters.real(search.differenceScale,
                        {"scale", phrase("Scale factor"), phrase("Multiplies the difference of two individuals."), "F"},
                        0, 2);
        parameters.real(search.crossover,
                        {"crossover", phrase("Crossover rate"),
                         phrase("The probability that a weight comes from the mutant."), "CR"},
                        0, 1);
        break;
    }
}

} // namespace

EvolutionOptions::EvolutionOptions(Optimiser optimiser, Parameters& parameters)
{
    search.optimiser = optimiser;
    declare(parameters);
}

void EvolutionOptions::applyPreset()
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
                  .generations = 50,
                  .patience = 10,
                  .tolerance = 0.001,
                  .maxWeight = 1,
                  .mutation = SearchOptions::Mutation::Paper};
        holdOutPercent = 20;
        restraint = 0;
        bayes = {.numeric = BayesOptions::Density::Width, .missing = BayesOptions::Missing::Impute};
    }
}

void EvolutionOptions::declare(Parameters& parameters)
{
    std::vector<Parameters::Option<Preset>> presets{{Preset::Standard, "standard", phrase("Standard")},
                                                    {Preset::Quick, "quick", phrase("Quick")},
                                                    {Preset::Thorough, "thorough", phrase("Thorough")}};
    if (search.optimiser == Optimiser::Immune)
        presets.push_back({Preset::Paper, "paper", phrase("As in the paper")});
    parameters.choice(preset, {"preset", phrase("Preset"), phrase("Sets the defaults of all other parameters.")},
                      presets);
    applyPreset();
    // The best member of these searches can stand still for long while the others catch up.
    if (search.optimiser != Optimiser::Immune)
        search.patience *= 4;
    parameters.choice(search.affinity,
                      {"affinity", phrase("Affinity"), phrase("The score that the search maximises."), "f"},
                      {{Affinity::Accuracy, "acc", phrase("Accuracy")},
                       {Affinity::Auc, "auc", phrase("Area under the ROC curve")},
                       {Affinity::LogLikelihood, "cll", phrase("Log likelihood")}});
    // On a smooth affinity, clonal selection gets further with a small population.
    if (search.optimiser == Optimiser::Immune && search.affinity == Affinity::LogLikelihood &&
        preset != Preset::Paper) {
        search.cloneShare = 0.2;
        search.population = preset == Preset::Standard ? 25 : search.population;
        search.generations = preset == Preset::Standard ? 200 : search.generations;
    }
    parameters.integer(search.population,
                       {"population", phrase("Population"),
                        search.optimiser == Optimiser::Immune ? phrase("How many antibodies (weight vectors) compete.")
                                                              : phrase("How many weight vectors compete."),
                        "L"},
                       search.optimiser == Optimiser::Differential ? 4 : 2, 1000);
    parameters.integer(search.generations,
                       {"generations", phrase("Generations"), phrase("The maximum number of generations.")}, 0, 10000);
    parameters.integer(
        search.patience,
        {"patience", phrase("Patience"), phrase("Stop after this many generations without gain; 0 never stops early.")},
        0, 10000);
    parameters.real(search.tolerance,
                    {"tolerance", phrase("Minimum gain"), phrase("A smaller rise in affinity is no gain."), "T"}, 0, 1);
    declareOperators(parameters, search);
    parameters.real(search.maxWeight,
                    {"max_weight", phrase("Maximum weight"), phrase("Weights lie between 0 and this.")}, 1, 10);
    std::string limitText;
    parameters.text(limitText, {"limits", phrase("Fixed or bounded weights"),
                                phrase("For example: gender=0; tenure=0.5..1. The other weights are searched.")});
    limits = WeightLimit::parseList(limitText);
    parameters.real(restraint,
                    {"restraint", phrase("Regularisation"),
                     phrase("Moves the weights towards a moderate value, to reduce overfitting."), "λ"},
                    0, 1000);
    parameters.integer(holdOutPercent,
                       {"holdout", phrase("Held-out percentage"),
                        phrase("The training rows set aside to measure affinity; 0 leaves out one row at a time.")},
                       0, 90);
    bayes.declare(parameters);
}

} // namespace thymus
