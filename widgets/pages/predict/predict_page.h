#pragma once

#include "widgets/pages/page.h"

class QCheckBox;
class QTableView;

namespace thymus {

class PredictionModel;
class ReadChips;
class TablePanel;
class TypedTextCard;
struct PredictedFile;

class PredictPage : public Page {
    Q_OBJECT

public:
    explicit PredictPage(Workspace& workspace);

    /// A saved model.
    bool openFile(const std::filesystem::path& path) override;
    bool takePastedTable(const std::filesystem::path& path) override;
    void openRows(const std::filesystem::path& path);

protected:
    void refresh() override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeInputs();
    QWidget* makeResults();
    void listModels();
    std::optional<TrainedModel> chosenModel() const;
    void askForModel();
    void askForRows();
    void showPrompt(const QString& sentence, const QString& buttonText = {}, std::function<void()> action = {});

    void startPredicting(const TrainedModel& model);
    void showFile(const std::shared_ptr<const PredictedFile>& file, const QString& scores);
    void showOrder();
    void saveModel();
    void exportPredictions();

    /// The run whose models are listed, and each one's place in it. A model from a file comes last.
    RunPtr m_run;
    std::vector<std::size_t> m_learners;
    std::optional<TrainedModel> m_savedModel;
    std::filesystem::path m_modelPath;
    DataSource m_source;
    /// What `m_file` is, or will be, made with; null if it must be made again.
    std::pair<ModelPtr, Decision> m_applied;
    std::shared_ptr<const PredictedFile> m_file;

    QComboBox* m_model = nullptr;
    QPushButton* m_saveModel = nullptr;
    QLabel* m_fileName = nullptr;
    ReadChips* m_chips = nullptr;
    QCheckBox* m_allowMissing = nullptr;
    TypedTextCard* m_typed = nullptr;
    QStackedWidget* m_outcome = nullptr;
    QVBoxLayout* m_prompt = nullptr;
    Banner* m_matching = nullptr;
    TablePanel* m_matches = nullptr;
    QLabel* m_heading = nullptr;
    QLabel* m_scores = nullptr;
    QComboBox* m_order = nullptr;
    QCheckBox* m_withReasons = nullptr;
    QTableView* m_view = nullptr;
    PredictionModel* m_rows = nullptr;
    Job m_modelJob;
    Job m_predictJob;
    Job m_orderJob;
};

} // namespace thymus
