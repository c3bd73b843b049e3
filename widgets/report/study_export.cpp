#include "widgets/report/study_export.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/study/study_tables.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/study_figures.h"

#include <ranges>

namespace thymus {

Document studyDocument(const Study& study, const StudyFocus& focus)
{
    using Style = Document::Paragraph::Style;
    constexpr std::size_t mostPairsShown = 12;
    const StudySummary summary(study, focus);
    Document document{QObject::tr("Study"), qt(studyOverview(study))};
    std::vector<Document::Block>& blocks = document.blocks;
    if (summary.friedman)
        blocks.emplace_back(Document::Paragraph{qt(studyVerdict(study, summary)), Style::Lead});
    blocks.emplace_back(studyStandingsTable(study, focus, summary));
    if (summary.friedman)
        blocks.emplace_back(criticalDifferenceFigure(study, focus, summary));
    blocks.emplace_back(studyGridTable(study, focus, summary));

    blocks.emplace_back(Document::Heading{QObject::tr("Other measures")});
    for (const StudyMeasure measure : studyMeasures) {
        if (const StudyFocus other{measure, focus.reference}; measure != focus.measure)
            blocks.emplace_back(studyStandingsTable(study, other, StudySummary(study, other)));
    }
    if (summary.friedman) {
        blocks.emplace_back(Document::Heading{QObject::tr("Pairs of learners")});
        if (focus.measure != StudyMeasure::Time)
            blocks.emplace_back(studyPairsTable(study, focus.measure));
        for (const std::size_t learner : summary.ranking() | std::views::take(mostPairsShown)) {
            if (learner != focus.reference)
                blocks.emplace_back(pairwiseFigure(study, focus, summary, learner));
        }
    }
    blocks.emplace_back(Document::Heading{QObject::tr("Method")});
    blocks.emplace_back(Document::Paragraph{qt(studyMethodText(study))});
    blocks.emplace_back(studyDatasetsTable(study));
    blocks.emplace_back(Document::Paragraph{qt(shellCommand(study.plan.command())), Style::Code});
    return document;
}

std::vector<std::string> studyExportExtensions()
{
    return {".csv", ".xlsx", ".tex", ".md", ".pdf", ".docx", ".html", ".png", ".svg", studyExtension};
}

bool studyExportDraws(const std::filesystem::path& path)
{
    return QStringList{".pdf", ".docx", ".html", ".png", ".svg"}.contains(qt(extensionOf(path)));
}

void exportStudy(const std::filesystem::path& path, const Study& study, const StudyFocus& focus,
                 const FigureEdits& edits)
{
    const std::string extension = extensionOf(path);
    if (extension == studyExtension) {
        writeStudyFile(path, study);
    } else if (!studyExportDraws(path)) {
        writeStudyTables(path, study, focus);
    } else if (extension == ".pdf" || extension == ".docx" || extension == ".html") {
        Document document = studyDocument(study, focus);
        applyFigureEdits(document, edits);
        writeReport(path, document);
    } else if (const StudySummary summary(study, focus); summary.friedman) {
        writeFigure(path, edits.appliedTo(criticalDifferenceFigure(study, focus, summary)));
    } else {
        throw Error(phrase("%1: a diagram of ranks needs two learners and a finished data set.", path.string()));
    }
}

} // namespace thymus
