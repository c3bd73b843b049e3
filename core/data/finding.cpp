#include "core/data/finding.h"

#include "core/base/text.h"

namespace thymus {

void addCapped(Findings& all, const Findings& ofOneKind)
{
    std::vector<std::string> others;
    for (std::size_t index = 0; index < ofOneKind.size(); ++index) {
        if (index < findingsOfOneKind)
            all.push_back(ofOneKind[index]);
        else
            others.push_back(ofOneKind[index].column);
    }
    if (!others.empty())
        all.push_back({all.back().level, phrase("Similar findings concern %1.", listedBriefly(others))});
}

std::string quotedBriefly(std::string_view text)
{
    std::size_t end = std::min<std::size_t>(text.size(), 40);
    while (end < text.size() && (text[end] & 0xC0) == 0x80)
        ++end;
    return '"' + std::string(text.substr(0, end)) + (end < text.size() ? "…\"" : "\"");
}

std::string listedBriefly(const std::vector<std::string>& items, std::size_t shown)
{
    if (items.size() <= shown)
        return joined(items);
    const std::vector<std::string> first(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(shown));
    return phrase("%1 and %2 more", joined(first), items.size() - shown);
}

} // namespace thymus
