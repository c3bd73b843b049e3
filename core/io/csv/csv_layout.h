#pragma once

#include "core/io/csv/csv_sample.h"

namespace thymus {

/// Where the table starts, as places in a sample of its first records.
struct TableStart {
    /// The header, or else the first row. Records before it are titles.
    std::size_t first = 0;
    bool hasHeader = true;
    /// Records between the header and this one hold units.
    std::size_t firstRow = 1;
    /// The header's cells, which may be joined from two records.
    std::vector<std::string> names = {};
    std::size_t headerRows = 1;
};

/// `sample` is not empty.
TableStart guessTableStart(const Sample& sample, const ReadOptions& options,
                           const std::vector<std::string>& expectedNames);

/// How many of the last records are totals or notes. `rows` are the table's first ones.
std::size_t guessFooter(const Sample& tail, std::span<const SampleRecord> rows, std::size_t columns);

} // namespace thymus
