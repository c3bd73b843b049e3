#include "core/network/sampling.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <cmath>

namespace thymus {

std::size_t drawState(std::span<const double> chances, Random& random)
{
    double left = random.uniform();
    std::size_t drawn = 0;
    for (std::size_t state = 0; state < chances.size() && left >= 0; ++state) {
        drawn = chances[state] > 0 ? state : drawn;
        left -= chances[state];
    }
    return drawn;
}

Observations sampleRows(const Network& network, std::size_t count, double missingShare, const RunContext& context)
{
    if (count * network.size() > maxSampledCells) {
        throw Error(phrase("At most %1 rows can be generated at once from a network of %2 nodes.",
                           maxSampledCells / network.size(), network.size()));
    }
    const std::vector<std::size_t> order = network.order();
    Observations rows = Observations::unknown(network.size(), count);
    parallelBlocks(count, 4096, [&](std::size_t begin, std::size_t end) {
        Random random(deriveSeed(context.seed(), begin));
        for (const std::size_t index : order) {
            context.throwIfStopped();
            const NetworkNode& node = network.nodes[index];
            for (std::size_t row = begin; row < end; ++row) {
                std::size_t given = 0;
                for (const std::size_t parent : node.parents)
                    given = given * network.nodes[parent].states.size() + rows.columns[parent][row];
                rows.columns[index][row] = static_cast<State>(drawState(node.row(given), random));
            }
        }
        for (std::vector<State>& column : rows.columns) {
            for (std::size_t row = begin; missingShare > 0 && row < end; ++row)
                column[row] = random.uniform() < missingShare ? unknownState : column[row];
        }
    });
    return rows;
}

void randomiseTables(Network& network, Random& random)
{
    for (NetworkNode& node : network.nodes) {
        for (double& cell : node.table)
            cell = 1e-9 - std::log1p(-random.uniform());
        for (std::size_t row = 0; row < node.rowCount(); ++row)
            normalise(node.row(row));
    }
}

} // namespace thymus
