#pragma once

#include <string>

namespace thymus {

/// One change to a table after it is read. An edit learns nothing, so it runs once, before the folds.
struct TableEdit {
    enum class Kind { Append, Join, SetCell, DropRows, DropMatching, Where, DropCopies, Rename, Recode, Derive };

    Kind kind = Kind::Where;
    /// The column that is changed, made or joined on.
    std::string column = {};
    /// What is chosen: a file, rows, a filter, an expression or an old value.
    std::string subject = {};
    /// The new value or name.
    std::string value = {};

    bool operator==(const TableEdit&) const = default;
};

} // namespace thymus
