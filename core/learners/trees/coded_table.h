#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

#include <array>

namespace thymus {

/// Training rows as one byte a cell, made once for any number of trees. Rows are sorted by class and eight
/// columns lie side by side, so that one load feeds eight small histograms of one class.
class CodedTable {
public:
    static constexpr std::size_t groupWidth = 8;
    static constexpr std::size_t maxBins = 256;
    /// Also for labels beyond a column's 255 most frequent.
    static constexpr std::uint8_t missingBin = 0;
    using Cells = std::array<std::uint8_t, groupWidth>;

    struct Coding {
        bool numeric = false;
        /// Cut b - 1 lies above bin b.
        std::vector<double> cuts;
        /// Bin b holds label b - 1 of this list.
        std::vector<Code> labels;

        std::size_t binCount() const { return numeric ? cuts.size() + 2 : labels.size() + 1; }
    };

    /// Every row must have a class.
    CodedTable(const DataView& training, const RunContext& context);

    std::size_t columnCount() const { return m_codings.size(); }
    std::size_t groupCount() const { return m_groups.size(); }
    std::size_t classCount() const { return m_classEnds.size(); }
    const Coding& coding(std::size_t column) const { return m_codings[column]; }

    /// For each place, the row of the training view that it holds.
    std::span<const RowIndex> rowAtPlace() const { return m_rowAtPlace; }
    /// The place after a class's last.
    std::size_t classEnd(std::size_t label) const { return m_classEnds[label]; }
    /// By place.
    std::span<const Cells> group(std::size_t index) const { return m_groups[index]; }

private:
    std::vector<Coding> m_codings;
    std::vector<std::vector<Cells>> m_groups;
    std::vector<RowIndex> m_rowAtPlace;
    std::vector<std::size_t> m_classEnds;
};

} // namespace thymus
