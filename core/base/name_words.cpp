#include "core/base/name_words.h"

#include "core/base/names.h"

namespace thymus {

std::string joinedWordsKey(std::string_view name)
{
    const std::string loose = looseName(name);
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    std::string key;
    bool separated = false;
    for (std::size_t at = 0; at < loose.size(); ++at) {
        const char letter = loose[at];
        // A hyphen at the end or before a digit may be a sign, as in CD4- or lag-1.
        const bool joins = letter == '-' && at + 1 < loose.size() && !isDigit(loose[at + 1]);
        if (letter == ' ' || letter == '_' || letter == '.' || joins) {
            separated = true;
            continue;
        }
        // q1_2 is not q12.
        if (separated && isDigit(letter) && !key.empty() && isDigit(key.back()))
            key += ' ';
        key += letter;
        separated = false;
    }
    return key.empty() ? loose : key;
}

} // namespace thymus
