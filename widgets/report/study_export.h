#pragma once

#include "core/study/study_summary.h"
#include "widgets/plots/figure_edits.h"
#include "widgets/report/document.h"

namespace thymus {

Document studyDocument(const Study& study, const StudyFocus& focus);

/// What `exportStudy` writes, with the dot.
std::vector<std::string> studyExportExtensions();
/// Whether that export draws, and so needs an application.
bool studyExportDraws(const std::filesystem::path& path);
/// Tables as .csv, .xlsx, .tex or .md; the report as .pdf, .docx or .html; the diagram of ranks as .png or .svg; or the
/// study's own file.
void exportStudy(const std::filesystem::path& path, const Study& study, const StudyFocus& focus,
                 const FigureEdits& edits = {});

} // namespace thymus
