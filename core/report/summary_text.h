#pragma once

#include "core/report/model_use.h"

namespace thymus {

/// What a manager needs to know of a model, without any statistic that needs explaining.
struct SummaryText {
    std::string headline;
    /// A paragraph each.
    std::string quality;
    std::string drivers;
    std::string profit;
    /// Without rows if the drivers are not known, or if the test does not show that the model is of use.
    Table driverTable;
};

/// For a run, this reads its table again.
SummaryText summaryTextOf(const ModelUse& use, const Worth& worth, const RunContext& context);

} // namespace thymus
