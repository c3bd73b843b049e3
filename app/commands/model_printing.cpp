#include "app/commands/model_printing.h"

#include "app/commands/run_printing.h"
#include "core/report/model_tables.h"

#include <nlohmann/json.hpp>

namespace thymus {

void ModelDetails::addTo(Json& answer) const
{
    if (trained != nullptr) {
        if (trained->tuning)
            answer["tuning"] = trained->tuning->toJson();
        if (const ModelSummary summary = trained->model->summary(); !summary.coefficients.empty())
            answer["odds_ratios"] = oddsRatiosJson(*trained->schema, summary);
    }
    if (importance != nullptr)
        answer["importance"] = importanceJson(*importance);
}

std::string ModelDetails::text(const Spec& learner) const
{
    std::string tables;
    if (trained != nullptr && trained->tuning)
        tables += '\n' + tableAsText(tuningTable(learner, *trained->tuning));
    if (importance != nullptr)
        tables += '\n' + tableAsText(importanceTable(learner, *importance));
    return tables;
}

} // namespace thymus
