#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/data/data_view.h"
#include "core/filters/ranked_column.h"

#include <functional>
#include <optional>

namespace thymus {

class ModelFormulas;
struct ProbabilityTables;

/// One word's share of a term's evidence.
struct WordEvidence {
    /// Bytes [begin, end) of the text.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<double> evidence;
};

/// One line of a row's calculation: it adds `weight * evidence[c]` to the score of class c.
struct Contribution {
    /// Such as "tenure", or "tenure × Contract".
    std::string name;
    /// The row's value or values, as text.
    std::string value;
    std::vector<std::size_t> predictors;
    double weight = 1;
    std::vector<double> evidence;
    /// If `value` is a text. What they leave of `evidence` comes from words that the text lacks.
    std::vector<WordEvidence> words = {};
};

/// The prior and the contributions add up to the row's log scores.
struct Explanation {
    std::vector<double> prior;
    std::vector<Contribution> contributions;
};

/// Takes one line of many rows' explanations: its predictors, and a row of weighted evidence for each row.
using LineVisitor = std::function<void(std::span<const std::size_t> predictors, const Matrix& evidence)>;

/// A training row that the model holds, and its part in the evidence for another row.
struct SimilarRow {
    /// Its number in the training table, from 0.
    RowIndex source = 0;
    Code label = 0;
    /// From 0 to 1.
    double similarity = 0;
    /// By class, with all weights applied.
    std::vector<double> evidence;
};

struct TermWeight {
    std::string name;
    double weight = 0;
    std::vector<std::size_t> predictors = {};

    bool operator==(const TermWeight&) const = default;
};

/// A node of a decision tree, for display.
struct TreeOutline {
    /// The test that leads here, such as "tenure ≤ 4.5"; "All rows" at the root.
    std::string text;
    /// Of the training rows that reach this node, one for each class.
    std::vector<double> shares;
    double rows = 0;
    std::vector<TreeOutline> children = {};
    /// How many nodes below this one were left out because the tree is large.
    std::size_t omitted = 0;
};

/// A line of a logistic regression: what one unit of a term adds to the log odds of one class against another.
struct Coefficient {
    std::string term;
    Code label = 0;
    Code reference = 0;
    double value = 0;
    /// NaN if there is none.
    double standardError = missingNumber;
    /// The size of its effect on the log odds for one standard deviation or one label, to compare terms by.
    double effect = 0;
    bool isIntercept = false;
};

struct ModelSummary {
    /// Empty for a model that has no weights.
    std::vector<TermWeight> weights = {};
    std::optional<int> rounds = {};
    /// Sentences on how the fit went, such as why boosting stopped.
    std::vector<std::string> notes = {};
    std::optional<TreeOutline> tree = {};
    /// Of attribute selection, if a fresh fit had that step.
    ColumnRanking selection = {};
    std::vector<Coefficient> coefficients = {};
};

/// A trained classifier. Immutable, so it is safe to share between threads.
class Model {
public:
    virtual ~Model() = default;

    /// Writes finite scores, a row of classes for each row, whose softmax is the posterior. `rows` has the
    /// training schema and is a small batch: callers split the work over threads.
    virtual void logScores(const DataView& rows, std::span<double> scores) const = 0;
    /// The rows in a batch. A slow model takes fewer, since a stop is noticed only between batches.
    virtual std::size_t batchRows() const { return 1024; }
    /// Rising. None if its scores may depend on every predictor. New rows need only these.
    virtual std::optional<std::vector<std::size_t>> predictorsRead() const { return std::nullopt; }
    /// None if the model's scores are not a sum of readable parts.
    virtual std::optional<Explanation> explain(const DataView& rows, std::size_t row) const;
    /// The lines of `explain` for a batch, much faster and without their texts. Returns false before the first line
    /// unless each belongs to some predictors and none reads a text.
    virtual bool visitLines(const DataView& /*rows*/, const LineVisitor& /*visit*/) const { return false; }
    /// The rows behind a line of `explain` that compares the row with training rows; empty if there is no such line.
    virtual std::vector<SimilarRow> similarRows(const DataView& /*rows*/, std::size_t /*row*/) const { return {}; }
    virtual ModelSummary summary() const { return {}; }
    /// Null unless the model is plain naive Bayes on counts and Gaussians.
    virtual std::shared_ptr<const ProbabilityTables> probabilityTables() const { return nullptr; }
    /// The same fit with every attribute's weight at 1. Null unless its learner weights attributes, and once loaded.
    virtual std::shared_ptr<const Model> withUnitWeights() const { return nullptr; }
    /// Adds its scores as formulas, for export. False if it has none.
    virtual bool describe(ModelFormulas& /*formulas*/) const { return false; }

    /// Names the loader in the catalogue that reads `state()`, which is a JSON object.
    virtual std::string kind() const = 0;
    virtual Json state() const = 0;
};

using ModelPtr = std::shared_ptr<const Model>;

/// A row of class probabilities for each row, computed on all cores.
Matrix predictProbabilities(const Model& model, const DataView& rows, const RunContext& context);

} // namespace thymus
