#pragma once

#include "core/data/data_view.h"

namespace thymus {

/// The numbers 0 to count - 1 in a seeded order.
std::vector<RowIndex> shuffledRows(std::size_t count, std::uint64_t seed);

/// At most `limit` of the numbers 0 to count - 1, rising.
std::vector<RowIndex> sampleOfRowNumbers(std::size_t count, std::size_t limit, std::uint64_t seed);

/// All of the rows if there are at most `limit`, or else a seeded sample of that many, in their first order.
DataView sampleOfRows(const DataView& rows, std::size_t limit, std::uint64_t seed);

/// The first row of each source row, with the weight of all the rows that were made from it. Near copies
/// with one class count as one source row. A learner that tests itself on its training rows uses these:
/// a copy or a SMOTE row would give away the row that is left out.
DataView originalRows(const DataView& rows);

} // namespace thymus
