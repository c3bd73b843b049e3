#pragma once

#include "core/learners/model.h"
#include "core/network/columns.h"

namespace thymus {

/// Classifies by the exact posterior of the class node. Nodes find their columns by name.
class NetworkModel : public Model {
public:
    /// Throws `Error` if the network is too dense for exact inference.
    NetworkModel(Network network, std::size_t classNode, const Schema& schema, std::vector<std::string> notes = {});
    static ModelPtr load(const Json& state, const std::shared_ptr<const Schema>& schema);

    const Network& network() const { return m_network; }

    void logScores(const DataView& rows, std::span<double> scores) const override;
    /// The known cells enter one by one, parents first, and each line is the change in the log posterior.
    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override;
    ModelSummary summary() const override { return {.notes = m_notes}; }
    std::size_t batchRows() const override;
    std::string kind() const override { return "network"; }
    Json state() const override;

private:
    struct Input {
        std::size_t node;
        std::size_t predictor;
        StateReader reader;
    };

    Observations observationsOf(const DataView& rows) const;
    /// By row and state of the class node, from the tables that hold the class. NaN where they lack a cell.
    Matrix blanketScores(const Observations& rows) const;
    /// ln P(class | row), for each row.
    void logPosteriors(const Observations& rows, std::span<double> scores) const;

    Network m_network;
    std::size_t m_classNode;
    Inference m_inference;
    /// Parents first.
    std::vector<Input> m_inputs;
    std::vector<State> m_stateOfClass;
    /// The log table of the class node and of each of its children; empty for the others.
    std::vector<std::vector<double>> m_logTables;
    std::vector<double> m_prior;
    bool m_hasZeros = false;
    std::vector<std::string> m_notes;
};

} // namespace thymus
