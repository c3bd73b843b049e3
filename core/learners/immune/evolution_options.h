#pragma once

#include "core/learners/bayes/bayes_options.h"
#include "core/learners/immune/population_search.h"

namespace thymus {

/// The settings of naive Bayes with weights from a population search.
struct EvolutionOptions {
    enum class Preset { Standard, Quick, Thorough, Paper };

    Preset preset = Preset::Standard;
    SearchOptions search;
    /// 0 measures affinity on all training rows, leaving each out in turn.
    int holdOutPercent = 0;
    double restraint = 3;
    std::vector<WeightLimit> limits;
    BayesOptions bayes{.numeric = BayesOptions::Density::Smooth};

    EvolutionOptions(Optimiser optimiser, Parameters& parameters);

private:
    void applyPreset();
    void declare(Parameters& parameters);
};

} // namespace thymus
