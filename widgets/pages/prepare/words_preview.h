#pragma once

#include "core/filters/prepared_table.h"
#include "widgets/plots/figure.h"
#include "widgets/workspace/job.h"

#include <QWidget>

class QComboBox;

namespace thymus {

class NumberBox;
class TablePanel;

/// What the Words step does: one text after each stage, and a corner of the document-term matrix.
class WordsPreview : public QWidget {
    Q_OBJECT

public:
    explicit WordsPreview(const std::function<void()>& exportMatrix);

    /// It has a sparse column to show.
    static bool suits(const PreparedTable& table);
    void showTable(std::shared_ptr<const PreparedTable> table, const Preparation& preparation);

private:
    void showRow();

    std::shared_ptr<const PreparedTable> m_table;
    Preparation m_preparation;
    /// The sparse columns that `m_column` lists.
    std::vector<std::size_t> m_outputs;
    QComboBox* m_column;
    NumberBox* m_row;
    TablePanel* m_stages;
    TablePanel* m_matrix;
    Job m_job;
};

/// A text column's frequent words, before and after the Words step has cleaned them.
std::pair<Figure, Figure> wordsBeforeAndAfter(const PreparedTable& table, std::size_t predictor,
                                              const Preparation& preparation, const RunContext& context);

} // namespace thymus
