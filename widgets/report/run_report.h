#pragma once

#include "core/learners/catalogue.h"
#include "core/project/project.h"
#include "widgets/report/document.h"

namespace thymus {

struct ReportSection {
    std::string key;
    QString title;
};

/// In the order of the report.
std::vector<ReportSection> reportSections();

struct ReportOptions {
    /// Made from the run if empty.
    std::string title;
    std::string notes;
    /// Keys of the sections to leave out.
    std::vector<std::string> omitted;
    /// Views of the data, as the text of their specs. See exploration.h.
    std::vector<std::string> explored = {};

    /// Kept as the Report page's state. Anything unreadable there counts as not set.
    static ReportOptions of(const Settings& settings);
    void storeIn(Settings& settings) const;
};

/// The run needs its final models. Most reports read its table again.
/// `runs` are those of the project, of which the settings may tick some for comparison.
Document reportOf(const Run& run, const Settings& settings, const RunContext& context = RunContext(),
                  const std::vector<RunPtr>& runs = {});

/// The same before the user's edits of figures. `open` is the run's table, if the caller has it.
Document draftReport(const Run& run, const Settings& settings, const RunContext& context,
                     const std::vector<RunPtr>& runs, std::optional<Dataset> open);

/// The works that the report lists under References.
std::vector<Citation> referencesOf(const Run& run, const Settings& settings);

/// Fills a folder with figures, tables, the methods text, BibTeX, the data's hash, the command and the report.
void writeThesisPack(const std::filesystem::path& folder, const Run& run, const Settings& settings,
                     const RunContext& context, const std::vector<RunPtr>& runs = {});

} // namespace thymus
