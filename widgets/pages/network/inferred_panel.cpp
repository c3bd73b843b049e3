#include "widgets/pages/network/inferred_panel.h"

#include "core/base/files.h"
#include "core/io/output/dataset_writer.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/network/network_scene.h"
#include "widgets/theme/theme.h"

#include <QHeaderView>
#include <QTableView>

#include <algorithm>

namespace thymus {

struct InferredPanel::FilledRows {
    Network network;
    InferredCells cells;
    std::size_t filledCount = 0;
};

class InferredPanel::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::shared_ptr<const FilledRows> rows)
    {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }
    const std::shared_ptr<const FilledRows>& rows() const { return m_rows; }

    int rowCount(const QModelIndex& parent) const override
    {
        return m_rows && !parent.isValid() ? static_cast<int>(m_rows->cells.rows.rowCount()) : 0;
    }
    int columnCount(const QModelIndex& parent) const override
    {
        return m_rows && !parent.isValid() ? static_cast<int>(m_rows->network.size()) : 0;
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const State state = m_rows->cells.rows.columns[index.column()][index.row()];
        const float chance = m_rows->cells.chances[index.column()][index.row()];
        if (role == Qt::BackgroundRole && !std::isnan(chance))
            return theme().tint(theme().accent, 0.04 + 0.24 * chance * chance);
        if (role != Qt::DisplayRole || state == unknownState)
            return {};
        const QString name = qt(m_rows->network.nodes[index.column()].states[state]);
        return std::isnan(chance) ? name : name + " · " + beliefText(chance);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>((orientation == Qt::Horizontal ? Qt::AlignLeft : Qt::AlignRight) |
                                    Qt::AlignVCenter);
        if (role != Qt::DisplayRole || !m_rows)
            return {};
        return orientation == Qt::Horizontal ? qt(m_rows->network.nodes[section].name) : QString::number(section + 1);
    }

private:
    std::shared_ptr<const FilledRows> m_rows;
};

InferredPanel::InferredPanel(NetworkDocument& document)
    : m_document(document),
      m_model(new Model(this)),
      m_summary(makeParagraph({}, "muted")),
      m_export(makeButton(
          tr("Export"), [this] { exportRows(); }, "quiet", "download")),
      m_table(new QTableView)
{
    m_export->setAccessibleName(tr("Export the inferred cells"));
    m_table->setAccessibleName(tr("Inferred cells"));
    m_table->setModel(m_model);
    styleTableView(m_table);
    QHBoxLayout* header = rowOf({m_summary, m_export});
    header->setStretch(0, 1);
    QVBoxLayout* column = columnOf({m_table});
    column->insertLayout(0, header);
    setLayout(column);
    connect(&m_job, &Job::failed, m_summary, &QLabel::setText);
    connect(&document, &NetworkDocument::modelChanged, this, [this] {
        m_outdated = true;
        if (isVisible())
            infer();
    });
}

void InferredPanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    if (m_outdated)
        infer();
}

void InferredPanel::infer()
{
    m_outdated = false;
    m_job.stop();
    m_model->setRows(nullptr);
    m_export->setEnabled(false);
    m_summary->setText(
        m_document.matchesTable()
            ? tr("Inferring the missing cells…")
            : tr("Open a table whose columns are named as the nodes, to see estimates of its missing cells."));
    if (!m_document.matchesTable())
        return;
    const auto work = [observer = m_document.observer()](const RunContext& context) {
        const ObservedNetwork observed = observer(context);
        const auto filled = std::make_shared<FilledRows>(
            FilledRows{observed.network, inferCells(observed.network, observed.rows, context)});
        for (const std::vector<float>& chances : filled->cells.chances)
            filled->filledCount += std::ranges::count_if(chances, [](float chance) { return !std::isnan(chance); });
        return filled;
    };
    m_job.start(work, [this](const std::shared_ptr<FilledRows>& filled) {
        m_summary->setText(filled->filledCount == 0
                               ? tr("No cell is missing.")
                               : tr("Missing cells: %1. Each shows its likeliest state, given the rest of its row.")
                                     .arg(countLabel(filled->filledCount)));
        m_model->setRows(filled);
        m_export->setEnabled(true);
        if (filled->network.size() < 100)
            m_table->resizeColumnsToContents();
    });
}

void InferredPanel::exportRows()
{
    const std::shared_ptr<const FilledRows> filled = m_model->rows();
    const std::filesystem::path path =
        askSavePath(this, tr("Export the inferred cells"), tr("inferred"),
                    {tr("CSV (*.csv)"), tr("Excel workbook (*.xlsx)"), tr("ARFF (*.arff)")});
    const auto write = [filled, path,
                        source = m_document.workspace().settings().source.path](const RunContext& context) {
        checkOutputPath(path, source);
        writeDataset(path, tableOfInferred(filled->network, filled->cells), context);
    };
    saveInBackground(this, path, write);
}

} // namespace thymus
