#include "widgets/pages/study/study_results.h"

#include "core/base/text.h"
#include "core/study/study_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/study_figures.h"

#include <QScrollArea>

#include <utility>

namespace thymus {
namespace {

TextTableModel::Decorator studyGridDecorator(const std::shared_ptr<const Study>& study, const TablePanel* panel)
{
    return [study, panel](int row, int column, int role) -> QVariant {
        if (std::cmp_greater_equal(row, study->rows.size()))
            return role == Qt::FontRole ? QVariant(themeFont(13, QFont::DemiBold)) : QVariant();
        const StudyRow& dataset = study->rows[row];
        const std::string& text = panel->table().rows[row][column];
        const bool failed = !dataset.problems.empty() && (column == 0 || !dataset.cells[column - 1]);
        if (role == Qt::ToolTipRole && failed)
            return plainToolTip(qt(joined(dataset.problems, "\n")));
        if (role == Qt::ToolTipRole && column == 0 && dataset.rows > 0) {
            return plainToolTip(QObject::tr("%1: %2 rows, %3 predictors, %4 classes of \"%5\"")
                                    .arg(qt(dataset.name), countLabel(dataset.rows), countLabel(dataset.predictors),
                                         countLabel(dataset.classes), qt(dataset.className)));
        }
        if (role == Qt::ForegroundRole && failed)
            return theme().bad;
        if (role == Qt::BackgroundRole && column > 0 && (text.starts_with(betterMark) || text.starts_with(worseMark)))
            return theme().tint(text.starts_with(betterMark) ? theme().accent : theme().warning);
        return {};
    };
}

} // namespace

struct StudyResults::Contents {
    std::shared_ptr<const Study> study;
    StudyFocus focus;
    StudySummary summary;
    Table grid;
    Table standings;
    Table pairs;
    Figure scatter;
};

StudyResults::StudyResults(QObject* parent)
    : QObject(parent),
      m_job(this),
      m_reference(makeCombo(
          tr("Reference"),
          [this](int index) {
              m_focus.reference = index;
              update();
          },
          16)),
      m_comparedBox(makeCombo(
          tr("Learner to compare"),
          [this](int index) {
              m_compared = index;
              update();
          },
          16)),
      m_grid(new TablePanel),
      m_standings(new TablePanel),
      m_pairs(new TablePanel),
      m_verdict(makeParagraph({})),
      m_diagram(new Chart),
      m_scatter(new Chart),
      m_gridPane(new Card(m_grid))
{
    QComboBox* measure = makeCombo(tr("Measure"), [this](int index) {
        m_focus.measure = studyMeasures.at(index);
        update();
    });
    for (const StudyMeasure option : studyMeasures)
        measure->addItem(qt(measureName(option)));
    m_focusControls =
        widgetOf(rowOf({makeLabel(tr("Show"), "muted"), measure, makeLabel(tr("against"), "muted"), m_reference}));

    announceFailures(m_grid, m_job);
    m_standings->setVisibleRows(static_cast<int>(maxStudyLearners));
    m_pairs->setVisibleRows(static_cast<int>(maxStudyLearners));
    m_scatter->controls()->addWidget(m_comparedBox);
    m_scatter->setMinimumHeight(420);
    auto* ranks = new Card(m_verdict);
    ranks->body()->addWidget(m_diagram);
    m_ranksPane = scrolling(widgetOf(columnOf({ranks, new Card(m_standings), nullptr}, 12)));
    m_pairsPane = scrolling(widgetOf(columnOf({new Card(m_scatter), new Card(m_pairs)}, 12)));
}

void StudyResults::show(std::shared_ptr<const Study> study)
{
    if (!m_study || m_study->plan.experiment.learners != study->plan.experiment.learners) {
        m_focus.reference = m_compared = 0;
        const QStringList labels = qt(study->plan.learnerLabels());
        fillCombo(m_reference, labels, 0);
        fillCombo(m_comparedBox, labels, 0);
    }
    m_study = std::move(study);
    update();
}

void StudyResults::update()
{
    // Starting again would abandon the work, and under a fast study none would ever be shown.
    m_outdated = m_job.isRunning();
    if (m_outdated || !m_study)
        return;
    if (m_compared == m_focus.reference)
        m_compared = (m_compared + 1) % m_study->plan.experiment.learners.size();
    m_comparedBox->setCurrentIndex(static_cast<int>(m_compared));
    const auto work = [study = m_study, focus = m_focus, compared = m_compared](const RunContext&) {
        const StudySummary summary(*study, focus);
        return Contents{study,
                        focus,
                        summary,
                        studyGridTable(*study, focus, summary),
                        studyStandingsTable(*study, focus, summary),
                        studyPairsTable(*study, focus.measure),
                        pairwiseFigure(*study, focus, summary, compared)};
    };
    m_job.start(work, [this](const Contents& contents) {
        present(contents);
        if (m_outdated)
            update();
    });
}

void StudyResults::present(const Contents& contents)
{
    const bool ranked = contents.summary.friedman.has_value();
    m_grid->setTable(contents.grid, studyGridDecorator(contents.study, m_grid));
    m_standings->setTable(contents.standings);
    m_pairs->setTable(contents.pairs);
    m_scatter->setFigure(contents.scatter);
    m_verdict->setText(ranked ? qt(studyVerdict(*contents.study, contents.summary))
                              : tr("Ranks need two learners and a finished data set."));
    m_diagram->setVisible(ranked);
    if (ranked) {
        const Figure figure = criticalDifferenceFigure(*contents.study, contents.focus, contents.summary);
        m_diagram->setFixedHeight(figure.printSize.height() + 20);
        m_diagram->setFigure(figure);
    }
}

} // namespace thymus
