#include "core/eval/tuning.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"
#include "core/data/folds.h"
#include "core/eval/metrics.h"
#include "core/eval/parallel_fits.h"
#include "core/eval/significance.h"
#include "core/eval/training.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace thymus {
namespace {

/// Keeps the inner folds and their fits apart from the seeds that a learner derives.
constexpr std::uint64_t tuningSeedItem = 1'000'003;

std::vector<double> knownScores(std::span<const Scores> folds, Criterion criterion)
{
    std::vector<double> values;
    for (const Scores& fold : folds) {
        if (!std::isnan(fold.by(criterion)))
            values.push_back(fold.by(criterion));
    }
    return values;
}

double meanOfScores(const std::vector<double>& values)
{
    return values.empty() ? missingNumber
                          : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Criterion tuningCriterion(const Spec& spec, const DataView& training)
{
    const auto given = spec.parameters.find(tuneByKey);
    const auto place = std::ranges::find(criterionKeys(), given == spec.parameters.end() ? "" : given->second);
    return place == criterionKeys().end() ? suitedCriterion(training.classWeights())
                                          : static_cast<Criterion>(place - criterionKeys().begin());
}

class TuningLearner : public Learner {
public:
    TuningLearner(Preparation preparation, Spec spec) : m_preparation(std::move(preparation)), m_spec(std::move(spec))
    {
        checkLearner(m_spec);
        for (const Spec& candidate : tuningCandidates(m_spec))
            m_candidates.push_back(preparedLearner(m_preparation, candidate));
    }

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        const std::size_t chosen = tune(training, m_preparation, m_spec, context).chosen;
        return fitModel(*m_candidates[chosen], training, context.withProgress({}));
    }

    bool learnsFromUnlabelledRows() const override
    {
        return std::ranges::any_of(m_candidates, &Learner::learnsFromUnlabelledRows);
    }

private:
    Preparation m_preparation;
    Spec m_spec;
    std::vector<LearnerPtr> m_candidates;
};

} // namespace

std::string Tuning::settingsAt(std::size_t point) const
{
    std::vector<std::string> settings(keys.size());
    for (std::size_t key = 0; key < keys.size(); ++key)
        settings[key] = keys[key] + '=' + points[point].values[key];
    return joined(settings);
}

Json Tuning::toJson() const
{
    const auto pointJson = [](const Point& point) {
        return Json{{"values", point.values}, {"score", point.score}, {"spread", point.spread}};
    };
    return {{"keys", keys},
            {"by", criterionKeys()[static_cast<std::size_t>(criterion)]},
            {"points", listOf(points, pointJson)},
            {"chosen", chosen}};
}

Tuning Tuning::fromJson(const Json& json)
{
    Tuning tuning{json.at("keys").get<std::vector<std::string>>(), {}, {}};
    const auto criterion = std::ranges::find(criterionKeys(), json.at("by").get<std::string>());
    requireStored(criterion != criterionKeys().end() && !tuning.keys.empty(), "tuning");
    tuning.criterion = static_cast<Criterion>(criterion - criterionKeys().begin());
    const auto number = [](const Json& value) { return value.is_null() ? missingNumber : value.get<double>(); };
    for (const Json& point : json.at("points")) {
        tuning.points.push_back({point.at("values").get<std::vector<std::string>>(), number(point.at("score")),
                                 number(point.at("spread"))});
        requireStored(tuning.points.back().values.size() == tuning.keys.size(), "tuning");
    }
    tuning.chosen = storedIndex(json.at("chosen"), tuning.points.size());
    return tuning;
}

Tuning tune(const DataView& training, const Preparation& preparation, const Spec& spec, const RunContext& context)
{
    const std::vector<Spec> candidates = tuningCandidates(spec);
    const RunContext inner = context.child(tuningSeedItem).withOwnWarnings();
    const auto labelled = std::ssize(training.labels()) - std::ranges::count(training.labels(), missingCode);
    const std::vector<Fold> folds =
        labelled < 2 ? std::vector<Fold>()
                     : crossValidationFolds(training, static_cast<int>(std::min<std::ptrdiff_t>(tuningFolds, labelled)),
                                            inner.seed());

    std::vector<Scores> scores(candidates.size() * folds.size());
    std::atomic<std::size_t> done = 0;
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        const DataView rows = training.subset(folds[fold].trainingRows());
        const DataView tested = training.subset(folds[fold].testRows);
        forEachFit(training, candidates.size(), [&](std::size_t candidate) {
            const ModelPtr model =
                fitModel(*preparedLearner(preparation, candidates[candidate]), rows, inner.child(fold));
            const Matrix chances = predictProbabilities(*model, tested, inner);
            const Metrics metrics =
                measure({tested.labels(), tested.isWeighted() ? tested.weights() : std::span<const double>(), chances});
            scores[candidate * folds.size() + fold] = static_cast<const Scores&>(metrics);
            context.reportProgress(static_cast<double>(++done) / static_cast<double>(scores.size() + 1));
        });
    }

    Tuning tuning{{}, tuningCriterion(spec, training), {}};
    for (const ValueList& list : tunedKeys(spec))
        tuning.keys.push_back(list.key);
    // The lowest wins. Equal scores are parted by the log loss, and then by their order.
    std::vector<std::pair<double, double>> ranks;
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
        const std::span<const Scores> own = std::span(scores).subspan(candidate * folds.size(), folds.size());
        const std::vector<double> values = knownScores(own, tuning.criterion);
        Tuning::Point& point =
            tuning.points.emplace_back(Tuning::Point{{}, meanOfScores(values), std::sqrt(sampleVariance(values))});
        for (const std::string& key : tuning.keys)
            point.values.push_back(candidates[candidate].parameters.at(key));
        const double rounded = values.empty() ? 0 : std::round(point.score * 1e9);
        ranks.emplace_back(tuning.criterion == Criterion::LogLoss ? rounded : -rounded,
                           folds.empty() ? 0 : meanOfScores(knownScores(own, Criterion::LogLoss)));
    }
    tuning.chosen = std::ranges::min_element(ranks) - ranks.begin();
    return tuning;
}

LearnerPtr makeTuningLearner(const Preparation& preparation, const Spec& spec)
{
    return std::make_shared<TuningLearner>(preparation, spec);
}

} // namespace thymus
