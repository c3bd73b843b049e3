#include "core/report/summary_text.h"

#include "core/base/text.h"
#include "core/data/column_reading.h"
#include "core/data/row_sample.h"
#include "core/data/training_profile.h"
#include "core/explain/column_effects.h"
#include "core/explain/word_ranking.h"
#include "core/learners/catalogue.h"
#include "core/project/run_data.h"
#include "core/project/test_answers.h"
#include "core/report/threshold_text.h"

#include <algorithm>

namespace thymus {
namespace {

std::string shareText(double share)
{
    if (share > 0 && share < 0.0005)
        return phrase("less than 0.1%");
    return share < 1 && share >= 0.9995 ? phrase("more than 99.9%") : formatFixed(100 * share, 1) + '%';
}

/// A name of any length must leave the summary on one page.
std::string briefName(const std::string& name)
{
    const std::string quoted = quotedBriefly(name);
    return quoted.substr(1, quoted.size() - 2);
}

bool runBeatsBaseline(const Run& run, std::size_t learner)
{
    return std::ranges::any_of(run.comparisons, [&](const Comparison& pair) {
        return pair.first == learner && isBaseline(run.evaluation.results[pair.second].spec) && pair.isSignificant() &&
               (run.evaluation.criterion() == Criterion::LogLoss ? pair.test.mean < 0 : pair.test.mean > 0);
    });
}

// Mann and Whitney: in random order, AUC has the mean 1/2 and the variance (P + N + 1) / (12 P N).
bool ranksAboveChance(const ClassCurve& curve, std::size_t independentRows)
{
    const auto rows = static_cast<double>(independentRows);
    const double positives = rows * curve.positives / (curve.positives + curve.negatives);
    // The level is 1% and not 5%, since the folds of a cross-validation share training rows.
    constexpr double normalQuantile = 2.576;
    return curve.auc - 0.5 > normalQuantile * std::sqrt((rows + 1) / (12 * positives * (rows - positives)));
}

bool findsPositiveRows(const ModelUse& use, const Worth& worth)
{
    const ClassCurve& curve = worth.curve.classCurve();
    if (worth.onFile)
        return ranksAboveChance(curve, use.file->truth.size() - std::ranges::count(use.file->truth, missingCode));
    const Evaluation& evaluation = use.run->evaluation;
    // The Results page has then tested the very same thing.
    if (evaluation.criterion() == Criterion::Auc && evaluation.schema->classCount() == 2)
        return runBeatsBaseline(*use.run, use.learner);
    const std::size_t independent = evaluation.results[use.learner].sample.independentRows;
    return !isBaseline(use.model.spec) &&
           ranksAboveChance(curve,
                            independent > 0 ? independent : std::min(use.run->rowCount, evaluation.rows.truth.size()));
}

std::string qualityText(const ModelUse& use, const Worth& worth)
{
    const Confusion confusion =
        worth.onFile ? Confusion({use.file->truth, use.file->weights, use.file->probabilities}, use.model.decision)
                     : testConfusion(use.run->evaluation, use.run->evaluation.results[use.learner], use.decisions);
    const RowIndex commonest = std::ranges::max(rowNumbers(use.model.schema->classCount()), {},
                                                [&](RowIndex label) { return confusion.support(label); });
    const CallOutcome tenth = worth.curve.top(worth.curve.rowCount() / 10);
    const CallOutcome all = worth.curve.everybody();
    const std::string positive = quotedBriefly(use.positiveName());
    const double plainAccuracy =
        worth.onFile ? Confusion({use.file->truth, use.file->weights, use.file->probabilities}).accuracy()
                     : use.run->evaluation.results[use.learner].metrics.accuracy;
    const std::string accuracy = shareText(confusion.accuracy());
    return joined(
        {worth.onFile ? phrase("The model was tested on the rows of %1 that have a known class.",
                               briefName(use.filePath.filename().string()))
                      : phrase("The model was tested on rows that were kept out of its training."),
         phrase("Of all these rows, %1 have the class %2. Of the tenth that the model ranks highest for this "
                "class, about %3% have it.",
                shareText(all.positives / all.calls), positive, formatFixed(100 * tenth.positives / tenth.calls, 0)),
         use.model.decision.threshold
             ? phrase("It gave the right class for %1 of all rows, or for %2 with the chosen threshold.",
                      shareText(plainAccuracy), accuracy)
             : phrase("It gave the right class for %1 of all rows.", accuracy),
         phrase("Always answering %1 would be right for %2.", quotedBriefly(use.model.schema->classes()[commonest]),
                shareText(confusion.support(commonest) / confusion.total()))},
        " ");
}

/// The training rows if they can still be read, or else the new ones.
std::optional<DataView> rowsForDrivers(const ModelUse& use, std::string& name, const RunContext& context)
{
    try {
        if (use.run) {
            name = use.run->source.path.filename().string();
            return DataView(readRunData(*use.run, context.withOwnWarnings()).dataset);
        }
    } catch (const Error&) {
        context.throwIfStopped();
    }
    name = use.filePath.filename().string();
    return use.file ? std::optional(use.file->input.rows) : std::nullopt;
}

/// Writes to `line` the bins of the only predictor in which the mean probability is highest and lowest.
void describeExtremes(const DataView& column, const Matrix& probabilities, Code positive,
                      std::vector<std::string>& line)
{
    const ColumnProfile profile = TrainingProfile::of(column).columns.front();
    const ColumnView cells = column.predictor(0);
    std::vector<double> sums(profile.binCount());
    std::vector<double> counts(profile.binCount());
    std::vector<NumberRange> ranges(profile.binCount());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const std::size_t bin = profile.binOf(cells, row);
        sums[bin] += probabilities(row, positive);
        ++counts[bin];
        ranges[bin].add(cells.isNumeric() ? cells.number(row) : missingNumber);
    }
    constexpr double leastShare = 0.02;
    std::vector<RowIndex> bins = rowNumbers(counts.size());
    std::erase_if(bins, [&](RowIndex bin) { return counts[bin] < leastShare * static_cast<double>(cells.size()); });
    if (bins.size() < 2)
        return;
    const auto meanOf = [&](RowIndex bin) { return sums[bin] / counts[bin]; };
    const auto describe = [&](RowIndex bin) {
        const std::string values = ranges[bin].low == ranges[bin].high
                                       ? valueText(cells.attribute().type, ranges[bin].low)
                                       : profile.binText(cells.attribute(), bin);
        return phrase("%1 (%2%)", briefName(values), formatFixed(100 * meanOf(bin), 0));
    };
    const auto [lowest, highest] = std::ranges::minmax(bins, {}, meanOf);
    line[1] = describe(highest);
    line[2] = describe(lowest);
}

/// Empty unless the model shares its score among words.
std::string wordsText(const ModelUse& use, const DataView& rows, const RunContext& context)
{
    const WordRanking ranking = rankWords(*use.model.model, rows, context);
    if (ranking.empty())
        return {};
    constexpr std::size_t mostWords = 8;
    const std::vector<RankedWord>& ranked = ranking.words[use.model.decision.positive];
    std::vector<std::string> words(std::min(ranked.size(), mostWords));
    for (std::size_t rank = 0; rank < words.size(); ++rank)
        words[rank] = briefName(ranked[rank].text);
    return words.empty() ? ""
                         : phrase("The words with the most evidence for %1 are: %2.", quotedBriefly(use.positiveName()),
                                  joined(words));
}

void addDrivers(SummaryText& text, const ModelUse& use, const RunContext& context)
{
    std::string fileName;
    const std::optional<DataView> all = rowsForDrivers(use, fileName, context);
    if (!all) {
        text.drivers = phrase("This is not known, because the training table has changed or moved.");
        return;
    }
    constexpr std::size_t mostRows = 10'000;
    const DataView rows = sampleOfRows(*all, mostRows, context.seed());
    std::vector<ColumnEffects::Line> drivers;
    try {
        drivers = columnEffects(*use.model.model, *all, context).lines;
    } catch (const Error& refusal) {
        text.drivers = refusal.what();
        return;
    }
    constexpr std::size_t mostDrivers = 5;
    drivers.resize(std::min(drivers.size(), mostDrivers));
    const Matrix probabilities = predictProbabilities(*use.model.model, rows, context);
    text.driverTable = {
        .title = phrase("Mean probability of %1 in %2", quotedBriefly(use.positiveName()), briefName(fileName)),
        .header = {phrase("Column"), phrase("Highest for"), phrase("Lowest for")},
        .textColumns = 3};
    for (const ColumnEffects::Line& driver : drivers) {
        std::vector<std::string> line{briefName(driver.name), "–", "–"};
        if (driver.predictor)
            describeExtremes(rows.selectPredictors({&*driver.predictor, 1}), probabilities, use.model.decision.positive,
                             line);
        text.driverTable.rows.push_back(std::move(line));
    }
    text.drivers = drivers.empty()
                       ? phrase("No single column was found that changes the model's answers.")
                       : phrase("The table lists the columns with the largest effect on the model's answers, "
                                "the largest first. The model does not show that they cause the class.");
    if (const std::string words = wordsText(use, *all, context); !words.empty()) {
        // A model of one text has nothing to put in the table.
        const bool onlyText = drivers.size() == 1 && drivers.front().predictor &&
                              all->schema().predictors[*drivers.front().predictor]->isText();
        text.drivers = onlyText ? words : text.drivers + ' ' + words;
        text.driverTable.rows.resize(onlyText ? 0 : drivers.size());
    }
}

std::string profitText(const ModelUse& use, const Worth& worth)
{
    const Decision& decision = use.model.decision;
    std::vector<std::string> sentences{
        phrase("A call stands for any action on a row. A call to a row of the class %1 is taken to gain %2, and any "
               "other call to cost %3.",
               quotedBriefly(use.positiveName()), amountText(decision.falseNegativeCost),
               amountText(decision.falsePositiveCost))};
    if (decision.falseNegativeCost == 1 && decision.falsePositiveCost == 1)
        sentences.push_back(phrase("These are the default amounts."));
    const double profit = worth.listed.value_or(worth.breakEven).profit;
    sentences.push_back(worth.listed
                            ? phrase("The call list has a profit of about %1.", amountText(profit))
                            : phrase("Calling each row with a probability of %1 or more has a profit of about %2.",
                                     probabilityText(decision.costThreshold()), amountText(profit)));
    // As printed, so that the sentence agrees with the table.
    const auto exceeds = [&](double other) { return profit > other && amountText(profit) != amountText(other); };
    const bool overNobody = exceeds(0);
    const bool overEverybody = exceeds(worth.curve.everybody().profit);
    sentences.push_back(overNobody && overEverybody ? phrase("That is more than calling nobody or everybody.")
                        : overNobody ? phrase("That is no more than calling everybody, which needs no model.")
                                     : phrase("That is no more than calling nobody."));
    return joined(sentences, " ");
}

} // namespace

SummaryText summaryTextOf(const ModelUse& use, const Worth& worth, const RunContext& context)
{
    const bool isOfUse = findsPositiveRows(use, worth);
    const std::string positive = quotedBriefly(use.positiveName());
    SummaryText text{isOfUse
                         ? phrase("The model finds rows of the class %1 better than a random choice does.", positive)
                         : phrase("The test does not show that the model finds rows of the class %1 better than a "
                                  "random choice does.",
                                  positive),
                     qualityText(use, worth),
                     {},
                     profitText(use, worth),
                     {}};
    // Among many classes, a good model may still not find a rare one.
    const std::size_t classes = use.model.schema->classCount();
    const bool isGoodOverall = classes > 2 && !worth.onFile && runBeatsBaseline(*use.run, use.learner);
    if (isGoodOverall) {
        text.headline =
            phrase("Over all %1 classes, the model does better than always giving the most frequent answer.", classes) +
            ' ' + text.headline;
    }
    if (isOfUse || isGoodOverall)
        addDrivers(text, use, context);
    else
        text.drivers = phrase("No columns are listed, because the test does not show that the model finds this class.");
    if (!isOfUse)
        text.profit += ' ' + phrase("Any advantage may be due to chance.");
    return text;
}

} // namespace thymus
