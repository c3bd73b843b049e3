#include "widgets/pages/network/network_document.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/io/table_reader.h"
#include "core/network/editing.h"
#include "widgets/forms/parts.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr const char* networkStateKey = "network";
/// Apart from the network, so that a click does not write all the tables again.
constexpr const char* evidenceStateKey = "network-evidence";

bool sameApartFromPositions(const Network& a, const Network& b)
{
    return std::ranges::equal(a.nodes, b.nodes, [](const NetworkNode& x, const NetworkNode& y) {
        return std::tie(x.name, x.states, x.parents, x.table, x.cuts) ==
               std::tie(y.name, y.states, y.parents, y.table, y.cuts);
    });
}

/// Evidence is stored by name. What no longer names a node and one of its states is passed over.
NodeEvidence storedEvidence(const Network& network, const Json& stored)
{
    NodeEvidence evidence(network.size(), unknownState);
    for (std::size_t index = 0; index < network.size(); ++index) {
        const NetworkNode& node = network.nodes[index];
        if (const auto given = stored.find(node.name); given != stored.end() && given->is_string()) {
            if (const auto state = std::ranges::find(node.states, given->get<std::string>());
                state != node.states.end())
                evidence[index] = static_cast<State>(state - node.states.begin());
        }
    }
    return evidence;
}

std::string evidenceText(const Network& network, const NodeEvidence& evidence)
{
    Json stored = Json::object();
    for (std::size_t node = 0; node < evidence.size(); ++node) {
        if (evidence[node] != unknownState)
            stored[network.nodes[node].name] = network.nodes[node].states[evidence[node]];
    }
    return jsonText(stored);
}

} // namespace

NetworkDocument::NetworkDocument(Workspace& workspace) : m_workspace(workspace)
{
    connect(&workspace, &Workspace::settingsChanged, this, &NetworkDocument::load);
    connect(&workspace, &Workspace::tableChanged, this, [this] {
        matchTable();
        modelChanged();
        changed();
    });
    connect(&m_inferenceJob, &Job::failed, this, [this](const QString& message) {
        m_beliefs = {};
        m_inferenceProblem = message;
        beliefsChanged();
    });
    // Queued, so that the page is there to hear of a damaged network.
    QMetaObject::invokeMethod(this, &NetworkDocument::load, Qt::QueuedConnection);
}

bool NetworkDocument::loadNetwork()
{
    const auto stored = m_workspace.settings().pages.find(networkStateKey);
    const std::string_view text = stored == m_workspace.settings().pages.end() ? std::string_view() : stored->second;
    if (text == m_storedText)
        return false;
    m_storedText = text;
    Network network;
    try {
        network = exists() ? Network::fromJson(m_workspace.pageState(networkStateKey)) : Network();
    } catch (...) {
        refused(tr("The project's network is damaged: %1").arg(qt(describeCurrentException())));
    }
    for (NetworkNode& node : network.nodes)
        node.position = node.position.value_or(Point());
    m_network = std::make_shared<const Network>(std::move(network));
    return true;
}

void NetworkDocument::load()
{
    const std::shared_ptr<const Network> before = m_network;
    const bool reloaded = loadNetwork();
    const bool remodelled = reloaded && !sameApartFromPositions(*before, *m_network);
    const NodeEvidence formerEvidence =
        std::exchange(m_evidence, storedEvidence(*m_network, m_workspace.pageState(evidenceStateKey)));
    if (remodelled) {
        m_inference.reset();
        // Beliefs that still fit the nodes stay until the new ones arrive, so that the bars glide.
        if (before->stateCounts() != m_network->stateCounts())
            m_beliefs = m_priors = {};
        matchTable();
        modelChanged();
    }
    if (remodelled || formerEvidence != m_evidence)
        infer();
    if (reloaded || formerEvidence != m_evidence)
        changed();
}

void NetworkDocument::matchTable()
{
    m_hidden.assign(m_network->size(), false);
    const auto& table = m_workspace.table();
    for (std::size_t node = 0; table && node < m_hidden.size(); ++node) {
        const std::string& name = m_network->nodes[node].name;
        m_hidden[node] = !table->dataset.find(name) || findName(m_workspace.settings().source.options.ignored, name);
    }
    m_matchesTable = table && std::ranges::count(m_hidden, false) > 0;
    if (!m_matchesTable)
        m_hidden.assign(m_hidden.size(), false);
}

void NetworkDocument::infer()
{
    struct Answer {
        std::shared_ptr<const Inference> inference;
        Beliefs priors;
        Beliefs beliefs;
    };
    const auto work = [network = m_network, evidence = m_evidence,
                       known = Answer{m_inference, m_priors, {}}](const RunContext&) {
        Answer answer = known;
        if (!answer.inference) {
            answer.inference = std::make_shared<const Inference>(*network);
            answer.priors = answer.inference->beliefs(NodeEvidence(evidence.size(), unknownState));
        }
        answer.beliefs = answer.inference->beliefs(evidence);
        return answer;
    };
    m_inferenceJob.start(work, [this](Answer answer) {
        m_inference = std::move(answer.inference);
        m_priors = std::move(answer.priors);
        m_beliefs = std::move(answer.beliefs);
        m_inferenceProblem.clear();
        beliefsChanged();
    });
}

std::function<ObservedNetwork(const RunContext&)> NetworkDocument::observer() const
{
    return [network = m_network, table = m_workspace.table(), ignored = m_workspace.settings().source.options.ignored](
               const RunContext& context) { return observeTable(*network, table->dataset, ignored, context); };
}

void NetworkDocument::replace(const QString& description, const Network& network)
{
    m_workspace.edit(description, [&](Settings& settings) {
        settings.pages[networkStateKey] = jsonText(network.toJson());
        settings.pages.erase(evidenceStateKey);
    });
}

bool NetworkDocument::edit(const QString& description, const std::function<Network(Network)>& change)
{
    try {
        m_workspace.setPageState(networkStateKey, change(*m_network).toJson(), description);
        return true;
    } catch (const Error& error) {
        refused(error.what());
        return false;
    }
}

void NetworkDocument::observeState(std::size_t node, State state)
{
    NodeEvidence evidence = m_evidence;
    if (std::exchange(evidence[node], state) == state)
        return;
    const NetworkNode& observed = m_network->nodes[node];
    m_workspace.edit(
        state == unknownState ? tr("Remove the evidence on %1").arg(qt(observed.name))
                              : tr("Observe %1 = %2").arg(qt(observed.name), qt(observed.states[state])),
        [&](Settings& settings) { settings.pages[evidenceStateKey] = evidenceText(*m_network, evidence); });
}

void NetworkDocument::clearEvidence()
{
    m_workspace.edit(tr("Clear the evidence"), [](Settings& settings) { settings.pages.erase(evidenceStateKey); });
}

void NetworkDocument::addArc(std::size_t parent, std::size_t child)
{
    edit(tr("Add an arc"), [=](Network network) { return withArc(std::move(network), parent, child); });
}

void NetworkDocument::removeArc(std::size_t parent, std::size_t child)
{
    edit(tr("Remove an arc"), [=](Network network) { return withoutArc(std::move(network), parent, child); });
}

void NetworkDocument::removeNode(std::size_t node)
{
    edit(tr("Remove %1").arg(qt(m_network->nodes[node].name)),
         [=](Network network) { return withoutNode(std::move(network), node); });
}

} // namespace thymus
