#include "widgets/pages/results/verdict_card.h"

#include "core/report/result_tables.h"
#include "core/report/verdict.h"
#include "widgets/forms/table_panel.h"
#include "widgets/workspace/workspace.h"

#include <utility>

namespace thymus {

VerdictCard::VerdictCard(Workspace& workspace)
    : m_workspace(workspace),
      m_headline(makeParagraph({}, "verdict")),
      m_details(makeParagraph({}, "muted")),
      m_thresholdNote(makeParagraph({}, "muted")),
      m_warnings(makeParagraph({}, "caution")),
      m_tests(new TablePanel),
      m_showTests(makeButton(
          tr("Show the tests"), [this] { showTests(true); }, "link")),
      m_hideTests(makeButton(
          tr("Hide the tests"), [this] { showTests(false); }, "link")),
      m_plainFolds(makeButton(
          tr("Use plain folds"), [this] { trainWithPlainFolds(true); }, "link")),
      m_automaticFolds(makeButton(tr("Choose the folds automatically"), [this] { trainWithPlainFolds(false); }, "link"))
{
    m_plainFolds->setToolTip(
        tr("Train again with folds of single, shuffled rows. The scores may then be higher than on new data."));
    m_tests->setVisibleRows(10);
    body()->setSpacing(4);
    body()->addLayout(
        columnOf({m_headline, m_details, m_thresholdNote, m_warnings,
                  widgetOf(rowOf({m_showTests, m_hideTests, m_plainFolds, m_automaticFolds, nullptr})), m_tests},
                 4));
}

void VerdictCard::showRun(const RunPtr& run)
{
    const bool shuffled = run->source.options.shuffle && !run->evaluation.plan.usesTestFile();
    const bool isOpen = m_workspace.hasDataOf(*run);
    m_plainFolds->setVisible(isOpen && run->evaluation.plan.foldsBy != FoldsBy());
    m_automaticFolds->setVisible(isOpen && shuffled);
    m_thresholdNote->setText(qt(thresholdNote(*run, m_workspace.settings().decisionOf(*run))));
    m_thresholdNote->setVisible(!m_thresholdNote->text().isEmpty());
    if (std::exchange(m_run, run) == run)
        return;

    QStringList lines = qt(verdictOf(*run).lines());
    m_headline->setText(lines.takeFirst());
    if (shuffled)
        lines << tr("You chose plain folds, so the folds ignore groups, copied rows and time order.");
    m_details->setText(lines.join('\n'));
    m_details->setVisible(!lines.isEmpty());
    m_warnings->setText(qt(run->warnings).join('\n'));
    m_warnings->setVisible(!run->warnings.empty());
    m_tests->setTable(comparisonTable(*run));
    showTests(false);
}

void VerdictCard::showTests(bool shown)
{
    const bool focused = m_showTests->hasFocus() || m_hideTests->hasFocus();
    m_tests->setVisible(shown);
    m_hideTests->setVisible(shown);
    m_showTests->setVisible(!shown && !m_run->comparisons.empty());
    if (focused)
        (shown ? m_hideTests : m_showTests)->setFocus();
}

void VerdictCard::trainWithPlainFolds(bool plain)
{
    m_workspace.edit((plain ? m_plainFolds : m_automaticFolds)->text(),
                     [plain](Settings& settings) { settings.source.options.shuffle = plain; });
    m_workspace.train();
}

} // namespace thymus
