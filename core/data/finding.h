#pragma once

#include <string>
#include <vector>

namespace thymus {

/// Something about a table that its user should know.
struct Finding {
    /// A read option that answers the finding, under its name on the command line.
    struct Fix {
        /// For a button. Empty if there is no fix.
        std::string label = {};
        std::string option = {};
        std::string value = {};
    };

    enum class Level { Note, Warning };

    Level level = Level::Note;
    std::string text;
    Fix fix = {};
    /// Empty if it is about the whole table.
    std::string column = {};
};

using Findings = std::vector<Finding>;

inline constexpr std::size_t findingsOfOneKind = 6;

/// Adds findings of one kind. Past the first few, one line counts the rest.
void addCapped(Findings& all, const Findings& ofOneKind);

} // namespace thymus
