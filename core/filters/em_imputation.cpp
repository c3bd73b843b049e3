#include "core/filters/em_imputation.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/filters/column_filter.h"
#include "core/filters/imputation.h"
#include "core/math/softmax.h"
#include "core/network/columns.h"
#include "core/network/em.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// A wider table is split into groups of neighbouring columns, so that time grows in proportion to its width.
constexpr std::size_t columnsForEachNetwork = 100;
constexpr std::size_t rowsForImputation = 20'000;
constexpr std::size_t labelsForImputation = 100;

struct ImputedNode {
    std::size_t predictor = 0;
    bool filled = false;
    /// For each state, the mean of its numbers or the code of its label.
    std::vector<double> values;
};

/// One network over some of the predictors.
class ImputingNetwork {
public:
    ImputingNetwork(Network network, std::vector<ImputedNode> nodes)
        : m_network(std::move(network)), m_nodes(std::move(nodes)), m_inference(m_network)
    {
    }

    static ImputingNetwork fromJson(const Json& json, const Schema& schema)
    {
        Network network = Network::fromJson(json.at("network"));
        std::vector<ImputedNode> nodes;
        for (const NetworkNode& node : network.nodes) {
            const Json& stored = json.at("nodes").at(nodes.size());
            nodes.push_back({storedIndex(stored.at("predictor"), schema.predictors.size()),
                             stored.at("filled").get<bool>(), storedNumbers(stored.at("values"), node.states.size())});
            const Attribute& attribute = *schema.predictors[nodes.back().predictor];
            for (const double code : nodes.back().values)
                requireStored(attribute.isNumeric() ||
                                  (code >= 0 && code < static_cast<double>(attribute.labels.size())),
                              "label");
        }
        return {std::move(network), std::move(nodes)};
    }

    Json toJson() const
    {
        Json nodes = Json::array();
        for (const ImputedNode& node : m_nodes)
            nodes.push_back({{"predictor", node.predictor}, {"filled", node.filled}, {"values", node.values}});
        return {{"network", m_network.toJson()}, {"nodes", std::move(nodes)}};
    }

    /// Sets the replacement of each column that it fills and that has a gap.
    void fill(const DataView& rows, std::vector<ColumnPtr>& replacements) const
    {
        std::vector<std::size_t> gappy;
        std::vector<Buffer<double>> cells;
        std::vector<bool> open(rows.rowCount());
        for (std::size_t node = 0; node < m_nodes.size(); ++node) {
            const ColumnView column = rows.predictor(m_nodes[node].predictor);
            if (!m_nodes[node].filled || !hasMissingCell(column))
                continue;
            gappy.push_back(node);
            Buffer<double>& values = cells.emplace_back(rows.rowCount());
            for (std::size_t row = 0; row < values.size(); ++row) {
                values[row] = column.isMissing(row) ? missingNumber
                              : column.isNumeric()  ? column.number(row)
                                                    : column.code(row);
                open[row] = open[row] || column.isMissing(row);
            }
        }
        std::vector<RowIndex> openRows;
        for (RowIndex row = 0; row < open.size(); ++row) {
            if (open[row])
                openRows.push_back(row);
        }
        infer(rows, openRows, gappy, cells);
        for (std::size_t place = 0; place < gappy.size(); ++place) {
            const std::size_t predictor = m_nodes[gappy[place]].predictor;
            const auto& attribute = rows.schema().predictors[predictor];
            Buffer<double>& values = cells[place];
            replacements[predictor] =
                attribute->isNumeric()
                    ? std::make_shared<const Column>(attribute, std::move(values))
                    : std::make_shared<const Column>(attribute, Buffer<Code>(values.begin(), values.end()));
        }
    }

private:
    /// A number gets its posterior mean, and a label its likeliest value.
    void infer(const DataView& rows, std::span<const RowIndex> openRows, std::span<const std::size_t> gappy,
               std::vector<Buffer<double>>& cells) const
    {
        const DataView open = rows.subset(openRows);
        Observations observed{{}, std::vector(open.rowCount(), 1.0)};
        for (std::size_t node = 0; node < m_nodes.size(); ++node) {
            const ColumnView column = open.predictor(m_nodes[node].predictor);
            observed.columns.push_back(StateReader(m_network.nodes[node], column.attribute()).statesOf(column));
        }
        std::size_t width = 0;
        for (const std::size_t node : gappy)
            width += m_nodes[node].values.size();
        parallelBlocks(open.rowCount(), 256, [&](std::size_t begin, std::size_t end) {
            std::vector<double> chances((end - begin) * width);
            m_inference.posteriors({observed, begin, end}, gappy, chances, RunContext());
            const double* next = chances.data();
            for (const RowIndex row : openRows.subspan(begin, end - begin)) {
                for (std::size_t place = 0; place < gappy.size(); ++place) {
                    const ImputedNode& node = m_nodes[gappy[place]];
                    const std::span posterior(std::exchange(next, next + node.values.size()), node.values.size());
                    if (!std::isnan(cells[place][row]))
                        continue;
                    cells[place][row] =
                        rows.schema().predictors[node.predictor]->isNumeric()
                            ? std::inner_product(posterior.begin(), posterior.end(), node.values.begin(), 0.0)
                            : node.values[argMax(posterior)];
                }
            }
        });
    }

    Network m_network;
    std::vector<ImputedNode> m_nodes;
    Inference m_inference;
};

class FittedEmImputation : public FittedFilter {
public:
    explicit FittedEmImputation(std::vector<ImputingNetwork> networks) : m_networks(std::move(networks)) {}

    DataView apply(const DataView& rows) const override
    {
        std::vector<ColumnPtr> replacements(rows.predictorCount());
        for (const ImputingNetwork& network : m_networks)
            network.fill(rows, replacements);
        return rows.withPredictors(replacements);
    }

    void describe(ModelFormulas& /*formulas*/) const override
    {
        throw Error(phrase("Missing values that are filled in by EM cannot be exported. Fill them in by another "
                           "method, such as the median or mode, and train again."));
    }

    bool readsAllPredictors() const override { return true; }
    std::string kind() const override { return "em"; }

    Json state() const override
    {
        Json networks = Json::array();
        for (const ImputingNetwork& network : m_networks)
            networks.push_back(network.toJson());
        return {{"networks", std::move(networks)}};
    }

private:
    std::vector<ImputingNetwork> m_networks;
};

std::vector<double> valuesOfStates(const DataView& rows, std::size_t predictor, const Binning& binning)
{
    const ColumnView cells = rows.predictor(predictor);
    std::vector<double> values(binning.binCount());
    for (Code code = 0; code < std::ssize(cells.attribute().labels); ++code) {
        if (binning.binOfCode(code) != missingCode)
            values[binning.binOfCode(code)] = code;
    }
    std::vector<double> weights(values.size());
    for (std::size_t row = 0; cells.isNumeric() && row < cells.size(); ++row) {
        if (const Code bin = binning.binOf(cells, row); bin != missingCode && rows.weights()[row] > 0) {
            weights[bin] += rows.weights()[row];
            values[bin] = std::lerp(values[bin], cells.number(row), rows.weights()[row] / weights[bin]);
        }
    }
    return values;
}

ImputingNetwork learnImputingNetwork(const DataView& rows, std::vector<ImputedNode> nodes,
                                     const std::vector<Binning>& binnings, const RunContext& context)
{
    Network network;
    for (ImputedNode& node : nodes) {
        network.nodes.push_back(nodeOfBins(*rows.schema().predictors[node.predictor], binnings[node.predictor]));
        node.values = valuesOfStates(rows, node.predictor, binnings[node.predictor]);
    }
    const Observations observed = observe(network, rows, context).rows;
    network = learnStructure(network, observed, {.maxParents = 2, .maxCliqueCells = 1 << 13}, context);
    const EmOptions em{.restarts = 1, .iterations = 10, .tolerance = 1e-3, .alpha = 0.1};
    return {learnTables(network, observed, em, context).network, std::move(nodes)};
}

} // namespace

FittedFilterPtr fitEmImputation(const StepInput& input)
{
    const auto options = optionsByPredictor<ImputeOptions>(input);
    if (std::ranges::count(options, ImputeOptions::Method::Em, &ImputeOptions::method) == 0)
        return nullptr;

    const DataView rows = sampleOfRows(input.training, rowsForImputation, input.context.seed());
    // Finer ranges need more rows before BIC accepts an arc between them.
    const int bins = std::clamp(static_cast<int>(std::cbrt(rows.rowCount())), 2, 10);
    const std::vector<Binning> binnings = fitBinnings(rows, {CutMethod::Frequency, bins}, input.context);
    std::vector<std::vector<ImputedNode>> groups(1);
    for (std::size_t predictor = 0; predictor < binnings.size(); ++predictor) {
        if (binnings[predictor].binCount() < 2 || binnings[predictor].binCount() > labelsForImputation ||
            rows.schema().predictors[predictor]->isText())
            continue;
        if (groups.back().size() == columnsForEachNetwork)
            groups.emplace_back();
        groups.back().push_back({predictor, options[predictor].method == ImputeOptions::Method::Em, {}});
    }
    std::vector<ImputingNetwork> networks;
    for (std::vector<ImputedNode>& group : groups) {
        if (std::ranges::any_of(group, &ImputedNode::filled))
            networks.push_back(learnImputingNetwork(rows, std::move(group), binnings, input.context));
    }
    return std::make_shared<FittedEmImputation>(std::move(networks));
}

FittedFilterPtr loadEmImputation(const Json& state, const Schema& schema)
{
    requireStored(state.at("networks").is_array() && state["networks"].size() <= schema.predictors.size(), "networks");
    std::vector<ImputingNetwork> networks;
    for (const Json& network : state["networks"])
        networks.push_back(ImputingNetwork::fromJson(network, schema));
    return std::make_shared<FittedEmImputation>(std::move(networks));
}

} // namespace thymus
