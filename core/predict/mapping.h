#pragma once

#include "core/data/schema.h"

#include <map>
#include <optional>

namespace thymus {

/// What the user has said a file's names and labels stand for.
struct Mapping {
    /// The file's column for one of the model's.
    std::map<std::string, std::string> columns = {};
    /// By the model's column: the model's label for one of the file's.
    std::map<std::string, std::map<std::string, std::string>> labels = {};
    /// It may have been made for another file or model. So it yields to equal names and labels, and an entry that does
    /// not fit is passed over instead of refused.
    bool remembered = false;

    /// Takes COLUMN=FILE_COLUMN, for one of `columnNames`, or COLUMN:LABEL=FILE_LABEL. Throws `UsageError`.
    void add(const std::string& assignment, const std::vector<std::string>& columnNames, const Schema& schema);

    Json toJson() const;
    /// A remembered one. Anything unreadable counts as not set.
    static Mapping fromJson(const Json& json);
    bool operator==(const Mapping&) const = default;
};

struct FoundColumn {
    /// A place among the offered names.
    std::optional<std::size_t> column = {};
    /// If there is none because the match is ambiguous: the names that fit.
    std::vector<std::string> candidates = {};
};

/// One for each wanted name. Names match by the mapping, exactly, apart from case and padding, or apart from what
/// separates their words, in that order. No column serves twice.
std::vector<FoundColumn> findColumns(const std::vector<std::string>& offered, const std::vector<std::string>& wanted,
                                     const Mapping& mapping);

/// The predictors, and last the class if there is one.
std::vector<std::string> columnNamesOf(const Schema& schema);

} // namespace thymus
