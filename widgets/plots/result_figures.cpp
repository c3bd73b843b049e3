#include "widgets/plots/result_figures.h"

#include "core/base/text.h"
#include "core/eval/clinical_use.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/score_tables.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/score_figures.h"

#include <QCoreApplication>

#include <algorithm>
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
void addModelLines(Figure& figure, const Run& run, const ResultFocus& focus, bool withBaseline, Fill fill)
{
    const Code positive = focus.positive;
    for (const std::size_t learner : run.evaluation.ranking()) {
        if (!withBaseline && isBaseline(run.experiment.learners[learner]))
            continue;
        Series series = focus.lineOf(run, learner);
        fill(series, run.evaluation.results[learner].metrics.curves[positive], learner);
        figure.series.push_back(std::move(series));
    }
    if (std::isnan(run.evaluation.results.front().metrics.curves[positive].auc))
        figure.annotations.push_back({0.5, 0.6, ResultText::tr("The test rows need this class and another")});
}

Figure emptyRoc(const QString& title)
{
    Figure figure{
        title,
        ResultText::tr("The nearer a curve is to the top left corner, the better. The diagonal is random guessing."),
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
        series.key = qt(run.evaluation.schema->classes()[label]);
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
                  ResultText::tr("Higher is better. The dotted line is random guessing. AP is the average precision."),
                  shareAxis(ResultText::tr("Recall")), shareAxis(ResultText::tr("Precision"))};
    const ClassCurve& any = run.evaluation.results.front().metrics.curves[focus.positive];
    const double share = any.positives / (any.positives + any.negatives);
    figure.series.push_back(chanceLine(share, share));
    addModelLines(figure, run, focus, false, [](Series& series, const ClassCurve& curve, std::size_t) {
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
    Figure figure{
        ResultText::tr("Lift: %1").arg(classPhrase(run, focus.positive)),
        ResultText::tr("The share of this class among the most probable rows, divided by its share among all rows."),
        {ResultText::tr("Share of rows, most probable first"), 0, 1.015, Axis::Format::Percent},
        {ResultText::tr("Lift"), 0}};
    figure.series.push_back(chanceLine(1, 1));
    addModelLines(figure, run, focus, false, [](Series& series, const ClassCurve& whole, std::size_t) {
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
        ResultText::tr(
            "On the diagonal, the predicted probability equals the observed share. The ten bins have equal width."),
        shareAxis(ResultText::tr("Predicted probability")), shareAxis(ResultText::tr("Observed share"))};
    figure.series.push_back(chanceLine(0, 1));
    std::vector<Series> dots;
    addModelLines(figure, run, focus, false, [&](Series& series, const ClassCurve&, std::size_t learner) {
        for (const CalibrationBin& bin :
             calibration(run.evaluation.predictions(run.evaluation.results[learner]), focus.positive))
            series.add(bin.meanProbability, bin.observedShare);
        dots.push_back({Series::Kind::Points, {}, series.x, series.y, {}, series.ink, 6});
        dots.back().key = series.key;
    });
    figure.series.insert(figure.series.end(), dots.begin(), dots.end());
    figure.legend = Figure::Legend::TopLeft;
    return figure;
}

Figure decisionCurveFigure(const Run& run, const ResultFocus& focus)
{
    const ClassCurve& any = run.evaluation.results.front().metrics.curves[focus.positive];
    const double share = any.positives / (any.positives + any.negatives);
    const double top = std::max(share, 0.01);
    Figure figure{ResultText::tr("Decision curve: %1").arg(classPhrase(run, focus.positive)),
                  ResultText::tr("A model is useful at the thresholds where its curve is above both grey lines."),
                  {ResultText::tr("Threshold probability"), 0, 1.015},
                  {ResultText::tr("Net benefit"), -0.2 * top, 1.08 * top}};
    addModelLines(figure, run, focus, false, [&](Series& series, const ClassCurve&, std::size_t learner) {
        for (const double benefit :
             netBenefits(run.evaluation.predictions(run.evaluation.results[learner]), focus.positive))
            series.add(static_cast<double>(series.x.size() + 1) / 100, benefit);
    });
    Series all{.name = ResultText::tr("Treat all"), .ink = {&Theme::muted}, .size = 1};
    for (int percent = 1; percent < 100; ++percent)
        all.add(percent / 100.0, share - (1 - share) * percent / (100 - percent));
    figure.series.push_back(std::move(all));
    figure.series.push_back(chanceLine(0, 0));
    figure.series.back().name = ResultText::tr("Treat none");
    figure.legend = Figure::Legend::TopRight;
    return figure;
}

/// Where the selected model's threshold puts it. Under a rule the folds have different thresholds, so the point can
/// lie beside the curve.
void markThreshold(Figure& figure, const Run& run, const ResultFocus& focus)
{
    const LearnerResult& result = run.evaluation.results[focus.learner];
    const ClassCurve& curve = result.metrics.curves[focus.positive];
    if (!focus.decisions.decisionFor(run.evaluation, result.spec).threshold || std::isnan(curve.auc))
        return;
    const Confusion confusion = testConfusion(run.evaluation, result, focus.decisions);
    const double hits = confusion.counts()(focus.positive, focus.positive);
    const QPointF at = rocPoint(curve, {0, hits, confusion.predicted(focus.positive) - hits});
    Series mark{.kind = Series::Kind::Points, .ink = {&Theme::text}, .size = 12, .marker = Series::Marker::Diamond};
    mark.key = ResultText::tr("Threshold");
    mark.name = mark.key + ' ' + qt(thresholdCell(run.evaluation, result.spec, focus.decisions));
    mark.onTop = true;
    mark.add(at.x(), at.y());
    mark.tips << ResultText::tr("%1\nSensitivity %2, specificity %3")
                     .arg(qt(displayName(result.spec)), percentLabel(at.y()), percentLabel(1 - at.x()));
    figure.series.push_back(std::move(mark));
}

} // namespace

ResultFocus ResultFocus::of(const Run& run, std::size_t learner, const Settings& settings)
{
    const DecisionSettings& decisions = settings.decisionOf(run);
    return {learner, decisions.decisionFor(run.evaluation, run.experiment.learners[learner]).positive, decisions,
            ResultOptions::of(settings)};
}

Series ResultFocus::lineOf(const Run& run, std::size_t model) const
{
    Series series = modelSeries(run.experiment.learners, model);
    series.onTop = model == learner;
    if (series.onTop) {
        series.size = 3;
        series.dash = Qt::SolidLine;
    }
    return series;
}

Figure rocFigure(const Run& run, const ResultFocus& focus)
{
    Figure figure = emptyRoc(ResultText::tr("ROC: %1").arg(classPhrase(run, focus.positive)));
    addModelLines(figure, run, focus, true, [](Series& series, const ClassCurve& curve, std::size_t) {
        series.name = withScore(series.name, ResultText::tr("AUC"), curve.auc);
        addCurvePoints(series, curve, rocPoint);
    });
    markThreshold(figure, run, focus);
    return figure;
}

const std::vector<ResultChart>& resultCharts()
{
    static const std::vector<ResultChart> charts{
        {"roc", ResultText::tr("ROC"), rocFigure},
        {"scores", ResultText::tr("Scores"), scoreBarsFigure},
        {"confusion", ResultText::tr("Confusion"), confusionFigure},
        {"precision-recall", ResultText::tr("Precision"), precisionRecallFigure},
        {"calibration", ResultText::tr("Calibration"), calibrationFigure},
        {"roc-by-class", ResultText::tr("ROC by class"), rocByClassFigure},
        {"lift", ResultText::tr("Lift"), liftFigure},
        {"decision-curve", ResultText::tr("Decision curve"), decisionCurveFigure},
        {"learning-curve", ResultText::tr("Learning curve"), learningCurveFigure},
        {"folds", ResultText::tr("Folds"), foldsFigure},
        {"significance", ResultText::tr("Significance"), significanceFigure}};
    return charts;
}

} // namespace thymus
