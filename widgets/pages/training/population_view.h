#pragma once

#include "widgets/plots/search_figures.h"
#include "widgets/plots/trace_figures.h"
#include "widgets/workspace/job.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace thymus {

class Chart;

/// One search with all its members.
struct RecordedSearch {
    Trace trace;
    SearchRecord record;
};

/// Every member of a search as a point over the affinity landscape, one phase of a generation at a time.
class PopulationView : public QWidget {
    Q_OBJECT

public:
    PopulationView();

    /// It has at least one step and two weights.
    void setSearch(std::shared_ptr<const RecordedSearch> search);
    /// The whole part of the view's position is the generation, and the rest gives the phase.
    void showAt(const TraceView& view);

private:
    void choosePlane(const QComboBox* changed);
    void startLandscape(const SearchPlane::Window& window);
    void chooseNearest(QPointF point);
    void draw();

    std::shared_ptr<const RecordedSearch> m_search;
    std::shared_ptr<const SearchPlane> m_plane;
    std::map<SearchPlane::Window, Landscape> m_landscapes;
    SearchPlane::Window m_shownWindow{};
    TraceView m_view;
    PopulationMoment m_moment;

    Chart* m_map;
    Chart* m_weights;
    Chart* m_diversity;
    QLabel* m_sentence;
    /// The first entry is a main direction, and the others are weights.
    QComboBox* m_across;
    QComboBox* m_up;
    QPushButton* m_zoom;
    QComboBox* m_rank;
    Job m_job;
};

} // namespace thymus
