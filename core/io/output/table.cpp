#include "core/io/output/table.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/output/shell_words.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"

#include <QString>

#include <algorithm>

namespace thymus {
namespace {

using Replacements = std::vector<std::pair<std::string_view, std::string_view>>;

std::string withReplacements(std::string_view text, const Replacements& replacements)
{
    std::string result;
    while (!text.empty()) {
        const auto found =
            std::ranges::find_if(replacements, [&](const auto& pair) { return text.starts_with(pair.first); });
        result += found == replacements.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == replacements.end() ? 1 : found->first.size());
    }
    return result;
}

std::string markdownEscaped(std::string_view text)
{
    static const Replacements replacements{{"\\", "\\\\"}, {"|", "\\|"}, {"*", "\\*"},  {"_", "\\_"},  {"`", "\\`"},
                                           {"[", "\\["},   {"]", "\\]"}, {"<", "&lt;"}, {">", "&gt;"}, {"&", "&amp;"},
                                           {"~", "\\~"},   {"$", "\\$"}, {"\n", " "},   {"\r", ""}};
    return withReplacements(text, replacements);
}

template <class Escape>
std::string tableLine(const std::vector<std::string>& cells, std::string_view separator, Escape escape)
{
    std::vector<std::string> escaped(cells.size());
    std::ranges::transform(cells, escaped.begin(), escape);
    return joined(escaped, separator);
}

} // namespace

std::string htmlEscaped(std::string_view text)
{
    return QString::fromUtf8(text).toHtmlEscaped().toStdString();
}

std::string latexEscaped(std::string_view text)
{
    // Brackets and stars are braced because, first in a row, they would belong to the \\ before them.
    static const Replacements replacements{{"\\", "\\textbackslash{}"},
                                           {"{", "\\{"},
                                           {"}", "\\}"},
                                           {"$", "\\$"},
                                           {"&", "\\&"},
                                           {"#", "\\#"},
                                           {"%", "\\%"},
                                           {"_", "\\_"},
                                           {"~", "\\textasciitilde{}"},
                                           {"^", "\\textasciicircum{}"},
                                           {"<", "\\textless{}"},
                                           {">", "\\textgreater{}"},
                                           {"|", "\\textbar{}"},
                                           {"\"", "\\texttt{\\char34}"},
                                           {"[", "{[}"},
                                           {"]", "{]}"},
                                           {"*", "{*}"},
                                           {"±", "$\\pm$"},
                                           {"×", "$\\times$"},
                                           {"≤", "$\\le$"},
                                           {"≥", "$\\ge$"},
                                           {"−", "$-$"},
                                           {"●", "$\\bullet$"},
                                           {"○", "$\\circ$"},
                                           {"▲", "$\\uparrow$"},
                                           {"▼", "$\\downarrow$"},
                                           {"\n", " "},
                                           {"\r", ""}};
    return withReplacements(text, replacements);
}

std::string shellCommand(const std::vector<std::string>& words)
{
#ifdef _WIN32
    return windowsCommand(words);
#else
    return posixCommand(words);
#endif
}

std::string tableAsCsv(const Table& table)
{
    std::string text = csvLine(table.header);
    for (const auto& row : table.rows)
        text += csvLine(row);
    return text;
}

std::string tableAsMarkdown(const Table& table)
{
    std::string text = "| " + tableLine(table.header, " | ", markdownEscaped) + " |\n|";
    for (std::size_t column = 0; column < table.header.size(); ++column)
        text += column < table.textColumns ? ":--|" : "--:|";
    for (const auto& row : table.rows)
        text += "\n| " + tableLine(row, " | ", markdownEscaped) + " |";
    return text + '\n';
}

std::string tableAsLatex(const Table& table)
{
    const auto wrapped = [](std::string_view cell) {
        constexpr qsizetype longestLine = 60;
        return QString::fromUtf8(cell).size() <= longestLine
                   ? latexEscaped(cell)
                   : R"(\parbox[t]{0.6\linewidth}{\raggedright )" + latexEscaped(cell) + "\\strut}";
    };
    std::string columns(table.header.size(), 'r');
    std::fill_n(columns.begin(), std::min(table.textColumns, columns.size()), 'l');
    std::string text = "\\begin{table}[htbp]\n\\centering\n\\caption{" + latexEscaped(table.title) + "}\n";
    // Shrinks a wide table to the page. Without graphicx the table stays as it is.
    text += R"(\providecommand{\resizebox}[3]{#3}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
)";
    text += "\\begin{tabular}{" + columns + "}\n\\toprule\n";
    text += tableLine(table.header, " & ", latexEscaped) + " \\\\\n\\midrule\n";
    for (const auto& row : table.rows)
        text += tableLine(row, " & ", wrapped) + " \\\\\n";
    text += "\\bottomrule\n\\end{tabular}}\n";
    if (!table.note.empty())
        text += "\\par\\smallskip{\\footnotesize " + latexEscaped(table.note) + "}\n";
    return text + "\\end{table}\n";
}

std::string tableAsHtml(const Table& table)
{
    const auto rowHtml = [&](const std::vector<std::string>& cells, const std::string& tag, const std::string& style) {
        std::string html = "<tr>";
        for (std::size_t column = 0; column < cells.size(); ++column) {
            html += joined({"<", tag,
                            " style=\"padding:3px 10px;text-align:", column < table.textColumns ? "left" : "right",
                            style, "\">", htmlEscaped(cells[column]), "</", tag, ">"},
                           "");
        }
        return html + "</tr>\n";
    };
    std::string html = "<table style=\"border-collapse:collapse;border-top:1.5px solid;border-bottom:1.5px solid\">\n";
    html += rowHtml(table.header, "th", ";border-bottom:1px solid");
    for (const auto& row : table.rows)
        html += rowHtml(row, "td", "");
    return html + "</table>\n";
}

void writeTablesAsXlsx(const std::filesystem::path& path, const std::vector<Table>& tables)
{
    std::vector<XlsxSheet> sheets;
    for (const Table& table : tables) {
        sheets.push_back({table.title, {XlsxRow(table.header.begin(), table.header.end())}});
        for (const auto& row : table.rows) {
            XlsxRow& cells = sheets.back().rows.emplace_back(row.begin(), row.end());
            for (std::size_t column = table.textColumns; column < row.size(); ++column) {
                if (const std::optional<double> number = parseNumber(row[column]))
                    cells[column] = *number;
            }
        }
    }
    writeXlsx(path, sheets);
}

void writeTableFile(const std::filesystem::path& path, const Table& table)
{
    const std::string extension = extensionOf(path);
    if (extension == ".xlsx")
        writeTablesAsXlsx(path, {table});
    else if (extension == ".csv")
        writeFile(path, tableAsCsv(table));
    else if (extension == ".tex")
        writeFile(path, tableAsLatex(table));
    else if (extension == ".md")
        writeFile(path, tableAsMarkdown(table));
    else if (extension == ".html")
        writeFile(path, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n" + tableAsHtml(table));
    else
        throw UsageError(phrase("%1: a table is saved as .csv, .xlsx, .tex, .md or .html.", path.string()));
}

} // namespace thymus
