#include "widgets/report/manager_summary.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/report/summary_text.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/prediction_figures.h"

namespace thymus {

Document managerSummaryOf(const ModelUse& use, const RunContext& context, const Settings* settings, int spare)
{
    const std::optional<Worth> worth = Worth::of(use);
    if (!worth)
        throw Error(phrase("The summary cannot be written.") + ' ' + Worth::obstacle(use));
    const SummaryText text = summaryTextOf(use, *worth, context);
    const QString model = qt(learnerEntry(use.model.spec.id).name);
    Document document{QObject::tr("Summary: predicting %1").arg(qt(quotedBriefly(use.model.schema->target->name))),
                      use.run ? QObject::tr("%1, trained on %2").arg(model, pathText(use.run->source.path.filename()))
                              : model};
    const auto addSection = [&](const QString& heading, const std::string& paragraph) {
        document.blocks.emplace_back(Document::Heading{heading});
        document.blocks.emplace_back(Document::Paragraph{qt(paragraph)});
    };
    document.blocks.emplace_back(Document::Paragraph{qt(text.headline), Document::Paragraph::Style::Lead});
    addSection(QObject::tr("How good the model is"), text.quality);
    addSection(QObject::tr("What its answers depend on"), text.drivers);
    if (!text.driverTable.rows.empty())
        document.blocks.emplace_back(text.driverTable);
    addSection(QObject::tr("What acting on it is worth"), text.profit);
    document.blocks.emplace_back(worth->table(use));
    // The figure takes the room that is left on the page, and long names can leave none.
    const Figure figure = profitFigure(use, *worth);
    for (const int height : {320, 280, 240, 200}) {
        document.blocks.emplace_back(figure);
        if (settings != nullptr)
            applyFigureEdits(document, *settings);
        QSize& size = std::get<Figure>(document.blocks.back()).printSize;
        size.setHeight(height + spare);
        const bool fits = PagedDocument(document).pageCount() == 1;
        size.setHeight(height);
        if (fits)
            break;
        document.blocks.pop_back();
    }
    return document;
}

void writeManagerSummary(const std::filesystem::path& path, const ModelUse& use, const RunContext& context,
                         const Settings* settings)
{
    // Word sets the same text larger than the PDF does.
    constexpr int spareForWord = 160;
    writeReport(path, managerSummaryOf(use, context, settings, extensionOf(path) == ".docx" ? spareForWord : 0));
}

} // namespace thymus
