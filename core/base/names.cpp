#include "core/base/names.h"

#include <QString>

#include <algorithm>

namespace thymus {

std::string looseName(std::string_view name)
{
    return QString::fromUtf8(name).simplified().normalized(QString::NormalizationForm_KC).toCaseFolded().toStdString();
}

std::string spellingKey(std::string_view label)
{
    return looseName(label.size() > 1 && label.ends_with('.') ? label.substr(0, label.size() - 1) : label);
}

NameIndex::NameIndex(const std::vector<std::string>& names, KeyOf keyOf) : m_names(names), m_keyOf(keyOf)
{
    for (std::size_t place = 0; place < names.size(); ++place)
        m_exact.emplace(names[place], place);
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const
{
    if (const auto exact = m_exact.find(name); exact != m_exact.end())
        return exact->second;
    const bool indexed = !m_loose.empty();
    for (std::size_t place = 0; !indexed && place < m_names.size(); ++place) {
        if (const auto [entry, isNew] = m_loose.emplace(m_keyOf(m_names[place]), place); !isNew)
            entry->second.reset();
    }
    const auto loose = m_loose.find(m_keyOf(name));
    return loose == m_loose.end() ? std::nullopt : loose->second;
}

std::optional<std::size_t> findName(const std::vector<std::string>& names, std::string_view wanted)
{
    const auto exact = std::ranges::find(names, wanted);
    return exact != names.end() ? exact - names.begin() : NameIndex(names).find(wanted);
}

} // namespace thymus
