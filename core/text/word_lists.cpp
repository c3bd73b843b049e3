#include "core/text/word_lists.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text/text_file.h"
#include "core/text/tokenizer.h"

#include <algorithm>

namespace thymus {
namespace {

std::vector<std::string_view> piecesBetween(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> pieces;
    for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
        end = std::min(text.find_first_of(separators, begin), text.size());
        pieces.push_back(trimmed(text.substr(begin, end - begin)));
    }
    return pieces;
}

std::set<std::string> wordsOfList(std::string_view list)
{
    std::set<std::string> words;
    for (const std::string_view word : piecesBetween(list, " \t\r\n,;"))
        words.insert(caseFolded(word));
    words.erase("");
    return words;
}

std::string textOfList(const std::filesystem::path& path, const RunContext& context)
{
    std::string text = readTextFile(path, context);
    if (text.starts_with("PK\3\4") || text.find('\0') != std::string::npos)
        throw Error(phrase("%1 is not a plain text file. Save the list as CSV or as text.", path.string()));
    // A spreadsheet may put them around any cell.
    std::erase(text, '"');
    return text;
}

} // namespace

std::set<std::string> englishStopWords()
{
    return wordsOfList("a an the this that these those "
                       "i me my myself we us our you your he him his she her it its they them their "
                       "i'm i've i'll i'd we're we've you're you've he's she's it's they're that's there's "
                       "am is are was were be been being have has had having do does did will shall "
                       "and or if as so than then because while "
                       "of at by for from in into on onto to with about "
                       "who whom whose which there here also each such");
}

std::set<std::string> indonesianStopWords()
{
    return wordsOfList("yang ini itu sebuah seorang para si sang tersebut "
                       "saya aku kami kita kamu anda kalian dia ia beliau mereka nya ku mu "
                       "adalah ialah merupakan yaitu yakni ada akan sedang sudah telah "
                       "dan atau serta jika kalau karena sehingga agar supaya bahwa maka lalu kemudian ketika saat "
                       "di ke dari pada kepada dalam untuk bagi dengan oleh tentang sebagai secara "
                       "sini situ sana juga pun lah kah sih deh dong nih tuh ya");
}

std::set<std::string> readStopWords(const std::filesystem::path& path, const RunContext& context)
{
    std::set<std::string> words = wordsOfList(textOfList(path, context));
    if (words.empty())
        throw Error(phrase("%1 has no stop words. Write one word on each line.", path.string()));
    return words;
}

std::map<std::string, std::string> readReplacements(const std::filesystem::path& path, const RunContext& context)
{
    const std::string text = textOfList(path, context);
    std::vector<std::string_view> lines = piecesBetween(text, "\r\n");
    std::erase(lines, "");
    // The first of these that most lines have, so that an emoticon such as ";)" can be replaced too.
    constexpr std::string_view separators = "\t,;=: ";
    const auto separator = std::ranges::find_if(separators, [&](char byte) {
        const auto hasIt = [byte](std::string_view line) { return line.find(byte) != std::string_view::npos; };
        return 2 * std::ranges::count_if(lines, hasIt) > std::ssize(lines);
    });
    if (separator == separators.end()) {
        throw Error(
            phrase("%1 has no replacements. Write a word, a comma and its replacement on each line.", path.string()));
    }
    std::map<std::string, std::string> replacements;
    std::vector<std::string> unused;
    for (const std::string_view line : lines) {
        const std::vector<std::string_view> cells = piecesBetween(line, {&*separator, 1});
        if (cells.size() < 2 || cells[0].empty() || cells[0].find(' ') != std::string_view::npos)
            unused.push_back(quotedBriefly(line));
        else
            replacements.emplace(caseFolded(cells[0]), *separator == ' ' ? line.substr(line.find(' ') + 1) : cells[1]);
    }
    if (!unused.empty()) {
        context.warn(phrase("%1: lines that are not one word and its replacement are not used: %2.",
                            path.filename().string(), listedBriefly(unused, 3)));
    }
    return replacements;
}

} // namespace thymus
