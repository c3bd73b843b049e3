#include "core/eval/stored_rows.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"

#include <algorithm>

namespace thymus {

void warnOfStoredRows(std::span<const TrainedModel> models, const RunContext& context)
{
    std::vector<std::string> names;
    for (const TrainedModel& model : models) {
        const LearnerEntry& entry = learnerEntry(model.spec.id);
        if (entry.capabilities.storesRows && std::ranges::count(names, entry.name) == 0)
            names.push_back(entry.name);
    }
    if (names.empty())
        return;
    context.warn(
        phrase("The saved file can hold values of training rows, which are part of the model (%1). Share it only "
               "with people who may see the data.",
               joined(names)));
}

} // namespace thymus
