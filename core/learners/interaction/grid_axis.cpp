#include "core/learners/interaction/grid_axis.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {

GridAxis::GridAxis(const Schema& schema, std::size_t predictor, Binning binning, std::span<const double> weights,
                   std::size_t mostSlots)
    : m_predictor(predictor), m_binning(std::move(binning)), m_slotOfBin(m_binning.binCount(), missingCode)
{
    const bool numeric = schema.predictors[predictor]->isNumeric();
    std::vector<std::size_t> bins(weights.size());
    std::iota(bins.begin(), bins.end(), 0);
    if (!numeric)
        std::ranges::stable_sort(bins, std::greater(), [&](std::size_t bin) { return weights[bin]; });
    for (const std::size_t bin : bins) {
        if (weights[bin] > 0 || (numeric && bin < orderedSlots())) {
            m_slotCount += numeric || m_slotCount < mostSlots ? 1 : 0;
            m_slotOfBin[bin] = static_cast<Code>(m_slotCount - 1);
        }
    }
    m_slotCount = std::max<std::size_t>(m_slotCount, 1);
}

GridAxis::GridAxis(const Json& state, const Schema& schema)
    : m_predictor(storedIndex(state.at("predictor"), schema.predictors.size())),
      m_binning(Binning::fromJson(state.at("bins"), *schema.predictors[m_predictor])),
      m_slotCount(1)
{
    const Json& stored = state.at("slots");
    requireStored(stored.is_array() && stored.size() == m_binning.binCount(), "slots");
    for (const Json& slot : stored) {
        m_slotOfBin.push_back(slot == missingCode ? missingCode : static_cast<Code>(storedIndex(slot, stored.size())));
        m_slotCount = std::max<std::size_t>(m_slotCount, m_slotOfBin.back() + 1);
    }
}

Json GridAxis::state() const
{
    return {{"predictor", m_predictor}, {"bins", m_binning.toJson()}, {"slots", m_slotOfBin}};
}

void GridAxis::findSlots(const DataView& rows, std::span<Code> found) const
{
    m_binning.apply(rows.predictor(m_predictor), found);
    for (Code& slot : found)
        slot = slotOf(slot);
}

} // namespace thymus
