#pragma once

#include "core/filters/filter.h"
#include "core/text/text_profile.h"
#include "widgets/workspace/job.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace thymus {

class Chart;
class Workspace;

/// A text column's lengths, and each class's frequent words as bars and as a word cloud.
class WordsTab : public QWidget {
    Q_OBJECT

public:
    explicit WordsTab(Workspace& workspace);

    /// The text columns that are predictors.
    static std::vector<std::size_t> columnsOf(const Dataset& dataset);
    void setTable(const Dataset& dataset);
    Job& job() { return m_job; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followPreparation();
    void count();
    void draw();

    Workspace& m_workspace;
    Dataset m_dataset;
    /// The words are those of its Words step, if it has one.
    Preparation m_preparation;
    std::optional<TextProfile> m_profile;
    QStringList m_classes;
    QComboBox* m_column;
    QComboBox* m_view;
    QComboBox* m_group;
    QCheckBox* m_hideStopWords;
    QLabel* m_counts;
    Chart* m_chart;
    Job m_job;
};

} // namespace thymus
