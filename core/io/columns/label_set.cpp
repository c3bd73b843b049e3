#include "core/io/columns/label_set.h"

#include "core/base/text.h"
#include "core/io/output/text_escape.h"
#include "core/io/text/typed_cells.h"

#include <QString>
#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

namespace thymus {

Code LabelSet::append(std::string_view cell)
{
    --m_room;
    m_text.resize(m_entries.empty() ? 0 : m_entries.back().end);
    m_entries.push_back({m_text.append(cell).size()});
    m_text.append(sizeof(std::uint64_t), '\0');
    return static_cast<Code>(m_entries.size() - 1);
}

void LabelSet::addAll(const std::string_view* cells, std::size_t stride, std::span<Code> codes)
{
    for (std::size_t row = 0; row < codes.size(); ++row) {
        // Short labels that are at home get a loop of their own, in which the table stays in registers.
        const Slot* table = m_slots.data();
        Entry* entries = m_entries.data();
        const int shift = m_shift;
        const bool isEmpty = m_slots.empty();
        for (; !isEmpty && row < codes.size() && cells[row * stride].size() - 1 < 8; ++row) {
            const std::string_view cell = cells[row * stride];
            const std::uint64_t key = keyOf(cell);
            const Slot& slot = table[homeOf(key, shift)];
            if (slot.key != key || slot.size != cell.size())
                break;
            ++entries[slot.code].count;
            codes[row] = slot.code;
        }
        if (row < codes.size())
            codes[row] = cells[row * stride].data() == nullptr ? missingCode : add(cells[row * stride]);
    }
}

void LabelSet::prefetch(std::string_view paddedCell) const
{
    if (!m_slots.empty())
        hwy::Prefetch(&m_slots[homeOf(keyOf(paddedCell), m_shift)]);
}

void LabelSet::reserve(std::size_t count)
{
    if (m_room > 0 && size() + m_room >= count)
        return;
    count = std::max({count, size() + 1, std::size_t{4}});
    // Small tables stay nearly empty, since every collision there is a mispredicted branch.
    const std::size_t spread = count <= 32 ? 8 : 2;
    m_slots.assign(std::bit_ceil(count * spread), Slot());
    m_room = m_slots.size() / spread - size();
    m_shift = 64 - std::countr_zero(m_slots.size());
    for (std::size_t code = 0; code < size(); ++code) {
        const std::uint64_t key = keyOf(label(code));
        std::size_t at = homeOf(key, m_shift);
        while (m_slots[at].code != missingCode)
            at = (at + 1) & (m_slots.size() - 1);
        m_slots[at] = {key, static_cast<std::uint32_t>(label(code).size()), static_cast<Code>(code)};
    }
}

bool isCleanLabel(std::string_view text)
{
    text = shownCell(text);
    const auto isPrintable = [](unsigned char byte) { return byte >= ' ' && byte < 0x80; };
    return text.empty() || (text.front() != ' ' && text.front() != '\'' && text.back() != ' ' &&
                            std::ranges::all_of(text, isPrintable));
}

std::string cleanedLabel(std::string_view text)
{
    text = withoutFormulaGuard(trimmed(text));
    if (isCleanLabel(text))
        return std::string(text);
    QString wide = QString::fromUtf8(text).normalized(QString::NormalizationForm_C);
    wide.replace(u'\u00A0', u' ').remove(QChar(0)).remove(u'\uFEFF').remove(u'\u200B');
    return wide.trimmed().toStdString();
}

} // namespace thymus
