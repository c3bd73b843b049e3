#include "core/learners/network/tan.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/bayes/class_census.h"
#include "core/learners/network/network_inputs.h"
#include "core/learners/network/tan_model.h"
#include "core/learners/row_weights.h"
#include "core/math/information.h"
#include "core/network/structure.h"

#include <algorithm>

namespace thymus {
namespace {

struct TanOptions {
    BinningOptions binning;
    double backOff = 5;

    void declare(Parameters& parameters)
    {
        declareCuts(parameters, binning);
        using Missing = BinningOptions::Missing;
        parameters.choice(
            binning.missing,
            {"missing", phrase("Missing values"), phrase("Skipping sums over all possible values of the cell.")},
            {{Missing::Skip, "skip", phrase("Skip")},
             {Missing::Impute, "impute", phrase("Fill in the mean or mode")},
             {Missing::OwnBin, "value", phrase("Count as a value")}});
        parameters.real(backOff,
                        {"backoff", phrase("Back-off"),
                         phrase("Each table starts with this many rows that behave as in naive Bayes. More helps "
                                "when rows are few."),
                         "N₀"},
                        0.001, 1e6);
    }
};

/// Parents come before their children.
std::vector<TanNode> chooseTree(const DataView& training, const std::vector<Binning>& binnings,
                                const RunContext& context)
{
    const DataView sample = sampleOfRows(training, maxSearchRows, context.seed());
    const std::vector<std::size_t> members = informativePredictors(sample, binnings, maxSearchNodes, context);
    std::vector<TanNode> nodes;
    if (!members.empty() && training.classCount() <= maxNodeStates) {
        Observations rows = Observations::unknown(members.size(), sample.rowCount());
        std::ranges::copy(sample.weights(), rows.weights.begin());
        std::vector<std::size_t> stateCounts(members.size());
        parallelFor(members.size(), [&](std::size_t node) {
            std::vector<Code> bins(sample.rowCount());
            binnings[members[node]].apply(sample.predictor(members[node]), bins);
            std::ranges::copy(bins, rows.columns[node].begin());
            stateCounts[node] = binnings[members[node]].binCount();
        });
        rows.columns.emplace_back(sample.labels().begin(), sample.labels().end());
        stateCounts.push_back(training.classCount());
        const auto parents = spanningTree(rows, stateCounts, members.size(), 0, context);

        const std::function<void(std::optional<std::size_t>, std::optional<std::size_t>)> addChildren =
            [&](std::optional<std::size_t> member, std::optional<std::size_t> place) {
                for (std::size_t child = 0; child < members.size(); ++child) {
                    if (parents[child] == member) {
                        nodes.push_back({members[child], binnings[members[child]], place});
                        addChildren(child, nodes.size() - 1);
                    }
                }
            };
        addChildren(std::nullopt, std::nullopt);
    }
    std::vector<bool> placed(binnings.size());
    for (const TanNode& node : nodes)
        placed[node.predictor] = true;
    for (std::size_t predictor = 0; predictor < binnings.size(); ++predictor) {
        if (!placed[predictor] && binnings[predictor].binCount() > 1)
            nodes.push_back({predictor, binnings[predictor]});
    }
    return nodes;
}

/// P(x | p, c) = (n + N0 P(x | c)) / (total + N0), where P(x | c) is the m-estimate. This is the paper's smoothing,
/// but towards naive Bayes rather than towards P(x).
std::vector<double> tanTable(const DataView& training, const TanNode& node, const TanNode* parent,
                             const ClassCensus& census, double backOff)
{
    const std::size_t width = node.binning.binCount();
    const std::size_t givens = parent ? parent->binning.binCount() : 1;
    std::vector<Code> bins(training.rowCount());
    node.binning.apply(training.predictor(node.predictor), bins);
    const Matrix plain = countByClass(bins, width, training);
    const std::vector<double> plainTotals = columnTotals(plain);
    Matrix joint(width, training.classCount());
    if (parent) {
        std::vector<Code> given(bins.size());
        parent->binning.apply(training.predictor(parent->predictor), given);
        std::ranges::transform(given, bins, bins.begin(), [width](Code above, Code bin) {
            return (above | bin) < 0 ? missingCode : above * static_cast<Code>(width) + bin;
        });
        joint = countByClass(bins, givens * width, training);
    }

    Matrix table(givens * width, training.classCount());
    for (std::size_t first = 0; first < table.rows(); first += width) {
        for (std::size_t c = 0; c < table.columns(); ++c) {
            const std::size_t counted = census.standIn(c);
            double total = 0;
            for (std::size_t bin = 0; bin < width; ++bin)
                total += joint(first + bin, counted);
            for (std::size_t bin = 0; bin < width; ++bin) {
                const double naive =
                    (plain(bin, counted) + 1 / static_cast<double>(width)) / (plainTotals[counted] + 1);
                const double chance = (joint(first + bin, counted) + backOff * naive) / (total + backOff);
                table(first + bin, c) = std::clamp(chance, TanModel::leastChance, 1.0);
            }
        }
    }
    return {table.cells().begin(), table.cells().end()};
}

class TanLearner : public Learner {
public:
    explicit TanLearner(const TanOptions& options) : m_options(options) {}

    ModelPtr fit(const DataView& given, const RunContext& context) const override
    {
        context.throwIfStopped();
        const ScaledClasses scaled(given);
        const DataView& training = scaled.rows();
        const ClassCensus census(training);
        std::vector<TanNode> nodes = chooseTree(training, fitBinnings(training, m_options.binning, context), context);
        parallelFor(nodes.size(), [&](std::size_t index) {
            context.throwIfStopped();
            TanNode& node = nodes[index];
            node.table =
                tanTable(training, node, node.parent ? &nodes[*node.parent] : nullptr, census, m_options.backOff);
        });
        return std::make_shared<TanModel>(scaled.restored(census.logPrior(BayesOptions::Smoothing::MEstimate)),
                                          std::move(nodes));
    }

private:
    TanOptions m_options;
};

} // namespace

void addTan(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "tan",
        .name = phrase("Tree-augmented Bayes"),
        .family = Family::Network,
        .summary = phrase("Naive Bayes in which each column may also depend on one other column."),
        .citation = Citation{{"Friedman, Nir", "Geiger, Dan", "Goldszmidt, Moises"},
                             "Bayesian network classifiers",
                             "Machine Learning 29, 131-163",
                             1997},
        .capabilities = {.boostable = true},
        .make =
            [](Parameters& parameters) {
                TanOptions options;
                options.declare(parameters);
                return std::make_shared<TanLearner>(options);
            },
    });
    catalogue.loaders["tan"] = TanModel::load;
}

} // namespace thymus
