#pragma once

#include "core/data/column.h"
#include "core/io/columns/written_numbers.h"

#include <cstring>

namespace thymus {

/// Numbers distinct texts as they arrive, and counts them. An open-addressing table, in which a text of up to
/// eight bytes is its own key.
class LabelSet {
public:
    /// The cell must be padded.
    Code add(std::string_view paddedCell, std::size_t count = 1)
    {
        if (m_room == 0) [[unlikely]]
            reserve(2 * size());
        const std::uint64_t key = keyOf(paddedCell);
        for (std::size_t at = homeOf(key, m_shift);; at = (at + 1) & (m_slots.size() - 1)) {
            Slot& slot = m_slots[at];
            if (slot.code == missingCode) [[unlikely]]
                slot = {key, static_cast<std::uint32_t>(paddedCell.size()), append(paddedCell)};
            if (slot.key == key && slot.size == paddedCell.size() &&
                (paddedCell.size() <= sizeof key || label(slot.code) == paddedCell)) [[likely]] {
                m_entries[slot.code].count += count;
                return slot.code;
            }
        }
    }

    /// Adds every `stride`th of the padded cells, one for each code. A cell without text gets `missingCode`.
    void addAll(const std::string_view* cells, std::size_t stride, std::span<Code> codes);

    std::size_t size() const { return m_entries.size(); }
    /// Padded.
    std::string_view label(std::size_t code) const
    {
        const std::size_t begin = code == 0 ? 0 : m_entries[code - 1].end;
        return {m_text.data() + begin, m_entries[code].end - begin};
    }
    std::size_t count(std::size_t code) const { return m_entries[code].count; }

    /// Makes room for this many labels in all.
    void reserve(std::size_t count);
    /// For a large table: starts to fetch the place where `add` will look.
    void prefetch(std::string_view paddedCell) const;
    /// Frees the table until the next `add`.
    void shrink()
    {
        m_slots = std::vector<Slot>();
        m_room = 0;
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t size = 0;
        Code code = missingCode;
    };

    struct Entry {
        std::size_t end = 0;
        std::size_t count = 0;
    };

    static std::uint64_t keyOf(std::string_view cell)
    {
        if (cell.size() - 1 >= 8)
            return std::hash<std::string_view>()(cell);
        std::uint64_t word = 0;
        std::memcpy(&word, cell.data(), sizeof word);
        return word << (64 - 8 * cell.size());
    }
    static std::size_t homeOf(std::uint64_t key, int shift)
    {
        return ((key ^ (key >> 32)) * 0x9E3779B97F4A7C15) >> shift;
    }
    Code append(std::string_view cell);

    std::vector<Slot> m_slots;
    int m_shift = 0;
    /// New labels that fit before the table grows.
    std::size_t m_room = 0;
    std::vector<Entry> m_entries;
    std::string m_text;
};

/// A label or a name without padding, in one Unicode form, with ordinary spaces.
std::string cleanedLabel(std::string_view text);
/// A quick test that most labels pass, and for which `cleanedLabel` changes nothing.
bool isCleanLabel(std::string_view text);

} // namespace thymus
