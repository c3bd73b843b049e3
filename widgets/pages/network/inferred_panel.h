#pragma once

#include "widgets/pages/network/network_document.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTableView;

namespace thymus {

/// The open table's rows with each gap filled by the network. Worked out only while it can be seen.
class InferredPanel : public QWidget {
    Q_OBJECT

public:
    explicit InferredPanel(NetworkDocument& document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct FilledRows;
    class Model;

    void infer();
    void exportRows();

    NetworkDocument& m_document;
    Model* m_model;
    QLabel* m_summary;
    QPushButton* m_export;
    QTableView* m_table;
    Job m_job;
    bool m_outdated = true;
};

} // namespace thymus
