#pragma once

#include "core/base/trace.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace thymus {

/// What a long computation needs from its caller. Cheap to copy and safe to use from any thread.
class RunContext {
public:
    using ProgressSink = std::function<void(double fraction)>;

    explicit RunContext(std::uint64_t seed = 1, std::stop_token stop = {}, std::stop_token wrapUp = {});

    std::uint64_t seed() const { return m_seed; }
    /// For one work item: a seed derived from `item`, the same tokens and warnings, no progress and no trace.
    RunContext child(std::uint64_t item) const;
    RunContext withSeed(std::uint64_t seed) const;
    RunContext withProgress(ProgressSink sink) const;
    /// The recorder must outlive the run.
    RunContext withTrace(TraceRecorder* recorder) const;
    /// Called first in each `throwIfStopped`, from any thread, so that a test can stop work at an exact point.
    RunContext withPollHook(std::function<void()> hook) const;
    /// With an empty list of warnings of its own, for a caller that must say where each came from.
    RunContext withOwnWarnings() const;

    /// Call every few milliseconds of work. Throws `Stopped`.
    void throwIfStopped() const;
    /// "Stop and keep best": an iterative fit ends now and returns the best that it has.
    bool shouldWrapUp() const { return m_wrapUp.stop_requested(); }

    void reportProgress(double fraction) const;
    /// Null when nobody is watching.
    TraceRecorder* trace() const { return m_trace; }

    /// A sentence is kept once, however many folds raise it.
    void warn(std::string sentence) const;
    /// Sorted, so that their order does not depend on threads.
    std::vector<std::string> warnings() const;

private:
    struct Warnings;

    std::uint64_t m_seed;
    std::stop_token m_stop;
    std::stop_token m_wrapUp;
    ProgressSink m_progress;
    std::function<void()> m_pollHook;
    TraceRecorder* m_trace = nullptr;
    std::shared_ptr<Warnings> m_warnings;
};

} // namespace thymus
