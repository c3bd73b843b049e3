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

/// Three linked charts of one trace, played at a pace that one can watch. The fit never waits for it.
class TracePlayer : public QWidget {
    Q_OBJECT

public:
    TracePlayer();

    /// The trace may grow while `growing`; call this again when it has. `absence` is shown if it is empty.
    void showTrace(std::shared_ptr<const Trace> trace, const Ink& ink, bool growing, const QString& absence);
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
    void advance();
    double lastPosition() const;
    void draw();

    std::shared_ptr<const Trace> m_trace = std::make_shared<Trace>();
    TraceView m_view;
    bool m_growing = false;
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
    QHBoxLayout* m_controls;
};

} // namespace thymus
