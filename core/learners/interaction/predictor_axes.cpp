#include "core/learners/interaction/predictor_axes.h"

#include "core/binning/mdl_cuts.h"
#include "core/binning/sorted_values.h"
#include "core/learners/interaction/constants.h"

#include <algorithm>

namespace thymus::interaction {

PredictorAxes axesOf(const GridCounter& counter, std::size_t predictor, bool refined, std::size_t jointOrders)
{
    std::vector<AxisRule> rules{{{}, plain.blur, mostSingleSlots}};
    rules.resize(1 + jointOrders, {{}, 1, mostJointSlots});
    if (const DataView& rows = counter.rows(); rows.predictor(predictor).isNumeric()) {
        // The rows are in random order, so the first ones are a fair sample for cutting.
        const DataView sample = rows.slice(0, std::min(rows.rowCount(), mostCutRows));
        const SortedRows sorted(sample, predictor);
        const SortedValues values(sample, sorted);
        rules[0].cuts = values.frequencyCuts(plain.bins);
        for (std::size_t order = 0; order < jointOrders; ++order)
            rules[1 + order].cuts = values.frequencyCuts(orders[order].bins);
        if (refined) {
            rules.push_back({values.frequencyCuts(fine.bins), fine.blur});
            rules.push_back({mdlCuts(sample, sorted, false), steps.blur});
        }
    }
    const std::vector<CodedAxisPtr> coded = counter.code(predictor, rules);
    PredictorAxes axes{.plain = coded[0], .joint = {coded.data() + 1, coded.data() + 1 + jointOrders}};
    if (coded.size() > 1 + jointOrders) {
        axes.fine = coded[1 + jointOrders];
        axes.steps = coded[2 + jointOrders];
    }
    return axes;
}

} // namespace thymus::interaction
