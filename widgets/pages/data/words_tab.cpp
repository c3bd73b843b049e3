#include "widgets/pages/data/words_tab.h"

#include "core/filters/words.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/word_figures.h"
#include "widgets/workspace/workspace.h"

#include <QCheckBox>

#include <algorithm>

namespace thymus {
namespace {

enum WordsView { BarsView, CloudView, LengthsView };

void refillKeepingChoice(QComboBox* combo, const QStringList& entries)
{
    fillCombo(combo, entries, std::max(0, static_cast<int>(entries.indexOf(combo->currentText()))));
}

} // namespace

WordsTab::WordsTab(Workspace& workspace)
    : m_workspace(workspace),
      m_column(makeCombo(tr("Text column"), [this](int) { count(); })),
      m_view(makeCombo(tr("View of the words"), [this](int) { draw(); })),
      m_group(makeCombo(tr("Class of the texts"), [this](int) { draw(); })),
      m_hideStopWords(new QCheckBox(tr("Hide stop words"))),
      m_counts(new ElidedLabel({}, "muted")),
      m_chart(new Chart)
{
    fillCombo(m_view, {tr("Frequent words"), tr("Word cloud"), tr("Lengths")}, BarsView);
    m_hideStopWords->setAccessibleName(m_hideStopWords->text());
    m_hideStopWords->setToolTip(tr("Hides very common English and Indonesian words in this chart only"));
    m_hideStopWords->setChecked(true);
    connect(m_hideStopWords, &QCheckBox::toggled, this, &WordsTab::draw);
    m_counts->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHBoxLayout* controls = rowOf({m_column, m_view, m_group, m_hideStopWords, m_counts});
    controls->setStretch(4, 1);
    QVBoxLayout* layout = columnOf({widgetOf(controls), m_chart});
    layout->setContentsMargins(0, 8, 0, 0);
    layout->setStretch(1, 1);
    setLayout(layout);
    connect(&workspace, &Workspace::settingsChanged, this, &WordsTab::followPreparation);
}

void WordsTab::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    followPreparation();
}

void WordsTab::followPreparation()
{
    if (isVisible() && m_preparation != m_workspace.settings().preparation)
        count();
}

std::vector<std::size_t> WordsTab::columnsOf(const Dataset& dataset)
{
    std::vector<std::size_t> columns = dataset.predictorIndices();
    std::erase_if(columns, [&](std::size_t column) { return !dataset.column(column).attribute().isText(); });
    return columns;
}

void WordsTab::setTable(const Dataset& dataset)
{
    const bool sameTable = dataset.columns() == m_dataset.columns() && dataset.roles() == m_dataset.roles();
    if (sameTable && (m_profile || m_job.isRunning()))
        return;
    m_dataset = dataset;
    QStringList names;
    for (const std::size_t column : columnsOf(dataset))
        names << qt(dataset.column(column).name());
    refillKeepingChoice(m_column, names);
    m_column->setVisible(names.size() > 1);
    m_classes = dataset.classIndex() ? qt(dataset.column(*dataset.classIndex()).attribute().labels) : QStringList();
    refillKeepingChoice(m_group, QStringList{tr("All classes")} + m_classes);
    count();
}

void WordsTab::count()
{
    m_job.stop();
    m_profile.reset();
    m_preparation = m_workspace.settings().preparation;
    draw();
    if (m_column->count() == 0)
        return;
    const auto work = [dataset = m_dataset, column = columnsOf(m_dataset)[m_column->currentIndex()],
                       preparation = m_preparation](const RunContext& context) {
        const WordOptions options = wordOptionsFor(preparation, dataset.column(column).name());
        return profileTexts(dataset, column, options.rules(context), context);
    };
    m_job.start(work, [this](TextProfile profile) {
        m_profile = std::move(profile);
        draw();
    });
}

void WordsTab::draw()
{
    const bool lengths = m_view->currentIndex() == LengthsView;
    m_group->setVisible(!lengths && !m_classes.isEmpty());
    m_hideStopWords->setVisible(!lengths);
    if (!m_profile) {
        m_counts->clear();
        m_chart->setFigure({});
        return;
    }
    const int label = lengths ? -1 : m_group->currentIndex() - 1;
    const TextGroup& group = label < 0 ? m_profile->all : m_profile->byClass[label];
    m_counts->setText(
        tr("%1 texts, %2 different words").arg(countLabel(group.textCount()), countLabel(group.differentWords)));
    const std::vector<WordCount>& words = m_hideStopWords->isChecked() ? group.contentWords : group.words;
    const QString name = label < 0 ? tr("all texts") : m_classes[label];
    const Ink ink = label < 0 ? Ink() : Ink::series(label);
    Figure figure = lengths                               ? textLengthsFigure(*m_profile, m_classes)
                    : m_view->currentIndex() == CloudView ? wordCloudFigure(words, name, ink)
                                                          : frequentWordsFigure(words, name, ink);
    if (std::ranges::count(m_preparation, WordOptions::id, &Spec::id) > 0)
        figure.hint += ' ' + tr("The words are those that the Words step on the Prepare page leaves.");
    m_chart->setFigure(figure);
}

} // namespace thymus
