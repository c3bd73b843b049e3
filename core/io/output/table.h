#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace thymus {

/// A small table of finished text, which the window, the terminal and reports all show.
struct Table {
    std::string title;
    std::vector<std::string> header;
    /// Each as long as the header.
    std::vector<std::vector<std::string>> rows = {};
    /// The first columns hold words and are set to the left; the rest hold numbers and are set to the right.
    std::size_t textColumns = 1;
    /// A line under the table.
    std::string note = {};
};

// In each format, the cells stay text whatever characters they hold.
std::string tableAsCsv(const Table& table);
std::string tableAsMarkdown(const Table& table);
/// A `table` environment; it needs the booktabs package.
std::string tableAsLatex(const Table& table);
/// Styled inline, so that it pastes into a word processor.
std::string tableAsHtml(const Table& table);
/// A sheet for each table.
void writeTablesAsXlsx(const std::filesystem::path& path, const std::vector<Table>& tables);
/// As .csv, .xlsx, .tex, .md or .html, by the file's extension.
void writeTableFile(const std::filesystem::path& path, const Table& table);

std::string htmlEscaped(std::string_view text);
std::string latexEscaped(std::string_view text);
/// The words as one line for this system's shell.
std::string shellCommand(const std::vector<std::string>& words);

} // namespace thymus
