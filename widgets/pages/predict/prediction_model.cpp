#include "widgets/pages/predict/prediction_model.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/theme/theme.h"

namespace thymus {

PredictionModel::PredictionModel(QObject* parent) : QAbstractTableModel(parent)
{
    m_reasonsTimer.setSingleShot(true);
    connect(&m_reasonsTimer, &QTimer::timeout, this, &PredictionModel::findReasons);
}

void PredictionModel::findReasons()
{
    if (m_job.isRunning() || m_wanted.empty())
        return;
    const std::vector<std::size_t> rows(m_wanted.begin(), m_wanted.end());
    const auto favoured = m_list ? std::optional(m_file->model.decision.positive) : std::nullopt;
    const auto work = [file = m_file, rows, favoured](const RunContext& context) {
        std::vector<QStringList> reasons(rows.size());
        parallelFor(rows.size(), [&](std::size_t index) {
            context.throwIfStopped();
            reasons[index] = qt(file->reasons(rows[index], reasonCount, favoured));
        });
        return reasons;
    };
    m_job.start(work, [this, rows](const std::vector<QStringList>& reasons) {
        for (std::size_t index = 0; index < rows.size(); ++index)
            m_reasons.insert(rows[index], new QStringList(reasons[index]));
        // Views ask again for the rows that are still in sight.
        m_wanted.clear();
        dataChanged(index(0, FirstReason), index(rowCount() - 1, m_firstInput - 1), {Qt::DisplayRole});
    });
}

void PredictionModel::setFile(std::shared_ptr<const PredictedFile> file, std::optional<std::vector<RowIndex>> list)
{
    beginResetModel();
    m_file = std::move(file);
    m_list = std::move(list);
    m_firstInput = FirstReason + (m_file && m_file->hasReasons() ? reasonCount : 0);
    m_job.stop();
    m_wanted.clear();
    m_reasons.clear();
    endResetModel();
}

int PredictionModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_file ? 0 : static_cast<int>(m_list ? m_list->size() : m_file->probabilities.rows());
}

int PredictionModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_file ? 0 : m_firstInput + static_cast<int>(m_file->input.table.dataset.columnCount());
}

const Column* PredictionModel::inputColumn(int column) const
{
    return column < m_firstInput ? nullptr : &m_file->input.table.dataset.column(column - m_firstInput);
}

QVariant PredictionModel::alignmentOf(int column) const
{
    const Column* input = inputColumn(column);
    const bool number = input ? input->isNumeric() : column == Row || column == Probability;
    return (Qt::AlignVCenter | (number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

QString PredictionModel::textOf(std::size_t row, int column) const
{
    if (const Column* input = inputColumn(column))
        return qt(input->cellText(row));
    if (column == Row)
        return QString::number(row + 1);
    if (column == Predicted)
        return qt(m_file->model.schema->classes()[m_file->predicted(row)]);
    if (column == Probability)
        return percentLabel(m_file->probabilities(row, m_file->model.decision.positive));
    if (const QStringList* reasons = m_reasons[row])
        return reasons->value(column - FirstReason);
    m_wanted.insert(row);
    m_reasonsTimer.start(0);
    return {};
}

QVariant PredictionModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const std::size_t row = m_list ? (*m_list)[index.row()] : index.row();
    switch (role) {
    case Qt::DisplayRole:
        return textOf(row, index.column());
    case Qt::ToolTipRole:
        return index.column() < FirstReason ? QVariant() : plainToolTip(textOf(row, index.column()));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case Qt::DecorationRole:
        return index.column() == Predicted ? swatchIcon(theme().series(m_file->predicted(row))) : QVariant();
    case Qt::ForegroundRole:
        return index.column() == Row || inputColumn(index.column()) ? theme().muted : QVariant();
    default:
        return {};
    }
}

QVariant PredictionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::ToolTipRole && isReason(section))
        return tr("The number is what the column adds to the log odds. The usual value is the median or the most "
                  "frequent label of the training rows.");
    if (role != Qt::DisplayRole)
        return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
    if (const Column* input = inputColumn(section))
        return qt(input->name());
    const QString positive = qt(m_file->model.schema->classes()[m_file->model.decision.positive]);
    const QString rank = QString::number(section - Probability);
    return section == Row           ? tr("Row")
           : section == Predicted   ? tr("Predicted")
           : section == Probability ? tr("Probability of %1").arg(positive)
           : m_list                 ? tr("Reason %1 for %2").arg(rank, positive)
                                    : tr("Reason %1 for the prediction").arg(rank);
}

} // namespace thymus
