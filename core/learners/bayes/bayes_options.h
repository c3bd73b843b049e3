#pragma once

#include "core/base/parameters.h"
#include "core/binning/binning.h"

namespace thymus {

/// How naive Bayes turns a predictor into evidence. Every Bayes learner offers these.
struct BayesOptions {
    enum class Density { Gaussian, Kernel, Mdl, Width, Frequency, Smooth };
    enum class Smoothing { Laplace, MEstimate, None };
    /// `Presence` is the evidence that suits weighting; the others are the textbook models.
    enum class TextModel { Multinomial, Bernoulli, Complement, Presence };
    using Missing = BinningOptions::Missing;

    Density numeric = Density::Gaussian;
    int bins = 10;
    Missing missing = Missing::Skip;
    Smoothing smoothing = Smoothing::Laplace;
    /// Divide by n - 1 rather than n.
    bool sampleVariance = false;
    /// Multiplies the width of the kernel, or of the smooth density's blur.
    double bandwidth = 1;
    TextModel text = TextModel::Presence;

    /// Imputed and cut by MDL, as the papers on attribute weighting have it.
    static BayesOptions discretized() { return {.numeric = Density::Mdl, .missing = Missing::Impute}; }

    /// The present values are the defaults, except that the smooth density brings its own.
    /// Only plain naive Bayes can do without smoothing: a weight cannot soften a probability of 0.
    void declare(Parameters& parameters, bool plain = false);
    /// For plain naive Bayes.
    void declareTextModel(Parameters& parameters);

    /// What smoothing adds to the count of each of so many outcomes.
    static double addedCount(Smoothing smoothing, double outcomes);

    /// Numbers get a curve rather than bins.
    bool hasCurves() const { return numeric == Density::Gaussian || numeric == Density::Kernel; }
    /// MDL where the density has curves.
    BinningOptions binning() const;
};

} // namespace thymus
