#include "core/network/columns.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

/// The distinct numbers as states, if there are at most `limit`.
std::vector<std::string> fewNumbers(const ColumnView& cells, std::size_t limit)
{
    std::set<double> values;
    for (std::size_t row = 0; row < cells.size() && values.size() <= limit; ++row) {
        if (!cells.isMissing(row))
            values.insert(cells.number(row));
    }
    std::vector<std::string> states;
    if (values.size() <= limit && cells.attribute().type == ColumnType::Numeric)
        std::ranges::transform(values, std::back_inserter(states), formatNumber);
    return states;
}

std::optional<std::size_t> firstUnmatched(const ColumnView& cells, std::span<const State> states)
{
    for (std::size_t row = 0; row < states.size(); ++row) {
        if (states[row] == unknownState && !cells.isMissing(row))
            return row;
    }
    return std::nullopt;
}

void chooseCuts(NetworkNode& node, const DataView& rows, std::size_t predictor, const RunContext& context)
{
    node.cuts = cutsInNames(node.states);
    // The class is read as labels even if they are numbers, and labels have no frequencies to cut by.
    if (!node.cuts.empty() || !rows.predictor(predictor).isNumeric())
        return;
    node.cuts = findCuts(rows, predictor, CutMethod::Frequency, static_cast<int>(node.states.size()));
    context.warn(
        phrase("The numbers of %1 were cut into ranges of equal frequency, which from low to high stand for %2.",
               node.name, listedBriefly(node.states)));
}

std::vector<State> readNode(NetworkNode& node, const DataView& rows, std::size_t predictor, const RunContext& context)
{
    const ColumnView cells = rows.predictor(predictor);
    std::vector<State> states = StateReader(node, cells.attribute()).statesOf(cells);
    // States that are numbers themselves are meant to match, so a stray number is a mistake and not a range.
    const bool spellsNumbers = std::ranges::all_of(node.states, [](auto& state) { return !!parseNumber(state); });
    if (!spellsNumbers && firstUnmatched(cells, states)) {
        chooseCuts(node, rows, predictor, context);
        states = StateReader(node, cells.attribute()).statesOf(cells);
    }
    return states;
}

Network nodesOfColumns(const DataView& rows, int bins, const RunContext& context)
{
    constexpr std::size_t fewestAsRanges = 6;
    std::vector<NetworkNode> nodes(rows.predictorCount());
    parallelFor(nodes.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        const ColumnView cells = rows.predictor(predictor);
        nodes[predictor].name = cells.attribute().name;
        if (cells.isNumeric())
            nodes[predictor].states = fewNumbers(cells, std::max<std::size_t>(bins, fewestAsRanges - 1));
        if (nodes[predictor].states.empty())
            nodes[predictor] =
                nodeOfBins(cells.attribute(), Binning::fit(rows, predictor, {CutMethod::Frequency, bins}));
    });
    std::erase_if(nodes, [&](const NetworkNode& node) {
        const bool unfit = node.states.empty() || node.states.size() > maxNodeStates;
        if (unfit) {
            context.warn(phrase("%1 is left out of the network: it has %2 labels, and a node has 1 to %3 states.",
                                node.name, node.states.size(), maxNodeStates));
        }
        return unfit;
    });
    const Arcs none(nodes.size());
    return Network{{}, std::move(nodes)}.withArcs(none);
}

ColumnPtr columnOfStates(const NetworkNode& node, const std::vector<State>& states)
{
    return std::make_shared<const Column>(Attribute{node.name, ColumnType::Nominal, node.states, true},
                                          Buffer<Code>(states.begin(), states.end()));
}

} // namespace

DataView networkRows(const Dataset& table, const Network& network, const std::vector<std::string>& hidden)
{
    std::vector<bool> used(table.columnCount());
    for (const NetworkNode& node : network.nodes) {
        if (const auto column = table.find(node.name); column && !findName(hidden, node.name))
            used[*column] = true;
    }
    Schema schema{{}, std::make_shared<const Attribute>(Attribute{"", ColumnType::Nominal, {""}})};
    std::vector<Code> labels(table.rowCount());
    std::vector<ColumnPtr> columns;
    for (std::size_t index = 0; index < table.columnCount(); ++index) {
        const ColumnPtr& column = table.columns()[index];
        if (table.role(index) == Role::Class) {
            schema.target = column->sharedAttribute();
            std::ranges::copy(column->codes(), labels.begin());
        }
        if (used[index] || table.role(index) != Role::Ignored) {
            columns.push_back(column);
            schema.predictors.push_back(column->sharedAttribute());
        }
    }
    return {std::make_shared<const Schema>(std::move(schema)),
            std::move(columns),
            std::move(labels),
            {table.weights().begin(), table.weights().end()}};
}

std::vector<std::optional<std::size_t>> columnsOfNodes(const Network& network, const Schema& schema)
{
    std::vector<std::optional<std::size_t>> matches(network.size());
    std::vector<bool> taken(schema.predictors.size());
    const auto matchBy = [&](const auto& keyOf) {
        std::multimap<std::string, std::size_t> free;
        for (std::size_t predictor = 0; predictor < taken.size(); ++predictor) {
            if (!taken[predictor])
                free.emplace(keyOf(schema.predictors[predictor]->name), predictor);
        }
        for (std::size_t node = 0; node < network.size(); ++node) {
            const auto& key = keyOf(network.nodes[node].name);
            if (!matches[node] && free.count(key) == 1) {
                matches[node] = free.extract(key).mapped();
                taken[*matches[node]] = true;
            }
        }
    };
    matchBy(std::identity());
    matchBy(looseName);
    return matches;
}

NetworkNode nodeOfBins(const Attribute& attribute, const Binning& binning)
{
    return {.name = attribute.name, .states = binning.binNames(attribute), .cuts = binning.cuts()};
}

ObservedNetwork observe(Network network, const DataView& rows, const RunContext& context)
{
    const auto predictors = columnsOfNodes(network, rows.schema());
    Observations observed{std::vector<std::vector<State>>(network.size()),
                          {rows.weights().begin(), rows.weights().end()}};
    parallelFor(network.size(), [&](std::size_t node) {
        context.throwIfStopped();
        observed.columns[node] = predictors[node] ? readNode(network.nodes[node], rows, *predictors[node], context)
                                                  : std::vector(rows.rowCount(), unknownState);
    });
    for (std::size_t node = 0; node < network.size(); ++node) {
        if (!predictors[node])
            continue;
        const ColumnView cells = rows.predictor(*predictors[node]);
        if (const auto row = firstUnmatched(cells, observed.columns[node])) {
            throw Error(phrase("Row %1 has \"%2\" for %3, which is not one of that node's states (%4). Correct the "
                               "cell, mark it as missing, or add the state.",
                               rows.sourceRows()[*row] + 1, cells.cellText(*row), network.nodes[node].name,
                               listedBriefly(network.nodes[node].states)));
        }
    }
    return {std::move(network), std::move(observed)};
}

std::vector<std::string> hiddenNodes(const ObservedNetwork& observed)
{
    std::vector<std::string> names;
    for (std::size_t node = 0; node < observed.network.size(); ++node) {
        if (observed.rows.isHidden(node))
            names.push_back(observed.network.nodes[node].name);
    }
    return names;
}

ObservedNetwork observeTable(const Network& network, const Dataset& table, const std::vector<std::string>& setAside,
                             const RunContext& context)
{
    const DataView rows = networkRows(table, network, setAside);
    const Schema& schema = rows.schema();
    ObservedNetwork observed = observe(network, rows, context);
    const std::vector<std::string> hidden = hiddenNodes(observed);
    if (hidden.size() == observed.network.size()) {
        throw Error(phrase("No column has values for a node of the network. The nodes are %1; the columns are %2.",
                           listedBriefly(hidden), listedBriefly(schema.predictorNames())));
    }
    std::vector<std::string> unused = schema.predictorNames();
    for (const auto& predictor : columnsOfNodes(observed.network, schema)) {
        if (predictor)
            unused[*predictor].clear();
    }
    std::erase(unused, "");
    if (!hidden.empty() && !unused.empty()) {
        context.warn(phrase("These nodes are hidden: %1. If one of the unused columns (%2) belongs to them, give it "
                            "the node's name.",
                            listedBriefly(hidden), listedBriefly(unused)));
    }
    return observed;
}

ObservedNetwork networkOfTable(const Dataset& table, int bins, StructureOptions options, const RunContext& context)
{
    const DataView rows = networkRows(table);
    ObservedNetwork observed = observe(nodesOfColumns(rows, bins, context), rows, context);
    if (observed.network.nodes.empty())
        throw Error(phrase("No column can be a node of a network."));
    if (table.classIndex() && options.structure != Structure::Free)
        options.classNode = observed.network.nodeNamed(rows.schema().target->name);
    observed.network = learnStructure(observed.network, observed.rows, options, context);
    return observed;
}

Dataset tableOfRows(const Network& network, const Observations& rows)
{
    std::vector<ColumnPtr> columns(network.size());
    std::ranges::transform(network.nodes, rows.columns, columns.begin(), columnOfStates);
    return {std::move(columns), std::vector(network.size(), Role::Predictor)};
}

Dataset tableOfInferred(const Network& network, const InferredCells& cells)
{
    std::vector<ColumnPtr> columns;
    for (std::size_t node = 0; node < network.size(); ++node) {
        columns.push_back(columnOfStates(network.nodes[node], cells.rows.columns[node]));
        const std::vector<float>& chances = cells.chances[node];
        if (std::ranges::all_of(chances, [](float chance) { return std::isnan(chance); }))
            continue;
        Buffer<double> rounded(chances.size());
        std::ranges::transform(chances, rounded.begin(), [](double chance) { return std::round(chance * 1e6) / 1e6; });
        columns.push_back(
            std::make_shared<const Column>(Attribute{"p(" + network.nodes[node].name + ')'}, std::move(rounded)));
    }
    const std::vector roles(columns.size(), Role::Predictor);
    return {std::move(columns), roles};
}

} // namespace thymus
