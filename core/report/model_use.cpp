#include "core/report/model_use.h"

#include "core/base/text.h"
#include "core/report/threshold_text.h"

#include <algorithm>

namespace thymus {
namespace {

std::optional<ClassCurve> twoSidedCurve(const Predictions& predictions, Code positive)
{
    ClassCurve curve = classCurve(predictions, positive, CurveDetail::Full);
    return curve.points.empty() ? std::nullopt : std::optional(std::move(curve));
}

std::optional<ClassCurve> curveOfFile(const ModelUse& use)
{
    if (!use.file || use.repeatsTraining())
        return std::nullopt;
    // A few labelled rows tell less than the run's test.
    constexpr std::size_t leastBesideRun = 100;
    const std::vector<Code>& truth = use.file->truth;
    if (use.run && truth.size() - std::ranges::count(truth, missingCode) <
                       std::min(leastBesideRun, use.run->evaluation.rows.truth.size()))
        return std::nullopt;
    return twoSidedCurve({truth, use.file->weights, use.file->probabilities}, use.model.decision.positive);
}

std::string worthSourceText(const Worth& worth, const ModelUse& use)
{
    const std::string fileName = use.filePath.filename().string();
    const auto rows = static_cast<std::size_t>(worth.curve.rowCount());
    if (worth.onFile) {
        return phrase(
            "For the %1 rows of %2, judged by those with a known class. The figures are too high if the model "
            "was trained on some of these rows.",
            rows, fileName);
    }
    return use.file
               ? phrase("Estimated for the %1 rows of %2. This assumes that they are like the tested rows, which were "
                        "kept out of training.",
                        rows, fileName)
               : phrase("Estimated for %1 rows like the tested rows, which were kept out of training.", rows);
}

} // namespace

ModelUse ModelUse::of(RunPtr run, std::size_t learner, const DecisionSettings& decisions)
{
    TrainedModel model = run->models[learner];
    model.decision = decisions.decisionFor(run->evaluation, model.spec);
    return {std::move(model), std::move(run), learner, decisions};
}

bool ModelUse::repeatsTraining() const
{
    if (!file)
        return false;
    // Edits can make the training rows a part of a file, or join several.
    const auto isThisFile = [this](const std::filesystem::path& path) {
        std::error_code absent;
        return std::filesystem::equivalent(path, filePath, absent);
    };
    return (run && std::ranges::any_of(run->source.files(), isThisFile)) || file->holdsTrainingRows();
}

std::optional<Worth> Worth::of(const ModelUse& use)
{
    const Decision& decision = use.model.decision;
    std::optional<ClassCurve> tested = curveOfFile(use);
    const bool onFile = tested.has_value();
    if (!onFile && use.run) {
        const Evaluation& evaluation = use.run->evaluation;
        tested = twoSidedCurve(evaluation.predictions(evaluation.results[use.learner]), decision.positive);
    }
    const std::size_t rows = use.file ? use.file->probabilities.rows() : use.run ? use.run->rowCount : 0;
    if (!tested || rows == 0)
        return std::nullopt;
    Worth worth{{std::move(*tested), decision, static_cast<double>(rows)}, onFile};
    // New rows are counted, so that the calls are those that the list shows.
    const auto outcomeOf = [&](const CallList& list) {
        if (use.file)
            return worth.curve.top(static_cast<double>(list.countAmong(*use.file)));
        const double calls = worth.curve.fromProbability(list.leastProbability).calls;
        return worth.curve.top(std::min(calls, static_cast<double>(list.top.value_or(rows))));
    };
    worth.breakEven = outcomeOf({.leastProbability = decision.costThreshold()});
    if (use.list)
        worth.listed = outcomeOf(*use.list);
    return worth;
}

std::string Worth::obstacle(const ModelUse& use)
{
    if (use.repeatsTraining() && !use.run)
        return phrase(
            "The model was trained on these rows, so they cannot test it. Use other rows with a known class.");
    return phrase("A test needs rows that the model was not trained on and whose %1 is known: some with the class %2, "
                  "and some with another.",
                  use.model.schema->target->name, use.positiveName());
}

Table Worth::table(const ModelUse& use) const
{
    Table lines{.title = phrase("What calls are worth"),
                .header = {phrase("Who is called"), phrase("Calls"), phrase("Of them %1", use.positiveName()),
                           phrase("Profit")},
                .note = worthSourceText(*this, use)};
    const auto add = [&](const std::string& name, const CallOutcome& outcome) {
        lines.rows.push_back(
            {name, formatFixed(outcome.calls, 0), formatFixed(outcome.positives, 0), amountText(outcome.profit)});
    };
    add(phrase("Nobody"), {});
    if (listed)
        add(phrase("The call list"), *listed);
    add(phrase("From probability %1", probabilityText(use.model.decision.costThreshold())), breakEven);
    add(phrase("Everybody"), curve.everybody());
    return lines;
}

std::string amountText(double amount)
{
    // Adding 0 turns -0 into 0.
    return std::abs(amount) >= 100 ? formatFixed(amount, 0) : formatNumber(std::round(100 * amount) / 100 + 0.0);
}

} // namespace thymus
