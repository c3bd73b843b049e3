#include "app/commands/terminal.h"

#include "core/base/error.h"
#include "core/base/option_hint.h"
#include "core/base/text.h"

#include <QString>
#include <nlohmann/json.hpp>
#include <unicode/uchar.h>

#include <algorithm>
#include <iostream>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace thymus {
namespace {

/// A Chinese character takes two cells of a terminal, and a combining accent none.
std::size_t cellWidth(const std::string& text)
{
    std::size_t width = 0;
    for (const auto character : QString::fromStdString(text).toStdU32String()) {
        const int kind = u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_EAST_ASIAN_WIDTH);
        if (!QChar::isMark(character))
            width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
    return width;
}

} // namespace

Terminal::Terminal()
{
    enableOptionHints();
}

Terminal::~Terminal()
{
    eraseProgress();
}

void Terminal::showProgress(double fraction)
{
    static const bool watched = isatty(fileno(stderr)) != 0;
    const std::lock_guard lock(m_mutex);
    const int percent = static_cast<int>(fraction * 100);
    if (watched && std::exchange(m_percent, percent) != percent)
        std::cerr << '\r' << percent << "%  " << std::flush;
}

void Terminal::eraseProgress()
{
    const std::lock_guard lock(m_mutex);
    if (std::exchange(m_percent, -1) >= 0)
        std::cerr << "\r      \r";
}

void Terminal::print(std::string_view text)
{
    eraseProgress();
    if (!(std::cout << text << std::flush))
        throw Error(phrase("Cannot write to standard output. The disk may be full."));
}

void Terminal::printError(const std::string& line)
{
    eraseProgress();
    std::cerr << line << '\n';
}

void Invocation::printJson(Json answer) const
{
    answer["warnings"] = m_context.warnings();
    print(jsonText(answer, 2) + '\n');
}

std::string printable(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return text;
}

std::string alignedTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], cellWidth(row[column]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - cellWidth(row[column]), ' ');
            text += column < textColumns ? printable(row[column]) + padding : padding + printable(row[column]);
            text += "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace thymus
