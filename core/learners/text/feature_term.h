#pragma once

#include "core/base/matrix.h"
#include "core/data/sparse.h"
#include "core/learners/bayes/term.h"

namespace thymus {

class Formula;

/// A term that is a sum over the features of one sparse column:
///   evidence(c) = constant(c) + scale(row) × sum over the row's features f of value(f) × table(f, c).
/// A missing text adds nothing.
class FeatureTerm : public Term {
public:
    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    std::vector<WordEvidence> wordEvidence(const DataView& rows, std::size_t row) const override;
    bool describe(ModelFormulas& formulas, double weight) const override;

protected:
    /// With `presence`, every value counts as 1.
    FeatureTerm(std::size_t predictor, bool presence) : Term({predictor}), m_presence(presence) {}

    virtual double scale(const SparseRow& /*row*/) const { return 1; }
    virtual Formula scaleFormula(Formula words) const;
    /// A class without `texts` gets the evidence of the largest. With its lower prior, it then never wins.
    void setTable(Matrix table, std::vector<double> constant, std::span<const double> texts);
    const Matrix& table() const { return m_table; }
    /// The class itself, or the one whose evidence it has.
    std::size_t standIn(std::size_t c) const { return m_standIns[c]; }

    /// The sparse column that a stored term names.
    static std::size_t storedPredictor(const Json& state, const Schema& schema);

private:
    bool m_presence;
    Matrix m_table;
    std::vector<double> m_constant;
    std::vector<std::size_t> m_standIns;
};

/// A feature's evidence is shared equally among its occurrences, and each among the words that it covers.
/// `evidenceAt(place, class)` is that of a feature of the row.
std::vector<WordEvidence> evidenceByWord(const ColumnView& cells, std::size_t row, std::size_t classes,
                                         const std::function<double(std::size_t, std::size_t)>& evidenceAt);

} // namespace thymus
