#pragma once

#include "core/base/json.h"
#include "core/data/data_view.h"
#include "core/learners/bayes/likelihoods.h"

#include <functional>

namespace thymus {

class Binning;
class ModelFormulas;
struct SimilarRow;
struct WordEvidence;

/// Writes one term's evidence for rows [begin, end) of a view to `evidence[c * stride + row - begin]`. Several threads
/// call it at once. Weights are fitted to what it writes.
using EvidenceWriter = std::function<void(std::size_t begin, std::size_t end, float* evidence, std::size_t stride)>;

/// A part that several terms of a model use, and that its file holds once.
class SharedPart {
public:
    virtual ~SharedPart() = default;
    virtual Json state() const = 0;
};

/// Such as "tenure", or "tenure × Contract".
std::string termName(const std::vector<std::size_t>& predictors, const Schema& schema);

/// What one predictor, or a few together, say about the class. Immutable.
class Term {
public:
    explicit Term(std::vector<std::size_t> predictors) : m_predictors(std::move(predictors)) {}
    virtual ~Term() = default;

    const std::vector<std::size_t>& predictors() const { return m_predictors; }
    virtual std::string name(const Schema& schema) const { return termName(m_predictors, schema); }

    /// Adds `weight` times each row's finite evidence to `scores`, which holds a row of classes for each row.
    virtual void addEvidence(const DataView& rows, double weight, std::span<double> scores) const = 0;
    /// The same evidence, for rows that the term has not counted. The term must outlive its writers.
    EvidenceWriter plainWriter(const DataView& rows) const;
    /// For some of the rows that it counted, each with its own count taken out. Throws unless a term overrides it.
    virtual EvidenceWriter heldOutWriter(const DataView& counted) const;
    /// One row's evidence by the words of its text. Empty unless the term reads text.
    virtual std::vector<WordEvidence> wordEvidence(const DataView& rows, std::size_t row) const;
    /// None unless the evidence is the log of a likelihood that a table can show.
    virtual std::optional<Likelihoods> likelihoods(const Schema& /*schema*/) const { return std::nullopt; }
    /// Null unless the evidence is looked up by the bins of one predictor.
    virtual const Binning* binning() const { return nullptr; }
    /// If it compares rows with training rows: adds each of those, with `weight` times its share of the evidence.
    virtual void addSimilarRows(const DataView& /*row*/, double /*weight*/, std::vector<SimilarRow>& /*found*/) const {}
    /// Adds `weight` times its evidence as formulas, for export. False if it has none.
    virtual bool describe(ModelFormulas& /*formulas*/, double /*weight*/) const { return false; }

    virtual Json state() const = 0;
    virtual std::vector<const SharedPart*> sharedParts() const { return {}; }

private:
    std::vector<std::size_t> m_predictors;
};

using TermPtr = std::shared_ptr<const Term>;

} // namespace thymus
