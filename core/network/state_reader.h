#pragma once

#include "core/data/data_view.h"
#include "core/network/network.h"

#include <map>

namespace thymus {

/// Turns a column's cells into a node's states. A label matches by name, whatever its case. A number goes to its
/// range if the node has cuts, and otherwise to the state that spells it; 0 and 1 also stand for no and yes.
class StateReader {
public:
    StateReader(const NetworkNode& node, const Attribute& attribute);

    /// `unknownState` for a missing cell, or one that matches no state.
    State stateOf(const ColumnView& cells, std::size_t row) const
    {
        return cells.isNumeric() ? stateOfNumber(cells.number(row)) : stateOfCode(cells.code(row));
    }
    State stateOfCode(Code code) const { return code < 0 ? unknownState : m_stateOfLabel[code]; }
    std::vector<State> statesOf(const ColumnView& cells) const;

private:
    State stateOfNumber(double value) const;

    std::vector<double> m_cuts;
    bool m_hasRanges;
    std::map<double, State> m_stateOfNumber;
    std::vector<State> m_stateOfLabel;
};

/// The state of that name or, for a node with cuts, of that number. Throws an `Error` that lists the states.
State stateSpelled(const NetworkNode& node, const std::string& text);

/// The limits that state names such as "<5", "5-12", "12+" or "(2.5, 4]" spell out; empty if they spell none.
std::vector<double> cutsInNames(const std::vector<std::string>& states);

} // namespace thymus
