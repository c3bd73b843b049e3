#pragma once

#include "core/project/run.h"

namespace thymus {

/// The table's rows as a model with this schema takes them. None if the table now reads differently, as one that a
/// project file pairs with a run may.
std::optional<DataView> rowsMatching(const Schema& schema, const Dataset& dataset, bool mayBeSheet);

/// The table of a run, which holds no cells itself. It is read at most once, when a section first needs it.
class ReportData {
public:
    /// `open` is the run's own table, if the caller has it.
    ReportData(const Run& run, std::optional<Dataset> open, const RunContext& context);

    /// None if a file has changed or moved since the run.
    const std::optional<Dataset>& dataset();
    std::optional<DataView> rows();

private:
    const Run& m_run;
    const RunContext& m_context;
    std::optional<Dataset> m_dataset;
    bool m_tried;
};

} // namespace thymus
