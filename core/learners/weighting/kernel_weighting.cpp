#include "core/learners/weighting/kernel_weighting.h"

#include "core/base/text.h"
#include "core/learners/bayes/naive_bayes.h"
#include "core/learners/bayes/table_density.h"
#include "core/learners/weighting/weight_scale.h"
#include "core/math/information.h"
#include "core/relevance/information_weights.h"

#include <algorithm>

namespace thymus {
namespace {

struct KernelWeightingOptions {
    /// The weight is the mean of the share of information and the correlation, not the share alone.
    bool combined = false;
    bool kernel = false;
    bool pearson = false;
    bool crossValidated = false;
    BayesOptions bayes = BayesOptions::discretized();
};

double withinLambdaRange(double lambda, double rows)
{
    return std::isfinite(lambda) ? std::clamp(lambda, 1 / (rows + 1), 1.0) : 1;
}

std::vector<double> kernelLambdas(const Matrix& counts, double weight, bool crossValidated)
{
    std::vector<double> lambdas;
    for (const double rows : columnTotals(counts)) {
        lambdas.push_back(crossValidated ? crossValidatedLambda(counts, lambdas.size())
                                         : withinLambdaRange((1 - weight) * (1 - weight) / std::sqrt(rows), rows));
    }
    return lambdas;
}

void applyKernelWeighting(const KernelWeightingOptions& options, const DataView& training, BayesParts& model,
                          const RunContext& context)
{
    const BinnedColumns columns(training, binningsOf(model, training, options.bayes, context), context);
    std::vector<double> weights = scaledWeights(informationWeights(columns), WeightScale::SumOne);
    for (std::size_t predictor = 0; options.combined && predictor < weights.size(); ++predictor) {
        const Matrix& counts = columns.counts[predictor];
        weights[predictor] = (weights[predictor] + (options.pearson ? pearsonOfCodes(counts) : cramersV(counts))) / 2;
    }
    model.weights = scaledWeights(weights, WeightScale::MeanOne);
    if (!options.kernel)
        return;

    // A density that is smooth already takes its weight as an exponent.
    const bool smoothNumbers = options.bayes.hasCurves() || options.bayes.numeric == BayesOptions::Density::Smooth;
    for (std::size_t predictor = 0; predictor < weights.size(); ++predictor) {
        if (smoothNumbers && training.predictor(predictor).isNumeric())
            continue;
        const Matrix& counts = columns.counts[predictor];
        const auto termFor = [&](double weight) {
            return TableDensity::withKernel(predictor, columns.binnings[predictor], counts,
                                            kernelLambdas(counts, weight, options.crossValidated));
        };
        model.terms[predictor] = termFor(weights[predictor]);
        model.plainTerms[predictor] = termFor(1);
        model.weights[predictor] = 1;
    }
    if (options.crossValidated) {
        model.notes.push_back(phrase("Cross-validation set each kernel's width, so no weight enters the kernels."));
    } else {
        model.shownWeights = std::move(weights);
        model.notes.push_back(phrase("The greater a column's weight, the less the kernel smooths its frequencies."));
    }
}

template <bool combined, bool kernel>
LearnerPtr makeKernelWeighted(Parameters& parameters)
{
    KernelWeightingOptions options{combined, kernel};
    if (combined) {
        parameters.choice(options.pearson,
                          {"correlation", phrase("Correlation"),
                           phrase("How a column's association with the class is measured. Pearson's r depends on the "
                                  "order of the labels.")},
                          {{false, "cramer", phrase("Cramér's V")}, {true, "pearson", phrase("Pearson's r")}});
    }
    if (kernel) {
        parameters.choice(
            options.crossValidated,
            {"lambda", phrase("Kernel width"), phrase("How much each class's frequencies are smoothed."), "λ"},
            {{false, "weight", phrase("From the weight")}, {true, "cv", phrase("Least-squares cross-validation")}});
    }
    options.bayes.declare(parameters);
    return makeWeightedBayes(options.bayes, std::bind_front(applyKernelWeighting, options));
}

} // namespace

double crossValidatedLambda(const Matrix& counts, std::size_t c)
{
    double rows = 0;
    double squares = 0;
    for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
        rows += counts(bin, c);
        squares += counts(bin, c) * counts(bin, c);
    }
    if (rows <= 1)
        return 1;
    const double purity = squares / (rows * rows);
    const double unevenness = purity - 1 / static_cast<double>(counts.rows());
    return unevenness > 1e-12 ? withinLambdaRange((1 - purity) / ((rows - 1) * unevenness), rows) : 1;
}

double cramersV(const Matrix& counts)
{
    const std::vector<double> binTotals = rowTotals(counts);
    const std::vector<double> classTotals = columnTotals(counts);
    // Chi-squared over n.
    double association = -1;
    for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
        for (std::size_t c = 0; c < counts.columns(); ++c)
            association += counts(bin, c) > 0 ? counts(bin, c) / binTotals[bin] * counts(bin, c) / classTotals[c] : 0;
    }
    const auto occurs = [](double total) { return total > 0; };
    const auto smaller = std::min(std::ranges::count_if(binTotals, occurs), std::ranges::count_if(classTotals, occurs));
    return smaller > 1 && association > 1e-12 ? std::sqrt(association / static_cast<double>(smaller - 1)) : 0;
}

double pearsonOfCodes(const Matrix& counts)
{
    const auto sumOf = [&](auto term) {
        double sum = 0;
        for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
            for (std::size_t c = 0; c < counts.columns(); ++c)
                sum += counts(bin, c) * term(static_cast<double>(bin), static_cast<double>(c));
        }
        return sum;
    };
    const double rows = sumOf([](double, double) { return 1.0; });
    const double meanBin = sumOf([](double bin, double) { return bin; }) / rows;
    const double meanClass = sumOf([](double, double c) { return c; }) / rows;
    const double covariance = sumOf([&](double bin, double c) { return (bin - meanBin) * (c - meanClass); });
    const double variances = sumOf([&](double bin, double) { return (bin - meanBin) * (bin - meanBin); }) *
                             sumOf([&](double, double c) { return (c - meanClass) * (c - meanClass); });
    return variances > 1e-12 ? std::abs(covariance) / std::sqrt(variances) : 0;
}

void addKernelWeightings(Catalogue& catalogue)
{
    const Citation paper{{"Xie", "Chen", "Ding"},
                         "A naive Bayes classification algorithm based on attribute weighting and kernel density "
                         "estimation",
                         "Journal of Guilin University of Electronic Technology 36, 231-233",
                         2016};
    const auto add = [&](std::string id, std::string name, std::string summary, LearnerPtr (*make)(Parameters&)) {
        catalogue.learners.push_back({std::move(id),
                                      std::move(name),
                                      Family::KernelWeighted,
                                      std::move(summary),
                                      paper,
                                      {.boostable = true, .weightsAttributes = true},
                                      make,
                                      reconstructed});
    };
    add("nbawkde", phrase("Weighted kernel"),
        phrase("Smooths each column's frequencies. A less informative column is smoothed more."),
        makeKernelWeighted<false, true>);
    add("nba-awi", phrase("Combined weights"),
        phrase("Weights each column by its mutual information and its correlation with the class."),
        makeKernelWeighted<true, false>);
    add("nbawkde-awi", phrase("Kernel with combined weights"),
        phrase("Smooths each column's frequencies, by its mutual information and its correlation with the class."),
        makeKernelWeighted<true, true>);
}

} // namespace thymus
