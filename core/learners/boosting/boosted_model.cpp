#include "core/learners/boosting/boosted_model.h"

#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/learners/catalogue.h"
#include "core/math/softmax.h"

#include <boost/math/tools/minima.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

struct HeldOutVote {
    std::span<const double> votes;
    Code label;
    double weight;
};

/// The best sharpness for one floor, and the loss there.
std::pair<double, double> fitSharpness(const std::vector<HeldOutVote>& rows, std::size_t classes, double floor)
{
    Matrix logShares(rows.size(), classes);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::ranges::copy(rows[row].votes, logShares.row(row).begin());
        VoteCalibration{1, floor}.toScores(logShares.row(row));
    }
    // As in Platt's scaling, the targets leave room for one error, so faultless rows do not ask for certainty.
    const double doubt = 1 / static_cast<double>(rows.size() + 2);
    std::vector<double> scores(classes);
    const auto loss = [&](double logSharpness) {
        const double sharpness = std::exp(logSharpness);
        double sum = 0;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            std::ranges::transform(logShares.row(row), scores.begin(), [=](double share) { return sharpness * share; });
            const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(classes);
            const double target = std::lerp(scores[rows[row].label], mean, doubt);
            sum += rows[row].weight * (softmax(scores) - target);
        }
        return sum;
    };
    const auto [logSharpness, least] = boost::math::tools::brent_find_minima(loss, -3.0, 6.0, 8);
    return {std::exp(logSharpness), least};
}

std::string boostingEndText(BoostingEnd end, std::size_t rounds)
{
    switch (end) {
    case BoostingEnd::AllRounds:
        break;
    case BoostingEnd::Faultless:
        return phrase("Boosting stopped after round %1: the base learner made no error on the training rows.", rounds);
    case BoostingEnd::Chance:
        return phrase("Boosting stopped after round %1: the base learner's weighted error was too high.", rounds);
    case BoostingEnd::WrappedUp:
        return phrase("Boosting was stopped after round %1.", rounds);
    }
    return phrase("Boosting ran to its last round, round %1.", rounds);
}

class BoostedModel : public Model {
public:
    BoostedModel(std::vector<BoostedMember> members, VoteCalibration calibration, BoostingEnd end)
        : m_members(std::move(members)), m_calibration(calibration), m_end(end)
    {
    }

    std::size_t batchRows() const override { return m_members.front().model->batchRows(); }

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        if (m_members.size() == 1) {
            m_members.front().model->logScores(rows, scores);
            return;
        }
        const std::size_t classes = rows.classCount();
        std::ranges::fill(scores, 0);
        std::vector<Code> answers(rows.rowCount());
        for (const BoostedMember& member : m_members) {
            likeliestClasses(*member.model, rows, answers);
            for (std::size_t row = 0; row < answers.size(); ++row)
                scores[row * classes + answers[row]] += member.vote;
        }
        for (std::size_t row = 0; row < answers.size(); ++row)
            m_calibration.toScores(scores.subspan(row * classes, classes));
    }

    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override
    {
        return m_members.size() == 1 ? m_members.front().model->explain(rows, row) : std::nullopt;
    }

    ModelSummary summary() const override
    {
        ModelSummary summary = m_members.size() == 1 ? m_members.front().model->summary() : ModelSummary();
        summary.rounds = static_cast<int>(m_members.size());
        summary.notes.insert(summary.notes.begin(), boostingEndText(m_end, m_members.size()));
        return summary;
    }

    bool describe(ModelFormulas& formulas) const override
    {
        if (m_members.size() == 1)
            return m_members.front().model->describe(formulas);
        std::vector<std::vector<Formula>> votes(formulas.classCount());
        double total = 0;
        for (const BoostedMember& member : m_members) {
            ModelFormulas own = formulas.forMember();
            if (!member.model->describe(own))
                return false;
            const Formula answer = own.likeliestClass().named(phrase("class of round %1", votes[0].size() + 1));
            for (std::size_t c = 0; c < votes.size(); ++c) {
                votes[c].push_back(ifElse(compared(Operation::Equal, answer, static_cast<double>(c)), member.vote,
                                          formulas.graph().constant(0)));
            }
            total += member.vote;
        }
        formulas.add(phrase("votes"), [&](std::size_t c) {
            const Formula share = formulas.graph().combine(Operation::Sum, votes[c]) / total;
            return m_calibration.sharpness * applied(Operation::Log, share + m_calibration.floor);
        });
        return true;
    }

    std::string kind() const override { return "boosted"; }

    Json state() const override
    {
        Json json{{"end", static_cast<int>(m_end)}, {"calibration", {m_calibration.sharpness, m_calibration.floor}}};
        for (const BoostedMember& member : m_members) {
            json["members"].push_back(saveModel(*member.model));
            json["votes"].push_back(member.vote);
        }
        return json;
    }

private:
    std::vector<BoostedMember> m_members;
    VoteCalibration m_calibration;
    BoostingEnd m_end;
};

} // namespace

void VoteCalibration::toScores(std::span<double> votes) const
{
    const double total = std::accumulate(votes.begin(), votes.end(), 0.0);
    for (double& vote : votes)
        vote = sharpness * std::log(vote / total + floor);
}

VoteCalibration VoteCalibration::fit(std::span<const BoostingRun> runs, const DataView& training)
{
    std::vector<HeldOutVote> rows;
    for (const BoostingRun& run : runs) {
        for (std::size_t index = 0; index < run.heldOut().size(); ++index) {
            const RowIndex row = run.heldOut()[index];
            rows.push_back({run.heldOutVotes().row(index), training.labels()[row], training.weights()[row]});
        }
    }
    VoteCalibration best;
    if (rows.empty())
        return best;
    double leastLoss = std::numeric_limits<double>::infinity();
    for (const double floor : {0.005, 0.03, 0.2, 1.0}) {
        if (const auto [sharpness, loss] = fitSharpness(rows, training.classCount(), floor); loss < leastLoss) {
            leastLoss = loss;
            best = {sharpness, floor};
        }
    }
    return best;
}

ModelPtr makeBoostedModel(std::vector<BoostedMember> members, VoteCalibration calibration, BoostingEnd end)
{
    return std::make_shared<BoostedModel>(std::move(members), calibration, end);
}

ModelPtr loadBoostedModel(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    const auto inRange = [](double value) { return value > 0 && value < 1e6; };
    const std::vector<double> votes = storedNumbers(state.at("votes"), state.at("members").size());
    const std::vector<double> calibration = storedNumbers(state.at("calibration"), 2);
    requireStored(!votes.empty() && std::ranges::all_of(votes, inRange), "votes");
    requireStored(std::ranges::all_of(calibration, inRange), "calibration");
    std::vector<BoostedMember> members;
    for (const Json& member : state.at("members"))
        members.push_back({loadModel(member, schema), votes[members.size()]});
    const std::size_t end = storedIndex(state.at("end"), static_cast<std::size_t>(BoostingEnd::WrappedUp) + 1);
    return makeBoostedModel(std::move(members), {calibration[0], calibration[1]}, static_cast<BoostingEnd>(end));
}

} // namespace thymus
