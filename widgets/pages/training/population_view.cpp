#include "widgets/pages/training/population_view.h"

#include "core/base/text.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/chart.h"

#include <algorithm>

namespace thymus {

PopulationView::PopulationView()
    : m_map(new Chart),
      m_weights(new Chart),
      m_diversity(new Chart),
      m_sentence(makeCaption({})),
      m_across(makeCombo(
          tr("Horizontal axis"), [this](int) { choosePlane(m_across); }, 12)),
      m_up(makeCombo(
          tr("Vertical axis"), [this](int) { choosePlane(m_up); }, 12)),
      m_zoom(makeIconButton("zoom-in", tr("Zoom in on the population"), [this] { draw(); })),
      m_rank(makeCombo(tr("Rank"), [this](int) { draw(); }, 6))
{
    m_zoom->setCheckable(true);
    m_weights->controls()->addWidget(m_rank);
    connect(m_map, &Chart::clicked, this, &PopulationView::chooseNearest);
    connect(&m_job, &Job::failed, m_sentence, &QLabel::setText);
    QHBoxLayout* charts = rowOf({}, 12);
    for (const auto& [chart, stretch] : {std::pair(m_map, 48), std::pair(m_weights, 27), std::pair(m_diversity, 25)}) {
        auto* card = new Card(chart);
        card->body()->setContentsMargins(12, 10, 8, 10);
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        charts->addWidget(card, stretch);
    }
    m_map->controls()->addWidget(m_zoom);
    // Room for two lines, so that the charts hold still from one sentence to the next.
    m_sentence->setFixedHeight(2 * fontMetrics().lineSpacing() + 6);
    QHBoxLayout* below = rowOf({makeLabel(tr("Axes"), "muted"), m_across, m_up, m_sentence});
    below->insertSpacing(3, 8);
    below->setStretch(4, 1);
    QVBoxLayout* layout = columnOf({}, 8);
    layout->addLayout(charts, 1);
    layout->addLayout(below);
    setLayout(layout);
}

void PopulationView::setSearch(std::shared_ptr<const RecordedSearch> search)
{
    const bool sameWeights = m_search && m_search->trace.weightNames == search->trace.weightNames;
    m_search = std::move(search);
    const QStringList names = qt(m_search->trace.weightNames);
    fillCombo(m_across, QStringList{tr("Main direction 1")} + names, sameWeights ? m_across->currentIndex() : 0);
    fillCombo(m_up, QStringList{tr("Main direction 2")} + names, sameWeights ? m_up->currentIndex() : 0);
    QStringList ranks;
    while (ranks.size() < m_search->record.options.population)
        ranks << tr("Rank %1").arg(ranks.size() + 1);
    fillCombo(m_rank, ranks, 0);
    // A zoom would hide the collapse that the paper's mutation leads to.
    m_zoom->setChecked(m_search->record.options.mutation != SearchOptions::Mutation::Paper);
    choosePlane(m_across);
}

void PopulationView::choosePlane(const QComboBox* changed)
{
    // The axes are either both main directions or two different weights.
    QComboBox* other = changed == m_across ? m_up : m_across;
    if (changed->currentIndex() == 0)
        other->setCurrentIndex(0);
    else if (other->currentIndex() == 0 || other->currentIndex() == changed->currentIndex())
        other->setCurrentIndex(changed->currentIndex() == 1 ? 2 : 1);
    m_plane.reset();
    m_landscapes.clear();
    m_map->setFigure({.title = tr("Population")});
    const auto project = [search = m_search, x = m_across->currentIndex(),
                          y = m_up->currentIndex()](const RunContext& context) {
        const std::array terms{static_cast<std::size_t>(x - 1), static_cast<std::size_t>(y - 1)};
        return x == 0 ? std::make_shared<const SearchPlane>(search->record, context)
                      : std::make_shared<const SearchPlane>(search->record, terms);
    };
    m_job.start(project, [this](std::shared_ptr<const SearchPlane> plane) {
        m_plane = std::move(plane);
        draw();
    });
}

void PopulationView::startLandscape(const SearchPlane::Window& window)
{
    constexpr std::size_t cells = 40;
    // The plane points into the search.
    const auto measure = [search = m_search, plane = m_plane, window](const RunContext& context) {
        return Landscape{window, plane->landscape(window, cells, context)};
    };
    m_job.start(measure, [this, window](Landscape landscape) {
        m_landscapes[window] = std::move(landscape);
        m_shownWindow = window;
        draw();
    });
}

void PopulationView::showAt(const TraceView& view)
{
    const SearchRecord& record = m_search->record;
    const std::vector<SearchPhase> phases = phasesOf(record.options);
    const auto place = static_cast<std::size_t>(view.position.value_or(0) * static_cast<double>(phases.size()) + 1e-6);
    const std::size_t step = std::min(place / phases.size(), record.steps.size() - 1);
    const SearchPhase phase = record.steps[step].moves.empty() ? SearchPhase::Rank : phases[place % phases.size()];
    const bool same =
        step == m_moment.step && phase == m_moment.phase && view.weightLimit == m_view.weightLimit && m_plane;
    m_moment.step = step;
    m_moment.phase = phase;
    m_view = view;
    m_view.position = static_cast<double>(step);
    if (!same)
        draw();
}

void PopulationView::chooseNearest(QPointF point)
{
    if (!m_plane)
        return;
    const auto& population = m_search->record.steps[m_moment.step].population;
    const auto nearest = std::ranges::min_element(population, {}, [&](const SearchRecord::Member& member) {
        const SearchPlane::Point at = m_plane->project(member.weights);
        return QLineF(m_map->canvas().pixelOf({at[0], at[1]}), m_map->canvas().pixelOf(point)).length();
    });
    m_rank->setCurrentIndex(static_cast<int>(nearest - population.begin()));
    draw();
}

void PopulationView::draw()
{
    const SearchRecord& record = m_search->record;
    m_moment.step = std::min(m_moment.step, record.steps.size() - 1);
    m_moment.chosen = static_cast<std::size_t>(m_rank->currentIndex());
    const std::vector<SearchRecord::Member>& population = record.steps[m_moment.step].population;
    m_sentence->setText(qt(phaseText(record, m_moment.step, m_moment.phase)));

    Figure weights =
        memberWeightsFigure(m_search->trace, population[m_moment.chosen].weights, population.front().weights,
                            qt(bestMemberName(record.options.optimiser)), m_view);
    weights.title = tr("Weights");
    weights.hint = tr("Its affinity is %1. Click a point to choose another.")
                       .arg(qt(formatFixed(population[m_moment.chosen].affinity, 5))) +
                   ' ' + weights.hint;
    m_weights->setFigure(weights);
    m_diversity->setFigure(diversityFigure(m_search->trace, m_view));
    if (!m_plane)
        return;

    const SearchPlane::Window window = m_zoom->isChecked() ? m_plane->windowAround(m_moment.step) : m_plane->whole();
    if (m_landscapes.contains(window))
        m_shownWindow = window;
    else if (!m_job.isRunning())
        startLandscape(window);
    if (!m_landscapes.contains(m_shownWindow))
        return;
    Figure map = populationFigure(record, *m_plane, m_landscapes[m_shownWindow], m_moment);
    map.title = tr("Population");
    map.hint = tr("Colours: the affinity in a plane through the best weights found.");
    const auto label = [](const QComboBox* axis) {
        return axis->currentIndex() == 0 ? axis->currentText() : tr("Weight of %1").arg(axis->currentText());
    };
    map.x.label = label(m_across);
    map.y.label = label(m_up);
    m_map->setFigure(map);
}

} // namespace thymus
