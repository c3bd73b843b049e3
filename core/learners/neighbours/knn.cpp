#include "core/learners/neighbours/knn.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/catalogue.h"
#include "core/learners/encoding/encoder.h"
#include "core/learners/neighbours/neighbour_search.h"

#include <boost/math/tools/minima.hpp>

#include <numeric>

namespace thymus {
namespace {

constexpr int maxNeighbours = 10'000;
/// The probes of one search. Their lists of neighbours can be long where rows repeat.
constexpr std::size_t probesInSearch = 64;

struct KnnOptions {
    int k = 5;
    bool byDistance = false;
};

/// The training rows, and how they vote.
struct Voters {
    KnnOptions options;
    RowDistances distances;
    std::vector<Code> labels;
    std::vector<float> weights;

    /// Each class's share of the votes.
    void count(const std::vector<Neighbour>& neighbours, std::span<double> shares) const
    {
        std::ranges::fill(shares, 0);
        for (const auto [squared, row] : neighbours) {
            // Equal votes differ by a trace, so that the nearer rows win a tie.
            const double distance = std::sqrt(squared);
            shares[labels[row]] +=
                weights[row] * (options.byDistance ? 1 / (distance + 1e-9) : 1 + 1e-9 / (1 + distance));
        }
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        for (double& share : shares)
            share = total > 0 ? share / total : 0;
    }
};

/// A few votes are no proof, so p = (1 - doubt) × share + doubt / classes, which keeps the order of the classes. The
/// doubt is the one under which some training rows are likeliest when each is left out of its own vote,
/// with any rows that were made from it.
double fittedDoubt(const Voters& voters, const DataView& training, const RunContext& context)
{
    const std::size_t classCount = training.classCount();
    const std::span<const RowIndex> sources = training.sourceRows();
    constexpr std::size_t sampleRows = 256;
    const EncodedRows& rows = voters.distances.rows();
    const std::vector<RowIndex> sample = sampleOfRowNumbers(rows.rowCount(), sampleRows, context.seed());
    const EncodedRows probes = rows.subset(sample);
    std::vector<double> ofTruth(sample.size());
    parallelBlocks(sample.size(), probesInSearch, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        std::vector<double> shares(classCount);
        auto found = nearestRows(voters.distances, probes, begin, end - begin, voters.options.k + 1);
        for (std::size_t probe = begin; probe < end; ++probe) {
            std::erase_if(found[probe - begin],
                          [&](const Neighbour& one) { return sources[one.row] == sources[sample[probe]]; });
            voters.count(found[probe - begin], shares);
            ofTruth[probe] = shares[voters.labels[sample[probe]]];
        }
    });
    double meanWeight = 0;
    for (const RowIndex row : sample)
        meanWeight += voters.weights[row] / static_cast<double>(sample.size());
    const auto loss = [&](double doubt) {
        // As if one more row had been voted wrongly and one rightly.
        double sum = -std::log(doubt) - std::log1p(-doubt);
        for (std::size_t probe = 0; probe < sample.size(); ++probe) {
            sum -= voters.weights[sample[probe]] / meanWeight *
                   std::log(std::lerp(ofTruth[probe], 1 / static_cast<double>(classCount), doubt));
        }
        return sum;
    };
    return boost::math::tools::brent_find_minima(loss, 1e-4, 0.99, 16).first;
}

class KnnModel : public Model {
public:
    KnnModel(Encoder encoder, Voters voters, double doubt)
        : m_encoder(std::move(encoder)), m_voters(std::move(voters)), m_doubt(doubt)
    {
    }

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        const std::size_t classes = rows.classCount();
        const EncodedRows probes = m_encoder.encode(rows);
        parallelBlocks(rows.rowCount(), probesInSearch, [&](std::size_t begin, std::size_t end) {
            const auto found = nearestRows(m_voters.distances, probes, begin, end - begin, m_voters.options.k);
            for (std::size_t row = begin; row < end; ++row)
                m_voters.count(found[row - begin], scores.subspan(row * classes, classes));
        });
        for (double& score : scores)
            score = std::log(std::lerp(score, 1 / static_cast<double>(classes), m_doubt));
    }

    std::size_t batchRows() const override { return m_voters.distances.probesInAMoment(); }

    ModelSummary summary() const override
    {
        return {
            .notes = {phrase("The model holds its %1 training rows, and so does its file.", m_voters.labels.size())}};
    }

    std::string kind() const override { return "knn"; }

    Json state() const override
    {
        return {{"encoder", m_encoder.toJson()},
                {"k", m_voters.options.k},
                {"by_distance", m_voters.options.byDistance},
                {"rows", m_voters.distances.rows().toJson()},
                {"labels", packed(m_voters.labels)},
                {"weights", packed(m_voters.weights)},
                {"doubt", m_doubt}};
    }

private:
    Encoder m_encoder;
    Voters m_voters;
    double m_doubt;
};

ModelPtr loadKnn(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    Encoder encoder = Encoder::fromJson(state.at("encoder"), *schema);
    const KnnOptions options{static_cast<int>(storedIndex(state.at("k"), maxNeighbours + 1)),
                             state.at("by_distance").get<bool>()};
    RowDistances distances(EncodedRows::fromJson(state.at("rows"), encoder.shape()));
    const std::size_t count = distances.rows().rowCount();
    Voters voters{options, std::move(distances), unpacked<Code>(state.at("labels")),
                  storedFloats(state.at("weights"), count)};
    const auto isClass = [&](Code label) { return label >= 0 && label < std::ssize(schema->classes()); };
    const double doubt = state.at("doubt").get<double>();
    requireStored(options.k > 0 && count > 0 && voters.labels.size() == count &&
                      std::ranges::all_of(voters.labels, isClass) && std::ranges::min(voters.weights) >= 0 &&
                      doubt >= 1e-9 && doubt <= 1,
                  "neighbours");
    return std::make_shared<KnnModel>(std::move(encoder), std::move(voters), doubt);
}

class KnnLearner : public Learner {
public:
    explicit KnnLearner(KnnOptions options) : m_options(options) {}

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        const DataView rows = rowsWithWeight(training);
        Encoder encoder = Encoder::fit(rows, {}, context);
        Voters voters{m_options,
                      RowDistances(encoder.encode(rows)),
                      {rows.labels().begin(), rows.labels().end()},
                      {rows.weights().begin(), rows.weights().end()}};
        const double doubt = fittedDoubt(voters, rows, context);
        return std::make_shared<KnnModel>(std::move(encoder), std::move(voters), doubt);
    }

private:
    KnnOptions m_options;
};

LearnerPtr makeKnnLearner(Parameters& parameters)
{
    KnnOptions options;
    parameters.integer(options.k,
                       {"k", phrase("Neighbours"),
                        phrase("How many of the nearest training rows vote. Rows as near as the last one vote too."),
                        "k"},
                       1, maxNeighbours);
    parameters.choice(options.byDistance, {"votes", phrase("Votes"), phrase("Whether a nearer row has a larger vote.")},
                      {{false, "equal", phrase("Equal")}, {true, "distance", phrase("1 / distance")}});
    return std::make_shared<KnnLearner>(options);
}

} // namespace

void addNearestNeighbours(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "knn",
        .name = phrase("k-nearest neighbours"),
        .family = Family::Standard,
        .summary = phrase("Answers the most common class among the training rows that are most similar."),
        .citation = Citation{{"Cover, Thomas M.", "Hart, Peter E."},
                             "Nearest neighbor pattern classification",
                             "IEEE Transactions on Information Theory 13(1), 21-27",
                             1967},
        .capabilities = {.text = TextInput::TfIdf, .storesRows = true},
        .make = makeKnnLearner,
    });
    catalogue.loaders["knn"] = loadKnn;
}

} // namespace thymus
