#include "widgets/pages/results/runs_view.h"

#include "core/report/run_comparison.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/results/result_access.h"
#include "widgets/pages/results/score_menu.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/score_figures.h"

#include <QListWidget>
#include <QScrollArea>

#include <algorithm>
#include <utility>

namespace thymus {

RunsView::RunsView(Workspace& workspace)
    : m_workspace(workspace),
      m_list(new QListWidget),
      m_table(new TablePanel),
      m_chart(new Chart),
      m_invitation(makeCaption(tr("Tick the runs to compare. Two or more also appear in the report."), "muted"))
{
    const auto chooseScore = [this](int) {
        editResultOptions(m_workspace, tr("Choose the charted score"), [this](ResultOptions& options) {
            options.comparedScore = m_score->currentText().toStdString();
        });
    };
    m_score = makeCombo(tr("Charted score"), chooseScore, 9);
    m_chart->controls()->addWidget(m_score);
    m_table->controls()->addWidget(makeScoreMenuButton(workspace));
    m_table->setVisibleRows(200);
    m_invitation->setAlignment(Qt::AlignCenter);
    auto* chartCard = new Card(m_chart);
    chartCard->body()->addWidget(m_invitation);

    QHBoxLayout* top = rowOf({}, 12);
    for (const auto& [part, stretch] : {std::pair<QWidget*, int>(makeListCard(), 36), {chartCard, 64}}) {
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        top->addWidget(part, stretch);
    }
    QVBoxLayout* layout = columnOf({widgetOf(top), new Card(m_table), nullptr}, 12);
    setLayout(columnOf({scrolling(widgetOf(layout))}));
    announceFailures(this, m_job);
}

QWidget* RunsView::makeListCard()
{
    m_list->setAccessibleName(tr("Runs"));
    m_list->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSpacing(3);
    m_list->setStyleSheet("QLineEdit { padding: 0 2px; border-radius: 0; }");
    connect(m_list, &QListWidget::itemChanged, this, &RunsView::takeEdit);
    const auto rename = [this] { m_list->editItem(m_list->currentItem()); };
    auto* card = new Card(widgetOf(rowOf({makeLabel(tr("Runs"), "heading"), nullptr,
                                          makeButton(
                                              tr("Tick all"), [this] { tickAll(); }, "quiet"),
                                          makeButton(tr("Rename"), rename, "quiet", "pencil"),
                                          makeIconButton("trash", tr("Remove this run"), [this] { removeSelected(); })},
                                         2)));
    card->body()->addWidget(m_list, 1);
    return card;
}

void RunsView::refresh()
{
    const ResultOptions options = ResultOptions::of(m_workspace.settings());
    const QSignalBlocker quiet(m_list);
    if (std::exchange(m_runs, m_workspace.runs()) != m_runs) {
        m_list->clear();
        for (const RunPtr& run : m_runs) {
            auto* item = new QListWidgetItem(m_list);
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            if (run == m_workspace.currentRun())
                m_list->setCurrentItem(item);
        }
    }
    m_names = qt(runNames(m_runs, options));
    for (int row = 0; row < m_list->count(); ++row) {
        QListWidgetItem* item = m_list->item(row);
        item->setText(m_names[row]);
        item->setToolTip(plainToolTip(m_names[row]));
        item->setCheckState(std::ranges::count(options.comparedRuns, m_runs[row]->id) > 0 ? Qt::Checked
                                                                                          : Qt::Unchecked);
    }
    showComparison();
}

void RunsView::takeEdit(const QListWidgetItem* item)
{
    const int row = m_list->row(item);
    const std::string& id = m_runs[row]->id;
    if (item->text() != m_names[row]) {
        // An empty name gives the default one back.
        editResultOptions(m_workspace, tr("Rename the run"), [&](ResultOptions& options) {
            options.runNames[id] = item->text().simplified().toStdString();
        });
        QMetaObject::invokeMethod(this, &RunsView::refresh, Qt::QueuedConnection);
        return;
    }
    editResultOptions(m_workspace, tr("Choose the runs to compare"), [&](ResultOptions& options) {
        std::erase(options.comparedRuns, id);
        if (item->checkState() == Qt::Checked)
            options.comparedRuns.push_back(id);
    });
}

void RunsView::tickAll()
{
    editResultOptions(m_workspace, tr("Choose the runs to compare"), [this](ResultOptions& options) {
        options.comparedRuns.resize(m_runs.size());
        std::ranges::transform(m_runs, options.comparedRuns.begin(), &Run::id);
    });
}

void RunsView::removeSelected()
{
    if (m_list->currentRow() >= 0)
        m_workspace.removeRun(m_runs[m_list->currentRow()]);
}

void RunsView::showComparison()
{
    m_job.start([runs = m_runs,
                 settings = m_workspace.settings()](const RunContext&) { return RunComparison::of(runs, settings); },
                [this](const RunComparison& comparison) {
                    const bool any = !comparison.entries.empty();
                    m_invitation->setVisible(!any);
                    m_chart->setVisible(any);
                    m_table->parentWidget()->setVisible(any);
                    if (!any)
                        return;
                    QStringList scores;
                    for (const ScoreColumn& column : comparison.choice.columns())
                        scores << qt(column.name);
                    fillCombo(m_score, scores, static_cast<int>(scores.indexOf(qt(comparison.charted.name))));
                    m_table->setTable(comparison.scoresTable());
                    const Figure figure = runsFigure(comparison);
                    m_chart->setMinimumHeight(std::min(figure.printSize.height(), 560));
                    m_chart->setFigure(figure);
                });
}

} // namespace thymus
