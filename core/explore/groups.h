#pragma once

#include "core/data/dataset.h"

namespace thymus {

/// A table of results pools the rarest labels of a column that has more.
inline constexpr std::size_t mostTabulatedLabels = 50;

/// A table's rows, split by the values of one column.
struct RowGroups {
    std::string columnName;
    std::vector<std::string> names;
    /// For each row; `missingCode` if its cell is missing.
    Buffer<Code> codes;

    /// At most `most` groups, none of them empty. The rarest labels are pooled. Numbers with many distinct values
    /// are cut at their quartiles.
    static RowGroups of(const Column& column, std::size_t most);
    static RowGroups single(std::size_t rowCount);

    std::vector<std::vector<RowIndex>> rowsByGroup() const;
    /// A sentence on the rows that are in no group; empty if there are none.
    std::string leftOutText() const;
};

/// The predictors, without free text, and last the class.
std::vector<std::size_t> exploredColumns(const Dataset& dataset);

/// With about four digits; a date as its day.
std::string statisticText(const Attribute& attribute, double value);
/// Such as "12 (7.5%)".
std::string countWithShare(std::size_t count, std::size_t total);

} // namespace thymus
