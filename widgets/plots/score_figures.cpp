#include "widgets/plots/score_figures.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/math/ratio.h"
#include "core/project/test_answers.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

struct ScoreText {
    Q_DECLARE_TR_FUNCTIONS(ScoreText)
};

QString capitalised(const std::string& text)
{
    const QString word = qt(text);
    return word.left(1).toUpper() + word.mid(1);
}

int heightForRows(qsizetype rows)
{
    return static_cast<int>(std::min<qsizetype>(170 + 28 * rows, 760));
}

Axis criterionAxis(Criterion criterion)
{
    return {.label = capitalised(criterionName(criterion)),
            .format = criterion == Criterion::Accuracy ? Axis::Format::Percent : Axis::Format::Number};
}

/// `values` has a row for each category of the y axis and a column for each of `models`. NaN gives no bar.
void addBarGroups(Figure& figure, std::vector<Series> models, const Matrix& values)
{
    const double thickness = 0.8 / static_cast<double>(models.size());
    double lowest = 0;
    double highest = 1;
    for (std::size_t model = 0; model < models.size(); ++model) {
        Series& bars = models[model];
        bars.size = 0.9 * thickness;
        for (std::size_t group = 0; group < values.rows(); ++group) {
            const double value = values(group, model);
            if (std::isnan(value))
                continue;
            bars.add(value, static_cast<double>(group) - 0.4 + thickness * (static_cast<double>(model) + 0.5));
            bars.tips << bars.name + ": " + qt(fourDecimals(value));
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            figure.annotations.push_back({std::max(0.0, value),
                                          bars.y.back(),
                                          qt(formatFixed(value, 3)),
                                          Qt::AlignLeft | Qt::AlignVCenter,
                                          {&Theme::muted}});
        }
    }
    constexpr std::size_t mostLabels = 32;
    if (values.cells().size() > mostLabels)
        figure.annotations.clear();
    figure.x.minimum = lowest;
    // Room for the label of the longest bar.
    figure.x.maximum = 1.099 * highest;
    figure.printSize.setHeight(static_cast<int>(std::clamp<std::size_t>(110 + 16 * values.cells().size(), 260, 760)));
    figure.series = std::move(models);
}

} // namespace

Figure scoreBarsFigure(const Run& run, const ResultFocus& focus)
{
    const Evaluation& evaluation = run.evaluation;
    ScoreChoice choice = focus.options.scores.with(evaluation.criterion());
    const auto isLoss = [](const ScoreColumn& column) { return column.kind->unit == ScoreKind::Unit::Loss; };
    if (std::ranges::all_of(choice.columns(), isLoss))
        choice = choice.with(Criterion::Accuracy);
    std::vector<ScoreColumn> columns = choice.columns();
    std::erase_if(columns, isLoss);

    Figure figure{ScoreText::tr("Scores of the models"),
                  (ScoreText::tr("A longer bar is better.") + ' ' +
                   qt(choice.note(quotedBriefly(evaluation.schema->classes()[focus.positive]))))
                      .trimmed(),
                  {ScoreText::tr("Score")}};
    for (const ScoreColumn& column : columns)
        figure.y.categories << qt(column.name);
    Matrix values(columns.size(), evaluation.results.size());
    std::vector<Series> models;
    for (const std::size_t learner : evaluation.ranking()) {
        const Metrics metrics = testMetrics(evaluation, evaluation.results[learner], focus.decisions);
        for (std::size_t column = 0; column < columns.size(); ++column)
            values(column, models.size()) = columns[column].of(metrics, focus.positive);
        models.push_back(modelSeries(run.experiment.learners, learner, Series::Kind::Bars));
    }
    addBarGroups(figure, std::move(models), values);
    return figure;
}

Figure runsFigure(const RunComparison& comparison)
{
    const ScoreColumn& score = comparison.charted;
    const QString reading = score.kind->unit == ScoreKind::Unit::Loss ? ScoreText::tr("A shorter bar is better.")
                                                                      : ScoreText::tr("A longer bar is better.");
    const bool isAveraged = score.kind->byClass != nullptr || score.kind->usesPositive;
    Figure figure{ScoreText::tr("%1 of the compared runs").arg(qt(score.name)),
                  isAveraged ? reading + ' ' + qt(comparison.choiceNote()) : reading,
                  {qt(score.name)}};
    std::vector<Spec> learners;
    for (const RunComparison::Entry& entry : comparison.entries) {
        figure.y.categories << qt(entry.name);
        for (const Spec& spec : entry.run->experiment.learners) {
            if (std::ranges::count(learners, spec) == 0)
                learners.push_back(spec);
        }
    }
    std::ranges::stable_partition(learners, [](const Spec& spec) { return !isBaseline(spec); });
    Matrix values(comparison.entries.size(), learners.size(), missingNumber);
    for (std::size_t row = 0; row < values.rows(); ++row) {
        const RunComparison::Entry& entry = comparison.entries[row];
        for (std::size_t place = 0; place < entry.metrics.size(); ++place) {
            values(row, std::ranges::find(learners, entry.run->experiment.learners[place]) - learners.begin()) =
                score.of(entry.metrics[place], entry.positive);
        }
    }
    std::vector<Series> models;
    models.reserve(learners.size());
    for (std::size_t learner = 0; learner < learners.size(); ++learner)
        models.push_back(modelSeries(learners, learner, Series::Kind::Bars));
    addBarGroups(figure, std::move(models), values);
    return figure;
}

Figure confusionFigure(const Run& run, const ResultFocus& focus)
{
    constexpr std::size_t mostClassesWithCounts = 40;
    const LearnerResult& result = run.evaluation.results[focus.learner];
    const Confusion confusion = testConfusion(run.evaluation, result, focus.decisions);
    const std::vector<std::string>& classes = run.evaluation.schema->classes();
    Figure figure{
        ScoreText::tr("Confusion matrix of %1").arg(qt(displayName(result.spec))),
        ScoreText::tr("The diagonal holds the correct predictions. The colour is a cell's share of its true class."),
        {.label = ScoreText::tr("Predicted class"), .categories = qt(classes)},
        {.label = ScoreText::tr("True class"), .categories = qt(classes)}};
    HeatMap heat{Matrix(classes.size(), classes.size()), ScoreText::tr("Share of the true class")};
    for (std::size_t truth = 0; truth < classes.size(); ++truth) {
        for (std::size_t predicted = 0; predicted < classes.size(); ++predicted) {
            const double count = confusion.counts()(truth, predicted);
            heat.cells(truth, predicted) = ratioOrZero(count, confusion.support(truth));
            if (classes.size() <= mostClassesWithCounts)
                heat.texts << qt(rowWeightText(count));
        }
    }
    figure.heatMap = std::move(heat);
    figure.printSize = classes.size() <= 3 ? QSize(420, 300) : QSize(605, 480);
    return figure;
}

Figure learningCurveFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure{ScoreText::tr("Learning curve"),
                  ScoreText::tr("If a curve still improves at its right end, more rows would probably help."),
                  {.label = ScoreText::tr("Training rows"), .minimum = 0, .format = Axis::Format::Integer},
                  criterionAxis(run.evaluation.criterion())};
    const LearningCurve* curve = focus.options.learningCurveOf(run);
    if (curve == nullptr)
        return figure;
    const auto fill = [&](Series series, std::span<const double> scores) {
        series.x = curve->rows;
        series.y.assign(scores.begin(), scores.end());
        figure.series.push_back(std::move(series));
    };
    for (const std::size_t learner : run.evaluation.ranking()) {
        if (isBaseline(run.experiment.learners[learner]))
            continue;
        fill(focus.lineOf(run, learner), curve->testScores.row(learner));
        Series dots = modelSeries(run.experiment.learners, learner, Series::Kind::Points);
        dots.name.clear();
        fill(std::move(dots), curve->testScores.row(learner));
    }
    if (const Spec& selected = run.experiment.learners[focus.learner]; !isBaseline(selected)) {
        fill({.name = ScoreText::tr("%1 on its training rows").arg(qt(displayName(selected))),
              .ink = modelInk(run.experiment.learners, focus.learner),
              .size = 1.5,
              .dash = Qt::DotLine},
             curve->trainingScores.row(focus.learner));
    }
    figure.x.maximum = 1.03 * curve->rows.back();
    return figure;
}

Figure foldsFigure(const Run& run, const ResultFocus& /*focus*/)
{
    constexpr std::size_t mostDots = 1000;
    const Criterion criterion = run.evaluation.criterion();
    Figure figure{ScoreText::tr("Scores by fold"),
                  ScoreText::tr("Each dot is one fold, without a threshold. Where the dots of two models overlap much, "
                                "their difference is uncertain."),
                  criterionAxis(criterion)};
    Series pooled{.name = ScoreText::tr("All test rows"), .ink = {&Theme::text}};
    for (const std::size_t learner : run.evaluation.ranking()) {
        const LearnerResult& result = run.evaluation.results[learner];
        const auto row = static_cast<double>(figure.y.categories.size());
        Series dots{.kind = Series::Kind::Points,
                    .name = row == 0 ? ScoreText::tr("One fold") : QString(),
                    .ink = modelInk(run.experiment.learners, learner).faded(0.7)};
        const std::size_t count = std::min(result.folds.size(), mostDots);
        for (std::size_t fold = 0; fold < count; ++fold) {
            dots.add(result.folds[fold].by(criterion),
                     row + 0.4 * ((static_cast<double>(fold) + 0.5) / static_cast<double>(count) - 0.5));
            dots.tips << ScoreText::tr("Fold %1: %2").arg(fold + 1).arg(qt(scoreText(criterion, dots.x.back())));
        }
        for (const double offset : {-0.3, 0.3, missingNumber})
            pooled.add(result.metrics.by(criterion), row + offset);
        figure.y.categories << qt(displayName(result.spec));
        figure.series.push_back(std::move(dots));
    }
    figure.series.push_back(std::move(pooled));
    figure.printSize.setHeight(heightForRows(figure.y.categories.size()));
    return figure;
}

Figure significanceFigure(const Run& run, const ResultFocus& focus)
{
    const Evaluation& evaluation = run.evaluation;
    const Criterion criterion = evaluation.criterion();
    const double scale = criterion == Criterion::Accuracy ? 100 : 1;
    const QString unit =
        criterion == Criterion::Accuracy ? ScoreText::tr("accuracy (percentage points)") : qt(criterionName(criterion));
    Figure figure{ScoreText::tr("%1 against the others").arg(qt(displayName(evaluation.results[focus.learner].spec))),
                  ScoreText::tr("Differences with 95% intervals, from the %1. Significance is after Holm's adjustment.")
                      .arg(qt(testName(evaluation))),
                  {ScoreText::tr("Difference in %1").arg(unit)}};
    Series intervals{.ink = {&Theme::muted}};
    Series significant{.kind = Series::Kind::Points, .name = ScoreText::tr("Significant"), .size = 10};
    Series chance{
        .kind = Series::Kind::Points, .name = ScoreText::tr("Not significant"), .ink = {&Theme::muted}, .size = 8};
    for (const Comparison& pair : run.comparisons) {
        if (pair.first != focus.learner && pair.second != focus.learner)
            continue;
        const double sign = pair.first == focus.learner ? scale : -scale;
        const auto row = static_cast<double>(figure.y.categories.size());
        figure.y.categories << qt(displayName(evaluation.results[pair.first + pair.second - focus.learner].spec));
        intervals.add(sign * pair.test.low, row);
        intervals.add(sign * pair.test.high, row);
        intervals.add(missingNumber, missingNumber);
        Series& means = pair.isSignificant() ? significant : chance;
        means.add(sign * pair.test.mean, row);
        means.tips << ScoreText::tr("Difference %1\nAdjusted p: %2")
                          .arg(qt(formatSignificant(means.x.back(), 3)), qt(pValueText(pair.adjustedP)));
    }
    figure.series = {intervals, significant, chance};
    figure.guides.push_back({Qt::Vertical, 0});
    figure.printSize.setHeight(heightForRows(figure.y.categories.size()));
    return figure;
}

} // namespace thymus
