#pragma once

#include "widgets/plots/trace_figures.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QPushButton;
class QSlider;

namespace thymus {

class Chart;
class PopulationView;
struct RecordedSearch;

/// Three linked charts of one trace, played at a pace that one can watch. The fit never waits for it.
class TracePlayer : public QWidget {
    Q_OBJECT

public:
    TracePlayer();

    /// The trace may grow while `growing`, and then plays at its newest step; call this again when it has. `absence` is
    /// shown if it is empty.
    void showTrace(std::shared_ptr<const Trace> trace, const Ink& ink, bool growing, const QString& absence);
    /// Shows the members of a search in place of the three charts, until the next `showTrace`.
    void showPopulation(const std::shared_ptr<const RecordedSearch>& search, const Ink& ink);
    /// From the first step.
    void replay();
    void jumpToEnd();
    /// At the right end of the row of controls.
    QHBoxLayout* controls() const { return m_controls; }

private:
    QWidget* makeTransport();
    void linkCharts();
    void setPlaying(bool playing);
    void moveTo(double position);
    void step();
    void advance();
    double lastPosition() const;
    void draw();

    std::shared_ptr<const Trace> m_trace = std::make_shared<Trace>();
    TraceView m_view;
    bool m_growing = false;
    /// Null unless its population is on show.
    std::shared_ptr<const RecordedSearch> m_search;
    /// Made when it is first needed.
    PopulationView* m_population = nullptr;
    QTimer m_frames;
    QElapsedTimer m_frameClock;

    Chart* m_convergence;
    Chart* m_weights;
    Chart* m_evolution;
    QWidget* m_charts;
    QLabel* m_emptyLabel;
    QPushButton* m_asLines;
    QPushButton* m_play;
    QPushButton* m_step;
    QSlider* m_slider;
    QLabel* m_stepLabel;
    QLabel* m_modeLabel;
    QHBoxLayout* m_controls;
};

} // namespace thymus
