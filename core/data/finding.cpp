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
        all.push_back({all.back().level, phrase("Similar findings concern %1.", listedBriefly(others, 5))});
}

} // namespace thymus
