#include "app/commands/commands.h"
#include "app/commands/read_arguments.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/output/dataset_writer.h"
#include "core/io/table_reader.h"
#include "core/network/columns.h"
#include "core/network/em.h"
#include "core/network/files/network_file.h"
#include "core/network/node_table.h"
#include "core/network/sampling.h"
#include "core/network/structure.h"
#include "core/report/point_files.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

using Need = Command::Need;

struct NetworkArguments {
    std::string network;
    std::string data;
    std::string output;
    ReadOptions reading;

    EmOptions em;
    std::string trace;
    std::string inferred;

    std::string method = "hill";
    int parents = 3;
    int bins = defaultNodeBins;

    std::string target;
    std::vector<std::string> given;

    int rows = 0;
    double missing = 0;
    std::vector<std::string> hidden;
};

void checkLearningOutputs(const NetworkArguments& arguments)
{
    requireNetworkFile(arguments.output);
    checkOutputPath(arguments.output, arguments.data);
    checkOutputPath(arguments.trace, arguments.data, {".csv"});
    checkOutputPath(arguments.inferred, arguments.data, {".csv", ".arff", ".xlsx"});
}

/// Runs EM, writes all that was asked for, and prints how it went.
void learnAndWrite(const ObservedNetwork& observed, const NetworkArguments& arguments, const Invocation& call)
{
    TraceRecorder recorder;
    const RunContext context = call.context().withTrace(arguments.trace.empty() ? nullptr : &recorder);
    const EmResult result = learnTables(observed.network, observed.rows, arguments.em, context);
    if (!arguments.trace.empty())
        writeTraceCsv(arguments.trace, recorder.snapshot());
    if (!arguments.inferred.empty()) {
        const InferredCells cells = inferCells(result.network, observed.rows, context);
        writeDataset(arguments.inferred, tableOfInferred(result.network, cells), context);
    }
    writeNetwork(arguments.output, result.network);

    const std::vector<std::string> hidden = hiddenNodes(observed);
    if (call.wantsJson()) {
        call.printJson({{"log_likelihood", result.logLikelihood},
                        {"iterations", result.iterations},
                        {"converged", result.converged},
                        {"starts", result.logLikelihoods},
                        {"hidden", hidden},
                        {"nodes", result.network.size()},
                        {"arcs", result.network.arcCount()}});
        return;
    }
    if (!hidden.empty())
        call.print(phrase("Hidden, since no row has a value for them: %1.", listedBriefly(hidden)) + '\n');
    call.print(result.summary() + '\n');
    call.print(phrase("Saved %1 nodes and %2 arcs to %3.", result.network.size(), result.network.arcCount(),
                      arguments.output) +
               '\n');
}

/// Passes on every finding but the doubt about which column is the class.
Dataset readWithoutNeedOfClass(const std::string& path, const ReadOptions& options, const RunContext& context)
{
    const LoadedTable table = readTable(path, options, context.withOwnWarnings());
    for (const Finding& finding : table.findings) {
        if (finding.fix.option != "class")
            context.warn(phrase("%1: %2", path, finding.text));
    }
    return table.dataset;
}

void runNetworkLearn(const NetworkArguments& arguments, const Invocation& call)
{
    checkLearningOutputs(arguments);
    const Network network = readNetwork(arguments.network);
    // A state such as "None" is a value here, whatever it means in other files.
    ReadOptions reading = arguments.reading;
    for (const NetworkNode& node : network.nodes) {
        std::ranges::copy_if(node.states, std::back_inserter(reading.notMissing), [&](const std::string& state) {
            return std::ranges::count(arguments.reading.missing, state) == 0;
        });
    }
    const Dataset table = readWithoutNeedOfClass(arguments.data, reading, call.context());
    ObservedNetwork observed;
    try {
        observed = observeTable(network, table, reading.ignored, call.context());
    } catch (const Error& error) {
        throw Error(phrase("%1: %2", arguments.data, error.what()));
    }
    learnAndWrite(observed, arguments, call);
}

void runNetworkStructure(const NetworkArguments& arguments, const Invocation& call)
{
    checkLearningOutputs(arguments);
    const std::map<std::string, Structure> structures{{"none", Structure::None},
                                                      {"naive", Structure::NaiveBayes},
                                                      {"tan", Structure::Tan},
                                                      {"augmented", Structure::Augmented},
                                                      {"hill", Structure::Free}};
    const Dataset table = arguments.method == "hill"
                              ? readWithoutNeedOfClass(arguments.data, arguments.reading, call.context())
                              : readTable(arguments.data, arguments.reading, call.context()).dataset;
    const StructureOptions options{.structure = structures.at(arguments.method),
                                   .maxParents = static_cast<std::size_t>(arguments.parents)};
    ObservedNetwork observed = networkOfTable(table, arguments.bins, options, call.context());
    observed.network.name = std::filesystem::path(arguments.data).stem().string();
    learnAndWrite(observed, arguments, call);
}

NodeEvidence evidenceFrom(const Network& network, const std::vector<std::string>& assignments)
{
    NodeEvidence evidence(network.size(), unknownState);
    for (const std::string& assignment : assignments) {
        // Either side may hold "=" itself, as in Age=>=65.
        std::size_t split = assignment.find('=');
        for (const NetworkNode& node : network.nodes)
            split = assignment.starts_with(node.name + '=') ? std::max(split, node.name.size()) : split;
        if (split == std::string::npos)
            throw UsageError(phrase("--given takes NODE=STATE, not \"%1\".", assignment));
        const std::size_t node = network.nodeNamed(assignment.substr(0, split));
        const State state = stateSpelled(network.nodes[node], assignment.substr(split + 1));
        if (evidence[node] != unknownState && evidence[node] != state)
            throw Error(phrase("This evidence is impossible: %1 is given two states.", network.nodes[node].name));
        evidence[node] = state;
    }
    return evidence;
}

void runNetworkQuery(const NetworkArguments& arguments, const Invocation& call)
{
    const Network network = readNetwork(arguments.network);
    const NodeEvidence evidence = evidenceFrom(network, arguments.given);
    const std::size_t target = network.nodeNamed(arguments.target);
    const std::vector<double> posterior = queryNetwork(network, target, evidence);
    const NetworkNode& node = network.nodes[target];
    Json chances = Json::object();
    std::vector<std::vector<std::string>> lines{{node.name, phrase("probability")}};
    for (std::size_t state = 0; state < posterior.size(); ++state) {
        chances[node.states[state]] = posterior[state];
        lines.push_back({node.states[state], formatFixed(posterior[state], 6)});
    }
    if (call.wantsJson())
        call.printJson({{"target", node.name}, {"posterior", std::move(chances)}});
    else
        call.print(alignedTable(lines));
}

void runNetworkSample(const NetworkArguments& arguments, const Invocation& call)
{
    checkOutputPath(arguments.output, arguments.network, {".csv", ".arff", ".xlsx"});
    const Network network = readNetwork(arguments.network);
    std::vector roles(network.size(), Role::Predictor);
    for (const std::string& name : arguments.hidden)
        roles[network.nodeNamed(name)] = Role::Ignored;
    const Dataset table = tableOfRows(network, sampleRows(network, arguments.rows, arguments.missing, call.context()));
    writeDataset(arguments.output, table.withRoles(roles), call.context());
    if (call.wantsJson())
        call.printJson({{"rows", arguments.rows}});
    else
        call.print(phrase("Saved %1 rows to %2.", arguments.rows, arguments.output) + '\n');
}

void runNetworkTables(const NetworkArguments& arguments, const Invocation& call)
{
    checkOutputPath(arguments.output, arguments.network, {".csv", ".xlsx", ".tex", ".md", ".html"});
    if (arguments.target.empty() && !arguments.output.empty() && extensionOf(arguments.output) != ".xlsx")
        throw UsageError(phrase("Only .xlsx holds the tables of all nodes. Name one with --node."));
    const Network network = readNetwork(arguments.network);
    const std::vector<Table> tables = arguments.target.empty()
                                          ? nodeTables(network)
                                          : std::vector{nodeTable(network, network.nodeNamed(arguments.target))};
    if (!arguments.output.empty() && arguments.target.empty())
        writeTablesAsXlsx(arguments.output, tables);
    else if (!arguments.output.empty())
        writeTableFile(arguments.output, tables.front());
    Json list = Json::array();
    for (const Table& table : tables) {
        if (call.wantsJson())
            list.push_back({{"title", table.title}, {"header", table.header}, {"rows", table.rows}});
        else
            call.print(tableAsText(table) + '\n');
    }
    if (call.wantsJson())
        call.printJson({{"tables", std::move(list)}});
}

void runNetworkConvert(const NetworkArguments& arguments, const Invocation& call)
{
    checkOutputPath(arguments.output, {});
    const Network network = readNetwork(arguments.network);
    writeNetwork(arguments.output, network);
    if (call.wantsJson())
        call.printJson({{"nodes", network.size()}, {"arcs", network.arcCount()}});
    else
        call.print(phrase("Saved %1 nodes and %2 arcs to %3.", network.size(), network.arcCount(), arguments.output) +
                   '\n');
}

void addLearningOptions(const Command& command, NetworkArguments& arguments)
{
    command.text("DATA", arguments.data, phrase("The table to learn from"), Need::Required);
    command.output("-o,--output", arguments.output, phrase("The network to write: .bif or .xml"), Need::Required);
    command.integer("--restarts", arguments.em.restarts, 1, EmOptions::maxRestarts,
                    phrase("Starts of EM, the first from the given tables; 10 if a node is hidden, otherwise 3 or 1"));
    command.integer("--iterations", arguments.em.iterations, 0, EmOptions::maxIterations,
                    phrase("The most steps for each start"));
    command.real("--tolerance", arguments.em.tolerance, 0, 1e6,
                 phrase("Stop when a step gains less than this for each row"));
    command.real("--alpha", arguments.em.alpha, 0, EmOptions::maxAlpha, phrase("Added to every count"));
    command.output("--trace", arguments.trace, phrase("Write each start's log likelihood by step to this CSV file"));
    command.output("--inferred", arguments.inferred,
                   phrase("Write the rows with every missing cell filled by its likeliest state"));
    addReadOptions(command, arguments.reading);
}

} // namespace

void addNetworkCommand(const Command& program)
{
    const auto arguments = std::make_shared<NetworkArguments>();
    const Command group = program.subcommand("network", phrase("Learn, query and sample Bayesian networks"));
    const auto add = [&](const std::string& name, const std::string& help, auto run) {
        const Command command = group.subcommand(name, help);
        if (name != "structure")
            command.text("NET", arguments->network, phrase("A BIF or XMLBIF file"), Need::Required);
        command.onRun([arguments, run](const Invocation& call) { run(*arguments, call); });
        return command;
    };

    addLearningOptions(
        add("learn", phrase("Learn a network's tables by EM; a node with no column is hidden"), runNetworkLearn),
        *arguments);

    const Command structure = add("structure", phrase("Learn both arcs and tables from a table"), runNetworkStructure);
    structure.choice(
        "--method", arguments->method, {"hill", "augmented", "tan", "naive", "none"},
        phrase("Hill climbing on BIC (the default), the same on top of naive Bayes, TAN, naive Bayes, or no arcs"));
    structure.integer("--parents", arguments->parents, 1, 8, phrase("The most parents of a node, in hill climbing"));
    structure.integer("--bins", arguments->bins, 2, 100, phrase("Ranges for each numeric column"));
    addLearningOptions(structure, *arguments);

    const Command query = add("query", phrase("Give a node's exact posterior"), runNetworkQuery);
    query.text("--target", arguments->target, phrase("The node to ask about"), Need::Required);
    query.list("--given", arguments->given, phrase("Evidence, as NODE=STATE; may be repeated"));

    const Command sample = add("sample", phrase("Generate sample data from a network"), runNetworkSample);
    sample.integer("--rows", arguments->rows, 1, 100'000'000, phrase("How many"), Need::Required);
    sample.output("-o,--output", arguments->output, phrase("The table to write: .csv, .arff or .xlsx"), Need::Required);
    sample.real("--missing", arguments->missing, 0, 1, phrase("The share of cells to leave empty, at random"));
    sample.list("--hide", arguments->hidden, phrase("A node to leave out; may be repeated"));

    const Command tables = add("tables", phrase("Show the conditional probability tables"), runNetworkTables);
    tables.text("--node", arguments->target, phrase("The node whose table to show; all nodes unless given"));
    tables.output("-o,--output", arguments->output,
                  phrase("Write them as .xlsx, or one node's also as .csv, .tex, .md or .html"));

    const Command convert = add("convert", phrase("Turn BIF into XMLBIF, or back"), runNetworkConvert);
    convert.output("-o,--output", arguments->output, phrase("The network to write: .bif or .xml"), Need::Required);
}

} // namespace thymus
