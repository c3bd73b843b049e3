#pragma once

#include "widgets/pages/network/network_document.h"
#include "widgets/pages/page.h"

class QTabWidget;

namespace thymus {

class EmPanel;
class NetworkView;
class NodeInspector;

/// Draw or open a Bayesian network, learn it from the table, and ask it questions.
class NetworkPage : public Page {
    Q_OBJECT

public:
    explicit NetworkPage(Workspace& workspace);

    bool openFile(const std::filesystem::path& path) override;
    const NetworkDocument& document() const { return *m_document; }

protected:
    void refresh() override;

private:
    struct Start {
        QString icon;
        QString title;
        QString text;
        std::function<void()> action;
    };

    std::vector<Start> starts();
    QWidget* makeStartCards();
    QWidget* makeCanvasCard();
    QWidget* makeSideCard();
    void addHeaderActions();

    void startFromTable(Structure structure);
    /// Makes a network off the UI thread, and shows it in place of the present one.
    void startFrom(const QString& description, std::function<Network(const RunContext&)> make);
    void autoLayout();
    void learn();
    void save();
    void generateSample();
    void exportFigure();
    void showSelection();
    void showEvidence();

    NetworkDocument* m_document;
    NetworkView* m_view = nullptr;
    NodeInspector* m_inspector = nullptr;
    EmPanel* m_em = nullptr;
    QTabWidget* m_tabs = nullptr;
    QWidget* m_startCards = nullptr;
    QWidget* m_editor = nullptr;
    QLabel* m_evidenceLine = nullptr;
    QPushButton* m_clearEvidence = nullptr;
    QPushButton* m_learn = nullptr;
    /// Of no use while the network has no node.
    std::vector<QWidget*> m_needNodes;
    Job m_startJob;
    Job m_layoutJob;
};

} // namespace thymus
