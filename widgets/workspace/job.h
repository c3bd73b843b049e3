#pragma once

#include "core/base/run_context.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <deque>

namespace thymus {

/// Runs one piece of work at a time off the UI thread. The work ends in exactly one of `done`, `stopped` and `failed`.
/// Starting again, stopping or destroying the job abandons the work at once: it is asked to stop, and its answer is
/// dropped. So the work may outlive its caller, and must hold everything that it uses by value.
class Job : public QObject {
    Q_OBJECT

public:
    explicit Job(QObject* parent = nullptr);
    ~Job() override;

    /// `work(context)` runs on another thread; `done(result)`, or `done()` if it returns nothing, on this one.
    template <class Work, class Done>
    void start(Work work, Done done, std::uint64_t seed = 1)
    {
        launch(seed, [work = std::move(work), done = std::move(done)](const RunContext& context) -> Delivery {
            using Result = decltype(work(context));
            if constexpr (std::is_void_v<Result>) {
                work(context);
                return done;
            } else {
                return [done, result = std::make_shared<Result>(work(context))] { done(std::move(*result)); };
            }
        });
    }

    /// As `start`, for work that writes a file, which is never abandoned. It waits for earlier writes, and `stop` only
    /// asks it to stop: the outcome tells whether the file was replaced.
    template <class Work, class Done>
    void startWrite(Work work, Done done)
    {
        enqueueWrite([this, work = std::move(work), done = std::move(done)] { start(work, done); });
    }

    void stop();
    /// Asks iterative fits to end with the best that they have. The result still arrives.
    void wrapUp();

    bool isRunning() const { return m_state != nullptr; }
    /// Calls `slot(isRunning())` at each start and end, while `receiver` lives.
    void onRunningChanged(const QObject* receiver, const std::function<void(bool)>& slot) const;
    /// From 0 to 1.
    double progress() const;
    /// None until there is enough progress to tell.
    std::optional<double> secondsLeft() const;

signals:
    void started();
    /// Every 40 ms while it runs: the time to read live results.
    void ticked();
    void stopped();
    void failed(const QString& message);
    /// After the outcome has been handled, unless that began more work.
    void ended();

private:
    using Delivery = std::function<void()>;
    struct State;

    void launch(std::uint64_t seed, std::function<Delivery(const RunContext&)> work);
    void enqueueWrite(std::function<void()> start);
    void startNextWrite();
    void finish(const Delivery& deliver);
    void tick();

    std::shared_ptr<State> m_state;
    std::deque<std::function<void()>> m_waitingWrites;
    QTimer m_ticker;
    QElapsedTimer m_clock;
    /// The progress at each of the last few whole seconds.
    std::deque<double> m_history;
    qint64 m_secondsNoted = 0;
};

/// For the few steps of a job that need a widget. It waits for `step`, and passes on what that throws.
void runOnUiThread(const std::function<void()>& step);
/// Before the application goes: abandoned jobs have been told to stop, and still need it until they have.
void waitForJobs();

} // namespace thymus
