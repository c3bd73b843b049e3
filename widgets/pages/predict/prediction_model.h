#pragma once

#include "core/predict/prediction_file.h"
#include "widgets/workspace/job.h"

#include <QAbstractTableModel>
#include <QCache>

#include <set>

namespace thymus {

/// Each row's answer, probability and reasons, then the file's own cells. Reasons are worked out as rows come
/// into view.
class PredictionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int reasonCount = 3;

    explicit PredictionModel(QObject* parent);

    const Job& reasonsJob() const { return m_job; }
    bool isReason(int column) const { return column >= FirstReason && column < m_firstInput; }
    int columnOfInput(std::size_t column) const { return m_firstInput + static_cast<int>(column); }

    /// With a list, only its rows are shown, and the reasons are for the positive class.
    void setFile(std::shared_ptr<const PredictedFile> file, std::optional<std::vector<RowIndex>> list = {});

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum Place { Row, Predicted, Probability, FirstReason };

    void findReasons();
    QString textOf(std::size_t row, int column) const;
    /// Null unless the column shows the file's own cells.
    const Column* inputColumn(int column) const;
    QVariant alignmentOf(int column) const;

    std::shared_ptr<const PredictedFile> m_file;
    std::optional<std::vector<RowIndex>> m_list;
    int m_firstInput = FirstReason;
    QCache<std::size_t, QStringList> m_reasons{2000};
    /// Rows whose reasons a view has asked for. A wide model takes too long to explain them while painting.
    mutable std::set<std::size_t> m_wanted;
    mutable QTimer m_reasonsTimer;
    Job m_job;
};

} // namespace thymus
