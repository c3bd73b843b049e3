#include "widgets/plots/result_figures.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>

#include <utility>

namespace thymus {
namespace {

struct ResultText {
    Q_DECLARE_TR_FUNCTIONS(ResultText)
};

Axis shareAxis(const QString& label)
{
    // A little past both ends, so that a curve along the edge is not cut in half.
    return {label, -0.01, 1.015};
}

Series chanceLine(double fromY, double toY)
{
    return {Series::Kind::Line, {}, {0, 1}, {fromY, toY}, {}, {&Theme::muted}, 1, Qt::DotLine};
}

QString classPhrase(const Run& run, Code positive)
{
    const std::vector<std::string>& classes = run.evaluation.schema->classes();
    const QString name = qt(run.evaluation.schema->target->name) + " = " + qt(classes[positive]);
    return classes.size() > 2 ? ResultText::tr("%1 against the rest").arg(name) : name;
}

QString withScore(const QString& name, const QString& scoreName, double score)
{
    return name + " (" + scoreName + ' ' + (std::isnan(score) ? QString("–") : qt(formatFixed(score, 3))) + ')';
}

/// `place(curve, point)` gives each point's coordinates, or NaN to leave it out.
template <class Place>
void addCurvePoints(Series& series, const ClassCurve& curve, Place place)
{
    for (const OperatingPoint& point : curve.points) {
        if (const QPointF at = place(curve, point); !std::isnan(at.y()))
            series.add(at.x(), at.y());
    }
}

QPointF rocPoint(const ClassCurve& curve, const OperatingPoint& point)
{
    return {curve.falsePositiveRate(point), curve.recall(point)};
}

double precisionAt(const OperatingPoint& point)
{
    return point.truePositives / (point.truePositives + point.falsePositives);
}

/// A line for each model, best first.
template <class Fill>
void addModelLines(Figure& figure, const Run& run, Code positive, bool withBaseline, Fill fill)
{
    for (const std::size_t learner : run.evaluation.ranking()) {
        if (!withBaseline && isBaseline(run.experiment.learners[learner]))
            continue;
        Series series = modelSeries(run.experiment.learners, learner);
        fill(series, run.evaluation.results[learner].metrics.curves[positive], learner);
        figure.series.push_back(std::move(series));
    }
    if (std::isnan(run.evaluation.results.front().metrics.curves[positive].auc))
        figure.annotations.push_back({0.5, 0.6, ResultText::tr("The test rows need this class and another")});
}

Figure emptyRoc(const QString& title)
{
    Figure figure{title,
                  ResultText::tr("The nearer a curve is to the top left corner, the better; the diagonal is guessing."),
                  shareAxis(ResultText::tr("False positive rate")), shareAxis(ResultText::tr("True positive rate"))};
    figure.series.push_back(chanceLine(0, 1));
    figure.legend = Figure::Legend::BottomRight;
    figure.printSize = {605, 520};
    return figure;
}

Figure rocByClassFigure(const Run& run, const ResultFocus& focus)
{
    constexpr std::size_t namedClasses = 28;
    const LearnerResult& result = run.evaluation.results[focus.learner];
    Figure figure = emptyRoc(ResultText::tr("ROC of %1 by class").arg(qt(displayName(result.spec))));
    const std::vector<ClassCurve>& curves = result.metrics.curves;
    for (std::size_t label = 0; label < curves.size(); ++label) {
        const QString name =
            withScore(qt(run.evaluation.schema->classes()[label]), ResultText::tr("AUC"), curves[label].auc);
        Series series{.name = curves.size() <= namedClasses ? name : QString(),
                      .ink = Ink::series(label),
                      .size = curves.size() > 7 ? 1.0 : 2.0,
                      .dash = static_cast<Qt::PenStyle>(Qt::SolidLine + label / 7 % 4)};
        addCurvePoints(series, curves[label], rocPoint);
        series.tips = QStringList(curves.size() <= namedClasses ? 0 : std::ssize(series.x), name);
        if (!series.x.empty())
            figure.series.push_back(std::move(series));
    }
    return figure;
}

Figure precisionRecallFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure{ResultText::tr("Precision and recall: %1").arg(classPhrase(run, focus.positive)),
                  ResultText::tr("Higher is better; the dotted line is guessing. AP is the average precision."),
                  shareAxis(ResultText::tr("Recall")), shareAxis(ResultText::tr("Precision"))};
    const ClassCurve& any = run.evaluation.results.front().metrics.curves[focus.positive];
    const double share = any.positives / (any.positives + any.negatives);
    figure.series.push_back(chanceLine(share, share));
    addModelLines(figure, run, focus.positive, false, [](Series& series, const ClassCurve& curve, std::size_t) {
        series.name = withScore(series.name, ResultText::tr("AP"), curve.averagePrecision);
        // Steps, because precision does not change along a straight line between two thresholds.
        double recall = 0;
        for (const OperatingPoint& point : curve.points) {
            if (point.truePositives > 0) {
                series.add(std::exchange(recall, curve.recall(point)), precisionAt(point));
                series.add(curve.recall(point), precisionAt(point));
            }
        }
    });
    figure.legend = Figure::Legend::BottomLeft;
    return figure;
}

Figure liftFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure{ResultText::tr("Lift: %1").arg(classPhrase(run, focus.positive)),
                  ResultText::tr("How many times richer in this class the likeliest rows are than all rows."),
                  {ResultText::tr("Share of rows, likeliest first"), 0, 1.015, Axis::Format::Percent},
                  {ResultText::tr("Lift"), 0}};
    figure.series.push_back(chanceLine(1, 1));
    addModelLines(figure, run, focus.positive, false, [](Series& series, const ClassCurve& whole, std::size_t) {
        addCurvePoints(series, whole, [](const ClassCurve& curve, const OperatingPoint& point) {
            const double rows = curve.positives + curve.negatives;
            return QPointF((point.truePositives + point.falsePositives) / rows,
                           precisionAt(point) * rows / curve.positives);
        });
    });
    figure.legend = Figure::Legend::TopRight;
    return figure;
}

Figure calibrationFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure{
        ResultText::tr("Calibration: %1").arg(classPhrase(run, focus.positive)),
        ResultText::tr("On the diagonal, a stated probability comes true that often. Ten bins of equal width."),
        shareAxis(ResultText::tr("Stated probability")), shareAxis(ResultText::tr("Observed share"))};
    figure.series.push_back(chanceLine(0, 1));
    std::vector<Series> dots;
    addModelLines(figure, run, focus.positive, false, [&](Series& series, const ClassCurve&, std::size_t learner) {
        for (const CalibrationBin& bin :
             calibration(run.evaluation.predictions(run.evaluation.results[learner]), focus.positive))
            series.add(bin.meanProbability, bin.observedShare);
        dots.push_back({Series::Kind::Points, {}, series.x, series.y, {}, series.ink, 6});
    });
    figure.series.insert(figure.series.end(), dots.begin(), dots.end());
    figure.legend = Figure::Legend::TopLeft;
    return figure;
}

QString capitalised(const std::string& text)
{
    const QString word = qt(text);
    return word.left(1).toUpper() + word.mid(1);
}

int heightForRows(qsizetype rows)
{
    return static_cast<int>(std::min<qsizetype>(170 + 28 * rows, 760));
}

Figure foldsFigure(const Run& run, const ResultFocus& /*focus*/)
{
    constexpr std::size_t mostDots = 1000;
    const Criterion criterion = run.evaluation.criterion();
    Figure figure{ResultText::tr("Scores by fold"),
                  ResultText::tr("The more the dots overlap, the less a lead means."),
                  {.label = capitalised(criterionName(criterion)),
                   .format = criterion == Criterion::Accuracy ? Axis::Format::Percent : Axis::Format::Number}};
    Series pooled{.name = ResultText::tr("All test rows"), .ink = {&Theme::text}};
    for (const std::size_t learner : run.evaluation.ranking()) {
        const LearnerResult& result = run.evaluation.results[learner];
        const auto row = static_cast<double>(figure.y.categories.size());
        Series dots{.kind = Series::Kind::Points,
                    .name = row == 0 ? ResultText::tr("One fold") : QString(),
                    .ink = modelInk(run.experiment.learners, learner).faded(0.7)};
        const std::size_t count = std::min(result.folds.size(), mostDots);
        for (std::size_t fold = 0; fold < count; ++fold) {
            dots.add(result.folds[fold].by(criterion),
                     row + 0.4 * ((static_cast<double>(fold) + 0.5) / static_cast<double>(count) - 0.5));
            dots.tips << ResultText::tr("Fold %1: %2").arg(fold + 1).arg(qt(scoreText(criterion, dots.x.back())));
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
    const QString unit = criterion == Criterion::Accuracy ? ResultText::tr("accuracy (percentage points)")
                                                          : qt(criterionName(criterion));
    Figure figure{
        ResultText::tr("%1 against the others").arg(qt(displayName(evaluation.results[focus.learner].spec))),
        ResultText::tr("Differences with 95% intervals, from the %1. Significance is after Holm's adjustment.")
            .arg(qt(testName(evaluation))),
        {ResultText::tr("Difference in %1").arg(unit)}};
    Series intervals{.ink = {&Theme::muted}};
    Series significant{.kind = Series::Kind::Points, .name = ResultText::tr("Significant"), .size = 10};
    Series chance{
        .kind = Series::Kind::Points, .name = ResultText::tr("Could be chance"), .ink = {&Theme::muted}, .size = 8};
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
        means.tips << ResultText::tr("Difference %1\nAdjusted p: %2")
                          .arg(qt(formatSignificant(means.x.back(), 3)), qt(pValueText(pair.adjustedP)));
    }
    figure.series = {intervals, significant, chance};
    figure.guides.push_back({Qt::Vertical, 0});
    figure.printSize.setHeight(heightForRows(figure.y.categories.size()));
    return figure;
}

} // namespace

Figure rocFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure = emptyRoc(ResultText::tr("ROC: %1").arg(classPhrase(run, focus.positive)));
    addModelLines(figure, run, focus.positive, true, [](Series& series, const ClassCurve& curve, std::size_t) {
        series.name = withScore(series.name, ResultText::tr("AUC"), curve.auc);
        addCurvePoints(series, curve, rocPoint);
    });
    return figure;
}

const std::vector<ResultChart>& resultCharts()
{
    static const std::vector<ResultChart> charts{
        {"roc", ResultText::tr("ROC"), rocFigure},
        {"roc-by-class", ResultText::tr("By class"), rocByClassFigure},
        {"precision-recall", ResultText::tr("Precision"), precisionRecallFigure},
        {"lift", ResultText::tr("Lift"), liftFigure},
        {"calibration", ResultText::tr("Calibration"), calibrationFigure},
        {"folds", ResultText::tr("Folds"), foldsFigure},
        {"significance", ResultText::tr("Significance"), significanceFigure}};
    return charts;
}

} // namespace thymus
