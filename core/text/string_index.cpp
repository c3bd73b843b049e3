#include "core/text/string_index.h"

#include <utility>

namespace thymus {

std::size_t StringIndex::append(std::string_view text, std::uint64_t hash)
{
    if (5 * size() >= 3 * m_entries.size()) {
        for (const Entry& entry : std::exchange(m_entries, std::vector<Entry>(2 * m_entries.size()))) {
            if (entry.id != none)
                m_entries[placeOf(entry.hash)] = entry;
        }
    }
    const std::size_t at = placeOf(hash);
    m_entries[at] = {hash, static_cast<std::uint32_t>(size())};
    m_starts.push_back(m_bytes.append(text).size());
    return at;
}

} // namespace thymus
