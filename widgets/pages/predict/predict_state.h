#pragma once

#include "core/predict/call_list.h"

class QString;

namespace thymus {

class Workspace;

/// What the project remembers of the Predict page.
struct PredictState {
    /// In the order of their list on the page.
    enum class Rows { InFileOrder, Ranked, Top, FromProbability };

    Mapping mapping = {.remembered = true};
    Rows rows = Rows::InFileOrder;
    std::size_t top = 100;
    double leastProbability = 0.5;

    /// None for the file's order.
    std::optional<CallList> ranking() const;
    /// None if all rows are shown.
    std::optional<CallList> callList() const { return rows == Rows::Ranked ? std::nullopt : ranking(); }

    /// Anything unreadable counts as not set.
    static PredictState of(const Workspace& workspace);
    void storeIn(Workspace& workspace, const QString& description) const;
};

} // namespace thymus
