#include "app/window/status_bar.h"

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

#include <QProgressBar>

namespace thymus {

StatusBar::StatusBar(Workspace& workspace) : m_text(makeLabel({}, "hint")), m_bar(new QProgressBar)
{
    setSizeGripEnabled(false);
    setFixedHeight(28);
    setContentsMargins(12, 0, 20, 0);
    m_bar->setFixedWidth(160);
    m_bar->setRange(0, 1000);
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName(tr("Progress"));
    m_activity = widgetOf(rowOf({m_text, m_bar, makeIconButton("x-lg", tr("Stop this job"), [this] {
                                     if (!m_jobs.empty() && m_jobs.back().job)
                                         m_jobs.back().job->stop();
                                 })}));
    m_activity->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    addPermanentWidget(m_activity);
    m_activity->hide();

    QLabel* seed = makeLabel({}, "hint");
    addPermanentWidget(seed);
    const auto showSeed = [seed, &workspace] { seed->setText(tr("Seed %1").arg(workspace.settings().plan.seed)); };
    connect(&workspace, &Workspace::settingsChanged, this, showSeed);
    showSeed();
}

void StatusBar::follow(Job* job, const QString& activity)
{
    m_jobs.push_back({job, activity});
    // From the first tick on, so that a job of a few milliseconds does not flash.
    connect(job, &Job::ticked, this, &StatusBar::showProgress, Qt::UniqueConnection);
    connect(job, &Job::ended, this, &StatusBar::showProgress, Qt::UniqueConnection);
}

void StatusBar::showProgress()
{
    std::erase_if(m_jobs, [](const Followed& one) { return !one.job || !one.job->isRunning(); });
    m_activity->setVisible(!m_jobs.empty());
    if (m_jobs.empty())
        return;
    const auto& [job, activity] = m_jobs.back();
    m_bar->setValue(static_cast<int>(1000 * job->progress()));
    const std::optional<double> left = job->secondsLeft();
    m_text->setText(!left        ? activity
                    : *left < 90 ? tr("%1, about %2 s left").arg(activity).arg(std::ceil(*left))
                                 : tr("%1, about %2 min left").arg(activity).arg(std::round(*left / 60)));
}

} // namespace thymus
