#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"

// Each of these needs a table with a class.
namespace thymus {

struct DependenceGuess {
    std::size_t column = 0;
    /// Group or Time.
    Role role = Role::Group;
};

/// The candidate that identifies whom several rows describe, or else the one along which the class stays the same for
/// stretches of time.
std::optional<DependenceGuess> guessDependence(const Dataset& table, const std::vector<std::size_t>& candidates,
                                               const RunContext& context);

/// `groups` gives the first row of each row's group.
bool groupsAreNearCopies(const Dataset& table, std::span<const RowIndex> groups);

/// Whether each row continues the one above it, as readings of a sensor do. `copies` is from `findCopies`.
bool rowsAreInTimeOrder(const Dataset& table, std::span<const RowIndex> copies);

} // namespace thymus
