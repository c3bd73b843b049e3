#include "core/network/em.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/network/editing.h"
#include "core/network/inference.h"
#include "core/network/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// The E step. Rows in which everything is known are counted once, and need no inference.
class Expectation {
public:
    Expectation(const Network& network, const Observations& rows)
    {
        const std::vector<RowIndex> incomplete = rows.incompleteRows();
        std::vector<RowIndex> complete;
        for (RowIndex row = 0, next = 0; row < rows.rowCount(); ++row) {
            if (next < incomplete.size() && incomplete[next] == row)
                ++next;
            else
                complete.push_back(row);
        }
        m_known = incomplete.empty() ? countFamilies(network, rows) : countFamilies(network, rows.subset(complete));
        m_open = rows.subset(incomplete).merged();
        if (m_open.rowCount() > 0)
            m_tree = std::make_shared<const JunctionTree>(network);
        for (const std::vector<double>& table : m_known)
            m_tableCells += table.size();
    }

    bool needsInference() const { return m_tree != nullptr; }
    std::size_t tableCells() const { return m_tableCells; }

    /// Returns the log likelihood.
    double run(const Network& network, FamilyCounts& counts, const RunContext& context) const
    {
        counts = m_known;
        double logLikelihood = 0;
        for (std::size_t node = 0; node < counts.size(); ++node) {
            for (std::size_t cell = 0; cell < counts[node].size(); ++cell) {
                if (counts[node][cell] > 0)
                    logLikelihood += counts[node][cell] * std::log(network.nodes[node].table[cell]);
            }
        }
        return m_tree ? logLikelihood + addOpenRows(network, counts, context) : logLikelihood;
    }

private:
    double addOpenRows(const Network& network, FamilyCounts& counts, const RunContext& context) const
    {
        // Each block has counts of its own, so large tables get fewer blocks.
        const std::size_t mostBlocks = std::clamp<std::size_t>(maxTableCells / (m_tableCells + 1), 1, 64);
        const std::size_t blockRows = 128 * blockCount(m_open.rowCount(), 128 * mostBlocks);
        std::vector<FamilyCounts> parts(blockCount(m_open.rowCount(), blockRows));
        std::vector<double> sums(parts.size());
        const Inference inference(m_tree, network);
        parallelBlocks(m_open.rowCount(), blockRows, [&](std::size_t begin, std::size_t end) {
            FamilyCounts& part = parts[begin / blockRows];
            for (const std::vector<double>& table : m_known)
                part.emplace_back(table.size());
            sums[begin / blockRows] = inference.addExpectedCounts({m_open, begin, end}, part, context);
        });
        for (const FamilyCounts& part : parts) {
            for (std::size_t node = 0; node < counts.size(); ++node)
                std::ranges::transform(counts[node], part[node], counts[node].begin(), std::plus());
        }
        return std::accumulate(sums.begin(), sums.end(), 0.0);
    }

    FamilyCounts m_known;
    Observations m_open;
    std::shared_ptr<const JunctionTree> m_tree;
    std::size_t m_tableCells = 0;
};

struct EmStart {
    Network network;
    FamilyCounts counts = {};
    double logLikelihood = 0;
    /// What EM raises: the log likelihood plus alpha times the sum of the logs of all probabilities.
    double objective = 0;
    int iterations = 0;
    bool converged = false;

    void expect(const Expectation& expectation, double alpha, const RunContext& context)
    {
        logLikelihood = expectation.run(network, counts, context);
        objective = logLikelihood;
        for (const NetworkNode& node : network.nodes) {
            for (std::size_t cell = 0; alpha > 0 && cell < node.table.size(); ++cell)
                objective += alpha * std::log(node.table[cell]);
        }
    }
};

/// Numbered from 1.
std::size_t firstImpossibleRow(const Network& network, const Observations& rows, const RunContext& context)
{
    const auto logChances = Inference(network).posteriors({rows, 0, rows.rowCount()}, {}, {}, context);
    return std::ranges::find_if(logChances, [](double value) { return std::isinf(value); }) - logChances.begin() + 1;
}

/// EM can never leave a zero, so a start that rules out a row is moved a little towards uniform.
void admitEveryRow(EmStart& start, const Observations& rows, const EmOptions& options, const RunContext& context)
{
    const std::size_t row = firstImpossibleRow(start.network, rows, context);
    if (options.iterations == 0)
        throw Error(phrase("Row %1 is impossible: the network gives it probability 0.", row));
    context.warn(
        phrase("Row %1 has probability 0 under the starting tables, so their zeros were raised slightly.", row));
    FamilyCounts tables;
    for (const NetworkNode& node : start.network.nodes)
        tables.push_back(node.table);
    estimateTables(start.network, tables, 1e-4);
}

/// Where many rows show each whole family, they fix the tables so nearly that all starts climb the same peak.
std::size_t usualStartCount(const Network& network, const Observations& rows)
{
    constexpr double rowsPerCell = 10;
    for (std::size_t node = 0; node < network.size(); ++node) {
        if (rows.isHidden(node))
            return 10;
    }
    const auto isWellSeen = [](const std::vector<double>& counts) {
        return std::accumulate(counts.begin(), counts.end(), 0.0) >= rowsPerCell * static_cast<double>(counts.size());
    };
    return std::ranges::all_of(countFamilies(network, rows), isWellSeen) ? 1 : 3;
}

std::vector<EmStart> makeStarts(const Network& network, const Observations& rows, const Expectation& expectation,
                                const EmOptions& options, const RunContext& context)
{
    std::size_t count = 1;
    if (expectation.needsInference() && options.iterations > 0)
        count = options.restarts > 0 ? options.restarts : usualStartCount(network, rows);
    if (count * expectation.tableCells() > 8 * maxTableCells)
        throw Error(phrase("The tables are too large for %1 starts at once. Use fewer restarts.", count));

    std::vector<EmStart> starts(count, {network});
    parallelFor(count, [&](std::size_t index) {
        EmStart& start = starts[index];
        if (index > 0) {
            Random random(context.child(index).seed());
            randomiseTables(start.network, random);
        }
        start.expect(expectation, options.alpha, context);
        if (std::isinf(start.logLikelihood) && (expectation.needsInference() || options.iterations == 0)) {
            admitEveryRow(start, rows, options, context);
            start.expect(expectation, options.alpha, context);
        }
    });
    return starts;
}

TraceLayout emTraceLayout(std::size_t starts)
{
    TraceLayout layout;
    layout.stepKey = "iteration";
    layout.stepLabel = phrase("Iteration");
    layout.valueLabel = phrase("Log likelihood");
    layout.hint = phrase("Higher is better. Starts that end at the same log likelihood found equally good tables.");
    layout.series.push_back({"best", phrase("Best start")});
    for (std::size_t start = 1; start <= starts; ++start)
        layout.series.push_back({"start" + std::to_string(start), phrase("Start %1", start), TraceSeries::Style::Thin});
    return layout;
}

void recordStarts(const std::vector<EmStart>& starts, int iteration, const RunContext& context)
{
    if (!context.trace())
        return;
    const auto shown = [](double value) { return std::isfinite(value) ? value : missingNumber; };
    TracePoint point;
    point.step = iteration;
    point.values.push_back(shown(std::ranges::max_element(starts, {}, &EmStart::logLikelihood)->logLikelihood));
    for (const EmStart& start : starts)
        point.values.push_back(start.iterations == iteration ? shown(start.logLikelihood) : missingNumber);
    context.trace()->add(std::move(point));
}

double tableDistance(const Network& a, const Network& b)
{
    double sum = 0;
    for (std::size_t node = 0; node < a.size(); ++node) {
        const std::vector<double>& table = a.nodes[node].table;
        sum = std::inner_product(table.begin(), table.end(), b.nodes[node].table.begin(), sum, std::plus(),
                                 [](double x, double y) { return (x - y) * (x - y); });
    }
    return sum;
}

/// The data cannot tell which state of a hidden node is "yes". Swaps states while that brings the tables closer
/// to those that the user gave.
void alignHiddenStates(Network& learned, const Network& given, std::size_t node, const RunContext& context)
{
    constexpr std::size_t mostStates = 12;
    const std::vector<std::string>& states = given.nodes[node].states;
    for (bool improved = states.size() <= mostStates; std::exchange(improved, false);) {
        for (std::size_t a = 0; a < states.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                context.throwIfStopped();
                std::vector<State> sources(states.size());
                std::iota(sources.begin(), sources.end(), State{0});
                std::swap(sources[a], sources[b]);
                Network swapped = withStates(learned, node, states, sources);
                swapped.nodes[node].cuts = given.nodes[node].cuts;
                if (tableDistance(swapped, given) < tableDistance(learned, given) - 1e-9) {
                    learned = std::move(swapped);
                    improved = true;
                }
            }
        }
    }
}

} // namespace

void EmOptions::declare(Parameters& parameters)
{
    parameters.integer(restarts,
                       {"restarts", phrase("Starts"),
                        phrase("The first start is the present tables and the others are random. 0 chooses: 10 if a "
                               "node is hidden, 3 if few rows show a node with all its parents, and otherwise 1.")},
                       0, maxRestarts);
    parameters.integer(
        iterations, {"iterations", phrase("Iterations"), phrase("The maximum number of EM iterations for each start.")},
        0, maxIterations);
    parameters.real(tolerance,
                    {"tolerance", phrase("Tolerance"),
                     phrase("A start ends when a step gains less log likelihood than this for each row.")},
                    0, 1);
    parameters.real(alpha,
                    {"alpha", phrase("Smoothing"), phrase("Added to every count. 0 is maximum likelihood."), "α"}, 0,
                    maxAlpha);
}

std::string EmResult::summary() const
{
    const std::string value = formatFixed(logLikelihood, 3);
    if (converged && iterations == 1 && logLikelihoods.size() == 1)
        return phrase("Log likelihood %1, in one step.", value);
    const std::string start = phrase("start %1 of %2", keptStart + 1, logLikelihoods.size());
    return converged
               ? phrase("Log likelihood %1: %2 converged at iteration %3.", value, start, iterations)
               : phrase("Log likelihood %1: %2 stopped at iteration %3, before converging.", value, start, iterations);
}

EmResult learnTables(const Network& network, const Observations& rows, const EmOptions& options,
                     const RunContext& context)
{
    context.throwIfStopped();
    const Expectation expectation(network, rows);
    std::vector<EmStart> starts = makeStarts(network, rows, expectation, options, context);
    if (context.trace())
        context.trace()->begin(emTraceLayout(starts.size()));
    recordStarts(starts, 0, context);

    const double leastGain = options.tolerance * rows.totalWeight();
    for (int iteration = 1; iteration <= options.iterations; ++iteration) {
        parallelFor(starts.size(), [&](std::size_t index) {
            EmStart& start = starts[index];
            if (start.converged)
                return;
            const double before = start.objective;
            estimateTables(start.network, start.counts, options.alpha);
            start.expect(expectation, options.alpha, context);
            start.iterations = iteration;
            start.converged = !expectation.needsInference() || (leastGain > 0 && start.objective - before < leastGain);
        });
        recordStarts(starts, iteration, context);
        context.reportProgress(static_cast<double>(iteration) / options.iterations);
        if (context.shouldWrapUp() || std::ranges::all_of(starts, &EmStart::converged))
            break;
    }

    const auto best = std::ranges::max_element(starts, {}, &EmStart::logLikelihood);
    EmResult result{std::move(best->network), best->logLikelihood, best->iterations, best->converged,
                    static_cast<std::size_t>(best - starts.begin())};
    for (const EmStart& start : starts)
        result.logLikelihoods.push_back(start.logLikelihood);
    for (std::size_t node = 0; result.keptStart > 0 && node < network.size(); ++node) {
        if (rows.isHidden(node))
            alignHiddenStates(result.network, network, node, context);
    }
    return result;
}

} // namespace thymus
