#include "widgets/pages/explain/explain_tab.h"

#include "widgets/plots/chart.h"

#include <QScrollArea>
#include <QStackedLayout>

#include <algorithm>
#include <utility>

namespace thymus {

bool ExplainSubject::hasOnlyTexts() const
{
    return !schema().predictors.empty() && std::ranges::all_of(schema().predictors, &Attribute::isText);
}

ExplainTab::ExplainTab(Needs needs)
    : m_needs(needs), m_stack(new QStackedLayout), m_sentence(makeParagraph({}, "muted"))
{
    m_sentence->setAlignment(Qt::AlignCenter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addLayout(m_stack);
    // Only now: a stack shows its first widget, and without a parent that would be a window.
    m_stack->addWidget(m_sentence);
    connect(&m_job, &Job::failed, this, &ExplainTab::showSentence);
}

bool ExplainTab::suits(const ExplainSubject& /*subject*/) const
{
    return true;
}

void ExplainTab::setSubject(ExplainSubjectPtr subject)
{
    m_job.stop();
    m_subject = std::move(subject);
    m_outdated = true;
    refreshIfNeeded();
}

void ExplainTab::setContent(QWidget* content)
{
    m_stack->addWidget(content);
}

void ExplainTab::showContent()
{
    m_stack->setCurrentIndex(1);
}

void ExplainTab::showSentence(const QString& sentence)
{
    m_sentence->setText(sentence);
    m_stack->setCurrentIndex(0);
}

void ExplainTab::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    refreshIfNeeded();
}

void ExplainTab::refreshIfNeeded()
{
    if (!isVisible() || !std::exchange(m_outdated, false) || !suits(*m_subject))
        return;
    if (m_needs == Needs::Data && !m_subject->data) {
        showSentence(tr(
            "This view needs the table that the run was made from, with the same columns. Open it, or train again."));
    } else if (m_needs == Needs::Data && m_subject->schema().predictors.empty()) {
        showSentence(tr("The table has no predictors to explain."));
    } else {
        showContent();
        refresh();
    }
}

void letPlotScroll(Chart& chart)
{
    auto* layout = static_cast<QBoxLayout*>(chart.layout());
    const int place = layout->indexOf(chart.canvas().widget());
    layout->removeWidget(chart.canvas().widget());
    layout->insertWidget(place, scrolling(widgetOf(columnOf({chart.canvas().widget()}))), 1);
}

void refillCombo(QComboBox* combo, const QStringList& entries, int fallback)
{
    const auto same = static_cast<int>(entries.indexOf(combo->currentText()));
    fillCombo(combo, entries, same >= 0 ? same : fallback);
}

} // namespace thymus
