#pragma once

#include "core/eval/decision.h"
#include "core/io/output/table.h"
#include "core/learners/model.h"

#include <map>

namespace thymus {

/// Two classes to set against each other. Their log odds are an exact sum, however many classes there are.
struct Contrast {
    Code favoured = 0;
    Code rival = 0;

    /// `favoured` against the likeliest of the others.
    static Contrast of(Code favoured, std::span<const double> probabilities);
    /// What a contribution adds to the log odds.
    double pointsOf(const Contribution& part) const
    {
        return part.weight * (part.evidence[favoured] - part.evidence[rival]);
    }
};

/// One row's way from the prior to the posterior.
struct Calculation {
    /// The contributions are in order of their size under `contrast`.
    Explanation explanation;
    Contrast contrast;
    /// By class.
    std::vector<double> scores;
    std::vector<double> probabilities;

    double priorPoints() const { return explanation.prior[contrast.favoured] - explanation.prior[contrast.rival]; }
    double totalPoints() const { return scores[contrast.favoured] - scores[contrast.rival]; }
};

std::vector<double> rowProbabilities(const Model& model, const DataView& rows, std::size_t row);

/// None if the model's scores are not a sum of readable parts.
std::optional<Calculation> calculate(const Model& model, const DataView& rows, std::size_t row, Contrast contrast);

/// One for each set of predictors, largest first: a model may have several terms for the same column, and a reader
/// wants their sum.
std::vector<Contribution> pooledByPredictors(const Schema& schema, std::vector<Contribution> parts, Contrast contrast);

struct TermEffect {
    /// The mean over rows of the largest difference that the term makes between two classes' scores.
    double points = 0;
    std::vector<std::size_t> predictors;
};

/// By the term's name.
using TermEffects = std::map<std::string, TermEffect>;

/// On a sample of the rows. A large weight on weak evidence has little effect.
TermEffects termEffects(const Model& model, const DataView& rows, const RunContext& context);
/// By falling effect, and by falling weight where effects are equal or not known.
std::vector<TermWeight> rankedTerms(std::vector<TermWeight> terms, const TermEffects& effects);
/// For a table whose first column names terms. Adds nothing if there are no effects.
void addEffectColumn(Table& table, const TermEffects& effects);

/// Such as "tenure = 3", or "tenure × Contract = 3 × Monthly".
std::string contributionText(const Contribution& part);

/// A line for the prior, each term and the total. The printed points add up to the printed total.
Table calculationTable(const Schema& schema, const Calculation& calculation);
/// From each class's score to its probability.
Table posteriorTable(const Schema& schema, const Calculation& calculation);

} // namespace thymus
