#include "widgets/workspace/job.h"

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThread>
#include <QThreadPool>

#include <atomic>
#include <future>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace thymus {
namespace {

/// glibc keeps a heap for each thread, in which a small result holds on to all that was freed below it.
void releaseFreeMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace

struct Job::State {
    std::stop_source stop;
    std::stop_source wrapUp;
    std::atomic<double> progress = 0;
    bool isWrite = false;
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
    pool->start([this, job = QPointer(this), state = m_state, seed, work = std::move(work)] {
        matchFirstThreadsArithmetic();
        QElapsedTimer clock;
        clock.start();
        Delivery deliver;
        try {
            const RunContext context(seed, state->stop.get_token(), state->wrapUp.get_token());
            deliver = work(context.withProgress([state](double done) { state->progress = done; }));
        } catch (const Stopped&) {
            deliver = [this] { stopped(); };
        } catch (...) {
            deliver = [this, message = describeCurrentException()] { failed(QString::fromStdString(message)); };
        }
        QMetaObject::invokeMethod(qApp, [this, job, state, deliver = std::move(deliver)] {
            if (job && m_state == state)
                finish(deliver);
        });
        if (clock.hasExpired(100))
            releaseFreeMemory();
    });
    m_clock.start();
    m_history = {0};
    m_secondsNoted = 0;
    m_ticker.start();
    if (!previous)
        started();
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

void Job::enqueueWrite(std::function<void()> start)
{
    m_waitingWrites.push_back(std::move(start));
    startNextWrite();
}

void Job::startNextWrite()
{
    if (m_state || m_waitingWrites.empty())
        return;
    m_waitingWrites.front()();
    m_waitingWrites.pop_front();
    m_state->isWrite = true;
}

void Job::finish(const Delivery& deliver)
{
    m_state.reset();
    m_ticker.stop();
    startNextWrite();
    // Showing an answer can run out of memory too, and no exception may reach the event loop.
    try {
        deliver();
    } catch (...) {
        failed(QString::fromStdString(describeCurrentException()));
    }
    if (!m_state)
        ended();
}

void Job::stop()
{
    if (!m_state)
        return;
    m_state->stop.request_stop();
    if (!m_state->isWrite)
        finish([this] { stopped(); });
}

void Job::wrapUp()
{
    if (m_state)
        m_state->wrapUp.request_stop();
}

void Job::onRunningChanged(const QObject* receiver, const std::function<void(bool)>& slot) const
{
    for (const auto change : {&Job::started, &Job::ended})
        connect(this, change, receiver, [this, slot] { slot(isRunning()); });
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

void waitForJobs()
{
    while (!QThreadPool::globalInstance()->waitForDone(2))
        QCoreApplication::processEvents();
}

} // namespace thymus
