#include "core/io/output/shell_words.h"

#include "core/base/text.h"

#include <algorithm>
#include <string_view>

namespace thymus {
namespace {

bool needsNoQuotes(std::string_view word, std::string_view harmlessSigns)
{
    return !word.empty() && std::ranges::all_of(word, [harmlessSigns](char sign) {
        return (sign >= 'a' && sign <= 'z') || (sign >= 'A' && sign <= 'Z') || (sign >= '0' && sign <= '9') ||
               harmlessSigns.find(sign) != std::string_view::npos;
    });
}

std::string posixWord(const std::string& word)
{
    if (needsNoQuotes(word, "_-+=:,./@%"))
        return word;
    std::string text = "'";
    for (const char sign : word)
        text += sign == '\'' ? std::string("'\\''") : std::string(1, sign);
    return text + '\'';
}

/// Two parsers read the word. The prompt knows no escape inside quotes, so the `active` signs stand outside, after
/// a caret. The C library then takes \" for a quote, and halves the backslashes before any quote.
std::string windowsWord(const std::string& word, std::string_view active)
{
    if (needsNoQuotes(word, "_-+=:./\\"))
        return word;
    std::string text = "\"";
    const auto closeQuotes = [&text] { text.append(text.size() - 1 - text.find_last_not_of('\\'), '\\') += '"'; };
    for (const char sign : word) {
        if (active.find(sign) == std::string_view::npos) {
            text += sign == '\n' || sign == '\r' ? ' ' : sign;
            continue;
        }
        closeQuotes();
        text += sign == '"' ? "\\^" : "^";
        text += sign;
        text += '"';
    }
    closeQuotes();
    return text;
}

} // namespace

std::string posixCommand(const std::vector<std::string>& words)
{
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), posixWord);
    return joined(quoted, " ");
}

std::string windowsCommand(const std::vector<std::string>& words)
{
    // It takes two percent signs to name a variable. PowerShell would run "$(...)".
    const std::string_view active = std::ranges::count(joined(words, ""), '%') > 1 ? "\"$%" : "\"$";
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(),
                           [active](const std::string& word) { return windowsWord(word, active); });
    return joined(quoted, " ");
}

} // namespace thymus
