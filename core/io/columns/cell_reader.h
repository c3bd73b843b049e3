#pragma once

#include "core/data/column_reading.h"
#include "core/io/columns/label_set.h"
#include "core/io/text/text_rows.h"

#include <set>

namespace thymus {

/// How to take one column's cells.
struct CellPlan {
    enum class Kind { Skip, Numbers, Labels };

    Kind kind = Kind::Labels;
    char decimal = '.';
    /// An ARFF file's labels are kept exactly as they are.
    bool verbatim = false;
    /// The numbers are dates that start with their year.
    bool dates = false;
    /// Something shows that `decimal` is right.
    bool decimalIsShown = false;
    std::vector<std::string> missing = {};
};

/// Cells that do not fit their column's type. They become missing.
struct Strays {
    std::size_t count = 0;
    std::size_t firstRow = 0;
    std::string first;
    /// One of them has the other decimal mark, a unit or a limit.
    bool mayBeNumbers = false;
};

/// A column's cells before its type is final: numbers, or else codes into `labels`.
struct RawColumn {
    Buffer<double> numbers;
    NumberRange range;
    /// One of them had its thousands set off.
    bool grouped = false;
    Strays strays;
    /// The words that were taken for missing numbers.
    std::set<std::string, std::less<>> markers;

    Buffer<Code> codes;
    LabelSet labels;
};

struct RawTable {
    std::vector<RawColumn> columns;
    /// Empty if every row counts once.
    std::vector<double> weights;
    LineNotes notes;
};

/// Parses all parts in parallel and settles the rows' count. Of several faults, the first in the file is thrown.
RawTable readCells(TextRows& rows, std::span<const CellPlan> plans, const RunContext& context);

} // namespace thymus
