#pragma once

#include <filesystem>
#include <map>

namespace thymus::test {

void writeZip(const std::filesystem::path& path, const std::map<std::string, std::string>& parts);
void writeOds(const std::filesystem::path& path, const std::string& rows);

/// Writes an XLSX file whose first sheet is a cover, and whose second has these rows of XML. Its styles from 1 are a
/// date, a number with a word, a percentage, a clock time, a duration and five digits.
void writeWorkbook(const std::filesystem::path& path, const std::string& rows, const std::string& properties = {},
                   const std::string& afterRows = {});

std::string wordCell(const std::string& text);

} // namespace thymus::test
