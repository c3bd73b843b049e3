#include "core/learners/network/network_model.h"

#include "core/math/softmax.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace thymus {

NetworkModel::NetworkModel(Network network, std::size_t classNode, const Schema& schema, std::vector<std::string> notes)
    : m_network(std::move(network)),
      m_classNode(classNode),
      m_inference(m_network),
      m_logTables(m_network.size()),
      m_prior(m_inference.beliefs(NodeEvidence(m_network.size(), unknownState)).nodes[classNode]),
      m_notes(std::move(notes))
{
    const auto predictors = columnsOfNodes(m_network, schema);
    for (const std::size_t index : m_network.order()) {
        const NetworkNode& node = m_network.nodes[index];
        if (predictors[index] && index != classNode)
            m_inputs.push_back({index, *predictors[index], {node, *schema.predictors[*predictors[index]]}});
        m_hasZeros = m_hasZeros || std::ranges::min(node.table) == 0;
        if (index == classNode || std::ranges::count(node.parents, classNode) > 0) {
            std::ranges::transform(node.table, std::back_inserter(m_logTables[index]),
                                   [](double chance) { return std::log(chance); });
        }
    }
    const StateReader classes(m_network.nodes[classNode], *schema.target);
    for (Code label = 0; label < static_cast<Code>(schema.classCount()); ++label)
        m_stateOfClass.push_back(classes.stateOfCode(label));
}

Observations NetworkModel::observationsOf(const DataView& rows) const
{
    Observations observed = Observations::unknown(m_network.size(), rows.rowCount());
    for (const Input& input : m_inputs)
        observed.columns[input.node] = input.reader.statesOf(rows.predictor(input.predictor));
    return observed;
}

Matrix NetworkModel::blanketScores(const Observations& rows) const
{
    const std::vector<std::size_t> stateCounts = m_network.stateCounts();
    Observations firstClass = rows;
    std::ranges::fill(firstClass.columns[m_classNode], 0);
    Matrix scores(rows.rowCount(), m_prior.size());
    for (std::size_t node = 0; node < m_network.size(); ++node) {
        if (m_logTables[node].empty())
            continue;
        const std::vector<std::size_t> family = familyOf(m_network, node);
        std::size_t stride = 1;
        for (auto later = family.rbegin(); *later != m_classNode; ++later)
            stride *= stateCounts[*later];
        const std::vector<std::int32_t> cells = tableCells(firstClass, family, stateCounts);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            for (std::size_t state = 0; state < scores.columns(); ++state)
                scores(row, state) += cells[row] < 0 ? missingNumber : m_logTables[node][cells[row] + state * stride];
        }
    }
    return scores;
}

void NetworkModel::logPosteriors(const Observations& rows, std::span<double> scores) const
{
    Matrix chances = blanketScores(rows);
    std::vector<RowIndex> open;
    for (RowIndex row = 0; row < rows.rowCount(); ++row) {
        // Only the whole network can tell whether zeros rule a row out.
        if (m_hasZeros || std::isnan(chances(row, 0)))
            open.push_back(row);
        else
            softmax(chances.row(row));
    }
    if (!open.empty()) {
        Matrix inferred(open.size(), m_prior.size());
        const std::vector<double> logChances = m_inference.posteriors(
            {rows.subset(open), 0, open.size()}, std::array{m_classNode}, inferred.cells(), RunContext());
        for (std::size_t place = 0; place < open.size(); ++place) {
            const double* source = std::isfinite(logChances[place]) ? inferred.row(place).data() : m_prior.data();
            std::copy_n(source, m_prior.size(), chances.row(open[place]).begin());
        }
    }
    auto score = scores.begin();
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        for (const State state : m_stateOfClass)
            *score++ = std::log(std::max(state == unknownState ? 0 : chances(row, state), 1e-300));
    }
}

void NetworkModel::logScores(const DataView& rows, std::span<double> scores) const
{
    logPosteriors(observationsOf(rows), scores);
}

std::size_t NetworkModel::batchRows() const
{
    constexpr std::size_t cellsPerBatch = std::size_t{1} << 24;
    return std::clamp<std::size_t>(std::bit_floor(cellsPerBatch / m_inference.cellCount()), 8, Model::batchRows());
}

std::optional<Explanation> NetworkModel::explain(const DataView& rows, std::size_t row) const
{
    const Observations whole = observationsOf(rows.slice(row, row + 1));
    std::vector<const Input*> known;
    for (const Input& input : m_inputs) {
        if (whole.columns[input.node][0] != unknownState)
            known.push_back(&input);
    }
    Observations steps = Observations::unknown(m_network.size(), known.size() + 1);
    for (std::size_t step = 0; step < known.size(); ++step)
        std::ranges::fill(std::span(steps.columns[known[step]->node]).subspan(step + 1),
                          whole.columns[known[step]->node][0]);
    Matrix scores(steps.rowCount(), m_stateOfClass.size());
    logPosteriors(steps, scores.cells());

    Explanation explanation{{scores.row(0).begin(), scores.row(0).end()}, {}};
    for (std::size_t step = 0; step < known.size(); ++step) {
        const ColumnView cells = rows.predictor(known[step]->predictor);
        std::vector<double> change(scores.columns());
        std::ranges::transform(scores.row(step + 1), scores.row(step), change.begin(), std::minus());
        explanation.contributions.push_back(
            {cells.attribute().name, cells.cellText(row), {known[step]->predictor}, 1, std::move(change)});
    }
    return explanation;
}

Json NetworkModel::state() const
{
    return {{"network", m_network.toJson()}, {"class_node", m_classNode}, {"notes", m_notes}};
}

ModelPtr NetworkModel::load(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    Network network = Network::fromJson(state.at("network"));
    const std::size_t classNode = storedIndex(state.at("class_node"), network.size());
    return std::make_shared<NetworkModel>(std::move(network), classNode, *schema,
                                          state.at("notes").get<std::vector<std::string>>());
}

} // namespace thymus
