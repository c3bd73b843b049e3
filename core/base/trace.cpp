#include "core/base/trace.h"

namespace thymus {
namespace {

template <class T>
bool appendNew(std::vector<T>& copy, const std::vector<T>& original)
{
    const std::size_t known = copy.size();
    copy.insert(copy.end(), original.begin() + static_cast<std::ptrdiff_t>(known), original.end());
    return copy.size() > known;
}

} // namespace

void TraceRecorder::begin(TraceLayout layout)
{
    const std::lock_guard lock(m_mutex);
    m_trace.layout = std::move(layout);
}

void TraceRecorder::addWeightNames(const std::vector<std::string>& names)
{
    const std::lock_guard lock(m_mutex);
    m_trace.weightNames.insert(m_trace.weightNames.end(), names.begin(), names.end());
}

void TraceRecorder::add(TracePoint point)
{
    const std::lock_guard lock(m_mutex);
    m_trace.points.push_back(std::move(point));
}

bool TraceRecorder::update(Trace& copy) const
{
    const std::lock_guard lock(m_mutex);
    copy.layout = m_trace.layout;
    appendNew(copy.weightNames, m_trace.weightNames);
    return appendNew(copy.points, m_trace.points);
}

Trace TraceRecorder::snapshot() const
{
    const std::lock_guard lock(m_mutex);
    return m_trace;
}

} // namespace thymus
