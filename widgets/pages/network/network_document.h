#pragma once

#include "core/network/columns.h"
#include "widgets/workspace/workspace.h"

namespace thymus {

/// The network and the evidence that the workspace stores for the Network page, and the beliefs that follow from
/// them. Every change is a step that can be undone.
class NetworkDocument : public QObject {
    Q_OBJECT

public:
    explicit NetworkDocument(Workspace& workspace);

    Workspace& workspace() const { return m_workspace; }
    /// False until a network has been started, even an empty one.
    bool exists() const { return !m_storedText.empty(); }
    /// Every node has a position.
    const Network& network() const { return *m_network; }
    /// Safe to hand to a job.
    const std::shared_ptr<const Network>& sharedNetwork() const { return m_network; }
    const NodeEvidence& evidence() const { return m_evidence; }
    /// With the evidence and without any. They have no nodes while they are unknown.
    const Beliefs& beliefs() const { return m_beliefs; }
    const Beliefs& priors() const { return m_priors; }
    /// Why there are no beliefs.
    const QString& inferenceProblem() const { return m_inferenceProblem; }
    /// The nodes that the open table has no column for. None are if it has no column for any.
    const std::vector<bool>& hidden() const { return m_hidden; }
    bool matchesTable() const { return m_matchesTable; }

    /// For a job: reads the open table's rows as the network's states.
    std::function<ObservedNetwork(const RunContext&)> observer() const;

    /// Another network altogether, with no evidence.
    void replace(const QString& description, const Network& network);
    /// Raises `refused` and changes nothing if `change` throws an `Error`.
    bool edit(const QString& description, const std::function<Network(Network)>& change);
    /// `unknownState` takes the node's evidence back.
    void observeState(std::size_t node, State state);
    void clearEvidence();

    void addArc(std::size_t parent, std::size_t child);
    void removeArc(std::size_t parent, std::size_t child);
    void removeNode(std::size_t node);

signals:
    /// Anything that is drawn, apart from the beliefs.
    void changed();
    /// More than positions and evidence: the nodes, arcs, tables or data.
    void modelChanged();
    void beliefsChanged();
    void refused(const QString& reason);

private:
    void load();
    bool loadNetwork();
    void matchTable();
    void infer();

    Workspace& m_workspace;
    std::string m_storedText;
    std::shared_ptr<const Network> m_network = std::make_shared<const Network>();
    NodeEvidence m_evidence;
    std::vector<bool> m_hidden;
    bool m_matchesTable = false;

    std::shared_ptr<const Inference> m_inference;
    Beliefs m_beliefs;
    Beliefs m_priors;
    QString m_inferenceProblem;
    Job m_inferenceJob;
};

} // namespace thymus
