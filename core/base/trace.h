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
    /// `Main` is drawn bold; `Low` and `High` bound a band; `Secondary` has an axis of its own; `Aside` is for other
    /// charts, which know it by its key.
    enum class Style { Main, Thin, Low, High, Secondary, Aside } style = Style::Main;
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
    /// The best value that any weights can have, where a gradient finds it.
    std::optional<double> ceiling = {};
    /// For each weight, its mean effect on the log odds at a weight of 1; empty if not known.
    std::vector<float> unitEffects = {};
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

struct SearchRecord;

/// Written by the fitting thread and read, at any time, by the window.
class TraceRecorder {
public:
    /// A population search also fills in `search`, which must outlive the fit and be read only after it.
    explicit TraceRecorder(SearchRecord* search) : m_search(search) {}
    TraceRecorder() = default;

    SearchRecord* searchRecord() const { return m_search; }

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
    SearchRecord* m_search = nullptr;
};

} // namespace thymus
