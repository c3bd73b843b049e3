#pragma once

#include "core/data/column.h"
#include "core/formula/formula.h"

#include <functional>

// What filters, terms and models describe themselves in.
namespace thymus {

class Binning;
class KernelEstimate;

/// A row's code. The formula gives a place, and `codes` says what each place means, so recoding costs no step.
struct CodeFormula {
    Formula place;
    std::vector<Code> codes;

    CodeFormula recoded(const std::function<Code(Code)>& change) const;
    /// The condition that `holds` is true of the code.
    Formula satisfies(const std::function<bool(Code)>& holds) const;
};

/// One predictor of a row, as some steps have left it.
struct PredictorFormula {
    std::string name;

    /// Of labels.
    CodeFormula labels = {};
    /// Of a number, or of the words of a text. It is never missing itself: `missing` says when it means nothing.
    Formula value = {};
    Formula missing = {};
    /// A number is `change(source)`, where `change` never falls. Its cuts become cuts of the source, which is exact
    /// however a database or a spreadsheet rounds.
    Formula source = {};
    std::function<double(double)> change = {};

    /// `number` may be missing.
    static PredictorFormula ofNumber(std::string name, Formula number);

    bool isNumber() const { return change != nullptr; }
    void fill(double number);
    /// `next` never falls, keeps a missing number missing, and computes what `result` does.
    void transform(const std::function<double(double)>& next, Formula result);
    CodeFormula binned(const Binning& binning) const;
    Formula atMost(double threshold, bool ifMissing) const;
};

/// Filters change the predictors, and then the model adds to the scores.
class ModelFormulas {
public:
    /// Takes the code on each axis and a class.
    using Evidence = std::function<double(std::span<const Code>, std::size_t)>;

    ModelFormulas(FormulaGraph& graph, std::vector<PredictorFormula> given, std::vector<std::string> classes);
    /// With the same predictors and no scores, for a model that only votes.
    ModelFormulas forMember() const;

    FormulaGraph& graph() const { return *m_graph; }
    std::size_t classCount() const { return m_classes.size(); }

    /// As `DataView::selectPredictors`.
    void select(const std::vector<std::size_t>& places);

    void add(const std::string& name, const std::function<Formula(std::size_t c)>& evidence);
    /// A class's number less that of the first class, unless this is a member. It changes no probability, and with
    /// two classes it halves the tables.
    double relative(const std::function<double(std::size_t c)>& numberOf, std::size_t c) const;
    void addPrior(std::span<const double> prior);
    void addTable(const std::string& name, const std::vector<CodeFormula>& axes, const Evidence& evidence);
    /// For a model whose score is 1 for this class and 0 for the others.
    void addVote(Formula label);

    /// Their softmax is the posterior.
    std::vector<Formula> scores() const;
    Formula likeliestClass() const;

    std::vector<PredictorFormula> predictors;

private:
    FormulaGraph* m_graph;
    std::vector<std::string> m_classes;
    std::vector<std::vector<Formula>> m_parts;
    std::optional<Formula> m_vote;
    bool m_againstFirstClass = true;
};

/// As `gaussianExponent`.
Formula gaussianExponentOf(Formula z);
/// As `KernelEstimate::logDensity`.
Formula logDensityOf(const KernelEstimate& estimate, Formula value);
Formula wordSum(Formula words, std::vector<double> numbers, bool presence);
/// 1 / `divisor`, or 0 if that is not positive.
Formula inverseOrZero(Formula divisor);

} // namespace thymus
