#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace thymus {

struct TraceSeries {
    /// The column's name in an exported trace, such as "best".
    std::string key;
    std::string label;
    /// `Main` is drawn bold; `Low` and `High` bound a band; `Secondary` has an axis of its own.
    enum class Style { Main, Thin, Low, High, Secondary } style = Style::Main;
    bool exported = true;
};

/// What an iterative fit records at each step.
struct TraceLayout {
    /// The step column's name in an exported trace, such as "generation", and its axis label.
    std::string stepKey;
    std::string stepLabel;
    std::string valueLabel;
    /// One sentence on how to read the chart.
    std::string hint;
    std::vector<TraceSeries> series;
    /// A level to compare with, such as the affinity of plain naive Bayes.
    std::optional<double> reference;
    std::string referenceLabel;
};

struct TracePoint {
    int step = 0;
    /// One for each series; NaN where a series has no value at this step.
    std::vector<double> values;
    /// The weights named so far, if the method has any, and the population's spread around them.
    std::vector<float> weights;
    std::vector<float> low;
    std::vector<float> high;
};

struct Trace {
    TraceLayout layout;
    std::vector<std::string> weightNames;
    std::vector<TracePoint> points;
};

/// Written by the fitting thread and read, at any time, by the window.
class TraceRecorder {
public:
    void begin(TraceLayout layout);
    /// Appends names, so terms can enter as the fit goes on.
    void addWeightNames(const std::vector<std::string>& names);
    void add(TracePoint point);

    /// Brings a copy up to date and says whether it changed.
    bool update(Trace& copy) const;
    Trace snapshot() const;

private:
    mutable std::mutex m_mutex;
    Trace m_trace;
};

} // namespace thymus
