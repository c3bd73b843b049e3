#pragma once

#include "core/eval/importance.h"
#include "core/eval/tuning.h"
#include "core/io/output/table.h"

namespace thymus {

/// exp(coefficient) with Wald's 95% interval and test, which are NaN without a standard error.
struct OddsRatio {
    explicit OddsRatio(const Coefficient& coefficient);

    double ratio;
    double low;
    double high;
    double p;
};

/// With more digits near 1; a dash for NaN.
std::string oddsRatioText(double value);
/// Past `limit` lines, those with the most effect.
Table oddsRatioTable(const Schema& schema, const ModelSummary& summary,
                     std::size_t limit = std::numeric_limits<std::size_t>::max());
Json oddsRatiosJson(const Schema& schema, const ModelSummary& summary);

std::string tuningScoreName(const Tuning& tuning);
Table tuningTable(const Spec& learner, const Tuning& tuning);

Table importanceTable(const Spec& learner, const Importance& importance);
Json importanceJson(const Importance& importance);

} // namespace thymus
