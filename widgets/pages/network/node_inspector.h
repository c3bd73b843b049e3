#pragma once

#include "widgets/pages/network/node_table_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;
class QTableView;

namespace thymus {

/// Edits one node: its name, evidence, states, parents and table.
class NodeInspector : public QWidget {
    Q_OBJECT

public:
    explicit NodeInspector(NetworkDocument& document);

    void showNode(std::optional<std::size_t> node);

private:
    QWidget* makeForm();
    void showLists();
    void fitTable();
    void rename();
    /// `change` is given the states and their former places.
    void changeStates(const QString& description,
                      const std::function<void(std::vector<std::string>&, std::vector<State>&)>& change);
    void addState();
    void removeState();
    const NetworkNode& node() const { return m_document.network().nodes[*m_node]; }

    NetworkDocument& m_document;
    std::optional<std::size_t> m_node;
    NodeTableModel m_model;
    QWidget* m_help;
    QWidget* m_form = nullptr;
    QLineEdit* m_name = nullptr;
    QLabel* m_source = nullptr;
    QComboBox* m_evidence = nullptr;
    QListWidget* m_states = nullptr;
    QListWidget* m_parents = nullptr;
    QComboBox* m_newParent = nullptr;
    QPushButton* m_removeState = nullptr;
    QPushButton* m_removeParent = nullptr;
    QTableView* m_table = nullptr;
};

} // namespace thymus
