#include "core/io/columns/label_set.h"

#include "core/base/text.h"
#include "core/io/text_escape.h"

#include <QString>

namespace thymus {

Code LabelSet::append(std::string_view cell)
{
    --m_room;
    m_text.resize(m_entries.empty() ? 0 : m_entries.back().end);
    m_entries.push_back({m_text.append(cell).size()});
    m_text.append(sizeof(std::uint64_t), '\0');
    return static_cast<Code>(m_entries.size() - 1);
}

void LabelSet::grow()
{
    m_slots.assign(std::bit_ceil(std::max({size() * (size() < 32 ? 16 : 4), m_slots.size() * 2, std::size_t{32}})),
                   Slot());
    // Small tables stay nearly empty, since every collision there is a mispredicted branch.
    m_room = m_slots.size() / (m_slots.size() <= 256 ? 8 : 2) - size();
    m_shift = 64 - std::countr_zero(m_slots.size());
    for (std::size_t code = 0; code < size(); ++code) {
        const std::uint64_t key = keyOf(label(code));
        std::size_t at = homeOf(key);
        while (m_slots[at].code != missingCode)
            at = (at + 1) & (m_slots.size() - 1);
        m_slots[at] = {key, static_cast<std::uint32_t>(label(code).size()), static_cast<Code>(code)};
    }
}

std::string cleanedLabel(std::string_view text)
{
    text = withoutFormulaGuard(trimmed(text));
    if (std::ranges::none_of(text, [](char byte) { return byte == 0 || (byte & 0x80) != 0; }))
        return std::string(text);
    QString wide = QString::fromUtf8(text).normalized(QString::NormalizationForm_C);
    wide.replace(u'\u00A0', u' ').remove(QChar(0)).remove(u'\uFEFF').remove(u'\u200B');
    return wide.trimmed().toStdString();
}

} // namespace thymus
