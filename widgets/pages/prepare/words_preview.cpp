#include "widgets/pages/prepare/words_preview.h"

#include "core/explain/distribution.h"
#include "core/filters/words.h"
#include "core/text/text_stages.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/word_figures.h"

#include <QHeaderView>
#include <QTableView>

#include <algorithm>

namespace thymus {

WordsPreview::WordsPreview(const std::function<void()>& exportMatrix)
    : m_column(makeCombo(
          tr("Column of words"), [this](int) { showRow(); }, 20)),
      m_row(new NumberBox(tr("Row to follow"), 1, 1, 0, [this](double) { showRow(); })),
      m_stages(new TablePanel),
      m_matrix(new TablePanel)
{
    announceFailures(this, m_job);
    m_row->setFixedWidth(100);
    m_stages->view()->setWordWrap(true);
    m_stages->view()->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_stages->view()->verticalHeader()->setMinimumSectionSize(m_stages->view()->verticalHeader()->defaultSectionSize());
    connect(m_stages->view()->horizontalHeader(), &QHeaderView::sectionResized, m_stages->view(),
            &QTableView::resizeRowsToContents);
    m_stages->view()->setShowGrid(true);
    m_stages->view()->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_matrix->setVisibleRows(3);
    QVBoxLayout* layout = columnOf({new Card(m_stages), new Card(m_matrix)}, 10);
    layout->setStretch(0, 1);
    layout->insertLayout(0, rowOf({makeLabel(tr("Row")), m_row, m_column, nullptr,
                                   makeButton(tr("Export the whole matrix"), exportMatrix, "", "download")}));
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

bool WordsPreview::suits(const PreparedTable& table)
{
    return table.after.rowCount() > 0 && std::ranges::any_of(table.after.schema().predictors, &Attribute::isSparse);
}

void WordsPreview::showTable(std::shared_ptr<const PreparedTable> table, const Preparation& preparation)
{
    m_table = std::move(table);
    m_preparation = preparation;
    m_outputs.clear();
    QStringList names;
    for (std::size_t output = 0; output < m_table->after.predictorCount(); ++output) {
        if (const Attribute& attribute = *m_table->after.schema().predictors[output]; attribute.isSparse()) {
            m_outputs.push_back(output);
            names << qt(attribute.name);
        }
    }
    fillCombo(m_column, names, std::max(0, static_cast<int>(names.indexOf(m_column->currentText()))));
    m_column->setVisible(names.size() > 1);
    const QSignalBlocker quiet(m_row);
    m_row->setMaximum(static_cast<double>(m_table->after.rowCount()));
    showRow();
}

void WordsPreview::showRow()
{
    const auto work = [table = m_table, preparation = m_preparation, output = m_outputs[m_column->currentIndex()],
                       row = static_cast<std::size_t>(m_row->value()) - 1](const RunContext& context) {
        const ColumnView cells = table->after.predictor(output);
        const WordOptions options = wordOptionsFor(preparation, cells.column().sparse().texts->name);
        // Wrapping a longer text would hold the window.
        constexpr qsizetype mostCharacters = 2000;
        const QString text = qt(cells.cellText(row));
        Table stages = textStages(text.left(mostCharacters).toStdString(), options, context);
        if (text.size() > mostCharacters)
            stages.note =
                tr("These are the first %1 characters of the text.").arg(countLabel(mostCharacters)).toStdString();
        return std::pair(std::move(stages), matrixCorner(cells, row));
    };
    m_job.start(work, [this](std::pair<Table, Table> tables) {
        m_stages->setTable(std::move(tables.first));
        m_stages->view()->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
        m_stages->view()->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
        m_matrix->setTable(std::move(tables.second));
    });
}

std::pair<Figure, Figure> wordsBeforeAndAfter(const PreparedTable& table, std::size_t predictor,
                                              const Preparation& preparation, const RunContext& context)
{
    const Dataset texts = predictorWithClass(table.before, predictor).withRoles({Role::Predictor, Role::Ignored});
    const auto figureOf = [&](const QString& title, const TokenRules& rules) {
        const TextGroup all = profileTexts(texts, 0, rules, context).all;
        Figure figure = frequentWordsFigure(all.words, {}, {});
        figure.title = title;
        figure.hint = WordsPreview::tr("The most frequent of %1 different words.").arg(countLabel(all.differentWords));
        return figure;
    };
    const Figure before = figureOf(WordsPreview::tr("Before"), {});
    if (!WordsPreview::suits(table)) {
        Figure same = before;
        same.title = WordsPreview::tr("After");
        same.hint = WordsPreview::tr("Add the Words step to clean, stem or select the words.");
        return {before, same};
    }
    return {before,
            figureOf(WordsPreview::tr("After"), wordOptionsFor(preparation, texts.column(0).name()).rules(context))};
}

} // namespace thymus
