#include "core/data/dataset.h"

#include "core/base/names.h"

#include <algorithm>
#include <array>

namespace thymus {

std::string roleKey(Role role)
{
    constexpr std::array keys{"predictor", "class", "ignored", "group", "time"};
    return keys.at(static_cast<std::size_t>(role));
}

Dataset::Dataset(std::vector<ColumnPtr> columns, std::vector<Role> roles, std::vector<double> weights)
    : m_columns(std::move(columns)),
      m_roles(std::move(roles)),
      m_weights(std::make_shared<const std::vector<double>>(std::move(weights)))
{
}

std::span<const double> Dataset::weights() const
{
    return m_weights ? std::span(*m_weights) : std::span<const double>();
}

std::optional<std::size_t> Dataset::columnWithRole(Role role) const
{
    const auto found = std::ranges::find(m_roles, role);
    return found == m_roles.end() ? std::nullopt : std::optional<std::size_t>(found - m_roles.begin());
}

std::vector<std::size_t> Dataset::predictorIndices() const
{
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < m_roles.size(); ++index) {
        if (m_roles[index] == Role::Predictor)
            indices.push_back(index);
    }
    return indices;
}

std::vector<std::string> Dataset::columnNames() const
{
    std::vector<std::string> names(m_columns.size());
    std::ranges::transform(m_columns, names.begin(), &Column::name);
    return names;
}

std::optional<std::size_t> Dataset::find(std::string_view name) const
{
    const auto exact = std::ranges::find(m_columns, name, &Column::name);
    return exact != m_columns.end() ? exact - m_columns.begin() : findName(columnNames(), name);
}

Dataset Dataset::withRoles(std::vector<Role> roles) const
{
    Dataset changed = *this;
    changed.m_roles = std::move(roles);
    return changed;
}

} // namespace thymus
