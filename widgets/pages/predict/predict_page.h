#pragma once

#include "core/report/model_use.h"
#include "widgets/pages/page.h"

class QTabWidget;

namespace thymus {

class CaseTab;
class DriftTab;
class PredictionsTab;
class ProfitTab;
class ReadChips;
class TablePanel;
struct PredictionOutcome;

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
    enum Tab { RowsPlace, CasePlace, ColumnsPlace, DriftPlace, ProfitPlace };

    QWidget* makeInputs();
    QWidget* makeTabs();
    void makeActions();
    void forgetProject();
    void listModels();
    bool isRunModelChosen() const;
    std::optional<TrainedModel> chosenModel() const;
    /// Needs a chosen model.
    ModelUse presentUse() const;
    void askForModel();
    void askForRows();
    void askForMapping();

    void showNextStep(const std::optional<TrainedModel>& model);
    void startPredicting(const TrainedModel& model);
    void showOutcome(PredictionOutcome outcome);
    void showTab();
    void setCosts(double falsePositive, double falseNegative);
    void saveModel();
    void exportSummary();

    /// The run whose models are listed, and each one's place in it. A model from a file comes last.
    RunPtr m_run;
    std::vector<std::size_t> m_learners;
    std::optional<TrainedModel> m_savedModel;
    std::filesystem::path m_modelPath;
    bool m_hadModel = false;
    DataSource m_source;
    /// It holds for one file, so the project does not remember it.
    bool m_allowMissing = false;
    /// What `m_file` is, or will be, made with; no model if it must be made again.
    std::tuple<ModelPtr, Decision, Mapping> m_applied;
    std::shared_ptr<const PredictedFile> m_file;
    /// Also of a file that was refused for its columns.
    std::vector<std::string> m_fileColumns;

    QComboBox* m_model = nullptr;
    QComboBox* m_positive = nullptr;
    QLabel* m_fileName = nullptr;
    ReadChips* m_chips = nullptr;
    std::vector<QWidget*> m_modelActions;
    QTabWidget* m_tabs = nullptr;
    PredictionsTab* m_predictions = nullptr;
    CaseTab* m_case = nullptr;
    TablePanel* m_matches = nullptr;
    DriftTab* m_drift = nullptr;
    ProfitTab* m_profit = nullptr;
    Job m_modelJob;
    Job m_predictJob;
};

} // namespace thymus
