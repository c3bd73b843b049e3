#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace thymus {

/// Numbers different strings as they arrive. Strings are told apart by a 64-bit hash alone, so a look-up reads one
/// place in memory. Among a million strings, two share a hash with a chance of 1 in 30 million.
class StringIndex {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Entry {
        std::uint64_t hash = 0;
        std::uint32_t id = none;
        /// The caller's own; 0 at first.
        std::uint32_t note = 0;
    };

    static std::uint64_t hashOf(std::string_view text)
    {
        const auto mix = [](std::uint64_t bits) {
            bits *= 0x9E37'79B9'7F4A'7C15;
            return bits ^ (bits >> 32);
        };
        const std::size_t size = text.size();
        std::uint64_t hash = mix(size);
        std::size_t at = 0;
        for (; at + 8 < size; at += 8)
            hash = mix(mix(hash ^ load<std::uint64_t>(text, at)));
        std::uint64_t last = 0;
        if (size >= 8)
            last = load<std::uint64_t>(text, size - 8);
        else if (size >= 4)
            last = load<std::uint32_t>(text, 0) << 32 | load<std::uint32_t>(text, size - 4);
        else if (size > 0)
            last = load<std::uint8_t>(text, 0) << 16 | load<std::uint8_t>(text, size / 2) << 8 |
                   load<std::uint8_t>(text, size - 1);
        return mix(mix(hash ^ last));
    }

    /// The entry is valid until the next `add`.
    Entry& add(std::string_view text, std::uint64_t hash)
    {
        std::size_t at = placeOf(hash);
        if (m_entries[at].id == none) [[unlikely]]
            at = append(text, hash);
        return m_entries[at];
    }
    std::uint32_t add(std::string_view text) { return add(text, hashOf(text)).id; }
    std::uint32_t find(std::string_view text) const { return m_entries[placeOf(hashOf(text))].id; }
    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&m_entries[hash & (m_entries.size() - 1)]); }

    std::size_t size() const { return m_starts.size() - 1; }
    std::string_view operator[](std::size_t id) const
    {
        return {m_bytes.data() + m_starts[id], m_starts[id + 1] - m_starts[id]};
    }

private:
    template <class Word>
    static std::uint64_t load(std::string_view text, std::size_t at)
    {
        Word word;
        std::memcpy(&word, text.data() + at, sizeof word);
        return word;
    }
    std::size_t placeOf(std::uint64_t hash) const
    {
        const std::size_t mask = m_entries.size() - 1;
        std::size_t at = hash & mask;
        while (m_entries[at].hash != hash && m_entries[at].id != none)
            at = (at + 1) & mask;
        return at;
    }
    std::size_t append(std::string_view text, std::uint64_t hash);

    std::vector<Entry> m_entries = std::vector<Entry>(64);
    std::vector<std::size_t> m_starts{0};
    std::string m_bytes;
};

} // namespace thymus
