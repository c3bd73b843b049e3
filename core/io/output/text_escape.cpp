#include "core/io/output/text_escape.h"

#include "core/base/text.h"
#include "core/io/text/bare_cells_kernel.h"

#include <algorithm>

namespace thymus {
namespace {

/// Also in the spellings of other countries, such as "-1.234,5" and "-3 %".
bool isSignedQuantity(std::string_view text)
{
    if (text.front() != '-' && text.front() != '+')
        return false;
    const std::string_view rest = text.substr(1);
    return rest.find_first_not_of("0123456789.,% ") == std::string_view::npos || parseNumber(rest).has_value();
}

/// Apostrophes in front are skipped, so that text which only looks guarded is guarded too and reads back whole.
bool needsFormulaGuard(std::string_view text)
{
    const std::size_t first = text.find_first_not_of("' \t\r\n");
    if (first == std::string_view::npos)
        return false;
    const char lead = text[first];
    return (lead == '=' || lead == '+' || lead == '-' || lead == '@') && !isSignedQuantity(text.substr(first));
}

/// Spreadsheets elsewhere split at semicolons and tabs; WEKA takes ' for a quote and % for a comment.
bool needsCsvQuotes(std::string_view text)
{
    const auto special = [](char c) {
        return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t' || c == '\'' || c == '%';
    };
    return text.starts_with(' ') || text.ends_with(' ') || std::ranges::any_of(text, special);
}

} // namespace

void appendCsvCell(std::string& line, std::string_view text)
{
    const bool guarded = needsFormulaGuard(text);
    if (!guarded && !needsCsvQuotes(text)) {
        line += text;
        return;
    }
    line += guarded ? "\"'" : "\"";
    for (const char character : text)
        line.append(character == '"' ? 2 : 1, character);
    line += '"';
}

void appendCsvCells(std::string& line, std::span<const std::string_view> cells)
{
    // Cells that are views of a comma-separated file lie side by side, and such a run is copied as one.
    const auto breaksRun = [](std::string_view cell, std::string_view next) {
        const char* end = cell.data() + cell.size();
        return end == nullptr || end + 1 != next.data() || *end != ',';
    };
    for (auto first = cells.begin(); first != cells.end();) {
        const auto last = std::min(std::adjacent_find(first, cells.end(), breaksRun), cells.end() - 1);
        const std::string_view run(first->data(), last->data() + last->size());
        if (last != first && commasBetweenBareCells(run) == static_cast<std::size_t>(last - first)) {
            line.append(run) += ',';
        } else {
            for (const std::string_view cell : std::span(first, last + 1)) {
                appendCsvCell(line, cell);
                line += ',';
            }
        }
        first = last + 1;
    }
}

std::string csvCell(std::string_view text)
{
    std::string cell;
    appendCsvCell(cell, text);
    return cell;
}

std::string csvLine(const std::vector<std::string>& cells)
{
    std::string line;
    for (const std::string& cell : cells) {
        if (&cell != cells.data())
            line += ',';
        appendCsvCell(line, cell);
    }
    return line + '\n';
}

std::string_view withoutFormulaGuard(std::string_view cell)
{
    return cell.starts_with('\'') && needsFormulaGuard(cell) ? cell.substr(1) : cell;
}

std::string arffToken(std::string_view text)
{
    const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.'; };
    if (!text.empty() && std::ranges::all_of(text, plain))
        return std::string(text);
    constexpr std::string_view escaped = "\\'\n\r\t";
    constexpr std::string_view letters = "\\'nrt";
    std::string token = "'";
    for (const char character : text) {
        const std::size_t place = escaped.find(character);
        if (place != std::string_view::npos)
            token += '\\';
        token += place == std::string_view::npos ? character : letters[place];
    }
    return token + '\'';
}

} // namespace thymus
