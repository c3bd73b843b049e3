#include "core/learners/majority.h"

#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/learners/row_weights.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

class MajorityModel : public Model {
public:
    explicit MajorityModel(std::vector<double> logPrior) : m_logPrior(std::move(logPrior)) {}

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            std::ranges::copy(m_logPrior, &scores[row * m_logPrior.size()]);
    }

    std::optional<Explanation> explain(const DataView& /*rows*/, std::size_t /*row*/) const override
    {
        return Explanation{m_logPrior, {}};
    }

    bool describe(ModelFormulas& formulas) const override
    {
        formulas.addPrior(m_logPrior);
        return true;
    }

    std::string kind() const override { return "majority"; }
    Json state() const override { return {{"prior", m_logPrior}}; }

private:
    std::vector<double> m_logPrior;
};

class MajorityLearner : public Learner {
public:
    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        context.throwIfStopped();
        std::vector<double> prior = withCountableWeights(training).classWeights();
        const double total = std::accumulate(prior.begin(), prior.end(), static_cast<double>(prior.size()));
        for (double& count : prior)
            count = std::log((count + 1) / total);
        return std::make_shared<MajorityModel>(std::move(prior));
    }
};

} // namespace

void addMajority(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "majority",
        .name = phrase("Majority baseline"),
        .family = Family::Baseline,
        .summary = phrase("Always answers the most common class. A useful model scores higher."),
        .capabilities = {.baseline = true, .text = TextInput::Unused},
        .make = [](Parameters&) { return std::make_shared<MajorityLearner>(); },
    });
    catalogue.loaders["majority"] = [](const Json& state, const std::shared_ptr<const Schema>& schema) {
        return std::make_shared<MajorityModel>(storedNumbers(state.at("prior"), schema->classCount()));
    };
}

} // namespace thymus
