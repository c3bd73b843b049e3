#include "core/learners/network/network_inputs.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/math/information.h"

#include <algorithm>

namespace thymus {

void declareCuts(Parameters& parameters, BinningOptions& options)
{
    parameters.choice(options.method,
                      {"numeric", phrase("Numbers"), phrase("How numeric columns are cut into ranges.")},
                      {{CutMethod::Mdl, "mdl", phrase("Where the class changes (MDL)")},
                       {CutMethod::Width, "width", phrase("Equal width")},
                       {CutMethod::Frequency, "frequency", phrase("Equal frequency")}});
    parameters.integer(options.bins, {"bins", phrase("Bins"), phrase("For equal width and equal frequency.")}, 2, 200);
}

std::vector<std::size_t> informativePredictors(const DataView& rows, const std::vector<Binning>& binnings,
                                               std::size_t limit, const RunContext& context)
{
    constexpr std::size_t mostBins = 256;
    std::vector<std::size_t> chosen;
    for (std::size_t predictor = 0; predictor < binnings.size(); ++predictor) {
        if (binnings[predictor].binCount() > 1 && binnings[predictor].binCount() <= mostBins)
            chosen.push_back(predictor);
    }
    std::vector<double> information(binnings.size());
    parallelFor(chosen.size(), [&](std::size_t place) {
        context.throwIfStopped();
        const std::size_t predictor = chosen[place];
        information[predictor] = mutualInformation(binnings[predictor].countByClass(rows, predictor));
    });
    std::ranges::stable_sort(chosen, std::greater(), [&](std::size_t predictor) { return information[predictor]; });
    chosen.resize(std::min(chosen.size(), limit));
    return chosen;
}

} // namespace thymus
