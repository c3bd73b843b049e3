#include "widgets/pages/data/explore_tab.h"

#include "core/base/error.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/picked_rows.h"
#include "widgets/plots/chart.h"
#include "widgets/report/run_report.h"

#include <QCheckBox>

#include <algorithm>

namespace thymus {
namespace {

struct ExploreOutcome {
    Spec view;
    std::optional<Exploration> found = {};
    QString refusal = {};
};

} // namespace

ExploreTab::ExploreTab(Workspace& workspace)
    : m_workspace(workspace),
      m_view(makeCombo(
          tr("View"), [this](int) { start(); }, 18)),
      m_column(makeCombo(
          tr("Column to explore"),
          [this](int) {
              m_columnName = m_column->currentText().toStdString();
              start();
          },
          16)),
      m_byLabel(makeLabel(tr("by"), "muted")),
      m_by(makeCombo(
          tr("Group by"),
          [this](int) {
              m_byName = m_by->currentText().toStdString();
              start();
          },
          16)),
      m_pickHint(makeLabel(pickingHint(), "hint")),
      m_reported(new QCheckBox(tr("Add to the report"))),
      m_refusal(makeParagraph({}, "muted")),
      m_chart(new Chart),
      m_table(new TablePanel),
      m_picked(new PickedRows(*m_chart)),
      m_job(this)
{
    QStringList titles;
    for (const ExploreView& view : exploreViews())
        titles << view.title;
    fillCombo(m_view, titles, 0);
    m_reported->setAccessibleName(m_reported->text());
    m_refusal->setAlignment(Qt::AlignCenter);

    QHBoxLayout* content = rowOf({m_refusal, m_chart, m_table, m_picked}, 20);
    for (int place = 0; place < content->count(); ++place)
        content->setStretch(place, 1);
    QVBoxLayout* layout =
        columnOf({widgetOf(rowOf({m_view, m_column, m_byLabel, m_by, nullptr, m_pickHint, m_reported}))});
    layout->addLayout(content, 1);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
    showRefusal({});

    connect(m_picked, &PickedRows::shown, this, [this](bool picked) { m_table->setVisible(m_shown && !picked); });
    connect(m_reported, &QCheckBox::clicked, this, &ExploreTab::setReported);
    connect(&workspace, &Workspace::settingsChanged, this, &ExploreTab::showWhetherReported);
}

void ExploreTab::setTable(const Dataset& dataset)
{
    const bool same = dataset.columns() == m_dataset.columns() && dataset.roles() == m_dataset.roles();
    if (same && (m_shown || m_job.isRunning()))
        return;
    m_dataset = dataset;
    m_job.stop();
    showRefusal({});
    if (dataset.columnCount() == 0)
        return;
    if (exploreViews()[m_view->currentIndex()].subject == ExploreView::Subject::NumericColumn &&
        std::ranges::none_of(dataset.columns(), &Column::isNumeric)) {
        const auto suited = std::ranges::find(exploreViews(), ExploreView::Subject::AnyColumn, &ExploreView::subject);
        m_view->setCurrentIndex(static_cast<int>(suited - exploreViews().begin()));
    }
    start();
}

Spec ExploreTab::wantedView() const
{
    const ExploreView& view = exploreViews()[m_view->currentIndex()];
    Spec wanted{view.key, {}};
    const std::optional<std::size_t> column = m_columnName.empty() ? std::nullopt : m_dataset.find(m_columnName);
    if (column && (view.subject == ExploreView::Subject::AnyColumn ||
                   (view.subject == ExploreView::Subject::NumericColumn && m_dataset.column(*column).isNumeric())))
        wanted.parameters["column"] = m_columnName;
    if (view.grouped && !m_byName.empty() && m_dataset.find(m_byName))
        wanted.parameters["by"] = m_byName;
    return wanted;
}

void ExploreTab::start()
{
    const auto work = [dataset = m_dataset, wanted = wantedView()](const RunContext& context) {
        ExploreOutcome outcome{wanted};
        try {
            outcome.view = completedView(dataset, wanted);
            outcome.found = explore(dataset, outcome.view, context);
        } catch (const Error& refusal) {
            outcome.refusal = qt(refusal.what());
        }
        return outcome;
    };
    m_job.start(work, [this](ExploreOutcome outcome) {
        listColumns(outcome.view);
        if (outcome.found)
            showView(outcome.view, std::move(*outcome.found));
        else
            showRefusal(outcome.refusal);
    });
}

void ExploreTab::showView(const Spec& view, Exploration found)
{
    m_shown = view;
    m_refusal->hide();
    PickableFigure drawn = found.figure.value_or(PickableFigure());
    m_chart->setFigure(drawn.figure);
    m_chart->setVisible(found.figure.has_value());
    m_table->setTable(std::move(found.table));
    m_pickHint->setVisible(drawn.rowsIn != nullptr);
    m_picked->setSource(m_dataset, std::move(drawn.rowsIn));
    showWhetherReported();
}

void ExploreTab::showRefusal(const QString& reason)
{
    m_shown.reset();
    m_refusal->setText(reason);
    m_refusal->show();
    m_chart->hide();
    m_pickHint->hide();
    m_picked->setSource({}, nullptr);
    showWhetherReported();
}

void ExploreTab::listColumns(const Spec& view)
{
    const ExploreView& known = exploreViewOf(view);
    const auto fill = [&](QComboBox* combo, const std::string& key, bool taken, bool numeric) {
        QStringList names;
        for (const ColumnPtr& column : m_dataset.columns()) {
            if (numeric ? column->isNumeric() : !column->attribute().isText())
                names << qt(column->name());
        }
        fillCombo(combo, names,
                  view.parameters.contains(key) ? static_cast<int>(names.indexOf(qt(view.parameters.at(key)))) : -1);
        combo->setVisible(taken && !names.isEmpty());
    };
    fill(m_column, "column", known.subject != ExploreView::Subject::Table,
         known.subject == ExploreView::Subject::NumericColumn);
    fill(m_by, "by", known.grouped, false);
    m_byLabel->setVisible(!m_by->isHidden());
}

void ExploreTab::showWhetherReported()
{
    m_reported->setEnabled(m_shown.has_value());
    m_reported->setChecked(m_shown &&
                           std::ranges::count(ReportOptions::of(m_workspace.settings()).explored, m_shown->text()) > 0);
}

void ExploreTab::setReported(bool reported)
{
    m_workspace.edit(reported ? tr("Add a view to the report") : tr("Remove a view from the report"),
                     [&, view = m_shown.value().text()](Settings& settings) {
                         ReportOptions options = ReportOptions::of(settings);
                         std::erase(options.explored, view);
                         if (reported)
                             options.explored.push_back(view);
                         options.storeIn(settings);
                     });
}

} // namespace thymus
