#pragma once

#include <filesystem>

namespace thymus::test {

/// Writes an XLSX file whose first sheet is a cover, and whose second has these rows of XML.
void writeWorkbook(const std::filesystem::path& path, const std::string& rows, const std::string& properties = {});

std::string wordCell(const std::string& text);

} // namespace thymus::test
