#include "core/learners/network/tan_model.h"

#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

/// Pearl's lambda messages, passed from the leaves through one row's missing cells only.
class TanModel::Gaps {
public:
    Gaps(const TanModel& model, const Bins& bins)
        : m_model(model), m_bins(bins), m_classes(model.m_logPrior.size()), m_messages(bins.size()), m_sum(m_classes)
    {
    }

    /// Calls `report(node, evidence by class)` for each missing node that has known cells below it and no missing
    /// parent.
    template <class Report>
    void sumOut(std::size_t row, Report report)
    {
        for (std::size_t node = m_bins.size(); node-- > 0;) {
            const Code bin = m_bins[node][row];
            const Code given = m_model.givenBin(m_bins, node, row);
            Message& own = m_messages[node];
            if (bin == missingCode ? own.factors == 0 : given != missingCode)
                continue;
            if (given == missingCode) {
                passUp(node, bin);
            } else {
                sumOverBins(node, given);
                for (std::size_t c = 0; c < m_classes; ++c)
                    m_sum[c] = std::log(m_sum[c]) + own.logScales[c];
                report(node, m_sum);
            }
            own.factors = 0;
        }
    }

private:
    /// P(the known cells below | bin, class) = chances[bin][class] × exp(logScales[class]).
    struct Message {
        std::vector<double> chances;
        std::vector<double> logScales;
        int factors = 0;
    };

    void sumOverBins(std::size_t node, std::size_t given)
    {
        const std::vector<double>& below = m_messages[node].chances;
        const double* table = &m_model.m_nodes[node].table[m_model.entry(node, given, 0)];
        std::ranges::fill(m_sum, 0);
        for (std::size_t start = 0; start < below.size(); start += m_classes) {
            for (std::size_t c = 0; c < m_classes; ++c)
                m_sum[c] += table[start + c] * below[start + c];
        }
    }

    void passUp(std::size_t node, Code bin)
    {
        const TanNode& child = m_model.m_nodes[node];
        const std::size_t parentBins = m_model.m_nodes[*child.parent].binning.binCount();
        Message& message = m_messages[*child.parent];
        if (message.factors == 0) {
            message.chances.assign(parentBins * m_classes, 1);
            message.logScales.assign(m_classes, 0);
        }
        for (std::size_t given = 0; given < parentBins; ++given) {
            if (bin == missingCode)
                sumOverBins(node, given);
            const double* factor = bin == missingCode ? m_sum.data() : &child.table[m_model.entry(node, given, bin)];
            for (std::size_t c = 0; c < m_classes; ++c)
                message.chances[given * m_classes + c] *= factor[c];
        }
        for (std::size_t c = 0; bin == missingCode && c < m_classes; ++c)
            message.logScales[c] += m_messages[node].logScales[c];
        message.factors += bin == missingCode ? m_messages[node].factors + 1 : 1;
        if (message.factors > 3)
            rescale(message);
    }

    /// Before the product can underflow.
    void rescale(Message& message) const
    {
        for (std::size_t c = 0; c < m_classes; ++c) {
            double largest = 0;
            for (std::size_t cell = c; cell < message.chances.size(); cell += m_classes)
                largest = std::max(largest, message.chances[cell]);
            for (std::size_t cell = c; cell < message.chances.size(); cell += m_classes)
                message.chances[cell] /= largest;
            message.logScales[c] += std::log(largest);
        }
        message.factors = 1;
    }

    const TanModel& m_model;
    const Bins& m_bins;
    std::size_t m_classes;
    std::vector<Message> m_messages;
    std::vector<double> m_sum;
};

TanModel::TanModel(std::vector<double> logPrior, std::vector<TanNode> nodes)
    : m_logPrior(std::move(logPrior)), m_nodes(std::move(nodes))
{
    for (const TanNode& node : m_nodes) {
        std::vector<double>& logs = m_logTables.emplace_back(node.table.size());
        std::ranges::transform(node.table, logs.begin(), [](double chance) { return std::log(chance); });
    }
}

TanModel::Bins TanModel::binsOf(const DataView& rows) const
{
    Bins bins;
    for (const TanNode& node : m_nodes)
        node.binning.apply(rows.predictor(node.predictor), bins.emplace_back(rows.rowCount()));
    return bins;
}

Code TanModel::givenBin(const Bins& bins, std::size_t node, std::size_t row) const
{
    return m_nodes[node].parent ? bins[*m_nodes[node].parent][row] : 0;
}

std::size_t TanModel::entry(std::size_t node, std::size_t given, std::size_t bin) const
{
    return (given * m_nodes[node].binning.binCount() + bin) * m_logPrior.size();
}

void TanModel::logScores(const DataView& rows, std::span<double> scores) const
{
    const std::size_t classes = m_logPrior.size();
    const auto add = [&](std::size_t row, const double* evidence) {
        for (std::size_t c = 0; c < classes; ++c)
            scores[row * classes + c] += evidence[c];
    };
    for (std::size_t row = 0; row < rows.rowCount(); ++row)
        std::ranges::copy(m_logPrior, &scores[row * classes]);
    const Bins bins = binsOf(rows);
    std::vector<bool> lacksParent(rows.rowCount());
    for (std::size_t node = 0; node < m_nodes.size(); ++node) {
        for (std::size_t row = 0; row < rows.rowCount(); ++row) {
            const Code given = givenBin(bins, node, row);
            if (given == missingCode)
                lacksParent[row] = true;
            else if (bins[node][row] != missingCode)
                add(row, &m_logTables[node][entry(node, given, bins[node][row])]);
        }
    }
    Gaps gaps(*this, bins);
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        if (lacksParent[row])
            gaps.sumOut(row, [&](std::size_t, const std::vector<double>& evidence) { add(row, evidence.data()); });
    }
}

std::optional<Explanation> TanModel::explain(const DataView& rows, std::size_t row) const
{
    const Bins bins = binsOf(rows.slice(row, row + 1));
    std::vector<Contribution> lines(m_nodes.size());
    Gaps(*this, bins).sumOut(0, [&](std::size_t node, const std::vector<double>& sum) { lines[node].evidence = sum; });

    // The node on whose line each node's cell appears.
    std::vector<std::size_t> lineOf(m_nodes.size());
    for (std::size_t node = 0; node < m_nodes.size(); ++node) {
        const Code given = givenBin(bins, node, 0);
        lineOf[node] = given == missingCode ? lineOf[*m_nodes[node].parent] : node;
        if (bins[node][0] == missingCode)
            continue;
        Contribution& line = lines[lineOf[node]];
        const ColumnView cells = rows.predictor(m_nodes[node].predictor);
        const std::string separator = line.predictors.empty() ? "" : ", ";
        line.name += separator + cells.attribute().name;
        line.value += separator + cells.cellText(row);
        line.predictors.push_back(m_nodes[node].predictor);
        if (given == missingCode)
            continue;
        const double* logs = &m_logTables[node][entry(node, given, bins[node][0])];
        line.evidence.assign(logs, logs + m_logPrior.size());
        if (const auto parent = m_nodes[node].parent)
            line.name = phrase("%1 given %2", line.name, rows.predictor(m_nodes[*parent].predictor).attribute().name);
    }
    std::erase_if(lines, [](const Contribution& line) { return line.predictors.empty(); });
    std::ranges::sort(lines, {}, &Contribution::predictors);
    return Explanation{m_logPrior, std::move(lines)};
}

Json TanModel::state() const
{
    Json nodes = Json::array();
    for (const TanNode& node : m_nodes) {
        nodes.push_back({{"predictor", node.predictor},
                         {"bins", node.binning.toJson()},
                         {"parent", node.parent ? Json(*node.parent) : Json()},
                         {"table", node.table}});
    }
    return {{"prior", m_logPrior}, {"nodes", std::move(nodes)}};
}

ModelPtr TanModel::load(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    requireStored(state.at("nodes").is_array() && state["nodes"].size() <= schema->predictors.size(), "nodes");
    std::vector<TanNode> nodes;
    for (const Json& stored : state["nodes"]) {
        const std::size_t predictor = storedIndex(stored.at("predictor"), schema->predictors.size());
        TanNode node{predictor, Binning::fromJson(stored.at("bins"), *schema->predictors[predictor])};
        if (!stored.at("parent").is_null())
            node.parent = storedIndex(stored["parent"], nodes.size());
        const std::size_t given = node.parent ? nodes[*node.parent].binning.binCount() : 1;
        node.table = storedNumbers(stored.at("table"), given * node.binning.binCount() * schema->classCount());
        requireStored(!node.table.empty() && std::ranges::min(node.table) >= leastChance &&
                          std::ranges::max(node.table) <= 1,
                      "probability");
        nodes.push_back(std::move(node));
    }
    return std::make_shared<TanModel>(storedNumbers(state.at("prior"), schema->classCount()), std::move(nodes));
}

} // namespace thymus
