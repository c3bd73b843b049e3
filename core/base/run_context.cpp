#include "core/base/run_context.h"

#include "core/base/error.h"
#include "core/base/random.h"

#include <set>

namespace thymus {

struct RunContext::Warnings {
    std::mutex mutex;
    std::set<std::string> sentences;
};

RunContext::RunContext(std::uint64_t seed, std::stop_token stop, std::stop_token wrapUp)
    : m_seed(seed), m_stop(std::move(stop)), m_wrapUp(std::move(wrapUp)), m_warnings(std::make_shared<Warnings>())
{
}

RunContext RunContext::child(std::uint64_t item) const
{
    RunContext context = withSeed(deriveSeed(m_seed, item));
    context.m_progress = nullptr;
    context.m_trace = nullptr;
    return context;
}

RunContext RunContext::withSeed(std::uint64_t seed) const
{
    RunContext context = *this;
    context.m_seed = seed;
    return context;
}

RunContext RunContext::withProgress(ProgressSink sink) const
{
    RunContext context = *this;
    context.m_progress = std::move(sink);
    return context;
}

RunContext RunContext::withTrace(TraceRecorder* recorder) const
{
    RunContext context = *this;
    context.m_trace = recorder;
    return context;
}

RunContext RunContext::withPollHook(std::function<void()> hook) const
{
    RunContext copy = *this;
    copy.m_pollHook = std::move(hook);
    return copy;
}

RunContext RunContext::withOwnWarnings() const
{
    RunContext context = *this;
    context.m_warnings = std::make_shared<Warnings>();
    return context;
}

void RunContext::throwIfStopped() const
{
    if (m_pollHook)
        m_pollHook();
    if (m_stop.stop_requested())
        throw Stopped();
}

void RunContext::reportProgress(double fraction) const
{
    if (m_progress)
        m_progress(fraction);
}

void RunContext::warn(std::string sentence) const
{
    const std::lock_guard lock(m_warnings->mutex);
    m_warnings->sentences.insert(std::move(sentence));
}

std::vector<std::string> RunContext::warnings() const
{
    const std::lock_guard lock(m_warnings->mutex);
    return {m_warnings->sentences.begin(), m_warnings->sentences.end()};
}

} // namespace thymus
