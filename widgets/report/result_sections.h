#pragma once

#include "core/project/project.h"
#include "widgets/report/document.h"

namespace thymus {

struct ResultSource {
    const Run& run;
    const Settings& settings;
    /// All runs of the project, of which the settings may tick some for comparison.
    const std::vector<RunPtr>& runs;
    const RunContext& context;
};

/// A part of the report that shows what the Results page shows. It has no blocks if it does not apply.
struct ResultSection {
    std::string key;
    QString title;
    std::vector<Document::Block> (*write)(const ResultSource& source);
};

/// In the order of the report.
std::vector<ResultSection> resultSections();

} // namespace thymus
