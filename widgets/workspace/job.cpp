#include "widgets/workspace/job.h"

#include "core/base/error.h"

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>

#include <atomic>
#include <future>
#include <utility>

namespace thymus {

struct Job::State {
    std::stop_source stop;
    std::stop_source wrapUp;
    std::atomic<double> progress = 0;
};

Job::Job(QObject* parent) : QObject(parent)
{
    m_ticker.setInterval(40);
    connect(&m_ticker, &QTimer::timeout, this, &Job::tick);
}

Job::~Job()
{
    if (m_state)
        m_state->stop.request_stop();
}

void Job::launch(std::uint64_t seed, std::function<Delivery(const RunContext&)> work)
{
    const std::shared_ptr<State> previous = std::exchange(m_state, std::make_shared<State>());
    if (previous)
        previous->stop.request_stop();

    // A short job must not queue behind a long one; the cores are shared out by oneTBB, not by this pool.
    QThreadPool* pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(64);
    pool->start([this, state = m_state, seed, work = std::move(work)] {
        Delivery deliver;
        try {
            const RunContext context(seed, state->stop.get_token(), state->wrapUp.get_token());
            deliver = work(context.withProgress([state](double done) { state->progress = done; }));
        } catch (...) {
            deliver = [this, message = describeCurrentException()] { failed(QString::fromStdString(message)); };
        }
        if (state->stop.stop_requested())
            return;
        // A job that is gone has asked for a stop, on the thread that runs this, so `this` is safe after the test.
        QMetaObject::invokeMethod(qApp, [this, state, deliver = std::move(deliver)] {
            if (!state->stop.stop_requested())
                finish(deliver);
        });
    });
    m_clock.start();
    m_history = {0};
    m_secondsNoted = 0;
    m_ticker.start();
    if (!previous)
        runningChanged(true);
}

void Job::tick()
{
    constexpr std::size_t secondsKept = 12;
    for (; m_secondsNoted < m_clock.elapsed() / 1000; ++m_secondsNoted) {
        m_history.push_back(progress());
        if (m_history.size() > secondsKept)
            m_history.pop_front();
    }
    ticked();
}

void Job::finish(const Delivery& deliver)
{
    release();
    // Showing an answer can run out of memory too, and no exception may reach the event loop.
    try {
        deliver();
    } catch (...) {
        failed(QString::fromStdString(describeCurrentException()));
    }
}

void Job::release()
{
    m_state.reset();
    m_ticker.stop();
    runningChanged(false);
}

void Job::stop()
{
    if (!m_state)
        return;
    m_state->stop.request_stop();
    release();
}

void Job::wrapUp()
{
    if (m_state)
        m_state->wrapUp.request_stop();
}

double Job::progress() const
{
    return m_state ? m_state->progress.load() : 0;
}

std::optional<double> Job::secondsLeft() const
{
    // By the recent pace, since a run's quick models come first and say nothing of the slow ones.
    if (m_history.size() < 3 || m_history.back() <= m_history.front())
        return std::nullopt;
    return (1 - m_history.back()) * static_cast<double>(m_history.size() - 1) / (m_history.back() - m_history.front());
}

void runOnUiThread(const std::function<void()>& step)
{
    if (QThread::currentThread() == qApp->thread()) {
        step();
        return;
    }
    const auto task = std::make_shared<std::packaged_task<void()>>(step);
    std::future<void> outcome = task->get_future();
    // By a timer, so that the window takes input and paints between the steps of a busy job.
    QMetaObject::invokeMethod(qApp, [task] { QTimer::singleShot(1, Qt::PreciseTimer, qApp, [task] { (*task)(); }); });
    outcome.get();
}

void awaitAbandonedJobs()
{
    while (!QThreadPool::globalInstance()->waitForDone(2))
        QCoreApplication::processEvents();
}

} // namespace thymus
