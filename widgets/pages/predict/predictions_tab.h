#pragma once

#include "core/predict/prediction_file.h"
#include "widgets/forms/parts.h"
#include "widgets/pages/predict/predict_state.h"
#include "widgets/workspace/job.h"

#include <QStackedWidget>

class QCheckBox;
class QTableView;

namespace thymus {

class NumberBox;
class PredictionModel;

/// The answers for a file's rows, all of them or a call list, or else a sentence on what to do next.
class PredictionsTab : public QStackedWidget {
    Q_OBJECT

public:
    explicit PredictionsTab(Workspace& workspace);

    void showPrompt(const QString& sentence, const QString& buttonText, std::function<void()> action);
    void showFile(std::shared_ptr<const PredictedFile> file, std::filesystem::path path, const QString& remarks);
    /// Follows the page's state.
    void showList();
    Job& orderJob() { return m_orderJob; }

private:
    QWidget* makeRows();
    void storeList();
    void showOrder(bool ranked, std::vector<RowIndex> order, std::optional<std::size_t> identifier);
    void exportRows();

    Workspace& m_workspace;
    std::shared_ptr<const PredictedFile> m_file;
    std::filesystem::path m_path;
    /// What the table shows or is being sorted for.
    std::pair<std::shared_ptr<const PredictedFile>, std::optional<CallList>> m_shown;

    QVBoxLayout* m_prompt = nullptr;
    QLabel* m_heading = nullptr;
    QLabel* m_remarks = nullptr;
    QComboBox* m_order = nullptr;
    NumberBox* m_top = nullptr;
    NumberBox* m_least = nullptr;
    QCheckBox* m_withReasons = nullptr;
    QTableView* m_view = nullptr;
    PredictionModel* m_rows = nullptr;
    Job m_orderJob;
};

} // namespace thymus
