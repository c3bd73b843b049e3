#pragma once

#include <QPointer>
#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace thymus {

class Job;
class Workspace;

/// Messages, the newest running job with its time left and a button to stop it, and the seed.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workspace& workspace);

    /// Until the job ends.
    void follow(Job* job, const QString& activity);

private:
    struct Followed {
        QPointer<Job> job;
        QString activity;
    };

    void showProgress();

    std::vector<Followed> m_jobs;
    QWidget* m_activity;
    QLabel* m_text;
    QProgressBar* m_bar;
};

} // namespace thymus
