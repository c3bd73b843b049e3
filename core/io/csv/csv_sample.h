#pragma once

#include "core/io/csv/record_scanner.h"
#include "core/io/read_options.h"

namespace thymus {

/// A record that is kept for guessing.
struct SampleRecord {
    /// Trimmed.
    std::vector<std::string> cells;
    std::size_t line = 0;
    /// Where it starts and ends in the sampled text, and the line after it.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t nextLine = 0;
    bool afterBlank = false;
    bool broken = false;

    std::size_t filled() const;
    /// Up to the last cell that is not blank.
    std::size_t extent() const;
};

using Sample = std::vector<SampleRecord>;

/// The first records that are not blank.
Sample sampleRecords(std::string_view text, Dialect dialect, std::size_t firstLine, std::size_t mostRecords = 200);

/// The commonest number of cells; of equally common ones, the earliest.
std::size_t usualCellCount(const Sample& sample);

/// A number or a date, however it is written.
bool looksMeasured(std::string_view cell);

/// The separator and quotation mark under which the text's rows agree best, unless the options name them.
Dialect guessDialect(std::string_view head, const ReadOptions& options);
/// As `ReadOptions` spells them.
void recordDialect(Dialect dialect, ReadOptions& settings);

} // namespace thymus
