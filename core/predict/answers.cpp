#include "core/predict/answers.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace thymus {

Answers Answers::concatenated(std::span<const Answers> pieces)
{
    Answers all{pieces.front().model, {}, {}, {}};
    for (const Answers& piece : pieces) {
        if (!piece.weights.empty()) {
            all.weights.resize(all.truth.size(), 1);
            all.weights.insert(all.weights.end(), piece.weights.begin(), piece.weights.end());
        }
        all.truth.insert(all.truth.end(), piece.truth.begin(), piece.truth.end());
    }
    all.weights.resize(all.weights.empty() ? 0 : all.truth.size(), 1);
    all.probabilities = Matrix(all.truth.size(), all.model.schema->classCount());
    auto next = all.probabilities.cells().begin();
    for (const Answers& piece : pieces)
        next = std::ranges::copy(piece.probabilities.cells(), next).out;
    return all;
}

std::vector<std::size_t> Answers::counts() const
{
    std::vector<std::size_t> rows(probabilities.columns());
    for (std::size_t row = 0; row < probabilities.rows(); ++row)
        ++rows[predicted(row)];
    return rows;
}

std::optional<Metrics> Answers::scores() const
{
    if (std::ranges::all_of(truth, [](Code label) { return label == missingCode; }))
        return std::nullopt;
    const Predictions predictions(truth, weights, probabilities);
    Metrics metrics = measure(predictions);
    metrics.confusion = Confusion(predictions, model.decision);
    metrics.accuracy = metrics.confusion.accuracy();
    return metrics;
}

std::string Answers::countsText() const
{
    constexpr std::size_t mostNamed = 8;
    const std::vector<std::size_t> rows = counts();
    std::vector<std::size_t> labels(rows.size());
    std::iota(labels.begin(), labels.end(), std::size_t{0});
    std::ranges::stable_sort(labels, std::greater(), [&](std::size_t label) { return rows[label]; });
    std::vector<std::string> parts;
    for (const std::size_t label : std::span(labels).first(std::min(labels.size(), mostNamed)))
        parts.push_back(model.schema->classes()[label] + " (" + std::to_string(rows[label]) + ')');
    return labels.size() > mostNamed ? phrase("Predicted most often: %1.", joined(parts))
                                     : phrase("Predicted: %1.", joined(parts));
}

std::string Answers::scoresText() const
{
    const std::optional<Metrics> metrics = scores();
    if (!metrics)
        return {};
    return phrase("On the %1 rows with a known class: accuracy %2, AUC %3, log loss %4.",
                  std::ranges::count_if(truth, [](Code label) { return label != missingCode; }),
                  scoreText(Criterion::Accuracy, metrics->accuracy), scoreText(Criterion::Auc, metrics->auc),
                  scoreText(Criterion::LogLoss, metrics->logLoss));
}

std::string Answers::thresholdText() const
{
    const Decision& decision = model.decision;
    if (!decision.threshold)
        return {};
    return phrase("%1 is predicted if its probability is %2 or more.", model.schema->classes()[decision.positive],
                  *decision.threshold);
}

} // namespace thymus
