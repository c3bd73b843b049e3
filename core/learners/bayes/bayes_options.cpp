#include "core/learners/bayes/bayes_options.h"

#include "core/base/text.h"

namespace thymus {

void BayesOptions::declare(Parameters& parameters, bool plain)
{
    parameters.choice(
        numeric,
        {"numeric", phrase("Numbers"), phrase("How the distribution of a numeric column is estimated in each class.")},
        {{Density::Gaussian, "gaussian", phrase("Gaussian (normal)")},
         {Density::Kernel, "kernel", phrase("Kernel density")},
         {Density::Mdl, "mdl", phrase("Bins chosen by MDL")},
         {Density::Width, "width", phrase("Bins of equal width")},
         {Density::Frequency, "frequency", phrase("Bins of equal frequency")},
         {Density::Smooth, "smooth", phrase("Smoothed bins")}});
    if (numeric == Density::Smooth) {
        bins = 48;
        missing = Missing::OwnBin;
        smoothing = Smoothing::MEstimate;
    }
    parameters.integer(bins, {"bins", phrase("Bins"), phrase("For equal-width, equal-frequency and smoothed bins.")}, 2,
                       1000);
    parameters.choice(missing,
                      {"missing", phrase("Missing values"),
                       phrase("How a missing cell is used. Only labels and bins can count it as a value; Gaussian and "
                              "kernel densities skip it.")},
                      {{Missing::Skip, "skip", phrase("Skip")},
                       {Missing::Impute, "impute", phrase("Fill in the mean or mode")},
                       {Missing::OwnBin, "value", phrase("Count as a value")}});
    std::vector<Parameters::Option<Smoothing>> smoothings{{Smoothing::Laplace, "laplace", phrase("Laplace (add one)")},
                                                          {Smoothing::MEstimate, "m-estimate", phrase("m-estimate")}};
    if (plain)
        smoothings.push_back({Smoothing::None, "none", phrase("None")});
    parameters.choice(smoothing,
                      {"smoothing", phrase("Smoothing"), phrase("Adds a small count, so that no probability is zero.")},
                      smoothings);
    parameters.choice(sampleVariance,
                      {"variance", phrase("Variance"), phrase("The divisor of a Gaussian's sum of squares."), "σ²"},
                      {{false, "n", phrase("Divide by n")}, {true, "n-1", phrase("Divide by n − 1")}});
    parameters.real(bandwidth,
                    {"bandwidth", phrase("Bandwidth factor"),
                     phrase("Above 1, kernel densities and smoothed bins get smoother; below 1, sharper."), "h"},
                    0.01, 100);
}

void BayesOptions::declareTextModel(Parameters& parameters)
{
    text = TextModel::Multinomial;
    parameters.choice(text,
                      {"text", phrase("Text model"),
                       phrase("Multinomial counts words. Bernoulli notes which words are present and which are absent. "
                              "Complement counts the words of the other classes.")},
                      {{TextModel::Multinomial, "multinomial", phrase("Multinomial")},
                       {TextModel::Bernoulli, "bernoulli", phrase("Bernoulli")},
                       {TextModel::Complement, "complement", phrase("Complement")}});
}

double BayesOptions::addedCount(Smoothing smoothing, double outcomes)
{
    return smoothing == Smoothing::Laplace ? 1 : smoothing == Smoothing::MEstimate ? 1 / outcomes : 0;
}

BinningOptions BayesOptions::binning() const
{
    const CutMethod method = numeric == Density::Width                                     ? CutMethod::Width
                             : numeric == Density::Frequency || numeric == Density::Smooth ? CutMethod::Frequency
                                                                                           : CutMethod::Mdl;
    return {method, bins, missing};
}

} // namespace thymus
