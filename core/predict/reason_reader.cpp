#include "core/predict/reason_reader.h"

#include "core/explain/reasons.h"

#include <algorithm>

namespace thymus {

std::span<const std::string> ReasonReader::at(std::size_t place)
{
    if (m_count == 0)
        return {};
    if (place < m_first || place >= m_first + m_batch.size()) {
        constexpr std::size_t mostCells = 1 << 18;
        const DataView& all = m_file.input.rows;
        const std::size_t size = std::clamp<std::size_t>(
            std::min(mostCells / (all.predictorCount() + 1), m_file.model.model->batchRows()), 1, 128);
        const std::size_t end = std::min(place + size, m_listed != nullptr ? m_listed->size() : all.rowCount());
        std::vector<RowIndex> rows;
        std::vector<Contrast> contrasts;
        for (std::size_t next = m_first = place; next < end; ++next) {
            const RowIndex row = rows.emplace_back(m_listed != nullptr ? (*m_listed)[next] : next);
            const Code favoured = m_listed != nullptr ? m_file.model.decision.positive : m_file.predicted(row);
            contrasts.push_back(Contrast::of(favoured, m_file.probabilities.row(row)));
        }
        m_batch = mainReasonsOfRows(m_file.model, all.subset(rows), contrasts, m_count);
    }
    std::vector<std::string>& reasons = m_batch[place - m_first];
    reasons.resize(m_count);
    return reasons;
}

} // namespace thymus
