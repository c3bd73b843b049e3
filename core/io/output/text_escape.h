#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thymus {

/// Text as one cell of a comma-separated file, quoted as RFC 4180 asks. Text that a spreadsheet would run as
/// a formula gets an apostrophe in front, as OWASP advises; signed numbers and a lone sign do not.
std::string csvCell(std::string_view text);
void appendCsvCell(std::string& line, std::string_view text);
/// Each cell with a comma after it. The fast way for the cells of a `CellBatch`.
void appendCsvCells(std::string& line, std::span<const std::string_view> cells);
/// The cells with commas between them and a line feed at the end.
std::string csvLine(const std::vector<std::string>& cells);

/// For readers: a cell's text, once unquoted, without the apostrophe that `csvCell` added.
std::string_view withoutFormulaGuard(std::string_view cell);

/// A name or a value in an ARFF file.
std::string arffToken(std::string_view text);

} // namespace thymus
