#include "widgets/plots/prediction_figures.h"

#include "core/predict/drift.h"
#include "core/report/model_use.h"
#include "core/report/threshold_text.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>

namespace thymus {
namespace {

struct PredictionText {
    Q_DECLARE_TR_FUNCTIONS(PredictionText)
};

} // namespace

Figure profitFigure(const ModelUse& use, const Worth& worth)
{
    const double rows = worth.curve.rowCount();
    Figure figure{PredictionText::tr("Profit curve"),
                  PredictionText::tr("The model helps where its curve is above both straight lines."),
                  {PredictionText::tr("Calls, highest probability of %1 first").arg(qt(use.positiveName()).left(40)), 0,
                   rows, Axis::Format::Integer},
                  {PredictionText::tr("Profit")}};
    const double everybody = worth.curve.everybody().profit;
    figure.series = {{.name = PredictionText::tr("With the model")},
                     {.name = PredictionText::tr("Call nobody"),
                      .x = {0, rows},
                      .y = {0, 0},
                      .ink = {&Theme::muted},
                      .dash = Qt::DotLine},
                     {.name = PredictionText::tr("Call everybody"),
                      .x = {0, rows},
                      .y = {everybody, everybody},
                      .ink = {&Theme::muted},
                      .dash = Qt::DashLine}};
    const double steps = std::min(rows, 500.0);
    for (int step = 0; step <= steps; ++step) {
        const CallOutcome outcome = worth.curve.top(std::round(rows * step / steps));
        figure.series.front().add(outcome.calls, outcome.profit);
    }
    const auto mark = [&](const QString& name, const CallOutcome& outcome, std::size_t colour, Series::Marker marker) {
        figure.series.push_back({.kind = Series::Kind::Points,
                                 .name = name,
                                 .x = {outcome.calls},
                                 .y = {outcome.profit},
                                 .ink = Ink::series(colour),
                                 .size = 9,
                                 .marker = marker});
    };
    mark(PredictionText::tr("From probability %1").arg(qt(probabilityText(use.model.decision.costThreshold()))),
         worth.breakEven, 2, Series::Marker::Diamond);
    if (worth.listed)
        mark(PredictionText::tr("The call list"), *worth.listed, 1, Series::Marker::Circle);
    return figure;
}

Figure driftFigure(const std::string& column, const ColumnDrift& drift)
{
    Figure figure{qt(column),
                  PredictionText::tr("Without drift, both bars of a pair have about the same length."),
                  {PredictionText::tr("Share of rows"), 0, {}, Axis::Format::Percent},
                  {.label = qt(column), .categories = qt(drift.bins)}};
    constexpr double thickness = 0.38;
    figure.series = {{.kind = Series::Kind::Bars,
                      .name = PredictionText::tr("Training rows"),
                      .ink = {&Theme::muted},
                      .size = thickness},
                     {.kind = Series::Kind::Bars, .name = PredictionText::tr("New rows"), .size = thickness}};
    for (std::size_t bin = 0; bin < drift.bins.size(); ++bin) {
        figure.series[0].add(drift.training[bin], static_cast<double>(bin) - thickness / 2);
        figure.series[1].add(drift.now[bin], static_cast<double>(bin) + thickness / 2);
    }
    return figure;
}

} // namespace thymus
