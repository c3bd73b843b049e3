#pragma once

#include "core/study/study_summary.h"
#include "widgets/workspace/job.h"

class QComboBox;
class QLabel;
class QWidget;

namespace thymus {

class Chart;
class TablePanel;

/// The panes that show a study, finished or not. The caller lays them out, and they must outlive this.
class StudyResults : public QObject {
    Q_OBJECT

public:
    explicit StudyResults(QObject* parent);

    /// The choice of measure and reference.
    QWidget* focusControls() const { return m_focusControls; }
    QWidget* gridPane() const { return m_gridPane; }
    QWidget* ranksPane() const { return m_ranksPane; }
    QWidget* pairsPane() const { return m_pairsPane; }

    /// May be called often: the tests are worked out off the UI thread, for the latest study only.
    void show(std::shared_ptr<const Study> study);
    const StudyFocus& focus() const { return m_focus; }

private:
    struct Contents;

    void update();
    void present(const Contents& contents);

    std::shared_ptr<const Study> m_study;
    StudyFocus m_focus;
    std::size_t m_compared = 0;
    bool m_outdated = false;
    Job m_job;

    QComboBox* m_reference;
    QComboBox* m_comparedBox;
    TablePanel* m_grid;
    TablePanel* m_standings;
    TablePanel* m_pairs;
    QLabel* m_verdict;
    Chart* m_diagram;
    Chart* m_scatter;
    QWidget* m_focusControls;
    QWidget* m_gridPane;
    QWidget* m_ranksPane;
    QWidget* m_pairsPane;
};

} // namespace thymus
