#pragma once

#include "core/data/column.h"

#include <optional>
#include <string_view>

namespace thymus {

enum class Role { Predictor, Class, Ignored, Group, Time };

/// "predictor", "class", "ignored", "group" or "time".
std::string roleKey(Role role);

/// A table as the user sees it: shared columns with a role each. Copies are cheap.
class Dataset {
public:
    Dataset() = default;
    /// At most one column is the class, and it is not numeric. Without `weights` every row counts once.
    Dataset(std::vector<ColumnPtr> columns, std::vector<Role> roles, std::vector<double> weights = {});

    std::size_t rowCount() const { return m_columns.empty() ? 0 : m_columns.front()->size(); }
    std::size_t columnCount() const { return m_columns.size(); }
    const Column& column(std::size_t index) const { return *m_columns[index]; }
    const std::vector<ColumnPtr>& columns() const { return m_columns; }
    Role role(std::size_t index) const { return m_roles[index]; }
    const std::vector<Role>& roles() const { return m_roles; }
    /// Empty when every row counts once.
    std::span<const double> weights() const;

    /// The first column with that role.
    std::optional<std::size_t> columnWithRole(Role role) const;
    std::optional<std::size_t> classIndex() const { return columnWithRole(Role::Class); }
    std::vector<std::size_t> predictorIndices() const;
    std::vector<std::string> columnNames() const;
    /// The exact name, or else the only one that differs in case or padding.
    std::optional<std::size_t> find(std::string_view name) const;

    Dataset withRoles(std::vector<Role> roles) const;

private:
    std::vector<ColumnPtr> m_columns;
    std::vector<Role> m_roles;
    std::shared_ptr<const std::vector<double>> m_weights;
};

} // namespace thymus
