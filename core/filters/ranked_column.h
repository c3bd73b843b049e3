#pragma once

#include <string>
#include <vector>

namespace thymus {

struct RankedColumn {
    std::string name;
    double score = 0;
    bool kept = false;
};

/// How a step judged the columns that it chose among, best first.
using ColumnRanking = std::vector<RankedColumn>;

} // namespace thymus
