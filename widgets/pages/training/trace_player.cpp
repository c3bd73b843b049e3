#include "widgets/pages/training/trace_player.h"

#include "widgets/forms/parts.h"
#include "widgets/pages/training/population_view.h"
#include "widgets/plots/chart.h"

#include <QSlider>

#include <algorithm>
#include <cmath>
#include <utility>

namespace thymus {

TracePlayer::TracePlayer()
    : m_convergence(new Chart),
      m_weights(new Chart),
      m_evolution(new Chart),
      m_emptyLabel(makeParagraph({}, "muted")),
      m_asLines(makeIconButton("graph-up-arrow", tr("Show as lines"), [this] { draw(); })),
      m_slider(new QSlider(Qt::Horizontal)),
      m_stepLabel(makeLabel({}, "muted")),
      m_modeLabel(makeLabel({}, "hint")),
      m_controls(rowOf({}))
{
    QPushButton* closeUp = makeIconButton("zoom-in", tr("Zoom in on the best"), [this] {
        m_view.closeUp = !m_view.closeUp;
        draw();
    });
    closeUp->setCheckable(true);
    m_convergence->controls()->addWidget(closeUp);
    m_asLines->setCheckable(true);
    m_evolution->controls()->addWidget(m_asLines);
    QHBoxLayout* charts = rowOf({}, 12);
    for (const auto& [chart, stretch] :
         {std::pair(m_convergence, 34), std::pair(m_weights, 29), std::pair(m_evolution, 37)}) {
        auto* card = new Card(chart);
        card->body()->setContentsMargins(12, 10, 8, 10);
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        charts->addWidget(card, stretch);
    }
    m_charts = widgetOf(charts);
    m_emptyLabel->setAlignment(Qt::AlignCenter);
    QVBoxLayout* layout = columnOf({m_charts, m_emptyLabel, makeTransport()}, 12);
    layout->setStretch(0, 1);
    layout->setStretch(1, 1);
    setLayout(layout);

    m_frames.setInterval(40);
    connect(&m_frames, &QTimer::timeout, this, &TracePlayer::advance);
    linkCharts();
    setPlaying(false);
}

QWidget* TracePlayer::makeTransport()
{
    m_play = makeButton({}, [this] {
        if (!m_frames.isActive() && !m_growing && m_view.position >= lastPosition())
            replay();
        else
            setPlaying(!m_frames.isActive());
        if (m_search)
            moveTo(std::floor(m_view.position.value_or(0)));
    });
    m_play->setMinimumWidth(92);
    m_play->setIconSize({18, 14});
    m_step = makeButton(tr("Step"), [this] { step(); }, "", "skip-end-fill");
    m_modeLabel->setMinimumWidth(44);
    m_slider->setAccessibleName(tr("Replay position"));
    connect(m_slider, &QSlider::valueChanged, this, [this](int place) {
        setPlaying(false);
        moveTo(place);
    });
    m_stepLabel->setMinimumWidth(140);

    QHBoxLayout* row = rowOf({m_play, m_step, m_slider, m_modeLabel, m_stepLabel});
    row->setStretch(2, 1);
    row->addLayout(m_controls);
    auto* card = new Card;
    card->body()->setContentsMargins(12, 8, 12, 8);
    card->body()->addLayout(row);
    return card;
}

void TracePlayer::linkCharts()
{
    const auto link = [this](Chart* chart, bool marksStep) {
        connect(chart, &Chart::hovered, this, [this, chart, marksStep](std::optional<QPointF> point) {
            const bool namesTerms = point && !chart->figure().y.categories.isEmpty();
            const auto term = namesTerms ? std::optional<std::size_t>(std::lround(point->y())) : std::nullopt;
            const auto step = point && marksStep ? std::optional(std::round(point->x())) : std::nullopt;
            const bool changed = term != m_view.highlighted || step != m_view.markedStep;
            m_view.highlighted = term;
            m_view.markedStep = step;
            if (changed && !m_frames.isActive())
                draw();
        });
        if (marksStep) {
            connect(chart, &Chart::clicked, this, [this](QPointF point) {
                const auto reached =
                    std::ranges::lower_bound(m_trace->points, std::lround(point.x()), {}, &TracePoint::step);
                setPlaying(false);
                moveTo(static_cast<double>(reached - m_trace->points.begin()));
            });
        }
    };
    link(m_convergence, true);
    link(m_weights, false);
    link(m_evolution, true);
}

void TracePlayer::showTrace(std::shared_ptr<const Trace> trace, const Ink& ink, bool growing, const QString& absence)
{
    const bool wasPopulation = std::exchange(m_search, nullptr) != nullptr;
    m_trace = std::move(trace);
    m_view.ink = ink;
    if (std::exchange(m_growing, growing) != growing)
        setPlaying(m_frames.isActive());
    m_emptyLabel->setText(absence);
    if (growing && m_frames.isActive())
        moveTo(lastPosition());
    else if (!m_frames.isActive() || m_trace->points.empty() || wasPopulation)
        moveTo(m_view.position.value_or(0));
}

void TracePlayer::showPopulation(const std::shared_ptr<const RecordedSearch>& search, const Ink& ink)
{
    if (m_population == nullptr) {
        m_population = new PopulationView;
        static_cast<QVBoxLayout*>(layout())->insertWidget(0, m_population, 1);
    }
    m_search = search;
    m_trace = {search, &search->trace};
    m_view.ink = ink;
    m_growing = false;
    m_population->setSearch(search);
    replay();
}

void TracePlayer::step()
{
    const auto parts = static_cast<double>(m_search ? phasesOf(m_search->record.options).size() : 1);
    const double shown = m_frames.isActive() ? std::floor(m_view.position.value_or(0)) : m_view.position.value_or(0);
    setPlaying(false);
    moveTo((std::floor(shown * parts + 1e-6) + 1) / parts);
}

void TracePlayer::replay()
{
    setPlaying(true);
    moveTo(m_growing ? lastPosition() : 0);
}

void TracePlayer::jumpToEnd()
{
    setPlaying(false);
    moveTo(lastPosition());
}

double TracePlayer::lastPosition() const
{
    return std::max(0.0, static_cast<double>(m_search ? m_search->record.steps.size() : m_trace->points.size()) - 1);
}

void TracePlayer::setPlaying(bool playing)
{
    if (playing) {
        m_frames.start();
        m_frameClock.start();
    } else {
        m_frames.stop();
    }
    const bool atEnd = !m_growing && m_view.position >= lastPosition();
    m_play->setText(playing ? tr("Pause") : atEnd ? tr("Replay") : tr("Play"));
    m_play->setAccessibleName(m_play->text());
    setLook(m_modeLabel, m_growing && playing ? "accentHint" : "hint");
    m_modeLabel->setText(m_growing && playing ? tr("Live") : tr("Replay"));
    m_play->setIcon(themedIcon(playing ? "pause-fill" : atEnd ? "arrow-counterclockwise" : "play-fill"));
}

void TracePlayer::advance()
{
    constexpr double secondsForAll = 6;
    constexpr double slowestStepsPerSecond = 6;
    // A population has more to look at.
    const double pace = std::max(slowestStepsPerSecond, lastPosition() / secondsForAll) / (m_search ? 3 : 1);
    const double before = m_view.position.value_or(0);
    const double played = before + pace * static_cast<double>(m_frameClock.restart()) / 1000;
    const double next = m_growing ? lastPosition() : std::min(lastPosition(), played);
    if (next >= lastPosition() && !m_growing)
        jumpToEnd();
    else if (next != before && isVisible())
        moveTo(next);
    else
        m_view.position = next;
}

void TracePlayer::moveTo(double position)
{
    m_view.position = std::min(position, lastPosition());
    if (!m_frames.isActive())
        setPlaying(false);
    draw();
}

void TracePlayer::draw()
{
    const Trace& trace = *m_trace;
    const bool any = !trace.points.empty();
    m_charts->setVisible(any && !m_search);
    if (m_population != nullptr)
        m_population->setVisible(m_search != nullptr);
    m_modeLabel->setVisible(any);
    m_emptyLabel->setVisible(!any);
    m_play->setEnabled(any);
    m_slider->setEnabled(any);
    m_step->setEnabled(m_view.position < lastPosition());
    const auto place = static_cast<int>(m_view.position.value_or(0));
    {
        const QSignalBlocker quiet(m_slider);
        m_slider->setRange(0, static_cast<int>(lastPosition()));
        m_slider->setValue(place);
    }
    m_stepLabel->setText(any ? tr("%1 %2 of %3")
                                   .arg(qt(trace.layout.stepLabel))
                                   .arg(trace.points[place].step)
                                   .arg(trace.points.back().step)
                             : QString());
    if (!any)
        return;

    m_view.weightLimit = static_cast<std::size_t>(std::clamp((height() - 200) / 13, 12, 40));
    if (m_search) {
        TraceView view = m_view;
        view.weightLimit = static_cast<std::size_t>(std::clamp((height() - 280) / 13, 8, 40));
        // The phases of a generation are for Step; at speed they would only flicker.
        if (m_frames.isActive())
            view.position = place;
        m_population->showAt(view);
        return;
    }

    const bool weighted = !trace.weightNames.empty();
    m_weights->parentWidget()->setVisible(weighted);
    m_evolution->parentWidget()->setVisible(weighted);
    m_convergence->setFigure(convergenceFigure(trace, m_view));
    if (weighted) {
        m_weights->setFigure(currentWeightsFigure(trace, m_view));
        m_evolution->setFigure(m_asLines->isChecked() ? weightLinesFigure(trace, m_view)
                                                      : weightHeatFigure(trace, m_view));
    }
}

} // namespace thymus
