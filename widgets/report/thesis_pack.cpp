#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/methods_text.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure_export.h"
#include "widgets/report/run_report.h"

#include <QDir>

#include <algorithm>

namespace thymus {
namespace {

std::string numberedName(std::size_t number, const QString& title)
{
    return (QString("%1-").arg(number, 2, 10, QChar('0')) + fileNameFrom(title.toLower())).toStdString();
}

} // namespace

void writeThesisPack(const std::filesystem::path& folder, const Run& run, const Settings& settings,
                     const RunContext& context, const std::vector<RunPtr>& runs)
{
    if (!QDir().mkpath(pathText(folder / "figures")) || !QDir().mkpath(pathText(folder / "tables")))
        throw Error(phrase("Cannot make the folder %1. Choose a place where you may write.", folder.string()));
    const Document document = reportOf(run, settings, context, runs);
    std::vector<Table> tables;
    std::size_t figures = 0;
    for (const Document::Block& block : document.blocks) {
        context.throwIfStopped();
        context.reportProgress(static_cast<double>(&block - document.blocks.data()) /
                               static_cast<double>(document.blocks.size()));
        if (const auto* figure = std::get_if<Figure>(&block)) {
            const std::string name = numberedName(++figures, figure->title);
            for (const char* extension : {".pdf", ".svg", ".png", ".csv"})
                writeFigure(folder / "figures" / (name + extension), *figure);
        } else if (const auto* table = std::get_if<Table>(&block)) {
            tables.push_back(*table);
            const std::string name = numberedName(tables.size(), qt(table->title));
            for (const char* extension : {".csv", ".tex"})
                writeTableFile(folder / "tables" / (name + extension), *table);
        }
    }
    if (!tables.empty())
        writeTablesAsXlsx(folder / "tables" / "tables.xlsx", tables);

    std::vector<std::string> latex = methodsText(run);
    std::ranges::transform(latex, latex.begin(), latexEscaped);
    const std::pair<const char*, std::string> texts[] = {
        {"methods.txt", joined(methodsText(run), "\n\n")},
        {"methods.tex", joined(latex, "\n\n")},
        {"references.bib", bibtexOf(referencesOf(run, settings))},
        {"data.sha256", hashListOf(run)},
        {"command.txt", shellCommand(settings.commandFor(run, Run::Paths::Short))}};
    for (const auto& text : texts)
        writeFile(folder / text.first, text.second + '\n');
    writeReport(folder / "report.pdf", document);
}

} // namespace thymus
