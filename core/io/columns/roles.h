#pragma once

#include "core/base/names.h"
#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/data/finding.h"
#include "core/io/read_options.h"

namespace thymus {

/// The roles that a file gives its own columns. It may be empty.
using MarkedRoles = std::vector<std::optional<Role>>;

/// Gives each column the role that the options name, or the file, or else a guessed one, and says what was guessed. The
/// class and any text that is used become nominal.
Dataset assignRoles(const Dataset& table, const ReadOptions& options, const MarkedRoles& marked, bool fromArff,
                    Findings& findings, const RunContext& context);

/// Finds columns by the exact name, or the only one that differs in case or padding, or a number from 1.
class ColumnFinder {
public:
    explicit ColumnFinder(std::vector<std::string> names) : m_names(std::move(names)), m_index(m_names) {}
    ColumnFinder(const ColumnFinder&) = delete;

    std::optional<std::size_t> find(const std::string& name) const { return m_index.find(name); }
    /// Throws an `Error` that lists the names.
    std::size_t require(const std::string& nameOrNumber) const;

private:
    std::vector<std::string> m_names;
    NameIndex m_index;
};

} // namespace thymus
