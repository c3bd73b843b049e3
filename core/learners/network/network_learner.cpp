#include "core/learners/network/network_learner.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/learners/bayes/class_census.h"
#include "core/learners/network/network_inputs.h"
#include "core/learners/network/network_model.h"
#include "core/learners/row_weights.h"
#include "core/math/softmax.h"
#include "core/network/em.h"
#include "core/network/files/network_file.h"
#include "core/network/structure.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

struct NetworkOptions {
    std::string file;
    bool keepTables = false;
    Structure structure = Structure::Augmented;
    int parents = 3;
    BinningOptions binning;
    EmOptions em{.iterations = 50, .tolerance = 1e-3, .alpha = 0.5};

    void declare(Parameters& parameters)
    {
        parameters.file(file, {"file", phrase("Network file"),
                               phrase("A BIF or XMLBIF file whose nodes are named as the columns. Without one, the "
                                      "structure is learned.")});
        parameters.flag(keepTables, {"keep", phrase("Keep the file's tables"),
                                     phrase("Use the file's probabilities instead of learning them from the rows.")});
        parameters.choice(
            structure,
            {"structure", phrase("Structure"), phrase("Without a file, hill climbing on BIC finds the arcs.")},
            {{Structure::Augmented, "augmented", phrase("Naive Bayes with further arcs")},
             {Structure::Free, "free", phrase("Any arcs")}});
        parameters.integer(
            parents,
            {"parents", phrase("Parents"), phrase("The maximum number of parents of a node, including the class.")}, 1,
            8);
        declareCuts(parameters, binning);
        em.declare(parameters);
    }
};

/// `observe`, and the class in its node.
ObservedNetwork observeWithClass(Network network, std::size_t classNode, const DataView& training,
                                 const RunContext& context)
{
    ObservedNetwork observed = observe(std::move(network), training, context);
    const NetworkNode& node = observed.network.nodes[classNode];
    const StateReader reader(node, *training.schema().target);
    std::ranges::transform(training.labels(), observed.rows.columns[classNode].begin(), [&](Code label) {
        const State state = reader.stateOfCode(label);
        return state == unknownState ? node.stateNamed(training.schema().classes()[label]) : state;
    });
    return observed;
}

void restoreClassShares(NetworkNode& classNode, const ScaledClasses& scaled)
{
    const ClassCensus census(scaled.rows());
    const std::vector<double> shifts = scaled.restored(std::vector<double>(scaled.rows().classCount()));
    for (std::size_t c = 0, state = 0; c < shifts.size(); ++c) {
        if (census.counts(c)) {
            classNode.table[state] = std::log(classNode.table[state]) + shifts[c];
            ++state;
        }
    }
    softmax(classNode.table);
}

class NetworkLearner : public Learner {
public:
    explicit NetworkLearner(NetworkOptions options) : m_options(std::move(options)) {}

    ModelPtr fit(const DataView& given, const RunContext& context) const override
    {
        context.throwIfStopped();
        const bool fromFile = !m_options.file.empty();
        // Only here is the class sure to have no parents, so that its table is the prior.
        const bool classIsRoot = !fromFile && m_options.structure == Structure::Augmented;
        const ScaledClasses scaled(given);
        const DataView training = classIsRoot ? scaled.rows() : withUsualScale(given);
        Network nodes = fromFile ? readNetwork(m_options.file) : nodesFor(training, context);
        const std::size_t classNode = fromFile ? nodes.nodeNamed(training.schema().target->name) : 0;
        ObservedNetwork observed = observeWithClass(std::move(nodes), classNode, training, context);
        Network& network = observed.network;
        EmOptions em = m_options.em;
        if (!fromFile) {
            network = learnStructure(network, observed.rows, searchFor(network), context);
            // Nothing is hidden, so the counted tables are already near the end.
            constexpr int enoughIterations = 5;
            em.restarts = std::max(em.restarts, 1);
            em.iterations = std::min(em.iterations, enoughIterations);
        }
        std::vector<std::string> notes{
            phrase("The network has %1 nodes and %2 arcs.", network.size(), network.arcCount())};
        if (const auto hidden = hiddenNodes(observed); !hidden.empty()) {
            notes.push_back(phrase("These nodes have no column, so they are hidden: %1.", listedBriefly(hidden)));
            context.warn(notes.back());
        }
        if (!fromFile || !m_options.keepTables)
            network = learnTables(network, observed.rows, em, context).network;
        if (classIsRoot && (given.isWeighted() || training.isWeighted()))
            restoreClassShares(network.nodes[classNode], scaled);
        return std::make_shared<NetworkModel>(std::move(network), classNode, training.schema(), std::move(notes));
    }

private:
    /// A row with gaps costs as much as the junction tree is large, so that stays within a few times naive Bayes's.
    StructureOptions searchFor(const Network& nodes) const
    {
        const std::vector<std::size_t> states = nodes.stateCounts();
        const std::size_t naiveCells = states.front() * std::accumulate(states.begin(), states.end(), std::size_t{0});
        return {m_options.structure, 0, static_cast<std::size_t>(m_options.parents), 4096 + 4 * naiveCells};
    }

    /// The class first.
    Network nodesFor(const DataView& training, const RunContext& context) const
    {
        constexpr std::size_t mostPredictors = 200;
        const Schema& schema = training.schema();
        const ClassCensus census(training);
        Network network{{}, {{schema.target->name, {}}}};
        for (std::size_t c = 0; c < schema.classCount(); ++c) {
            if (census.counts(c))
                network.nodes[0].states.push_back(schema.classes()[c]);
        }
        const std::vector<Binning> binnings = fitBinnings(training, m_options.binning, context);
        const std::vector<std::size_t> chosen = informativePredictors(training, binnings, mostPredictors, context);
        for (const std::size_t predictor : chosen)
            network.nodes.push_back(nodeOfBins(*schema.predictors[predictor], binnings[predictor]));
        if (std::ranges::count_if(binnings, [](auto& bins) { return bins.binCount() > 1; }) > std::ssize(chosen)) {
            context.warn(phrase("A learned network leaves out columns with hundreds of labels, and keeps the %1 most "
                                "informative of the others.",
                                mostPredictors));
        }
        return network.withArcs(Arcs(network.size()));
    }

    NetworkOptions m_options;
};

} // namespace

void addNetworkLearner(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "network",
        .name = phrase("Bayesian network"),
        .family = Family::Network,
        .summary = phrase("Learns which columns depend on which, or takes a network of your own from a file."),
        .citation = Citation{{"Heckerman, David", "Geiger, Dan", "Chickering, David M."},
                             "Learning Bayesian networks: the combination of knowledge and statistical data",
                             "Machine Learning 20, 197-243",
                             1995},
        .make =
            [](Parameters& parameters) {
                NetworkOptions options;
                options.declare(parameters);
                return std::make_shared<NetworkLearner>(std::move(options));
            },
    });
    catalogue.loaders["network"] = NetworkModel::load;
}

} // namespace thymus
