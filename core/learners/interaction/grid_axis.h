#pragma once

#include "core/binning/binning.h"
#include "core/learners/bayes/term.h"

namespace thymus {

struct CodeFormula;

/// One predictor as an axis of a table: a slot for each bin or common label that the training rows have.
class GridAxis : public SharedPart {
public:
    /// `weights` are those of the training rows in each bin, and missing is one more bin. Labels beyond `mostSlots`,
    /// the rarest, share the last slot.
    GridAxis(const Schema& schema, std::size_t predictor, Binning binning, std::span<const double> weights,
             std::size_t mostSlots);
    GridAxis(const Json& state, const Schema& schema);
    Json state() const override;

    std::size_t predictor() const { return m_predictor; }
    std::size_t slotCount() const { return m_slotCount; }
    /// How many leading slots are neighbouring ranges of numbers.
    std::size_t orderedSlots() const { return m_binning.cuts().size() + 1; }

    /// `missingCode` for a value unlike any in training.
    Code slotOf(Code bin) const { return bin == missingCode ? missingCode : m_slotOfBin[bin]; }
    void findSlots(const DataView& rows, std::span<Code> found) const;
    CodeFormula slotFormula(const ModelFormulas& formulas) const;

private:
    std::size_t m_predictor;
    Binning m_binning;
    std::vector<Code> m_slotOfBin;
    std::size_t m_slotCount = 0;
};

using GridAxisPtr = std::shared_ptr<const GridAxis>;

} // namespace thymus
