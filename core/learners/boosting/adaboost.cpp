#include "core/learners/boosting/adaboost.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/learners/boosting/boosted_model.h"
#include "core/learners/row_weights.h"
#include "core/math/softmax.h"

namespace thymus {
namespace {

struct BoostingOptions {
    Spec base{"tree", {}};
    int rounds = 50;
    BoostingVariant variant = BoostingVariant::Auto;
};

/// Every `stride`th of each class's rows, from number `first` on, so that no class loses its only row.
std::vector<RowIndex> everyNthOfClass(const DataView& training, std::span<const RowIndex> shuffled, std::size_t stride,
                                      std::size_t first)
{
    std::vector<std::size_t> met(training.classCount());
    std::vector<RowIndex> rows;
    for (const RowIndex row : shuffled) {
        const std::size_t number = met[training.labels()[row]]++;
        if (number >= first && (number - first) % stride == 0)
            rows.push_back(row);
    }
    return rows;
}

/// The first run becomes the model. Votes on training rows are too sure to calibrate on, so a large table
/// spares a few rows, and a small one is also boosted without a quarter of its rows, up to four times.
std::vector<BoostingRun> planBoostingRuns(const DataView& training, const BoostingOptions& options, std::uint64_t seed)
{
    constexpr std::size_t wideTable = 500;
    constexpr std::size_t mostSpared = 5000;
    constexpr std::size_t enoughHeldOut = 200;
    constexpr std::size_t parts = 4;
    const std::vector<RowIndex> shuffled = shuffledRows(training.rowCount(), seed);

    std::vector<BoostingRun> runs;
    if (options.rounds > 1 && shuffled.size() >= largeBoostingTable) {
        const std::size_t stride = std::max<std::size_t>(25, shuffled.size() / mostSpared);
        runs.emplace_back(training, everyNthOfClass(training, shuffled, stride, stride / 2), options.variant);
        return runs;
    }
    runs.emplace_back(training, std::vector<RowIndex>(), options.variant);
    const std::size_t extraRuns = options.rounds == 1 ? 0 : training.predictorCount() > wideTable ? 1 : parts;
    for (std::size_t part = 1, heldOut = 0; part <= extraRuns && heldOut < enoughHeldOut; ++part) {
        std::vector<RowIndex> rows = everyNthOfClass(training, shuffled, parts, part);
        heldOut += rows.size();
        if (!rows.empty())
            runs.emplace_back(training, std::move(rows), options.variant);
    }
    return runs;
}

double heldOutError(std::span<const BoostingRun> runs, const DataView& training)
{
    double wrong = 0;
    double total = 0;
    for (const BoostingRun& run : runs) {
        for (std::size_t index = 0; index < run.heldOut().size(); ++index) {
            const RowIndex row = run.heldOut()[index];
            const auto answer = static_cast<Code>(argMax(run.heldOutVotes().row(index)));
            total += training.weights()[row];
            wrong += answer != training.labels()[row] ? training.weights()[row] : 0;
        }
    }
    return total > 0 ? wrong / total : missingNumber;
}

TraceLayout boostingTraceLayout()
{
    using Style = TraceSeries::Style;
    return {"round",
            phrase("Round"),
            phrase("Error"),
            phrase("Each round gives more weight to misclassified rows. The error of the combined vote should fall."),
            {{"held_out_error", phrase("Combined vote, on held-out training rows"), Style::Main},
             {"error", phrase("This round's model, weighted"), Style::Thin},
             {"vote", phrase("This round's vote"), Style::Secondary}},
            {},
            {}};
}

class BoostingLearner : public Learner {
public:
    explicit BoostingLearner(BoostingOptions options)
        : m_options(std::move(options)), m_base(makeLearner(m_options.base))
    {
    }

    ModelPtr fit(const DataView& given, const RunContext& context) const override
    {
        context.throwIfStopped();
        const DataView training = withUsualScale(given);
        const RoundFitter fitter = makeRoundFitter(m_base, training, context);
        std::vector<BoostingRun> runs = planBoostingRuns(training, m_options, context.seed());
        const BoostingRun& main = runs.front();
        if (context.trace() != nullptr)
            context.trace()->begin(boostingTraceLayout());

        BoostingEnd end = BoostingEnd::AllRounds;
        for (int round = 1; round <= m_options.rounds && end == BoostingEnd::AllRounds; ++round) {
            // In step, so that the calibration fits the model wherever it ends.
            parallelFor(runs.size(), [&](std::size_t run) { runs[run].step(fitter, context.child(round).child(run)); });
            if (context.trace() != nullptr && std::ssize(main.members()) == round) {
                const double vote = main.members().back().vote;
                context.trace()->add({round, {heldOutError(runs, training), main.lastError(), vote}, {}, {}, {}});
            }
            context.reportProgress(static_cast<double>(round) / m_options.rounds);
            end = main.end().value_or(context.shouldWrapUp() ? BoostingEnd::WrappedUp : BoostingEnd::AllRounds);
        }
        const bool alone = main.members().size() == 1;
        return makeBoostedModel(main.members(), alone ? VoteCalibration() : VoteCalibration::fit(runs, training), end);
    }

private:
    BoostingOptions m_options;
    LearnerPtr m_base;
};

LearnerPtr makeBoostingLearner(Parameters& parameters)
{
    std::vector<ParameterChoice> bases;
    for (const LearnerEntry& entry : catalogue().learners) {
        if (entry.capabilities.boostable)
            bases.push_back({entry.id, entry.name});
    }
    BoostingOptions options;
    parameters.nested(options.base,
                      {"base", phrase("Base learner"),
                       phrase("The learner that each round fits. For stumps, use a tree of depth 1.")},
                      std::move(bases));
    parameters.integer(options.rounds,
                       {"rounds", phrase("Rounds"), phrase("The maximum number of models that vote."), "T"}, 1, 10'000);
    parameters.choice(
        options.variant,
        {"variant", phrase("Variant"),
         phrase("M1 needs each model's weighted error to be below 50%; SAMME only needs it to be below that of random "
                "guessing. The automatic choice is M1 if the first model's error is below 25%.")},
        {{BoostingVariant::Auto, "auto", phrase("Automatic")},
         {BoostingVariant::M1, "m1", "AdaBoost.M1"},
         {BoostingVariant::Samme, "samme", "SAMME"}});
    return std::make_shared<BoostingLearner>(std::move(options));
}

} // namespace

void addBoosting(Catalogue& catalogue)
{
    catalogue.learners.push_back({
        .id = "adaboost",
        .name = phrase("AdaBoost"),
        .family = Family::Trees,
        .summary = phrase("Trains models in turn, each with more weight on the rows that were misclassified before, "
                          "and combines their votes."),
        .citation = Citation{{"Freund, Yoav", "Schapire, Robert E."},
                             "Experiments with a new boosting algorithm",
                             "Proceedings of the 13th International Conference on Machine Learning, 148-156",
                             1996},
        .make = makeBoostingLearner,
    });
    catalogue.loaders["boosted"] = loadBoostedModel;
}

} // namespace thymus
